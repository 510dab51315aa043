"""A first-order log-domain low-pass filter."""

from typing import Any, ClassVar, NamedTuple

import numpy as np
from pydantic import Field

from analogfe.blocks.base import Block, StepLimit, Surroundings, register, slow_limit
from analogfe.blocks.cells import biased
from analogfe.blocks.devices import Capacitor, Device, Fet, Reference, Size, Trim, Value, rails, um
from analogfe.blocks.fastmath import rough_sqrt
from analogfe.blocks.signals import DIODE, SINK, Clock, Signal
from analogfe.blocks.solver import Cell
from analogfe.units import Farads, Seconds

SLOPE_GUESS_V = 0.03
_WORKING_SHARE = 1e-3  # of the specific current: about a nanoampere
_STEPS_PER_RIPPLE = 128


class Model(NamedTuple):
    corner_hz: Value
    gain: Value = 1.0
    rest_a: Value = 0.0
    lag_s: Value = 0.0  # of the level shifter, which runs on the same small bias
    peak_a: Value = 0.0
    droop: Value = 1.0  # the gain at a working current over that at rest: the loop's drains move with the level
    excess: Value = 0.0  # per √A: how far ln(current) falls behind the gate, on leaving weak inversion
    gain_white: Value = 0.0  # 1/Hz: log-domain noise scales with the signal
    gain_flicker: Value = 0.0

    @property
    def pull_hz(self) -> Value:
        """What the pull current alone sets: the push current trades the corner against the gain."""
        return self.corner_hz * np.sqrt(self.gain)


class Coefficients(NamedTuple):
    lags: bool
    following: Value
    closing: Value
    drive: Value
    excess: Value
    white: Value
    flicker: Value


@register
class Smoother(Block):
    """A translinear loop through the diode of the stage before: τ dI/dt + I = input."""

    kind = "smoother"
    takes = (DIODE,)
    gives = SINK
    noise_sources = (1, 1)
    parasitic_figures = ("rest_a", "lag_s", "droop", "excess")
    supply_per_output = 1.0
    steps_per_tau: ClassVar[float] = 25.0

    tau: Seconds = Field(8e-3, description="time constant")
    capacitor: Farads = Field(10e-12, description="with tau it sets the bias")
    loop: Size = Field(um(18, 9), description="loop transistors; the size of the input diode gives unity gain")
    mirror: Size = Field(um(12, 12), description="bias mirrors")
    trim: Trim = Field(Trim(), description="DAC on each channel's gain; 0 bits for none")

    def step_limits(self, model: Model, signal: Signal, input_rms: float) -> list[StepLimit]:
        tau_s = 1 / (2 * np.pi * model.corner_hz)
        # A short tau passes the channel's ripple, which a step's delay moves.
        cycle_s = 1 / np.maximum(signal.frequency_hz, 1 / tau_s / self.steps_per_tau)
        longest_s = np.maximum(tau_s / self.steps_per_tau, cycle_s / _STEPS_PER_RIPPLE)
        return [StepLimit("its ripple", "raise tau", longest_s), slow_limit("its decay", "lower tau", tau_s)]

    def settle_s(self, signal: Signal) -> float:
        return 8 * self.tau

    def ideal(self, signal: Signal) -> Model:
        return Model(1 / (2 * np.pi * self.tau))

    def devices(self, signal: Signal) -> list[Device]:
        amps = self.capacitor * SLOPE_GUESS_V / self.tau
        pull = Reference("pull", "vbias", "pull", amps, shared=True, sets="pull_hz", solved=True)
        push = Reference("push", "push", "0", amps, not self.trim.bits, "gain", exponent=2, solved=True, trim=self.trim)
        return [
            *biased(pull, "n", self.mirror),
            *biased(push, "p", self.mirror),
            Fet("follower", "n", "vdd", "in", "hold", self.loop),
            Fet("shifter", "n", "shifted", "shifted", "hold", self.loop),
            Fet("output", "n", "out", "shifted", "low", self.loop),
            Fet("source", "p", "shifted", "push", "vdd", self.mirror),
            Fet("sink", "n", "hold", "pull", "0", self.mirror, copies=2),
            Capacitor("store", "hold", "0", self.capacitor),
        ]

    def measure(self, cell: Cell, around: Surroundings) -> Model:
        seen = cell.reduce("hold", "out")
        white, flicker = seen.noise(1)
        rest_a = cell.amps("output")
        relative = (cell.gm("output") / rest_a / seen.g[0, 0]) ** 2
        a2, a1, a0 = cell.reduce("hold", "shifted").characteristic()
        tau_s = (a1 + np.sqrt(np.maximum(a1**2 - 4 * a0 * a2, 0))) / (2 * a0)
        through = cell.reduce("shifted", "in")
        delay_s = through.c[0, 0] / through.g[0, 0] - through.c[0, 1] / through.g[0, 1]
        exponent = cell.reduce("out", "in").g[0, 1] / cell.gm("output")  # d ln(output) / d ln(input)
        return Model(
            corner_hz=1 / (2 * np.pi * tau_s),
            lag_s=np.maximum(delay_s - tau_s, 0),
            gain=rest_a / around.rest[0],
            rest_a=rest_a,
            peak_a=cell.specific_a("output"),
            droop=(_WORKING_SHARE * cell.specific_a("output") / rest_a) ** (exponent - 1),
            excess=self._excess(cell),
            gain_white=white * relative,
            gain_flicker=flicker * relative,
        )

    def _excess(self, cell: Cell) -> float:
        """From a loop transistor's gate voltage deep in weak inversion, and at 1 % of its specific current."""
        fet = cell.technology.transistors((("n", self.loop.width, self.loop.length),))
        amps, body_v = cell.specific_a("output") * np.array([[1e-5, 1e-2]]), rails(cell.technology)["low"]
        gate_v = fet.gate_voltage(amps, body_v)
        gm_s = fet.current(gate_v, 0.5, body_v)[1]
        behind = np.diff(gate_v) * gm_s[0, 0] / amps[0, 0] - np.diff(np.log(amps))
        return float((behind / np.diff(np.sqrt(amps))).item())

    def discretise(self, model: Model, clock: Clock) -> tuple[Coefficients, tuple[Value, ...]]:
        closing = -np.expm1(-2 * np.pi * model.corner_hz * clock.step_s)
        noise = closing * clock.white(model.gain_white), closing * clock.flicker(model.gain_flicker)
        following = 1 / (1 + model.lag_s / clock.step_s)
        drive = closing * model.gain * model.droop
        coefficients = Coefficients(self.parasitics, following, closing, drive, drive * model.excess, *noise)
        return coefficients, (model.rest_a,) * 2

    @staticmethod
    def step(c: Coefficients, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
        held, out = state
        # The input diode carries the peaks and the output only their mean, so the diode is the less exponential.
        drive = c.drive + c.excess * (rough_sqrt(x) - rough_sqrt(held)) if c.lags else c.drive
        held = held + held * (c.flicker * pink[0] - c.closing + c.white * white[0]) + drive * x
        if not c.lags:
            return (held, out), held
        out += c.following * (held - out)
        return (held, out), out

    def limits(self, model: Model, signal: Signal) -> list[str]:
        if np.any(2 * np.pi * model.corner_hz * model.lag_s > 0.08):
            return ["its loop transistors lag by over 8 % of tau; raise the capacitor or shrink the loop"]
        return []

    def noise_and_peak(self, model: Model) -> tuple[Value, Value]:
        relative = model.gain_white * np.pi / 2 * model.corner_hz + model.gain_flicker * np.log1p(model.corner_hz)
        return model.rest_a * np.sqrt(relative), model.peak_a
