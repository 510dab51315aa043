"""The operating point and small-signal behaviour of one cell, for all dies and channels at once.

This is nodal analysis on the process tables. Every array ends in the axes (dies, channels).
"""

from collections.abc import Container, Mapping, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from analogfe.circuit.devices import Capacitor, Device, Fet, Reference, Resistor, VoltageSource
from analogfe.circuit.rails import rails
from analogfe.circuit.small_signal import Noise, Reduced
from analogfe.circuit.ties import ties
from analogfe.circuit.values import Array, Value
from analogfe.errors import ConfigError
from analogfe.process import Technology
from analogfe.units import render

GMIN_S = 1e-15  # as in the decks
MOST_FORWARD_V = 0.45  # across a junction; the tables end there
_ELECTRON_C = 1.602176634e-19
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

    `values` holds each transistor's threshold offset (positive is weaker), and each other device's farads, ohms,
    amperes or volts. `held` pins nets to voltages and `fed` injects currents. `guess` is an earlier solution's
    `voltages`, or a voltage for each net.
    """

    def __init__(
        self,
        technology: Technology,
        devices: Sequence[Device],
        values: Mapping[str, Value],
        shape: tuple[int, int],
        held: Mapping[str, Value],
        fed: Mapping[str, Value],
        guess: Array | Mapping[str, Value] | None = None,
    ) -> None:
        self.technology, self.devices, self.values, self.shape = technology, devices, values, shape
        self.fets = [device for device in devices if isinstance(device, Fet)]
        self.resistors = [device for device in devices if isinstance(device, Resistor)]
        fixed = {**rails(technology), **held}
        used = dict.fromkeys(net for device in devices for net in device.nets)
        self.ties = ties(used, (device for device in devices if isinstance(device, VoltageSource)), values, fixed)
        free = [net for net in used if net not in fixed and self.ties[net].root == net]
        self._free = len(free)
        self.roots = free + [net for net in fixed if net in used]  # the rows of `voltages` and of the matrices
        rows = {net: i for i, net in enumerate(self.roots)}
        self._index = {net: rows[self.ties[net].root] for net in used}
        self._fet_index = {fet.name: i for i, fet in enumerate(self.fets)}
        self.tables = technology.transistors(tuple((f.kind, f.size.width, f.size.length) for f in self.fets))
        self._terminals = np.array([[self._index[net] for net in fet.nets] for fet in self.fets]).T
        self._sign = np.array([[fet.sign] for fet in self.fets])
        self._copies = self._stacked([fet.copies for fet in self.fets])
        self._offset_v = self._stacked([values[fet.name] for fet in self.fets])
        self._resistor_s = 1 / self._stacked([values[resistor.name] for resistor in self.resistors])

        self.voltages = np.zeros((len(self.roots), shape[0] * shape[1]))
        if isinstance(guess, Mapping):
            self.voltages[: self._free] = self._stacked([guess[net] for net in free])
        elif guess is not None:
            self.voltages[:] = np.tile(guess, self.voltages.shape[1] // guess.shape[1])
        self.voltages[self._free :] = self._stacked([fixed[net] for net in self.roots[self._free :]])
        self.fed = [(net, self._flat(amps)) for net, amps in fed.items()]
        for device in devices:
            if isinstance(device, Reference):
                amps = self._flat(values[device.name])
                self.fed += [(device.source, -amps), (device.sink, amps)]
        self._fed_a = np.zeros_like(self.voltages)
        for net, amps in self.fed:
            self._fed_a[self._index[net]] += amps
        if guess is None:
            self._start(fixed["ref"])
        self._solve()

    def volts(self, net: str) -> Array:
        """A net's voltage."""
        if net not in self._index:
            return np.full(self.shape, rails(self.technology)[net])
        return self.voltages[self._index[net]].reshape(self.shape) + self.ties[net].above_v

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

    def through_a(self, source: str) -> Array:
        """The current out of a voltage source's plus terminal."""
        (device,) = (device for device in self.devices if device.name == source)
        beyond = {net for net, tie in self.ties.items() if source in tie.through}
        return self._leaving_a(beyond) * (1 if device.nets[0] in beyond else -1)

    def leakage_a(self) -> Array:
        """The largest junction current."""
        return np.abs(self._branch_a[self._noisy :]).max(axis=0).reshape(self.shape)

    def reduce(self, *nets: str, load: Mapping[str, Value] | None = None) -> Reduced:
        """Eliminate every other free net, to first order in s. `load` adds capacitance to ground on `nets`."""
        kept = [self._index[net] for net in nets]
        inner = [i for i in range(self._free) if i not in kept]
        order, k = np.array(kept + inner), len(kept)
        g, c = (_part(matrix, order, order) for matrix in (self.conductance, self.capacitance))
        identity = np.broadcast_to(np.eye(k), (len(g), k, k))
        left = np.concatenate([identity, -np.linalg.solve(g[:, k:, k:].mT, g[:, :k, k:].mT).mT], axis=2)
        right = np.concatenate([identity, -np.linalg.solve(g[:, k:, k:], g[:, k:, :k])], axis=1)
        reduced_c = left @ c @ right
        for net, farads in (load or {}).items():
            reduced_c[:, nets.index(net), nets.index(net)] += self._flat(farads)
        matrices = g[:, :k] @ right, reduced_c, left @ self._branches[order, : self._noisy]
        g, c, transfer = (np.moveaxis(matrix, 0, -1).reshape(k, -1, *self.shape) for matrix in matrices)
        return Reduced(g, c, transfer, self.noise)

    def transfer(self, source: str, net: str, hertz: Array, load: Mapping[str, Value] | None = None) -> Array:
        """The exact small-signal voltage on a free net per volt on a held one. `hertz` ends in (dies, channels)."""
        free, order = self._free, [*range(self._free), self._index[source]]
        g, c = (_part(matrix, order[:free], order) for matrix in (self.conductance, self.capacitance))
        for loaded, farads in (load or {}).items():
            c[:, self._index[loaded], self._index[loaded]] += self._flat(farads)
        y = g + 2j * np.pi * hertz.reshape(-1, len(g), 1, 1) * c
        volts: Value = np.linalg.solve(y[..., :free], -y[..., free:])
        return volts[..., self._index[net], 0].reshape(hertz.shape)

    def capacitance_f(self, net: str) -> Array:
        """The capacitance on a net. Other nets follow it, unless the cell has capacitors to hold them still."""
        if not any(isinstance(device, Capacitor) and not device.shared for device in self.devices):
            return self.reduce(net).c.reshape(self.shape)
        return self.capacitance[:, self._index[net], self._index[net]].reshape(self.shape)

    def grounded_f(self, *nets: str) -> Array:
        """The capacitance from some nets to ground and the substrate."""
        rows = [self._index[net] for net in nets]
        return -self.capacitance[:, rows, self._index["0"]].sum(axis=1).reshape(self.shape)

    def specific_a(self, fet: str) -> float:
        """The current at which a transistor leaves weak inversion."""
        i = self._fet_index[fet]
        return float(self.tables.specific_current_a[i] * self._copies[i].min())

    def _flat(self, value: Value) -> Array:
        return np.broadcast_to(value, self.shape).ravel()

    def _stacked(self, values: Sequence[Value]) -> Array:
        stacked = np.empty((len(values), *self.shape))
        for row, value in zip(stacked, values, strict=True):
            row[:] = value
        return stacked.reshape(len(values), self.shape[0] * self.shape[1])

    def _leaving_a(self, nets: Container[str]) -> Array:
        """The current that the devices, other than voltage sources, draw from some nets."""
        leaves = [(start in nets) - (end in nets) for start, end in self._branch_nets]
        return (leaves @ self._branch_a - sum(amps for net, amps in self.fed if net in nets)).reshape(self.shape)

    @property
    def _noisy(self) -> int:
        """How many branches are channels or resistors."""
        return len(self.fets) + len(self.resistors)

    @cached_property
    def _branch_nets(self) -> list[tuple[str, str]]:
        """Where each branch's current leaves and arrives: channels, resistors, drain junctions, source junctions."""
        drains, _, sources, bulks = zip(*(fet.nets for fet in self.fets), strict=True)
        resistors = [(resistor.top, resistor.bottom) for resistor in self.resistors]
        return [*zip(drains, sources, strict=True), *resistors, *zip(drains + sources, 2 * bulks, strict=True)]

    @cached_property
    def _branches(self) -> Array:
        """The branches' incidence on the rows: +1 where a current leaves."""
        start, end = np.eye(len(self.roots))[
            np.array([[self._index[net] for net in ends] for ends in self._branch_nets]).T
        ]
        return (start - end).T

    @cached_property
    def _lifts_v(self) -> tuple[Array, Array] | None:
        """What voltage sources add to each transistor's terminals, and across each resistor. None without any."""
        if len(self.roots) == len(self._index):
            return None
        terminals = [self._stacked([self.ties[fet.nets[i]].above_v for fet in self.fets]) for i in range(4)]
        across = [self.ties[each.top].above_v - self.ties[each.bottom].above_v for each in self.resistors]
        return np.array(terminals), self._stacked(across)

    def _evaluate(self, lanes: NDArray[np.intp]) -> None:
        """Find every branch's current and every channel's slopes, for these columns of `voltages`."""
        volts = self.voltages.take(lanes, 1)
        terminal_v, resistor_v = volts[self._terminals], self._branches[:, len(self.fets) : self._noisy].T @ volts
        if self._lifts_v:
            terminal_v += self._lifts_v[0].take(lanes, 2)
            resistor_v += self._lifts_v[1].take(lanes, 1)
        drain, gate, source, bulk = self._sign * terminal_v
        self._reversed = drain < source
        lower = np.minimum(drain, source)
        vgs, vsb = gate - lower - self._offset_v.take(lanes, 1), np.maximum(lower - bulk, -MOST_FORWARD_V)
        self._bias_v = vgs, np.abs(drain - source), vsb
        self._current = self.tables.current(*self._bias_v)
        parallel = self._copies.take(lanes, 1)
        copies = np.where(self._reversed, -parallel, parallel)
        amps, gm, gds, gmb = (copies * value for value in self._current)
        gs = -(gm + gds + gmb)
        self._slopes = np.array([np.where(self._reversed, gs, gds), gm, np.where(self._reversed, gds, gs), gmb])
        self._channel_a = amps * self._sign
        junction_v = [np.maximum(v - bulk, -MOST_FORWARD_V) for v in (drain, source)]
        junction_a = [self._sign * parallel * (self.tables.leakage(v) + GMIN_S * v) for v in junction_v]
        self._branch_a = np.concatenate([self._channel_a, resistor_v * self._resistor_s.take(lanes, 1), *junction_a])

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
        known = np.arange(len(self.roots)) >= self._free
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
        supply_v, nets = self.technology.process.supply_v, self.roots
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
        resistor_s = self._resistor_s.take(lanes, 1)
        both_s = np.concatenate([np.abs(self._slopes[::2]).min(axis=0), resistor_s])
        both_a = touches[:, : self._noisy] @ both_s * self.technology.thermal_v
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
        if self.resistors:
            jacobian += self._resistor_matrix(resistor_s)[:, :free, :free] / mean_a[:free].T[..., None]
        jacobian[:, range(free), range(free)] += damping
        return np.linalg.solve(jacobian, imbalance[..., None])[..., 0].T

    def _resistor_matrix(self, resistor_s: Array) -> Array:
        resistors = self._branches[:, len(self.fets) : self._noisy]
        return resistors * resistor_s.T[:, None] @ resistors.T

    @cached_property
    def conductance(self) -> Array:
        """The current drawn from each of the `roots` per volt on each, as (die × channel, root, root)."""
        junctions = self._branches[:, self._noisy :]
        matrix = self._stamp(1.0, -1.0, len(self.roots)) + GMIN_S * junctions @ junctions.T
        return matrix + self._resistor_matrix(self._resistor_s) if self.resistors else matrix

    @cached_property
    def capacitance(self) -> Array:
        """The charge on each of the `roots` per volt on each, as (die × channel, root, root)."""
        blocks = self.tables.capacitance(*self._bias_v) * self._copies[..., None, None]
        swap = [2, 1, 0, 3]
        blocks[self._reversed] = blocks[self._reversed][:, swap][:, :, swap]
        rows, columns = np.broadcast_arrays(self._terminals.T[:, :, None], self._terminals.T[:, None])
        matrix = _assemble(blocks.swapaxes(0, 1), rows.ravel(), columns.ravel(), len(self.roots))
        for device in self.devices:
            if isinstance(device, Capacitor) and self._index[device.top] != self._index[device.bottom]:
                ends = np.array([self._index[net] for net in device.nets])
                matrix[:, ends[:, None], ends] += np.multiply.outer(self._flat(self.values[device.name]), _ACROSS)
        return matrix

    @cached_property
    def noise(self) -> Noise:
        """The noise current of each transistor and then each resistor, as (device, die, channel)."""
        white, flicker = self.tables.noise(*self._bias_v, self._current)
        flicker = flicker * _FLICKER_MATCH_HZ ** (1 - self.tables.flicker_exponent[:, None])
        thermal = 4 * _ELECTRON_C * self.technology.thermal_v * self._resistor_s
        densities = (self._copies * white, thermal), (self._copies * flicker, np.zeros_like(thermal))
        return Noise(*(np.concatenate(parts).reshape(-1, *self.shape) for parts in densities))


def _assemble(terms: Array, rows: NDArray[np.intp], columns: NDArray[np.intp], size: int) -> Array:
    """A square matrix for each row of `terms`, whose items are added in at (`rows`, `columns`)."""
    places = np.add.outer(size * size * np.arange(len(terms)), size * rows + columns)
    sums: Value = np.bincount(places.ravel(), terms.ravel(), len(terms) * size * size)
    return sums.reshape(-1, size, size)


def _part(matrices: Array, rows: Value, columns: Value) -> Array:
    """Some rows and columns of each matrix. Plain indexing would lay them out in an order that BLAS cannot read."""
    places: NDArray[np.intp] = np.add.outer(np.multiply(rows, matrices.shape[2]), columns)
    return matrices.reshape(len(matrices), -1).take(places, axis=1)
