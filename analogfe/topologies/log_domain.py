"""Log-domain low-pass filters. Each pole is a translinear loop through the diode before it."""

from dataclasses import dataclass

import numpy as np

from analogfe.behaviours.log_domain import ENVELOPE_POLES, EnvelopeFigures, SmootherFigures
from analogfe.circuit import Capacitor, Cell, Device, Fet, Noise, Reduced, Reference, Signal, Size, Trim, rails
from analogfe.topologies.base import Surroundings, Topology
from analogfe.topologies.cells import biased, diode_charge, turned, working_gain

_SLOPE_GUESS_V = 0.03  # a little over the thermal voltage; sizing corrects it
_WORKING_SHARE = 1e-3  # of the specific current: about a nanoampere


@dataclass(frozen=True)
class LogPoles:
    """Makes poles at `corner_hz`. Twice the `pull` current empties each one's capacitor, and `push` sets its gain."""

    corner_hz: float
    capacitor_f: float
    loop: Size
    pull_mirror: Size
    push_mirror: Size

    def biases(self, poles: int, trim: Trim) -> list[Device]:
        """The two references of a filter with this many poles."""
        amps = 2 * np.pi * self.corner_hz * self.capacitor_f * _SLOPE_GUESS_V
        pull = Reference("pull", "vbias", "pull", amps, shared=True, sets="pull_hz", solved=True)
        push = Reference(
            "push", "push", "0", amps, shared=not trim.bits, sets="gain", exponent=2 * poles, solved=True, trim=trim
        )
        return [*biased(pull, "n", self.pull_mirror), *biased(push, "p", self.push_mirror)]

    def pole(self, suffix: str, gate: str) -> list[Device]:
        """One pole from the net `gate` to the net `shifted`. Its nets and devices end in `suffix`."""
        hold, shifted = f"hold{suffix}", f"shifted{suffix}"
        return [
            Fet(f"follower{suffix}", "n", "vdd", gate, hold, self.loop),
            Fet(f"shifter{suffix}", "n", shifted, shifted, hold, self.loop),
            Fet(f"source{suffix}", "p", shifted, "push", "vdd", self.push_mirror),
            Fet(f"sink{suffix}", "n", hold, "pull", "0", self.pull_mirror, copies=2),
            Capacitor(f"store{suffix}", hold, "0", self.capacitor_f),
        ]


def _relative_noise(cell: Cell, seen: Reduced, poles: int, output: str) -> Noise:
    """The noise on the first nets of `seen`, which hold the poles' logarithms, as a share of the output."""
    total = Noise(*np.sum([seen.noise(*weights) for weights in np.eye(poles)], axis=0))
    return total.through(cell.gm(output) / cell.amps(output) / seen.g[0, 0])


@dataclass(frozen=True)
class LogDomainSmoother(Topology[SmootherFigures]):
    """One pole, through the diode of the stage before, and a transistor that sinks the output."""

    supply_per_output = 1.0
    storage_net = "hold"

    poles: LogPoles
    trim: Trim

    def devices(self, signal: Signal) -> list[Device]:
        follower, shifter, *others = self.poles.pole("", "in")
        output = Fet("output", "n", "out", "shifted", "low", self.poles.loop)
        return [*self.poles.biases(1, self.trim), follower, shifter, output, *others]

    def measure(self, cell: Cell, around: Surroundings) -> SmootherFigures:
        rest_a = cell.amps("output")
        a2, a1, a0 = cell.reduce("hold", "shifted").characteristic()
        tau_s = (a1 + np.sqrt(np.maximum(a1**2 - 4 * a0 * a2, 0))) / (2 * a0)  # of the slower of the two poles
        through = cell.reduce("shifted", "in")
        delay_s = through.c[0, 0] / through.g[0, 0] - through.c[0, 1] / through.g[0, 1]
        exponent = cell.reduce("out", "in").g[0, 1] / cell.gm("output")  # d ln(output) / d ln(input)
        return SmootherFigures(
            corner_hz=1 / (2 * np.pi * tau_s),
            lag_s=np.maximum(delay_s - tau_s, 0),
            gain=rest_a / around.rest[0],
            rest_a=rest_a,
            peak_a=cell.specific_a("output"),
            droop=(_WORKING_SHARE * cell.specific_a("output") / rest_a) ** (exponent - 1),
            excess=self._excess(cell),
            relative_noise=_relative_noise(cell, cell.reduce("hold", "out"), 1, "output"),
        )

    def _excess(self, cell: Cell) -> float:
        """From a loop transistor's gate voltage deep in weak inversion, and at 1 % of its specific current."""
        fet = cell.technology.transistors((("n", self.poles.loop.width, self.poles.loop.length),))
        amps, body_v = cell.specific_a("output") * np.array([[1e-5, 1e-2]]), rails(cell.technology)["low"]
        gate_v = fet.gate_voltage(amps, body_v)
        gm_s = fet.current(gate_v, 0.5, body_v)[1]
        behind = np.diff(gate_v) * gm_s[0, 0] / amps[0, 0] - np.diff(np.log(amps))
        return float((behind / np.diff(np.sqrt(amps))).item())


@dataclass(frozen=True)
class LogDomainEnvelope(Topology[EnvelopeFigures]):
    """An input diode, three poles, and a PMOS mirror of the size `turn` that makes the output flow out."""

    supply_per_output = 2.0

    poles: LogPoles
    turn: Size

    def devices(self, signal: Signal) -> list[Device]:
        devices = [*self.poles.biases(ENVELOPE_POLES, Trim()), Fet("diode", "n", "in", "in", "low", self.poles.loop)]
        gate = "in"
        for i in range(ENVELOPE_POLES):
            devices += self.poles.pole(str(i), gate)
            gate = f"shifted{i}"
        return devices + turned(gate, self.poles.loop, self.turn)

    def measure(self, cell: Cell, around: Surroundings) -> EnvelopeFigures:
        seen, rest_a = cell.reduce(*(f"hold{i}" for i in range(ENVELOPE_POLES)), "in"), -cell.drawn_a("out")
        gain = working_gain(cell, cell.devices, "in")
        return EnvelopeFigures(
            poles_hz=np.array([seen.g[i, i] / seen.c[i, i] for i in range(ENVELOPE_POLES)]) / (2 * np.pi),
            gain=gain,
            offset_a=rest_a - gain * around.rest[0],
            rest_a=rest_a,
            input_c=diode_charge(cell, "diode", seen.c[-1, -1] + around.source_f),
            output_c=diode_charge(cell, "turn_diode", cell.capacitance_f("turn")) * rest_a / cell.amps("turn_diode"),
            peak_a=cell.specific_a("output"),
            shot_noise=Noise(cell.reduce("out").noise(1).white / rest_a),
            relative_noise=_relative_noise(cell, seen, ENVELOPE_POLES, "copy"),
        )
