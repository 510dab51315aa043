"""The level at which a tone's gain through a circuit has fallen by 1 dB, by harmonic balance.

The unknowns are every net's voltage at a few instants of one period. Capacitances stay as they are at rest.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from analogfe.circuit import Array, Cell, Device, Fet, Value
from analogfe.circuit.network import Network

MOST_NETS = 100  # the work grows as the cube

_INSTANTS = 11  # which hold five harmonics
_LEVELS = 0.35 * 1.3 ** np.arange(16)  # times the first guess; each solution starts the next
_MOST_ITERATIONS = 25
_MOST_STEP_V = 0.04
_TOLERANCE = 2e-3  # of the last Newton step, as a share of the tone's peak


def compression_v(cell: Cell, hertz: Array, guess_v: Array, channels: Sequence[int]) -> Array:
    """The input peak for some `channels` of a cell's first die, or NaN where none is found near `guess_v`."""
    found_v, hertz, guess_v = np.full(len(channels), np.nan), hertz[0, channels], guess_v[0, channels]
    tone = _Tone(cell, hertz, channels)
    if len(tone.nets) > MOST_NETS:
        return found_v
    shape, _ = tone.solved(1e-3 * guess_v, np.zeros((len(channels), len(tone.nets), _INSTANTS)))
    small_gain, seeking = tone.gain(shape), np.ones(len(channels), bool)
    before_v, before_db = np.zeros(len(channels)), np.zeros(len(channels))
    for level in _LEVELS:
        peak_v = np.where(seeking, level * guess_v, 1e-3 * guess_v)
        shape, settled = tone.solved(peak_v, shape)
        loss_db = 20 * np.log10(small_gain / tone.gain(shape))
        crossed = seeking & settled & (loss_db >= 1)
        # The loss starts as the square of the level.
        share = (1 - before_db[crossed]) / (loss_db - before_db)[crossed]
        found_v[crossed] = np.sqrt(before_v[crossed] ** 2 + share * (peak_v**2 - before_v**2)[crossed])
        seeking, before_v, before_db = seeking & settled & ~crossed, peak_v, loss_db
        if not seeking.any():
            break
    return found_v


class _Tone:
    """A cell driven by a tone. A `shape` is each free net's swing per volt of its peak, as (channel, net, instant)."""

    def __init__(self, cell: Cell, hertz: Array, channels: Sequence[int]) -> None:
        def part(value: Value) -> Array:
            return np.broadcast_to(value, cell.shape)[0, channels]

        self.nets = cell.roots[: cell.free]
        self._technology, self._out = cell.technology, self.nets.index(cell.ties["out"].root)
        self._rest_v = {net: part(cell.volts(net)) for net in (*self.nets, "in")}
        self._values = {name: part(value) for name, value in cell.values.items()}
        self._devices: list[Device] = [
            replace(device, copies=part(device.copies)) if isinstance(device, Fet) else device
            for device in cell.devices
        ]

        self._phase = np.exp(2j * np.pi * np.arange(_INSTANTS) / _INSTANTS)
        harmonics = np.fft.fftfreq(_INSTANTS, 1 / _INSTANTS)[:, None]
        per_radian = np.fft.ifft(1j * harmonics * np.fft.fft(np.eye(_INSTANTS), axis=0), axis=0).real
        rows = [cell.roots.index(net) for net in self._rest_v]
        farads = cell.capacitance[np.ix_(channels, rows[:-1], rows)]
        self._charging_s = np.einsum("c,cij,tu->citju", 2 * np.pi * hertz, farads, per_radian)

    def gain(self, shape: Array) -> Array:
        """The size of the output's fundamental."""
        return np.abs(shape[:, self._out] @ self._phase) * 2 / _INSTANTS

    def solved(self, peak_v: Array, shape: Array) -> tuple[Array, Array]:
        """The steady shape, by Newton's method from a nearby one, and whether each channel reached it."""
        peak_v, count = peak_v[:, None, None], shape[0].size
        swing_v = np.concatenate([shape, np.broadcast_to(self._phase.imag, shape[:, :1].shape)], axis=1) * peak_v
        for _ in range(_MOST_ITERATIONS):
            drawn_a, slopes_s = self._evaluated(swing_v)
            excess_a = drawn_a + np.einsum("citju,cju->cit", self._charging_s, swing_v)
            jacobian = self._charging_s[:, :, :, :-1] + np.einsum("tcij,tu->citju", slopes_s, np.eye(_INSTANTS))
            step_v = np.linalg.solve(jacobian.reshape(-1, count, count), -excess_a.reshape(-1, count, 1))
            largest_v = np.abs(step_v).max(axis=1, keepdims=True)
            swing_v[:, :-1] += (step_v * _MOST_STEP_V / np.maximum(largest_v, _MOST_STEP_V)).reshape(shape.shape)
            settled = (largest_v < _TOLERANCE * peak_v).ravel()
            if settled.all():
                break
        return swing_v[:, :-1] / peak_v, settled

    def _evaluated(self, swing_v: Array) -> tuple[Array, Array]:
        """The current drawn from each free net, and its slopes. The instants take the place of dies."""
        held = {net: rest_v + swing_v[:, i].T for i, (net, rest_v) in enumerate(self._rest_v.items())}
        shape = _INSTANTS, len(swing_v)
        network = Network(self._technology, self._devices, self._values, shape, held, {})
        network.evaluate(network.lanes)
        rows = np.array([network.roots.index(net) for net in self.nets])
        drawn_a = np.stack([network.drawn_a(net).T for net in self.nets], axis=1)
        return drawn_a, network.conductance[:, rows[:, None], rows].reshape(*shape, len(rows), len(rows))
