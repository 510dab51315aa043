"""Current mirrors that turn a compressor's two currents into one."""

from dataclasses import dataclass

from analogfe.behaviours.mirror import MirrorFigures
from analogfe.circuit import Cell, Device, Signal, Size
from analogfe.topologies.base import Surroundings, Topology
from analogfe.topologies.cells import cascoded


@dataclass(frozen=True)
class SubtractingMirror(Topology[MirrorFigures]):
    """PMOS copies flow into the output, or into a cascoded NMOS mirror that takes them away from it."""

    copy_size: Size
    mirror: Size
    has_neighbour: bool

    def devices(self, signal: Signal) -> list[Device]:
        drains = {"in_p": "out", "in_n": "away"}
        if self.has_neighbour:
            drains |= {"in2_n": "out", "in2_p": "away"}
        devices = []
        for gate, drain in drains.items():
            devices += cascoded(f"from_{gate}", "p", drain, gate, self.copy_size)
        return [
            *devices,
            *cascoded("diode", "n", "away", "away", self.mirror),
            *cascoded("sink", "n", "out", "away", self.mirror),
        ]

    def measure(self, cell: Cell, around: Surroundings) -> MirrorFigures:
        wires = list(around.volts_per_unit)
        seen, mirror = cell.reduce("out", *wires), cell.reduce("away")
        paths = [-seen.g[0, i] * around.volts_per_unit[wire] for i, wire in enumerate(wires, start=1)]
        gains = [sum(paths[:2]), sum(paths[2:])]
        rest_a = -cell.drawn_a("out")
        return MirrorFigures(
            own_gain=gains[0],
            neighbour_gain=gains[1],
            offset_a=rest_a - sum(gain * rest for gain, rest in zip(gains, around.rest, strict=False)),
            rest_a=rest_a,
            lag_s=mirror.c[0, 0] / mirror.g[0, 0],
            peak_a=2 * cell.amps("sink"),
            output_noise=seen.noise(1),
        )
