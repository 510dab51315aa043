"""Turn a model card into a process."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from analogfe.errors import ConfigError, unknown
from analogfe.outputs import Outputs
from analogfe.parallel import thread_count
from analogfe.process.cards import Card
from analogfe.process.checkpoints import Checkpoints
from analogfe.process.corners import BinnedCorners, read_corners
from analogfe.process.description import CAPACITOR_FACTOR, Description, KitDevice, unstated_capacitor_corners, validated
from analogfe.process.flavours import FlavourRequests
from analogfe.process.measure_passives import measure_passives, passive_names
from analogfe.process.osdi import loading_commands
from analogfe.process.process import Process, load_process, save_process
from analogfe.process.tabulate import measure_tables
from analogfe.spice.library import Library
from analogfe.units import Unit

Quantity = float | str  # in SI units, or as typed: "1.8 V", "2 µm"

# Argument: its default, and what results call it when the default is used.
_ASSUMABLE = {
    "diffusion_m": (1e-6, "diffusion length"),
    "capacitor_f_per_m2": (1e-3, "capacitor density"),
    "capacitor_match_m": (1e-8, "capacitor matching"),
    "chip_threshold_v": (0.017, "chip-to-chip threshold spread"),
    "chip_capacitance": (0.03, "chip-to-chip capacitor spread"),
    "chip_bias": (0.03, "chip-to-chip bias spread"),
}


def characterize(
    models: str | Path | Sequence[str | Path],
    *,
    output: str | Path,
    supply_v: Quantity,
    min_width_m: Quantity = 1.5e-6,
    min_length_m: Quantity = 1.5e-6,
    max_width_m: Quantity | None = None,
    max_length_m: Quantity | None = None,
    nmos: str | None = None,
    pmos: str | None = None,
    flavours: Sequence[str] | Mapping[str, Mapping[str, Quantity]] = (),
    passives: Sequence[str] = (),
    osdi: str | Path | Sequence[str | Path] = (),
    corners: Sequence[str] = (),
    capacitor_corners: Mapping[str, Quantity] | None = None,
    name: str | None = None,
    diffusion_m: Quantity | None = None,
    capacitor_f_per_m2: Quantity | None = None,
    leakage_a_per_m2: Quantity | None = None,
    avt_n_v_m: Quantity | None = None,
    avt_p_v_m: Quantity | None = None,
    capacitor_match_m: Quantity | None = None,
    chip_threshold_v: Quantity | None = None,
    chip_capacitance: Quantity | None = None,
    chip_bias: Quantity | None = None,
    assumed: Sequence[str] = (),
    jobs: int | None = None,
    force: bool = False,
) -> Process:
    """Have ngspice measure a kit's devices, write the process to `output`, and return it.

    Quantities are SI numbers, or text such as "1.8 V". A figure left out takes a default and is listed as assumed.
    After an interruption, the same call carries on from what was measured.

    Parameters
    ----------
    models : path or paths
        Files with `.model` cards, subcircuits or `.lib` sections.
    output : path
        The process file (`.npz`). It holds a copy of the models it uses.
    supply_v : quantity
        Supply voltage, 0.8 to 6 V.
    min_width_m, min_length_m, max_width_m, max_length_m : quantity
        The sizes to measure. The largest are 100 µm by default, or the end of the kit's bins.
    nmos, pmos : str, optional
        Model or subcircuit (pins d, g, s, b; parameters w, l). Needed if the files define several.
    flavours : sequence of str, or mapping
        Further transistors. Each is measured from the start of its bins, so naming `nmos` or `pmos` here adds its
        smallest sizes. A mapping gives each any of `avt_v_m`, `min_width_m`, `min_length_m`, `max_width_m` and
        `max_length_m`, as in `{"nfet_hv": {"avt_v_m": 8e-9}}`.
    passives : sequence of str
        The kit's capacitors and resistors. Their sections must be among each corner's.
    osdi : path or paths, optional
        Compiled Verilog-A models, for a kit that needs them. The process remembers where they are.
    corners : sequence of str
        Each "SECTION", "NAME=SECTION" or "NAME=SECTION+SECTION"; the typical one first.
    capacitor_corners : mapping, optional
        By corner's name, capacitance over its typical value, as in `{"slow": 1.1, "fast": 0.9}`.
    name : str, optional
        What results call the process; by default, the stem of `output`.
    diffusion_m, capacitor_f_per_m2 : quantity, optional
        Length of drain and source diffusions, and density of capacitors.
    leakage_a_per_m2 : quantity, optional
        Junction saturation current, in place of the card's.
    avt_n_v_m, avt_p_v_m : quantity, optional
        Pelgrom constants of one device, σ = A / √(WL); 5 mV·µm is 5e-9. Without them the process has no dies.
    capacitor_match_m, chip_threshold_v, chip_capacitance, chip_bias : quantity, optional
        The other fields of `Variation`.
    assumed : sequence of str
        Names of further figures that results should list as assumed.
    jobs : int, optional
        Copies of ngspice to run at once; by default, one per core.
    force : bool
        Replace `output` even if it is not an unedited process that this function wrote.
    """
    thread_count(jobs)  # refuses a wrong number before any work
    library = Library(_paths(models))
    compiled_models = [path.resolve().as_posix() for path in _paths(osdi)]
    cards = read_corners(library, [corners] if isinstance(corners, str) else corners)
    outputs = Outputs("characterize", [*library.files, *compiled_models], force)
    output = outputs.check(output, ".npz")

    typical = next(iter(cards.values()))
    defaults = {"n": typical.device("nmos", nmos), "p": typical.device("pmos", pmos)}
    further = FlavourRequests(flavours, typical, defaults)
    devices = defaults | further.devices
    _require_osdi(typical.source, list(devices.values()), compiled_models)
    names = [card.transistor(device.model)[1].model for card in cards.values() for device in devices.values()]
    passives = [passives] if isinstance(passives, str) else passives
    names += [name for card in cards.values() for name in passive_names(card, passives)]
    cards = {corner: card.only(*names) for corner, card in cards.items()}
    if leakage_a_per_m2 is not None:
        cards = _with_leakage(cards, list(devices.values()), leakage_a_per_m2)
    typical = next(iter(cards.values()))
    kit = BinnedCorners.read(cards, devices)

    notes = list(assumed)
    notes += [] if typical.states("jss?") else ["junction leakage (ngspice's default)"]
    notes += [] if typical.states("noia|kf") else ["flicker noise (ngspice's default)"]
    notes += unstated_capacitor_corners(list(cards), capacitor_corners or {})
    figures = _with_defaults(notes, diffusion_m=diffusion_m, capacitor_f_per_m2=capacitor_f_per_m2)
    spreads = {"capacitor_match_m": capacitor_match_m, "chip_threshold_v": chip_threshold_v}
    spreads |= {"chip_capacitance": chip_capacitance, "chip_bias": chip_bias}
    if avt_n_v_m is not None and avt_p_v_m is not None:
        figures["variation"] = {"avt_n_v_m": avt_n_v_m, "avt_p_v_m": avt_p_v_m, **_with_defaults(notes, **spreads)}
    elif any(value is not None for value in (avt_n_v_m, avt_p_v_m, *spreads.values())):
        raise ConfigError("mismatch needs both avt_n_v_m and avt_p_v_m. Give both, or no mismatch figure at all.")
    figures = {
        "variation": None,
        **figures,
        "name": name or re.sub(r"[^\w.-]|^[.-]", "_", output.stem, flags=re.ASCII),
        "nmos": defaults["n"],
        "pmos": defaults["p"],
        "supply_v": supply_v,
        "min_width_m": min_width_m,
        "min_length_m": min_length_m,
        "max_width_m": kit.largest_m("widths_m") if max_width_m is None else max_width_m,
        "max_length_m": kit.largest_m("lengths_m") if max_length_m is None else max_length_m,
        "corners": list(cards),
        "capacitor_corners": _capacitor_factors(list(cards), capacitor_corners or {}),
        "assumed": notes,
        "cards": (),
        "osdi": compiled_models,
    }
    description = kit.completed(further.added_to(validated(Description, figures), kit))
    measured = measure_passives(list(cards.values()), passive_names(typical, passives), compiled_models)
    description = description.model_copy(update={"passives": measured})
    checkpoints = Checkpoints(output, compiled_models)
    tables = measure_tables(description, kit, checkpoints, jobs)
    with outputs.writing(output) as scratch:
        save_process(scratch, description, tables)
    checkpoints.discard()
    return load_process(output.absolute())


def _paths(given: str | Path | Sequence[str | Path]) -> list[Path]:
    return [Path(path).expanduser() for path in ([given] if isinstance(given, str | Path) else given)]


def _require_osdi(source: str, devices: list[KitDevice], files: list[str]) -> None:
    compiled = [device.model for device in devices if device.compiled]
    if compiled and not files:
        raise ConfigError(
            f"{source}: {compiled[0]} uses a Verilog-A model, which ngspice needs as a compiled OSDI file. Compile the "
            "kit's .va file with OpenVAF, and name the result with --osdi FILE.osdi (in Python, osdi=)."
        )
    loading_commands(files)  # refuses a file that ngspice could not find


def _with_leakage(cards: dict[str, Card], devices: list[KitDevice], given: Quantity) -> dict[str, Card]:
    if any(device.compiled for device in devices):
        raise ConfigError("leakage_a_per_m2 sets a parameter of ngspice's own models, so it cannot change an OSDI one.")
    try:
        a_per_m2 = Unit("A/m²", 1e-12, 1).read(given)
    except ValueError as error:
        raise ConfigError(f"leakage_a_per_m2: {error}.") from None
    return {corner: card.with_leakage(a_per_m2) for corner, card in cards.items()}


def _capacitor_factors(corners: list[str], given: Mapping[str, Quantity]) -> dict[str, float]:
    factors = {}
    for corner, value in given.items():
        if corner not in corners:
            raise ConfigError(f"capacitor_corners: {unknown('corner', corner, corners)}")
        try:
            factors[corner] = CAPACITOR_FACTOR.read(value)
        except ValueError as error:
            raise ConfigError(f"capacitor_corners: {corner}: {error}. For 10 % more capacitance, give 1.1.") from None
    if factors.get(corners[0], 1) != 1:
        raise ConfigError(f"capacitor_corners: {corners[0]} is the typical corner, to which the others are relative.")
    return factors


def _with_defaults(notes: list[str], **given: Quantity | None) -> dict[str, Any]:
    """Fill in the figures that were not given, and add their names to `notes`."""
    notes += [_ASSUMABLE[key][1] for key, value in given.items() if value is None]
    return {key: _ASSUMABLE[key][0] if value is None else value for key, value in given.items()}
