"""A device list as nets and branches: their currents, conductances, capacitances and noise at any voltages.

This is nodal analysis on the process tables, for all dies and channels at once. A *lane* is one channel of one die.
"""

from collections.abc import Container, Mapping, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from analogfe.circuit.devices import Capacitor, Device, Fet, Reference, Resistor, VoltageSource
from analogfe.circuit.rails import rails
from analogfe.circuit.small_signal import Noise
from analogfe.circuit.ties import ties
from analogfe.circuit.values import Array, Value
from analogfe.process import Technology

Lanes = NDArray[np.intp]

GMIN_S = 1e-15  # as in the decks
_ELECTRON_C = 1.602176634e-19
_ACROSS = np.array([[1, -1], [-1, 1]])
_FLICKER_MATCH_HZ = 50.0  # steps have 1/f noise, which meets a kit's other slope here
_NUDGE_V = 1e-6


class Network:
    """A device list with values. Its results are for the `voltages` that `evaluate` last saw.

    `values` holds each transistor's threshold offset (positive is weaker), and each other device's farads, ohms,
    amperes or volts. `held` pins nets to voltages and `fed` injects currents. The first `free` of the `roots` are the
    nets that nothing holds.
    """

    def __init__(
        self,
        technology: Technology,
        devices: Sequence[Device],
        values: Mapping[str, Value],
        shape: tuple[int, int],
        held: Mapping[str, Value],
        fed: Mapping[str, Value],
    ) -> None:
        self.technology, self.devices, self.values, self.shape = technology, devices, values, shape
        self.fets = [device for device in devices if isinstance(device, Fet)]
        self.resistors = [device for device in devices if isinstance(device, Resistor)]
        fixed = {**rails(technology), **held}
        used = dict.fromkeys(net for device in devices for net in device.nets)
        self.ties = ties(used, (device for device in devices if isinstance(device, VoltageSource)), values, fixed)
        free = [net for net in used if net not in fixed and self.ties[net].root == net]
        self.free = len(free)
        self.roots = free + [net for net in fixed if net in used]  # the rows of `voltages` and of the matrices
        rows = {net: i for i, net in enumerate(self.roots)}
        self.index = {net: rows[self.ties[net].root] for net in used}
        self._fet_index = {fet.name: i for i, fet in enumerate(self.fets)}
        self.tables = technology.transistors(tuple(f.kind_and_size for f in self.fets))
        self.terminals = np.array([[self.index[net] for net in fet.nets] for fet in self.fets]).T
        self.sign = np.array([[fet.sign] for fet in self.fets])
        self._copies = self._stacked([fet.copies for fet in self.fets])
        self._offset_v = self._stacked([values[fet.name] for fet in self.fets])
        self.resistor_s = 1 / self._stacked([values[resistor.name] for resistor in self.resistors])

        self.voltages = np.zeros((len(self.roots), shape[0] * shape[1]))
        self.voltages[self.free :] = self._stacked([fixed[net] for net in self.roots[self.free :]])
        self.lanes = np.arange(self.voltages.shape[1])
        self.fed = [(net, self._flat(amps)) for net, amps in fed.items()]
        for device in devices:
            if isinstance(device, Reference):
                amps = self._flat(values[device.name])
                self.fed += [(device.source, -amps), (device.sink, amps)]
        self.fed_a = np.zeros_like(self.voltages)
        for net, amps in self.fed:
            self.fed_a[self.index[net]] += amps

    def volts(self, net: str) -> Array:
        """A net's voltage."""
        if net not in self.index:
            return np.full(self.shape, rails(self.technology)[net])
        return self.voltages[self.index[net]].reshape(self.shape) + self.ties[net].above_v

    def is_free(self, net: str) -> bool:
        """Whether the cell itself sets a net's voltage."""
        return self.index[net] < self.free

    def amps(self, fet: str) -> Array:
        """The size of a transistor's channel current."""
        return np.abs(self.channel_a[self._fet_index[fet]]).reshape(self.shape)

    def gm(self, fet: str) -> Array:
        """A transistor's gate transconductance."""
        return np.abs(self.slopes[1, self._fet_index[fet]]).reshape(self.shape)

    def gs(self, fet: str) -> Array:
        """A transistor's source conductance."""
        return np.abs(self.slopes[2, self._fet_index[fet]]).reshape(self.shape)

    def drawn_a(self, net: str) -> Array:
        """The current that the cell draws from a fixed net."""
        if net not in self.index:
            return np.zeros(self.shape)
        i = self.index[net]
        return (self.branches[i] @ self.branch_a - self.fed_a[i]).reshape(self.shape)

    def through_a(self, source: str) -> Array:
        """The current out of a voltage source's plus terminal."""
        (device,) = (device for device in self.devices if device.name == source)
        beyond = {net for net, tie in self.ties.items() if source in tie.through}
        return self._leaving_a(beyond) * (1 if device.nets[0] in beyond else -1)

    def leakage_a(self) -> Array:
        """The largest junction current."""
        return np.abs(self.branch_a[self.noisy :]).max(axis=0).reshape(self.shape)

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
        return (leaves @ self.branch_a - sum(amps for net, amps in self.fed if net in nets)).reshape(self.shape)

    @property
    def noisy(self) -> int:
        """How many branches are channels or resistors."""
        return len(self.fets) + len(self.resistors)

    @cached_property
    def _branch_nets(self) -> list[tuple[str, str]]:
        """Where each branch's current leaves and arrives: channels, resistors, drain junctions, source junctions."""
        drains, _, sources, bulks = zip(*(fet.nets for fet in self.fets), strict=True)
        resistors = [(resistor.top, resistor.bottom) for resistor in self.resistors]
        return [*zip(drains, sources, strict=True), *resistors, *zip(drains + sources, 2 * bulks, strict=True)]

    @cached_property
    def branches(self) -> Array:
        """The branches' incidence on the rows: +1 where a current leaves."""
        start, end = np.eye(len(self.roots))[
            np.array([[self.index[net] for net in ends] for ends in self._branch_nets]).T
        ]
        return (start - end).T

    @cached_property
    def _lifts_v(self) -> tuple[Array, Array] | None:
        """What voltage sources add to each transistor's terminals, and across each resistor. None without any."""
        if len(self.roots) == len(self.index):
            return None
        terminals = [self._stacked([self.ties[fet.nets[i]].above_v for fet in self.fets]) for i in range(4)]
        across = [self.ties[each.top].above_v - self.ties[each.bottom].above_v for each in self.resistors]
        return np.array(terminals), self._stacked(across)

    def evaluate(self, lanes: Lanes) -> None:
        """Find every branch's current and every channel's slopes, for these columns of `voltages`."""
        volts = self.voltages.take(lanes, 1)
        terminal_v, resistor_v = volts[self.terminals], self.branches[:, len(self.fets) : self.noisy].T @ volts
        if self._lifts_v:
            terminal_v += self._lifts_v[0].take(lanes, 2)
            resistor_v += self._lifts_v[1].take(lanes, 1)
        drain, gate, source, bulk = self.sign * terminal_v
        self._reversed = drain < source
        lower = np.minimum(drain, source)
        vgs, vsb = gate - lower - self._offset_v.take(lanes, 1), lower - bulk
        self._bias_v = vgs, np.abs(drain - source), vsb
        self._current = self.tables.current(*self._bias_v)
        parallel = self._copies.take(lanes, 1)
        copies = np.where(self._reversed, -parallel, parallel)
        amps, gm, gds, gmb = (copies * value for value in self._current)
        gs = -(gm + gds + gmb)
        self.slopes = np.array([np.where(self._reversed, gs, gds), gm, np.where(self._reversed, gds, gs), gmb])
        self.channel_a = amps * self.sign
        self.reverse_v = np.array([drain - bulk, source - bulk])
        junction_a = self._junction_a(self.reverse_v, lanes)
        self.branch_a = np.concatenate([self.channel_a, resistor_v * self.resistor_s.take(lanes, 1), *junction_a])

    def stamp(self, at_drain: Value, at_source: Value, size: int) -> Array:
        """Sum each channel's slopes into the rows of its drain and source, weighted, for the first `size` nets."""
        rows, columns = np.broadcast_arrays(self.terminals[::2, None], self.terminals)
        inside = (rows < size) & (columns < size)
        weighted = (weight * self.slopes for weight in (at_drain, at_source))
        terms = np.concatenate([slopes[kept] for slopes, kept in zip(weighted, inside, strict=True)])
        return _assemble(terms.T, rows[inside], columns[inside], size)

    def conductance_of(self, lanes: Lanes, junction_s: Array, size: int) -> Array:
        """The conductances between the first `size` roots, in the lanes that were last evaluated."""
        matrix = self.stamp(1.0, -1.0, size) + self._linear_matrix(slice(self.noisy, None), junction_s, size)
        return matrix + self.resistor_matrix(lanes, size) if self.resistors else matrix

    def resistor_matrix(self, lanes: Lanes, size: int) -> Array:
        """The resistors' share of `conductance_of`."""
        return self._linear_matrix(slice(len(self.fets), self.noisy), self.resistor_s.take(lanes, 1), size)

    def _linear_matrix(self, which: slice, siemens: Array, size: int) -> Array:
        branches = self.branches[:size, which]
        return branches * siemens.T[:, None] @ branches.T

    def junction_s(self, lanes: Lanes) -> Array:
        """Each junction's conductance, in the lanes that were last evaluated."""
        above, below = (self._junction_a(self.reverse_v + nudge_v, lanes) for nudge_v in (_NUDGE_V, -_NUDGE_V))
        return np.concatenate(np.abs(above - below)) / (2 * _NUDGE_V)

    def _junction_a(self, reverse_v: Array, lanes: Lanes) -> Array:
        """The currents from drains and from sources to their bulks."""
        copies = self.sign * self._copies.take(lanes, 1)
        ends = zip(reverse_v, self._diffusions or (None, None), strict=True)
        return np.array([copies * (self.tables.leakage(volts, size) + GMIN_S * volts) for volts, size in ends])

    @cached_property
    def _diffusions(self) -> list[tuple[Array, Array]]:
        """The areas and perimeters of the drains, and those of the sources. There are none if all are as usual."""
        if not any(fet.diffusions for fet in self.fets):
            return []
        sizes = np.array([fet.diffusions_in(self.technology.process) for fet in self.fets])
        return [(areas_m2, perimeters_m) for areas_m2, perimeters_m in sizes.transpose(1, 2, 0)[..., None]]

    @cached_property
    def conductance(self) -> Array:
        """The current drawn from each of the `roots` per volt on each, as (die × channel, root, root)."""
        is_forward = np.concatenate(self.reverse_v < -_NUDGE_V)
        junction_s = (
            np.where(is_forward, self.junction_s(self.lanes), GMIN_S) if is_forward.any() else np.array([[GMIN_S]])
        )
        return self.conductance_of(self.lanes, junction_s, len(self.roots))

    @cached_property
    def capacitance(self) -> Array:
        """The charge on each of the `roots` per volt on each, as (die × channel, root, root)."""
        blocks = self.tables.capacitance(*self._bias_v) * self._copies[..., None, None]
        swap = [2, 1, 0, 3]
        blocks[self._reversed] = blocks[self._reversed][:, swap][:, :, swap]
        for end, volts, size in zip((0, 2), self.reverse_v, self._diffusions, strict=False):
            extra_f = self.tables.extra_junction_f(volts, *size) * self._copies
            blocks[..., [[end], [3]], [end, 3]] += np.multiply.outer(extra_f, _ACROSS)
        rows, columns = np.broadcast_arrays(self.terminals.T[:, :, None], self.terminals.T[:, None])
        matrix = _assemble(blocks.swapaxes(0, 1), rows.ravel(), columns.ravel(), len(self.roots))
        for device in self.devices:
            if isinstance(device, Capacitor) and self.index[device.top] != self.index[device.bottom]:
                ends = np.array([self.index[net] for net in device.nets])
                matrix[:, ends[:, None], ends] += np.multiply.outer(self._flat(self.values[device.name]), _ACROSS)
        return matrix

    @cached_property
    def noise(self) -> Noise:
        """The noise current of each transistor and then each resistor, as (device, die, channel)."""
        white, flicker = self.tables.noise(*self._bias_v, self._current)
        flicker = flicker * _FLICKER_MATCH_HZ ** (1 - self.tables.flicker_exponent[:, None])
        thermal = 4 * _ELECTRON_C * self.technology.thermal_v * self.resistor_s
        densities = (self._copies * white, thermal), (self._copies * flicker, np.zeros_like(thermal))
        return Noise(*(np.concatenate(parts).reshape(-1, *self.shape) for parts in densities))


def _assemble(terms: Array, rows: NDArray[np.intp], columns: NDArray[np.intp], size: int) -> Array:
    """A square matrix for each row of `terms`, whose items are added in at (`rows`, `columns`)."""
    places = np.add.outer(size * size * np.arange(len(terms)), size * rows + columns)
    sums: Value = np.bincount(places.ravel(), terms.ravel(), len(terms) * size * size)
    return sums.reshape(len(terms), size, size).astype(float, copy=False)  # a sum of no terms is an integer
