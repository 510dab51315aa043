"""Where a design leaves the region in which its model holds."""

import warnings
from collections import defaultdict
from typing import Any

import numpy as np

from analogfe.circuit import VOLTAGE, Cell, Reference
from analogfe.design.chip import Chip, Dies
from analogfe.design.graph import AUDIO
from analogfe.design.schema import NOMINAL_TEMPERATURE_C
from analogfe.errors import AnalogFEWarning
from analogfe.topologies import Topology
from analogfe.topologies.imported import ImportedCircuit
from analogfe.units import render

_MAX_INVERSION = 1.0  # current over the specific current
# A die's offset can steer an OTA's whole tail through one side of its mirror, which is twice the nominal current.
# The chip as it was sized must leave that room, and a corner or a temperature may use it too.
_MAX_DRIFTED_MIRROR_INVERSION = 2 * _MAX_INVERSION
_MIN_HEADROOM = 3.0  # drain-source voltage, in thermal voltages
_MAX_LEAKAGE = 0.05  # of the smallest bias
_MAX_LOAD_S = 1e-11  # a hundredth of the transconductance of a transistor at 40 pA


def problems(chip: Chip, peak: float = 0.0, die: Dies | None = None) -> list[str]:
    """One sentence per breach, naming the stage and the cause. `peak` is the audio's, with full scale at 1."""
    return problems_by_die(chip, die or chip.nominal)[0] + _overdriven(chip, peak)[:1] + _resistive_loads(chip)


def problems_by_die(chip: Chip, dies: Dies) -> list[list[str]]:
    """For each of some solved dies, one sentence per breach by its operating point. Most lists are empty."""
    found: list[list[str]] = [[] for _ in dies.numbers or ["nominal"]]
    conditions = chip.design.corner, chip.design.temperature
    has_drifted = bool(dies.numbers) or conditions != ("typical", NOMINAL_TEMPERATURE_C)
    for name, cell in dies.cells.items():
        stage = chip.stages[name]
        if stage.engine == "transistor":  # it follows the devices wherever they go
            continue
        for die, reasons in enumerate(_cell_problems(cell, has_drifted, stage.topology)):
            reasons += stage.behaviour.limits(_of_one_die(dies.figures[name], die), stage.signal)
            found[die] += [f"{name}: {reason}" for reason in reasons]
    return found


def warn_of_problems(chip: Chip, peak: float = 0.0, die: Dies | None = None) -> list[str]:
    """Warn of each of `problems`, on the nominal die or on one mismatched `die`, and return them."""
    found = problems(chip, peak, die)
    for problem in found:
        warnings.warn(f"{problem}. The model may not match the circuit.", AnalogFEWarning, stacklevel=2)
    for name, stage in chip.stages.items():
        hertz, is_bank = stage.signal.frequency_hz, stage.signal.parents and stage.signal.port == VOLTAGE
        if (
            is_bank
            and not stage.behaviour.has_step
            and (deaf := np.sum((hertz <= 0) | (hertz > stage.signal.rate_hz / 2)))
        ):
            words = f"{name}: {deaf} of its {len(hertz)} channels have no peak or corner in the audio band"
            warnings.warn(f"{words}. Check its bias, or state its `frequency`.", AnalogFEWarning, stacklevel=2)
    return found


def _of_one_die(figures: Any, die: int) -> Any:
    """Figures, or a part of them, with their arrays over (dies, channels) cut down to one die."""
    if isinstance(figures, tuple):
        parts = [_of_one_die(part, die) for part in figures]
        return type(figures)(*parts) if hasattr(figures, "_fields") else tuple(parts)
    if np.ndim(figures) >= 2 and figures.shape[-2] > 1:
        return figures[..., die : die + 1, :]
    return figures


def _cell_problems(cell: Cell, has_drifted: bool, topology: Topology[Any]) -> list[list[str]]:
    """Each die's breaches that any circuit can have, if its figures rest on how its transistors work."""
    if isinstance(topology, ImportedCircuit):
        return [[] for _ in range(cell.shape[0])]
    checks = _strong_inversion(cell, has_drifted), _lack_of_headroom(cell), _leakage(cell)
    return [[reasons[die] for reasons in checks if die in reasons] for die in range(cell.shape[0])]


