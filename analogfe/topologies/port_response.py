"""What any circuit does to small signals between its `in` and its `out`, found from its ports alone."""

from collections.abc import Sequence

import numpy as np

from analogfe.circuit import Array, Cell, Device, Noise, Resistor, Value, rails
from analogfe.circuit.devices import drawn_value
from analogfe.errors import ConfigError
from analogfe.process import Technology

SEARCHED_HZ = np.geomspace(1.0, 1e5, 61)

_PROBE_OHM = 1e3  # as good as a short circuit for nanoamperes
_SATURATED = 3.0  # thermal voltages across a transistor that works as a current source
_LEAST_SHARE = 1e-4  # of the largest current; a transistor with less is taken to be off


def cell_alone(technology: Technology, devices: Sequence[Device], channels: int, held_at: str) -> Cell:
    """A circuit without neighbours, with its inputs at signal ground. A current output flows to the rail `held_at`."""
    if held_at:
        devices = [*devices, Resistor("probe", "out", held_at, _PROBE_OHM)]
    values = {device.name: drawn_value(device) for device in devices}
    held = dict.fromkeys(("in", "in2"), rails(technology)["ref"])
    return Cell(technology, devices, values, (1, channels), held, {})


class PortResponse:
    """A solved cell's exact response, with `load_f` on its output. Frequencies end in the axes (dies, channels)."""

    def __init__(self, cell: Cell, load_f: Value = 0.0) -> None:
        if not cell.is_free("out"):
            raise ConfigError("a voltage source holds its output, so it has no response")
        self.cell, self._load = cell, {cell.ties["out"].root: load_f}

    def gain(self, hertz: Array) -> Array:
        """The complex gain."""
        return np.array([self.cell.transfer("in", "out", one, self._load) for one in hertz])

    def searched_gain(self) -> Array:
        """The complex gain at each of `SEARCHED_HZ`."""
        return self.gain(SEARCHED_HZ[:, None, None] * np.ones(self.cell.shape))

    def noise(self, hertz: Array) -> Noise:
        """The noise at the output, as its white and flicker parts are at one frequency for each die and channel."""
        nets, admittance, seen = self._network(hertz)
        output = np.eye(len(nets))[:, [nets.index(self.cell.ties["out"].root)]]
        impedance = np.linalg.solve(admittance[..., :-1].mT, output)[..., 0]
        shares = np.abs(np.einsum("dcn,nsdc->sdc", impedance, seen.transfer[:-1])) ** 2
        return Noise(*((shares * density).sum(axis=0) for density in seen.densities))

    def range_v(self, hertz: Array) -> Array:
        """The peak of a tone that, by its small signals, would turn some transistor off or take the output to a rail.

        For a differential pair that is its tail current over its gm.
        """
        cell = self.cell
        nets, admittance, _ = self._network(hertz)
        solved = np.linalg.solve(admittance[..., :-1], -admittance[..., -1:])[..., 0]
        moves = dict(zip(nets, np.moveaxis(solved, -1, 0), strict=True)) | {"in": 1.0}
        out_v, thermal_v = cell.volts("out"), cell.technology.thermal_v
        room_v = np.maximum(np.minimum(out_v, cell.volts("vdd") - out_v), thermal_v)
        depths = [np.abs(moves[cell.ties["out"].root]) / room_v]
        least_a = _LEAST_SHARE * np.max([cell.amps(fet.name) for fet in cell.fets], axis=0)
        for fet in cell.fets:
            drain, gate, source, bulk = (moves.get(cell.ties[net].root, 0.0) for net in fet.nets)
            across_v, amps = fet.sign * (cell.volts(fet.drain) - cell.volts(fet.source)), cell.amps(fet.name)
            # A netlist may call either end the source.
            pulled_a = np.where(across_v > 0, cell.gs(fet.name) * (source - bulk), amps / thermal_v * (drain - bulk))
            signal_a = np.abs(cell.gm(fet.name) * (gate - bulk) - pulled_a)
            is_active = (np.abs(across_v) > _SATURATED * thermal_v) & (amps > least_a)
            depths.append(np.divide(signal_a, amps, out=np.zeros(cell.shape), where=is_active))
        return 1 / np.max(depths, axis=0)

    def _network(self, hertz: Array) -> tuple[list[str], Array, Value]:
        """The free nets, and the current from each per volt on each and then on the input."""
        nets = self.cell.roots[: self.cell.free]
        seen = self.cell.reduce(*nets, "in", load=self._load)
        admittance = seen.g[:-1] + 2j * np.pi * hertz * seen.c[:-1]
        return nets, np.moveaxis(admittance, (0, 1), (-2, -1)), seen


def peak_hz(gain: Array) -> Array:
    """Where a `searched_gain` peaks, or NaN if it does not fall to half the power on both sides."""
    power = np.abs(gain) ** 2 + 1e-60
    top = np.clip(power.argmax(axis=0), 1, len(power) - 2)[None]
    # Near a resonance, the inverse of the power is a parabola.
    before, middle, after = (1 / np.take_along_axis(power, top + step, axis=0)[0] for step in (-1, 0, 1))
    places = np.arange(len(power))[:, None, None]
    falls = [np.any((power < power.max(axis=0) / 2) & side, axis=0) for side in (places < top, places > top)]
    with np.errstate(all="ignore"):
        return np.where(
            falls[0] & falls[1], _searched_hz(top[0] + (before - after) / (before - 2 * middle + after) / 2), np.nan
        )


def corner_hz(gain: Array) -> Array:
    """Where a `searched_gain` first falls to half the power that it starts with, or NaN if it never does."""
    level = np.log(np.abs(gain) ** 2 + 1e-60)
    level = level - level[0] + np.log(2)
    first = np.maximum((level < 0).argmax(axis=0), 1)[None]
    above, below = (np.take_along_axis(level, first + step, axis=0)[0] for step in (-1, 0))
    with np.errstate(all="ignore"):
        return np.where(below < 0, _searched_hz(first[0] - below / (below - above)), np.nan)


def _searched_hz(place: Array) -> Array:
    return SEARCHED_HZ[0] * (SEARCHED_HZ[1] / SEARCHED_HZ[0]) ** place
