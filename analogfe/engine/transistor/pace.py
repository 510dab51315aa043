"""How many base steps each channel takes a sample, from its circuit's response to small signals.

Small signals bend no step enough to shorten it, so the base step itself must keep their error down. At a frequency ω,
the method's only error is then that each net's capacitance seems larger by (1/12 + its damping) × (ωh)².
"""

import numpy as np

from analogfe.circuit import Array, Capacitor, Cell
from analogfe.design import Chip
from analogfe.engine.plan import Pass
from analogfe.engine.transistor.newton import DAMPING, IMPLICIT_SHARE
from analogfe.engine.transistor.strip import Inlet, Strip

RESPONSE_ERROR = 0.03  # of the peak response, at the worst frequency, on the output and on every drawn capacitor
STEPS_PER_CYCLE = 23  # at a resonance, which the trapezoidal rule then puts 0.6 % low
_BAND = 0.46  # of the sample rate
_LOWEST_HZ = 1.0
_POINTS_PER_OCTAVE = 16
_FAINTEST = 0.01  # of the largest response; a net that hears less than this is not in the signal's way
_RESONANT = 0.8  # a response has a resonance if it is below this share of its peak an octave to each side


def base_steps_of(current: Pass, chip: Chip) -> np.ndarray:
    """For each wanted channel of a pass."""
    strip = Strip(current, chip, chip.nominal)
    return base_steps(strip, strip.cell(0))


def base_steps(strip: Strip, cell: Cell) -> np.ndarray:
    """For each channel, on the nominal die."""
    steps = np.ones(strip.channels, np.int64)
    for channel in range(strip.channels if cell.free else 0):
        small = _SmallSignal(strip, cell, channel)
        undamped_hz = max(small.steps_per_s(0.0), strip.plan.rate_hz)
        steps[channel] = max(np.ceil(small.steps_per_s(1 / undamped_hz) / strip.plan.rate_hz), 1)
    return steps + -steps % strip.plan.phases


def grounded_f(cell: Cell) -> Array:
    """Each free net's capacitance to the nets that are not, as (channel, net)."""
    return cell.capacitance[:, : cell.free, : cell.free].sum(axis=2)


class _SmallSignal:
    """One channel's equations (g + s c) v = i over the band."""

    def __init__(self, strip: Strip, cell: Cell, channel: int) -> None:
        top_hz = _BAND * strip.plan.stages[0].signal.rate_hz
        points = round(_POINTS_PER_OCTAVE * np.log2(top_hz / _LOWEST_HZ))
        self._s = s = 2j * np.pi * np.geomspace(_LOWEST_HZ, top_hz, points)
        self._g, self._c, self._grounded_f = (
            cell.conductance[channel],
            cell.capacitance[channel],
            grounded_f(cell)[channel],
        )
        self._free = free = cell.free
        self._rows = cell.index
        outs = [self._rows[strip.joined.net(strip.last, f"out{wire}")] for wire in strip.plan.output.port.wires]
        drawn = (part.device for part in strip.joined.parts if isinstance(part.device, Capacitor))
        watched = {*outs, *(self._rows[net] for capacitor in drawn for net in capacitor.nets)}
        self._watched, self._held_outs = [row for row in watched if row < free], [row for row in outs if row >= free]

        # One eigendecomposition gives every frequency: (g + s c)⁻¹ = modes × diag(1 / (1 + (s - s₀) τ)) × gains.
        centre = abs(s[len(s) // 2])
        inverse = np.linalg.inv(self._g[:free, :free] + centre * self._c[:free, :free])
        taus_s, self._modes = np.linalg.eig(inverse @ self._c[:free, :free])
        self._gains, self._poles = np.linalg.solve(self._modes, inverse), 1 / (1 + (s - centre) * taus_s[:, None])
        self._responses = [self._response(inlet) for inlet in strip.inlets]

    def steps_per_s(self, step_s: float) -> float:
        """The least rate that keeps the errors within bounds, if the nets that outrun a step of `step_s` are damped."""
        free, s = self._free, self._s
        is_damped = IMPLICIT_SHARE * step_s * self._g.diagonal()[:free] > self._grounded_f
        needed = [0.0]
        for volts in self._responses:
            moved = self._solved((1 / 12 + DAMPING * is_damped[:, None]) * s**3 * (self._c[:free] @ volts))
            peaks = np.abs(volts[self._watched]).max(axis=1)
            heard = np.array(self._watched, int)[peaks > _FAINTEST * peaks.max(initial=0)]
            for size, error in zip(self._read(volts, heard), self._read(moved, heard), strict=True):
                if size.any():
                    needed += [
                        np.sqrt(error.max() / size.max() / RESPONSE_ERROR),
                        STEPS_PER_CYCLE * self._resonance_hz(size),
                    ]
        return max(needed)

    def _response(self, inlet: Inlet) -> np.ndarray:
        free, row = self._free, self._rows[inlet.net]
        if not inlet.is_held:
            return self._solved(np.arange(free)[:, None] == row)
        volts = self._solved(-self._g[:free, row, None] - self._s * self._c[:free, row, None])
        volts[row] = 1
        return volts

    def _solved(self, amps: np.ndarray) -> np.ndarray:
        """Every net's voltage, as (net, frequency), for currents into the free ones."""
        volts = np.zeros((len(self._g), len(self._s)), complex)
        volts[: self._free] = self._modes @ (self._poles * (self._gains @ amps))
        return volts

    def _read(self, volts: np.ndarray, nets: np.ndarray) -> Array:
        """The sizes of some nets' voltages, and of the current at a held output."""
        outs = self._held_outs
        return np.abs(np.concatenate([volts[nets], self._g[outs] @ volts + self._s * (self._c[outs] @ volts)]))

    def _resonance_hz(self, size: Array) -> float:
        peak = int(size.argmax())
        sides = size.take([peak - _POINTS_PER_OCTAVE, peak + _POINTS_PER_OCTAVE], mode="clip")
        return abs(self._s[peak]) / (2 * np.pi) if sides.max() < _RESONANT * size[peak] else 0.0