def _strong_inversion(cell: Cell, has_drifted: bool) -> dict[int, str]:
    names = [fet.name for fet in cell.fets if fet.role == "active"]
    if not names:
        return {}
    amps = np.array([cell.amps(name).max(axis=1) for name in names])
    mirrors = _mirrors(cell) if has_drifted else set()
    limits = [_MAX_DRIFTED_MIRROR_INVERSION if name in mirrors else _MAX_INVERSION for name in names]
    excess = amps / np.array([[limit * cell.specific_a(name)] for name, limit in zip(names, limits, strict=True)])
    return {
        die: f"transistor {names[worst]} leaves weak inversion at {render(amps[worst, die], 'A')}; "
        "widen it or lower its current"
        for die, worst in enumerate(excess.argmax(axis=0))
        if excess[worst, die] > 1
    }


def _mirrors(cell: Cell) -> set[str]:
    """The transistors of current mirrors: alike in size, gate and source, with a diode among them.

    They copy a current whatever its law is, so moderate inversion does not take them outside the model.
    """
    alike = defaultdict(list)
    for fet in cell.fets:
        alike[fet.polarity, fet.gate, fet.source, fet.size].append(fet)
    mirrors = (fets for fets in alike.values() if len(fets) > 1 and any(fet.drain == fet.gate for fet in fets))
    return {fet.name for fets in mirrors for fet in fets}


def _lack_of_headroom(cell: Cell) -> dict[int, str]:
    fets = [fet for fet in cell.fets if fet.role != "resistor" and not fet.bias]
    if not fets:
        return {}
    across_v = np.array([np.abs(cell.volts(fet.drain) - cell.volts(fet.source)).min(axis=1) for fet in fets])
    return {
        die: f"transistor {fets[worst].name} has no headroom, with {render(across_v[worst, die], 'V')} across it"
        for die, worst in enumerate(across_v.argmin(axis=0))
        if across_v[worst, die] < _MIN_HEADROOM * cell.technology.thermal_v
    }


def _leakage(cell: Cell) -> dict[int, str]:
    reasons: dict[int, str] = {}
    leakage_a = cell.leakage_a()
    for name in (device.name for device in cell.devices if isinstance(device, Reference)):
        bias_a = np.broadcast_to(cell.values[name], cell.shape)
        for die in np.flatnonzero((leakage_a > _MAX_LEAKAGE * bias_a).any(axis=1)).tolist():
            leakage, bias = render(leakage_a[die].max(), "A"), render(bias_a[die].min(), "A")
            reasons.setdefault(die, f"junction leakage ({leakage}) is near the '{name}' bias ({bias})")
    return reasons


def _resistive_loads(chip: Chip) -> list[str]:
    """A behaviour's figures are read with the capacitance of its load alone."""
    reasons = []
    for name, cell in chip.nominal.cells.items():
        for tap in chip.stages[name].taps if isinstance(chip.stages[name].topology, ImportedCircuit) else ():
            source = chip.stages.get(tap.source)
            if not source or not source.devices or source.engine != "behavioural" or source.signal.port != VOLTAGE:
                continue
            load_s = np.abs(cell.reduce(tap.net).g[0, 0]).max()
            if load_s > _MAX_LOAD_S:
                reasons.append(
                    f"{name}: its input loads {tap.source} with {render(1 / load_s, 'Ω')}, which that stage's "
                    'behaviour leaves out; give both engine = "transistor"'
                )
    return reasons


def _overdriven(chip: Chip, peak: float) -> list[str]:
    """Follow the peak through the broadband amplifiers to the first stage that splits it into channels."""
    reasons, peaks_v = [], {AUDIO: peak * chip.design.microphone_v_per_full_scale}
    for name, stage in chip.stages.items():
        if (peak_v := peaks_v.get(stage.taps[0].source)) is None or not stage.behaviour.has_step:
            continue
        figures = chip.nominal.figures[name]
        has_limit = stage.block.saturation and stage.engine == "behavioural"
        if has_limit and peak_v > (limit_v := stage.behaviour.input_limit(figures)):
            given, limit = render(peak_v, "V"), render(limit_v, "V")
            reasons.append(f"{name}: its input is overdriven, at {given} against {limit}; lower the level or the gain")
        if stage.signal.port == stage.source.port and stage.signal.parents is None:
            peaks_v[name] = stage.behaviour.largest_output(figures, peak_v)
    return reasons
