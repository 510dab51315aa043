"""The AMS envelope filter as a log-domain circuit."""

import math
from typing import Any, NamedTuple

import numpy as np
from pydantic import Field

from analogfe.blocks.ams.diodes import diode_lag, turned, working_gain
from analogfe.blocks.ams.ideal import Envelope
from analogfe.blocks.ams.sections import chebyshev_corner_hz
from analogfe.blocks.base import StepLimit, Surroundings, register, slow_limit
from analogfe.blocks.cells import biased, diode_charge
from analogfe.blocks.devices import Capacitor, Device, Fet, Reference, Size, Value, um
from analogfe.blocks.signals import CURRENT, Clock, Signal
from analogfe.blocks.smoother import SLOPE_GUESS_V
from analogfe.blocks.solver import Cell
from analogfe.units import Farads

POLES = 3
_MOST_STEP_PER_POLE = 0.5


class Model(NamedTuple):
    poles_hz: Value  # on a first axis
    gain: Value = 1.0
    offset_a: Value = 0.0
    rest_a: Value = 0.0
    input_c: Value = 0.0  # a diode's capacitance times its slope voltage
    output_c: Value = 0.0
    peak_a: Value = 0.0
    shot_white: Value = 0.0  # A²/Hz per ampere of output
    loop_white: Value = 0.0  # 1/Hz: log-domain noise scales with the signal
    loop_flicker: Value = 0.0

    @property
    def pull_hz(self) -> Value:
        """What the pull current alone sets: the push current trades the corner against the gain."""
        return self.poles_hz.mean(axis=0) * self.gain ** (0.5 / POLES)


@register
class LogEnvelope(Envelope):
    """Three log-domain poles in a row, together 3 dB down where the paper's Chebyshev filter is."""

    kind = "log-envelope"
    takes = (CURRENT,)
    noise_sources = (2, 1)
    parasitic_figures = ("offset_a", "rest_a", "input_c", "output_c")
    supply_per_output = 2.0

    loop: Size = Field(um(18, 9), description="input diode and loop transistors")
    turn: Size = Field(um(9, 6), description="PMOS output mirror")
    capacitor: Farads = Field(5e-12, description="of each pole")
    mirror: Size = Field(um(4, 48), description="NMOS bias mirror; a long one keeps the gain constant")
    source: Size = Field(um(12, 24), description="PMOS bias mirror")

    @property
    def corner_hz(self) -> float:
        """Where the whole filter is 3 dB down."""
        return chebyshev_corner_hz(self._stop_hz, self.attenuation)

    def step_limits(self, model: Model, signal: Signal, input_rms: float) -> list[StepLimit]:
        poles_s = 1 / (2 * np.pi * model.poles_hz)
        return [
            StepLimit("its filter", "lower margin or the modulation edges", _MOST_STEP_PER_POLE * poles_s.min(axis=0)),
            slow_limit("its filter", "raise margin, or lower sample_rate", poles_s.max(axis=0)),
        ]

    def ideal(self, signal: Signal) -> Model:
        return Model(poles_hz=np.full((POLES, 1, 1), self.corner_hz / math.sqrt(2 ** (1 / POLES) - 1)))

    def devices(self, signal: Signal) -> list[Device]:
        amps = 2 * np.pi * self.ideal(signal).pull_hz.item() * self.capacitor * SLOPE_GUESS_V
        pull = Reference("pull", "vbias", "pull", amps, shared=True, sets="pull_hz", solved=True)
        push = Reference("push", "push", "0", amps, shared=True, sets="gain", exponent=2 * POLES, solved=True)
        devices = [
            *biased(pull, "n", self.mirror),
            *biased(push, "p", self.source),
            Fet("diode", "n", "in", "in", "low", self.loop),
        ]
        for i in range(POLES):
            hold, shifted = f"hold{i}", f"shifted{i}"
            devices += [
                Fet(f"follower{i}", "n", "vdd", f"shifted{i - 1}" if i else "in", hold, self.loop),
                Fet(f"shifter{i}", "n", shifted, shifted, hold, self.loop),
                Fet(f"source{i}", "p", shifted, "push", "vdd", self.source),
                Fet(f"sink{i}", "n", hold, "pull", "0", self.mirror, copies=2),
                Capacitor(f"store{i}", hold, "0", self.capacitor),
            ]
        return devices + turned(f"shifted{POLES - 1}", self.loop, self.turn)

    def measure(self, cell: Cell, around: Surroundings) -> Model:
        seen, rest_a = cell.reduce(*(f"hold{i}" for i in range(POLES)), "in"), -cell.drawn_a("out")
        gain = working_gain(cell, cell.devices, "in")
        relative = (cell.gm("copy") / cell.amps("copy") / seen.g[0, 0]) ** 2
        white, flicker = relative * np.sum([seen.noise(*row) for row in np.eye(POLES)], axis=0)
        return Model(
            poles_hz=np.array([seen.g[i, i] / seen.c[i, i] for i in range(POLES)]) / (2 * np.pi),
            gain=gain,
            offset_a=rest_a - gain * around.rest[0],
            rest_a=rest_a,
            input_c=diode_charge(cell, "diode", seen.c[-1, -1] + around.source_f),
            output_c=diode_charge(cell, "turn_diode", cell.capacitance_f("turn")) * rest_a / cell.amps("turn_diode"),
            peak_a=cell.specific_a("output"),
            shot_white=cell.reduce("out").noise(1)[0] / rest_a,
            loop_white=white,
            loop_flicker=flicker,
        )

    def discretise(self, model: Model, clock: Clock) -> tuple[Any, Any]:
        speeds = tuple(clock.step_s / c if self.parasitics else 0.0 for c in (model.input_c, model.output_c))
        closings = tuple(clock.lag(1 / (2 * np.pi * model.poles_hz)))
        noise = clock.white(model.shot_white), clock.white(model.loop_white), clock.flicker(model.loop_flicker)
        rest = (model.rest_a - model.offset_a) / model.gain, *[model.rest_a] * (POLES + 1)
        return (self.parasitics, speeds, closings, model.gain, model.offset_a, *noise), rest

    @staticmethod
    def step(c: Any, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
        lags, speeds, closings, gain, offset_a, shot, loop_white, loop_flicker = c
        entered = diode_lag(state[0], max(x, 0.0), speeds[0]) if lags else max(x, 0.0)
        first = state[1] + closings[0] * (max(gain * entered + offset_a, 0.0) - state[1])
        # The three poles' noise enters together, at the middle one.
        second = state[2] + closings[1] * (first * (1.0 + loop_white * white[1] + loop_flicker * pink[0]) - state[2])
        third = state[3] + closings[2] * (second - state[3])
        amps = diode_lag(state[4], third, speeds[1]) if lags else third
        return (entered, first, second, third, amps), amps + shot * white[0] * math.sqrt(amps)

    def noise_and_peak(self, model: Model) -> tuple[Value, Value]:
        return np.sqrt(model.shot_white * model.rest_a * np.pi / 2 * self.corner_hz), model.peak_a
