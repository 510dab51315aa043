"""The operating point and small-signal behaviour of one cell, for all dies and channels at once.

Every array ends in the axes (dies, channels).
"""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from analogfe.circuit.devices import Capacitor, Device
from analogfe.circuit.homotopy import follow
from analogfe.circuit.limits import require_headroom, require_tables
from analogfe.circuit.log_newton import doubtful, guess_voltages, settle
from analogfe.circuit.network import Network
from analogfe.circuit.small_signal import Reduced
from analogfe.circuit.values import Array, Value
from analogfe.process import Technology


class Cell(Network):
    """A network that is solved for its operating point, where no net gains or loses charge.

    For a circuit that never rests, such as an oscillator, that point is unstable. `guess` is an earlier solution's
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
        super().__init__(technology, devices, values, shape, held, fed)
        free_v = self.voltages[: self.free]
        if isinstance(guess, Mapping):
            free_v[:] = self._stacked([guess[net] for net in self.roots[: self.free]])
        elif guess is not None:
            free_v[:] = np.tile(guess[: self.free], len(self.lanes) // guess.shape[1])
        else:
            guess_voltages(self)
        start_v = free_v.copy()
        failed = settle(self) if self.free else self.lanes[:0]
        free_v[:, failed] = start_v[:, failed]
        self.evaluate(self.lanes)
        if len(hard := np.union1d(failed, doubtful(self))):
            require_headroom(self, hard, unsettled=follow(self, hard))
            self.evaluate(self.lanes)
        require_tables(self)

    def reduce(self, *nets: str, load: Mapping[str, Value] | None = None) -> Reduced:
        """Eliminate every other free net, to first order in s. `load` adds capacitance to ground on `nets`."""
        kept = [self.index[net] for net in nets]
        inner = [i for i in range(self.free) if i not in kept]
        order, k = np.array(kept + inner), len(kept)
        g, c = (_part(matrix, order, order) for matrix in (self.conductance, self.capacitance))
        identity = np.broadcast_to(np.eye(k), (len(g), k, k))
        left = np.concatenate([identity, -np.linalg.solve(g[:, k:, k:].mT, g[:, :k, k:].mT).mT], axis=2)
        right = np.concatenate([identity, -np.linalg.solve(g[:, k:, k:], g[:, k:, :k])], axis=1)
        reduced_c = left @ c @ right
        for net, farads in (load or {}).items():
            reduced_c[:, nets.index(net), nets.index(net)] += self._flat(farads)
        matrices = g[:, :k] @ right, reduced_c, left @ self.branches[order, : self.noisy]
        g, c, transfer = (np.moveaxis(matrix, 0, -1).reshape(k, -1, *self.shape) for matrix in matrices)
        return Reduced(g, c, transfer, self.noise)

    def transfer(self, source: str, net: str, hertz: Array, load: Mapping[str, Value] | None = None) -> Array:
        """The exact small-signal voltage on a free net per volt on a held one. `hertz` ends in (dies, channels)."""
        free, order = self.free, [*range(self.free), self.index[source]]
        g, c = (_part(matrix, order[:free], order) for matrix in (self.conductance, self.capacitance))
        for loaded, farads in (load or {}).items():
            c[:, self.index[loaded], self.index[loaded]] += self._flat(farads)
        y = g + 2j * np.pi * hertz.reshape(-1, len(g), 1, 1) * c
        volts: Value = np.linalg.solve(y[..., :free], -y[..., free:])
        return volts[..., self.index[net], 0].reshape(hertz.shape)

    def capacitance_f(self, net: str) -> Array:
        """The capacitance on a net. Other nets follow it, unless the cell has capacitors to hold them still."""
        if not any(isinstance(device, Capacitor) and not device.shared for device in self.devices):
            return self.reduce(net).c.reshape(self.shape)
        return self.capacitance[:, self.index[net], self.index[net]].reshape(self.shape)

    def grounded_f(self, *nets: str) -> Array:
        """The capacitance from some nets to ground and the substrate."""
        rows = [self.index[net] for net in nets]
        return -self.capacitance[:, rows, self.index["0"]].sum(axis=1).reshape(self.shape)


def _part(matrices: Array, rows: Value, columns: Value) -> Array:
    """Some rows and columns of each matrix. Plain indexing would lay them out in an order that BLAS cannot read."""
    places: NDArray[np.intp] = np.add.outer(np.multiply(rows, matrices.shape[2]), columns)
    return matrices.reshape(len(matrices), -1).take(places, axis=1)
