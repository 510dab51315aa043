"""The commands that bring in processes and corpora."""

import json
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option, Typer

import analogfe
from analogfe.cli import common as c
from analogfe.cli.common import app
from analogfe.errors import ConfigError, unknown
from analogfe.units import parse

_figure = partial(c.number, "VALUE")

_MV_UM = 1e-9  # in V·m
_FLAVOUR_KEYS = {
    "avt": "avt_v_m",
    "min-width": "min_width_m",
    "min-length": "min_length_m",
    "max-width": "max_width_m",
    "max-length": "max_length_m",
}


def _flavours(options: list[str]) -> dict[str, dict[str, float]]:
    """Read each NAME[,KEY=VALUE...]."""
    flavours: dict[str, dict[str, float]] = {}
    for option in options:
        name, *assignments = (part.strip() for part in option.split(","))
        if name in flavours:
            raise ConfigError(f"--flavour {name} is given twice.")
        flavours[name] = {}
        for assignment in assignments:
            key, _, value = (part.strip() for part in assignment.partition("="))
            if key not in _FLAVOUR_KEYS:
                raise ConfigError(f"--flavour {option}: {unknown('key', key, _FLAVOUR_KEYS)}")
            try:
                flavours[name][_FLAVOUR_KEYS[key]] = parse(value, "") * _MV_UM if key == "avt" else parse(value, "m")
            except ValueError as error:
                raise ConfigError(f"--flavour {option}: {key}: {error}.") from None
    return flavours


def _by_corner(assignments: list[str]) -> dict[str, str]:
    factors: dict[str, str] = {}
    for assignment in assignments:
        corner, _, factor = (part.strip() for part in assignment.partition("="))
        if not factor or corner in factors:
            raise ConfigError(f"--capacitor-corner {assignment}: give each corner once, as in slow=1.1.")
        factors[corner] = factor
    return factors


