"""How many base steps each channel takes a sample, from its circuit's response to small signals.

Small signals bend no step enough to shorten it, so the base step itself must keep their error down. The method's only
error is then that it takes a frequency ω for ω × (1 + ERROR_CONSTANT × (ωh)²).
"""

import numpy as np

from analogfe.circuit import Capacitor, Cell
from analogfe.design import Chip
from analogfe.engine.plan import Pass
from analogfe.engine.transistor.newton import ERROR_CONSTANT
from analogfe.engine.transistor.strip import Strip

RESPONSE_ERROR = 0.035  # of the peak response, at the worst frequency, on the output and on every drawn capacitor
_BAND = 0.46  # of the sample rate
_LOWEST_HZ = 1.0
_POINTS_PER_OCTAVE = 24
_FAINTEST = 0.01  # of the largest response; a net that hears less than this is not in the signal's way


def base_steps_of(current: Pass, chip: Chip) -> np.ndarray:
    """For each wanted channel of a pass."""
    strip = Strip(current, chip, chip.nominal)
    return base_steps(strip, strip.cell(0))


def base_steps(strip: Strip, cell: Cell) -> np.ndarray:
    """For each channel, on the nominal die."""
    top_hz = _BAND * strip.plan.stages[0].signal.rate_hz
    hertz = np.geomspace(_LOWEST_HZ, top_hz, round(_POINTS_PER_OCTAVE * np.log2(top_hz / _LOWEST_HZ)))
    steps_per_s = [
        np.sqrt(ERROR_CONSTANT * _sensitivity(strip, cell, channel, 2j * np.pi * hertz) / RESPONSE_ERROR)
        for channel in range(strip.channels)
    ]
    steps = np.ceil(np.maximum(np.divide(steps_per_s, strip.plan.rate_hz), 1)).astype(np.int64)
    return steps + -steps % strip.plan.phases


def _sensitivity(strip: Strip, cell: Cell, channel: int, s: np.ndarray) -> float:
    """The largest ω² × |ω dH/dω| over the peak of |H|, for the response H of any net that matters to any inlet."""
    g, c = cell.conductance[channel], cell.capacitance[channel]
    places = {net: cell.roots.index(tie.root) for net, tie in cell.ties.items()}
    free = sum(map(cell.is_free, cell.roots))
    if not free:
        return 0.0
    # One eigendecomposition gives every frequency: (g + s c)⁻¹ = modes × diag(1 / (1 + (s - s₀) τ)) × gains.
    centre = abs(s[len(s) // 2])
    inverse = np.linalg.inv(g[:free, :free] + centre * c[:free, :free])
    taus, modes = np.linalg.eig(inverse @ c[:free, :free])
    gains, poles = np.linalg.solve(modes, inverse), 1 / (1 + (s - centre) * taus[:, None])
    outs = [strip.joined.net(strip.last, f"out{wire}") for wire in strip.plan.output.port.wires]
    drawn = (part.device for part in strip.joined.parts if isinstance(part.device, Capacitor))
    nets = [places[net] for net in (*outs, *(net for device in drawn for net in device.nets))]
    worst = 0.0
    for inlet in strip.inlets:
        volts, driven = np.zeros((len(g), len(s)), complex), places[inlet.net]
        amps = (
            -(g[:free, driven, None] + s * c[:free, driven, None]) if inlet.is_held else np.eye(free)[driven, :, None]
        )
        volts[:free] = modes @ (poles * (gains @ amps))
        volts[driven] += inlet.is_held
        inner = volts[[net for net in nets if net < free]]
        peaks = np.abs(inner).max(axis=1)
        responses = list(inner[peaks > _FAINTEST * peaks.max(initial=0)])
        responses += [g[places[net]] @ volts + s * (c[places[net]] @ volts) for net in outs if not cell.is_free(net)]
        for response in (response for response in responses if response.any()):
            slope = np.gradient(response, np.log(s.imag))
            worst = max(worst, np.abs(s**2 * slope).max() / np.abs(response).max())
    return worst
