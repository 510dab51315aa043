"""The operating point and small-signal behaviour of one cell, for all dies and channels at once.

This is nodal analysis on the process tables. Every array ends in the axes (dies, channels).
"""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from analogfe.circuit.devices import Capacitor, Device, Fet, Reference
from analogfe.circuit.rails import rails
from analogfe.circuit.small_signal import Noise, Reduced
from analogfe.circuit.values import Array, Value
from analogfe.errors import ConfigError
from analogfe.process import Technology
from analogfe.units import render

GMIN_S = 1e-15  # as in the decks
_FLOOR_A = 1e-16
_TOLERANCE_V = 1e-4  # of the last Newton step, which is still taken
_MAX_STEP_V = 0.1
_MAX_ITERATIONS = 200
_DAMPING = 0.3  # per volt
_ACROSS = np.array([[1, -1], [-1, 1]])
_PATIENCE = 15  # iterations after which step limits start afresh
_FLICKER_MATCH_HZ = 50.0  # steps have 1/f noise, which meets a kit's other slope here
_TYPICAL_A = 1e-9
_TYPICAL_BODY_V = 0.6


class Cell:
    """A device list with values, solved for its operating point.

    `values` holds each transistor's threshold offset (positive is weaker), each capacitance and each reference
    current. `held` pins nets to voltages and `fed` injects currents. `guess` is an earlier solution's `voltages`.
    """

    def __init__(
        self,
        technology: Technology,
        devices: Sequence[Device],
        values: Mapping[str, Value],
        shape: tuple[int, int],
        held: Mapping[str, Value],
        fed: Mapping[str, Value],
        guess: Array | None = None,
    ) -> None:
        self.technology, self.devices, self.values, self.shape = technology, devices, values, shape
        self.fets = [device for device in devices if isinstance(device, Fet)]
        fixed = {**rails(technology), **held}
        used = dict.fromkeys(net for device in devices for net in device.nets)
        free = [net for net in used if net not in fixed]
        self._free = len(free)
        self._index = {net: i for i, net in enumerate(free + [net for net in fixed if net in used])}
        self._fet_index = {fet.name: i for i, fet in enumerate(self.fets)}
        self.tables = technology.transistors(tuple((f.polarity, f.size.width, f.size.length) for f in self.fets))
        self._terminals = np.array([[self._index[net] for net in fet.nets] for fet in self.fets]).T
        self._sign = np.array([[fet.sign] for fet in self.fets])
        self._copies = np.array([[float(fet.copies)] for fet in self.fets])
        self._offset_v = np.stack([self._flat(values[fet.name]) for fet in self.fets])

        self.voltages = np.zeros((len(self._index), shape[0] * shape[1]))
        if guess is not None:
            self.voltages[:] = np.tile(guess, self.voltages.shape[1] // guess.shape[1])
        for net, i in list(self._index.items())[self._free :]:
            self.voltages[i] = self._flat(fixed[net])
        self._fed_a = np.zeros_like(self.voltages)
        for net, amps in fed.items():
            self._fed_a[self._index[net]] += self._flat(amps)
        for device in devices:
            if isinstance(device, Reference):
                self._fed_a[self._index[device.source]] -= self._flat(values[device.name])
                self._fed_a[self._index[device.sink]] += self._flat(values[device.name])
        if guess is None:
            self._start(fixed["ref"])
        self._solve()

    def volts(self, net: str) -> Array:
        """A net's voltage."""
        if net not in self._index:
            return np.full(self.shape, rails(self.technology)[net])
        return self.voltages[self._index[net]].reshape(self.shape)

    def is_free(self, net: str) -> bool:
        """Whether the cell itself sets a net's voltage."""
        return self._index[net] < self._free

    def amps(self, fet: str) -> Array:
        """The size of a transistor's channel current."""
        return np.abs(self._channel_a[self._fet_index[fet]]).reshape(self.shape)

    def gm(self, fet: str) -> Array:
        """A transistor's gate transconductance."""
        return np.abs(self._slopes[1, self._fet_index[fet]]).reshape(self.shape)

    def gs(self, fet: str) -> Array:
        """A transistor's source conductance."""
        return np.abs(self._slopes[2, self._fet_index[fet]]).reshape(self.shape)

    def drawn_a(self, net: str) -> Array:
        """The current that the cell draws from a fixed net."""
        if net not in self._index:
            return np.zeros(self.shape)
        i = self._index[net]
        return (self._branches[i] @ self._branch_a - self._fed_a[i]).reshape(self.shape)

    def leakage_a(self) -> Array:
        """The largest junction current."""
        return np.abs(self._branch_a[len(self.fets) :]).max(axis=0).reshape(self.shape)

    def reduce(self, *nets: str, load: Mapping[str, Value] | None = None) -> Reduced:
        """Eliminate every other free net, to first order in s. `load` adds capacitance to ground on `nets`."""
        kept = [self._index[net] for net in nets]
        inner = [i for i in range(self._free) if i not in kept]
        order, k = np.array(kept + inner), len(kept)
        g, c = (_part(matrix, order, order) for matrix in (self._conductance, self._capacitance))
        identity = np.broadcast_to(np.eye(k), (len(g), k, k))
        left = np.concatenate([identity, -np.linalg.solve(g[:, k:, k:].mT, g[:, :k, k:].mT).mT], axis=2)
        right = np.concatenate([identity, -np.linalg.solve(g[:, k:, k:], g[:, k:, :k])], axis=1)
        reduced_c = left @ c @ right
        for net, farads in (load or {}).items():
            reduced_c[:, nets.index(net), nets.index(net)] += self._flat(farads)
        matrices = g[:, :k] @ right, reduced_c, left @ self._branches[order, : len(self.fets)]
        g, c, transfer = (np.moveaxis(matrix, 0, -1).reshape(k, -1, *self.shape) for matrix in matrices)
        return Reduced(g, c, transfer, self._noise)

    def transfer(self, source: str, net: str, hertz: Array, load: Mapping[str, Value] | None = None) -> Array:
        """The exact small-signal voltage on a free net per volt on a held one. `hertz` ends in (dies, channels)."""
        free, order = self._free, [*range(self._free), self._index[source]]
        g, c = (_part(matrix, order[:free], order) for matrix in (self._conductance, self._capacitance))
        for loaded, farads in (load or {}).items():
            c[:, self._index[loaded], self._index[loaded]] += self._flat(farads)
        y = g + 2j * np.pi * hertz.reshape(-1, len(g), 1, 1) * c
        volts: Value = np.linalg.solve(y[..., :free], -y[..., free:])
        return volts[..., self._index[net], 0].reshape(hertz.shape)

    def capacitance_f(self, net: str) -> Array:
        """The capacitance on a net. Other nets follow it, unless the cell has capacitors to hold them still."""
        if not any(isinstance(device, Capacitor) and not device.shared for device in self.devices):
            return self.reduce(net).c.reshape(self.shape)
        return self._capacitance[:, self._index[net], self._index[net]].reshape(self.shape)

    def grounded_f(self, *nets: str) -> Array:
        """The capacitance from some nets to ground and the substrate."""
        rows = [self._index[net] for net in nets]
        return -self._capacitance[:, rows, self._index["0"]].sum(axis=1).reshape(self.shape)

    def specific_a(self, fet: str) -> float:
        """The current at which a transistor leaves weak inversion."""
        i = self._fet_index[fet]
        return float(self.tables.specific_current_a[i] * self._copies[i, 0])

    def _flat(self, value: Value) -> Array:
        return np.broadcast_to(value, self.shape).ravel()

    @cached_property
    def _branches(self) -> Array:
        """Incidence of the channels, drain junctions and source junctions: +1 where a branch's current leaves."""
        drain, _, source, bulk = np.eye(len(self._index))[self._terminals]
        return np.concatenate([drain - source, drain - bulk, source - bulk]).T

    def _evaluate(self, lanes: NDArray[np.intp]) -> None:
        """Find every branch's current and every channel's slopes, for these columns of `voltages`."""
        drain, gate, source, bulk = (self._sign * volts for volts in self.voltages.take(lanes, 1)[self._terminals])
        self._reversed = drain < source
        lower = np.minimum(drain, source)
        self._bias_v = gate - lower - self._offset_v.take(lanes, 1), np.abs(drain - source), np.maximum(lower - bulk, 0)
        self._current = self.tables.current(*self._bias_v)
        copies = np.where(self._reversed, -self._copies, self._copies)
        amps, gm, gds, gmb = (copies * value for value in self._current)
        gs = -(gm + gds + gmb)
        self._slopes = np.array([np.where(self._reversed, gs, gds), gm, np.where(self._reversed, gds, gs), gmb])
        self._channel_a = amps * self._sign
        junction_v = [np.maximum(v - bulk, 0) for v in (drain, source)]
        junction_a = [self._sign * self._copies * (self.tables.leakage(v) + GMIN_S * v) for v in junction_v]
        self._branch_a = np.concatenate([self._channel_a, *junction_a])

    def _stamp(self, at_drain: Value, at_source: Value, size: int) -> Array:
        """Sum each channel's slopes into the rows of its drain and source, weighted, for the first `size` nets."""
        rows, columns = np.broadcast_arrays(self._terminals[::2, None], self._terminals)
        inside = (rows < size) & (columns < size)
        weighted = (weight * self._slopes for weight in (at_drain, at_source))
        terms = np.concatenate([slopes[kept] for slopes, kept in zip(weighted, inside, strict=True)])
        return _assemble(terms.T, rows[inside], columns[inside], size)

    def _start(self, centre_v: Value) -> None:
        """Guess each net by stepping one gate voltage from a known net: up a diode, or down a source follower."""
        drain, gate, source, bulk = self._terminals
        railed = [[fet.source in ("0", "vdd", "vbias")] for fet in self.fets]
        drop_v = self._sign * self.tables.gate_voltage(_TYPICAL_A, np.where(railed, 0.0, _TYPICAL_BODY_V))
        known = np.arange(len(self._index)) >= self._free
        self.voltages[~known] = centre_v
        while not known[gate].all() or not known[source].all():
            if len(diodes := np.flatnonzero((drain == gate) & known[source] & ~known[gate])):
                self.voltages[gate[diodes]] = self.voltages[source[diodes]] + drop_v[diodes]
                known[gate[diodes]] = True
            elif len(followers := np.flatnonzero(known[gate] & ~known[source])):
                self.voltages[source[followers]] = self.voltages[gate[followers]] - drop_v[followers]
                known[source[followers]] = True
            elif len(mirrors := np.flatnonzero((source == bulk) & ~known[gate])):
                self.voltages[gate[mirrors]] = self.voltages[source[mirrors]] + drop_v[mirrors]
                known[gate[mirrors]] = True
            else:
                known[gate[~known[gate]][0]] = True
        self.voltages[: self._free] = np.clip(self.voltages[: self._free], 0.1, self.technology.process.supply_v - 0.1)

    def _solve(self) -> None:
        """Iterate until each column has settled. One that has is dropped, so a die does not depend on its batch."""
        every = lanes = np.arange(self.voltages.shape[1])
        free_v, limit_v, before_v = self.voltages[: self._free], np.full((1, 1), _MAX_STEP_V), np.zeros((1, 1))
        for iteration in range(1, _MAX_ITERATIONS):
            step_v = self._newton_step(lanes)
            # A net that turns back takes smaller steps.
            limit_v = np.clip(limit_v * np.where(step_v * before_v < 0, 0.5, 1.3), _TOLERANCE_V, _MAX_STEP_V)
            if iteration % _PATIENCE == 0:
                limit_v[:] = _MAX_STEP_V
            moved_v = free_v[:, lanes] + np.clip(step_v, -limit_v, limit_v)
            free_v[:, lanes] = np.clip(moved_v, 0, self.technology.process.supply_v)
            moving = np.abs(step_v).max(axis=0) > _TOLERANCE_V
            if not moving.any():
                self._evaluate(every)
                return
            lanes, limit_v, before_v = lanes[moving], limit_v[:, moving], step_v[:, moving]
        raise ConfigError(f"the circuit has no operating point: {self._lacking(int(lanes[0]))}")

    def _lacking(self, lane: int) -> str:
        """Name the net that is furthest from settling in one column, and the transistor with least voltage on it."""
        step_v, volts = self._newton_step(np.array([lane]))[:, 0], self.voltages[:, lane]
        supply_v, nets = self.technology.process.supply_v, list(self._index)
        free_v = volts[: self._free]
        at_rail = ((free_v >= supply_v) & (step_v > 0)) | ((free_v <= 0) & (step_v < 0))
        net = int(np.argmax(np.abs(step_v) * at_rail if at_rail.any() else np.abs(step_v)))
        if not at_rail[net]:
            words = f"net '{nets[net]}' does not settle"
        elif step_v[net] > 0:
            words = f"net '{nets[net]}' would have to rise above the {render(supply_v, 'V')} supply"
        else:
            words = f"net '{nets[net]}' would have to fall below ground"
        drain, _, source, _ = self._terminals
        across_v = np.abs(volts[drain] - volts[source])
        if len(touching := np.flatnonzero((drain == net) | (source == net))):
            fet = touching[across_v[touching].argmin()]
            words += f", and transistor {self.fets[fet].name} on it has {render(across_v[fet], 'V')} across it"
        if self.shape[1] > 1:
            words += f" (channel {lane % self.shape[1]})"
        return f"{words}. It lacks headroom: lower its current, widen its transistors, or raise the supply"

    def _newton_step(self, lanes: NDArray[np.intp]) -> Array:
        """A step on ln(current out / current in) at each net, which subthreshold devices make nearly linear."""
        self._evaluate(lanes)
        free, (drain, _, source, _), fed_a = self._free, self._terminals, self._fed_a.take(lanes, 1)
        touches = np.abs(self._branches)
        # A channel near zero volts carries equal currents both ways. Counting them keeps the logarithm smooth.
        both_a = touches[:, : len(self.fets)] @ np.abs(self._slopes[::2]).min(axis=0) * self.technology.thermal_v
        mean_a = (touches @ np.abs(self._branch_a) + np.abs(fed_a)) / 2 + both_a + _FLOOR_A
        excess_a = (self._branches @ self._branch_a - fed_a) / 2
        out_a, in_a = mean_a + excess_a, mean_a - excess_a
        forward = self._channel_a > 0
        at_drain = 1 / np.where(forward, out_a[drain], in_a[drain])
        at_source = -1 / np.where(forward, in_a[source], out_a[source])
        imbalance = np.log(in_a[:free] / out_a[:free]).T
        # Damping keeps a net that nothing holds from leaping, and the others follow it.
        distance = np.abs(imbalance)
        damping = distance / (2 * _MAX_STEP_V) + _DAMPING * distance.max(axis=1, keepdims=True) + 1e-6
        jacobian = self._stamp(at_drain, at_source, free)
        jacobian[:, range(free), range(free)] += damping
        return np.linalg.solve(jacobian, imbalance[..., None])[..., 0].T

    @cached_property
    def _conductance(self) -> Array:
        junctions = self._branches[:, len(self.fets) :]
        return self._stamp(1.0, -1.0, len(self._index)) + GMIN_S * junctions @ junctions.T

    @cached_property
    def _capacitance(self) -> Array:
        blocks = self.tables.capacitance(*self._bias_v) * self._copies[..., None, None]
        swap = [2, 1, 0, 3]
        blocks[self._reversed] = blocks[self._reversed][:, swap][:, :, swap]
        rows, columns = np.broadcast_arrays(self._terminals.T[:, :, None], self._terminals.T[:, None])
        matrix = _assemble(blocks.swapaxes(0, 1), rows.ravel(), columns.ravel(), len(self._index))
        for device in self.devices:
            if isinstance(device, Capacitor):
                ends = np.array([self._index[net] for net in device.nets])
                matrix[:, ends[:, None], ends] += np.multiply.outer(self._flat(self.values[device.name]), _ACROSS)
        return matrix

    @cached_property
    def _noise(self) -> Noise:
        white, flicker = self.tables.noise(*self._bias_v, self._current)
        flicker = flicker * _FLICKER_MATCH_HZ ** (1 - self.tables.flicker_exponent[:, None])
        return Noise(*((self._copies * density).reshape(-1, *self.shape) for density in (white, flicker)))


def _assemble(terms: Array, rows: NDArray[np.intp], columns: NDArray[np.intp], size: int) -> Array:
    """A square matrix for each row of `terms`, whose items are added in at (`rows`, `columns`)."""
    places = np.add.outer(size * size * np.arange(len(terms)), size * rows + columns)
    sums: Value = np.bincount(places.ravel(), terms.ravel(), len(terms) * size * size)
    return sums.reshape(-1, size, size)


def _part(matrices: Array, rows: Value, columns: Value) -> Array:
    """Some rows and columns of each matrix. Plain indexing would lay them out in an order that BLAS cannot read."""
    places: NDArray[np.intp] = np.add.outer(np.multiply(rows, matrices.shape[2]), columns)
    return matrices.reshape(len(matrices), -1).take(places, axis=1)