@app.command()
def characterize(
    models: Annotated[list[Path], Argument(metavar="FILE...", help="Model cards, or a library with .lib sections.")],
    output: Annotated[Path, Option("--output", "-o", metavar="FILE.npz", help="The process to write.")],
    supply: Annotated[float, _figure("Supply voltage.", "V")],
    nmos: Annotated[str | None, Option(help="NMOS model or subcircuit, if there are several.")] = None,
    pmos: Annotated[str | None, Option(help="PMOS model or subcircuit, if there are several.")] = None,
    flavour: Annotated[
        list[str] | None,
        Option(
            metavar="NAME[,KEY=VALUE...]",
            help="A further transistor; may be repeated. Keys: avt (mV·µm), min-width, min-length, max-width, "
            "max-length. Name the NMOS or PMOS to add its smallest sizes.",
        ),
    ] = None,
    passive: Annotated[
        list[str] | None, Option(metavar="NAME", help="A capacitor or resistor of the kit; may be repeated.")
    ] = None,
    osdi: Annotated[
        list[Path] | None, Option(metavar="FILE.osdi", help="A compiled Verilog-A model; may be repeated.")
    ] = None,
    corner: Annotated[
        list[str] | None, Option(metavar="[NAME=]SECTION", help="A corner, typical first; may be repeated.")
    ] = None,
    capacitor_corner: Annotated[
        list[str] | None,
        Option(metavar="NAME=FACTOR", help="A corner's capacitance over typical, as in slow=1.1; may be repeated."),
    ] = None,
    name: Annotated[str | None, Option(help="What results call the process.")] = None,
    min_width: Annotated[float, _figure("Narrowest transistor to measure.", "m")] = 1.5e-6,
    min_length: Annotated[float, _figure("Shortest transistor to measure.", "m")] = 1.5e-6,
    max_width: Annotated[float | None, _figure("Widest transistor to measure.", "m")] = None,
    max_length: Annotated[float | None, _figure("Longest transistor to measure.", "m")] = None,
    diffusion: Annotated[float | None, _figure("Length of drain and source diffusions.", "m")] = None,
    capacitor_density: Annotated[float | None, _figure("In fF/µm².")] = None,
    leakage: Annotated[float | None, _figure("Junction leakage at 27 °C in fA/µm², if the kit has none.")] = None,
    avt_n: Annotated[float | None, _figure("NMOS Pelgrom constant in mV·µm, for one device.")] = None,
    avt_p: Annotated[float | None, _figure("PMOS Pelgrom constant in mV·µm, for one device.")] = None,
    capacitor_match: Annotated[float | None, _figure("Capacitor matching in %·µm.")] = None,
    chip_threshold: Annotated[float | None, _figure("σ of the threshold between chips.", "V")] = None,
    chip_capacitance: Annotated[float | None, _figure("σ of capacitance between chips, as in 3%.")] = None,
    chip_bias: Annotated[float | None, _figure("σ of the bias reference between chips, as in 3%.")] = None,
    assumed: Annotated[list[str] | None, Option(metavar="TEXT", help="Name a figure that you assumed.")] = None,
    jobs: c.Jobs = None,
    force: c.Force = False,
    as_json: c.Json = False,
) -> None:
    """Have ngspice measure your model cards into a process. If it is stopped, run it again to carry on."""

    def si(value: float | None, scale: float) -> float | None:
        return None if value is None else value * scale

    process = analogfe.characterize(
        models, output=output, supply_v=supply, nmos=nmos, pmos=pmos, corners=corner or (), name=name,
        capacitor_corners=_by_corner(capacitor_corner or []), osdi=osdi or (),
        flavours=_flavours(flavour or []), passives=passive or (),
        min_width_m=min_width, min_length_m=min_length, max_width_m=max_width, max_length_m=max_length,
        diffusion_m=diffusion, capacitor_f_per_m2=si(capacitor_density, 1e-3), leakage_a_per_m2=si(leakage, 1e-3),
        avt_n_v_m=si(avt_n, _MV_UM), avt_p_v_m=si(avt_p, _MV_UM), capacitor_match_m=si(capacitor_match, 1e-8),
        chip_threshold_v=chip_threshold, chip_capacitance=chip_capacitance, chip_bias=chip_bias,
        assumed=assumed or (), jobs=jobs, force=force,
    )  # fmt: skip
    if as_json:
        shown = {"name", "digest", "supply_v", "corners", "capacitor_corners", "variation", "assumed"}
        figures = process.model_dump(mode="json", include=shown) | {"devices": process.device_names}
        print(json.dumps(figures, ensure_ascii=False))
        return
    print(f"Wrote {output}: {process.name}, with the corners {', '.join(process.corners)}.")
    print(f"Devices: {', '.join(process.device_names)}.")
    print(f"Assumed: {', '.join(process.assumed) or 'nothing'}.")
    print(f"Select it with process = {json.dumps(str(output), ensure_ascii=False)} in a design, or with --set.")


data = Typer(rich_markup_mode=None)
app.add_typer(data, name="data")


@data.callback(invoke_without_command=True)
def _data(context: Context, as_json: c.Json = False) -> None:
    """List and download public corpora."""
    if context.invoked_subcommand is None:
        list_(as_json)


@data.command("list")
def list_(as_json: c.Json = False) -> None:
    """List the corpora."""
    corpora = analogfe.data.list_corpora()
    if as_json:
        keys = "name", "summary", "credit", "licence", "url", "tried", "folder", "downloaded"
        print(json.dumps([{key: getattr(corpus, key) for key in keys} for corpus in corpora], default=str, indent=1))
        return
    for corpus in corpora:
        address = corpus.url if corpus.tried else f"{corpus.url} (address untried)"
        where = f"in {corpus.folder}" if corpus.downloaded else address
        print(f"{corpus.name}: {corpus.summary}\n  {corpus.credit}\n  {corpus.licence}\n  {where}")


@data.command()
def get(
    name: Annotated[str, Argument(help="A corpus from the list.")],
    output: Annotated[Path | None, Option("--output", "-o", metavar="DIR", help="Where to keep it.")] = None,
    url: Annotated[str | None, Option(help="A mirror of its archive.")] = None,
) -> None:
    """Download a corpus, and print the folder that `evaluate` reads."""
    print(analogfe.data.get_corpus(name, output, url=url))
