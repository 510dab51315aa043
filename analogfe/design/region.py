"""Where a design leaves the region in which its model holds."""

import warnings

import numpy as np

from analogfe.blocks import VOLTAGE, Cell, Reference
from analogfe.design.chip import Chip
from analogfe.design.graph import AUDIO
from analogfe.errors import AnalogFEWarning
from analogfe.units import render

_MAX_INVERSION = 1.0  # current over the specific current
_MIN_HEADROOM = 3.0  # drain-source voltage, in thermal voltages
_MAX_LEAKAGE = 0.05  # of the smallest bias


def problems(chip: Chip, peak: float = 0.0) -> list[str]:
    """One sentence per breach, naming the stage and the cause. `peak` is the audio's, with full scale at 1."""
    found = []
    for name, cell in chip.nominal.cells.items():
        stage = chip.stages[name]
        reasons = _cell_problems(cell) + stage.block.limits(chip.nominal.models[name], stage.signal)
        found += [f"{name}: {reason}" for reason in reasons]
    return found + _overdriven(chip, peak)[:1]


def warn_of_problems(chip: Chip, peak: float = 0.0) -> list[str]:
    """Warn of each of `problems`, and return them."""
    found = problems(chip, peak)
    for problem in found:
        warnings.warn(f"{problem}. The model may not match the circuit.", AnalogFEWarning, stacklevel=2)
    return found


def _cell_problems(cell: Cell) -> list[str]:
    reasons = []
    active = [fet for fet in cell.fets if fet.role == "active"]
    inversion = {fet.name: cell.amps(fet.name).max() / cell.specific_a(fet.name) for fet in active}
    if inversion and inversion[worst := max(inversion, key=inversion.__getitem__)] > _MAX_INVERSION:
        amps = render(cell.amps(worst).max(), "A")
        reasons.append(f"transistor {worst} leaves weak inversion at {amps}; widen it or lower its current")
    saturated = [fet for fet in cell.fets if fet.role != "resistor" and not fet.bias]
    across_v = {fet.name: np.abs(cell.volts(fet.drain) - cell.volts(fet.source)).min() for fet in saturated}
    least_v = _MIN_HEADROOM * cell.technology.thermal_v
    if across_v and across_v[worst := min(across_v, key=across_v.__getitem__)] < least_v:
        reasons.append(f"transistor {worst} has no headroom, with {render(across_v[worst], 'V')} across it")
    for reference in (device for device in cell.devices if isinstance(device, Reference)):
        if np.any(cell.leakage_a() > _MAX_LEAKAGE * cell.values[reference.name]):
            leakage, bias = render(cell.leakage_a().max(), "A"), render(np.min(cell.values[reference.name]), "A")
            return [*reasons, f"junction leakage ({leakage}) is near the '{reference.name}' bias ({bias})"]
    return reasons


def _overdriven(chip: Chip, peak: float) -> list[str]:
    """Follow the peak through the broadband amplifiers to the first stage that splits it into channels."""
    reasons, peaks_v = [], {AUDIO: peak * chip.design.microphone_v_per_full_scale}
    for name, stage in chip.stages.items():
        if (peak_v := peaks_v.get(stage.taps[0].source)) is None:
            continue
        model = chip.nominal.models[name]
        if stage.block.saturation and peak_v > (limit_v := stage.block.input_limit(model)):
            given, limit = render(peak_v, "V"), render(limit_v, "V")
            reasons.append(f"{name}: its input is overdriven, at {given} against {limit}; lower the level or the gain")
        if stage.signal.port is VOLTAGE and stage.signal.parents is None:
            peaks_v[name] = peak_v * float(np.max(getattr(model, "gain", 1.0)))
    return reasons
