"""From a rectifier's diode to a current for a logarithm: directly, or through the envelope filter."""

import math
from typing import Any, NamedTuple

import numpy as np
from pydantic import Field

from analogfe.blocks.ams import Envelope
from analogfe.blocks.ams_rectifiers import diode_charge, diode_lag
from analogfe.blocks.ams_sections import chebyshev_corner_hz
from analogfe.blocks.base import Block, Surroundings, register
from analogfe.blocks.cells import biased
from analogfe.blocks.devices import Capacitor, Device, Fet, Reference, Size, Value, um
from analogfe.blocks.signals import CURRENT, DIODE, Clock, Signal
from analogfe.blocks.smoother import SLOPE_GUESS_V
from analogfe.blocks.solver import Cell
from analogfe.units import Farads

POLES = 3


class Model(NamedTuple):
    gain: Value = 1.0
    rest_a: Value = 0.0
    mirror_c: Value = 0.0  # the mirror's capacitance times its slope voltage
    shot_white: Value = 0.0  # A²/Hz per ampere of output
    peak_a: Value = 0.0
    poles_hz: Value = 0.0  # on a first axis
    loop_gain: Value = 1.0  # of each pole
    loop_white: Value = 0.0  # 1/Hz: log-domain noise scales with the signal
    loop_flicker: Value = 0.0

    @property
    def pull_hz(self) -> Value:
        """What the pull current alone sets: the push current trades the corner against the gain."""
        return self.poles_hz.mean(axis=0) * np.sqrt(self.loop_gain)


def _sourced(c: Any, state: float, x: float, white: float) -> tuple[float, float]:
    lags, gain, speed, shot = c
    amps = gain * max(x, 0.0)
    if lags:
        amps = state = diode_lag(state, amps, speed)
    return state, amps + shot * white * math.sqrt(amps)


@register
class Source(Block):
    """An NMOS copy of the input diode's current, turned round by a PMOS mirror."""

    kind = "source"
    takes = (DIODE,)
    gives = CURRENT
    noise_sources = (1, 0)
    parasitic_figures = ("rest_a", "mirror_c")
    supply_per_output = 2.0

    loop: Size = Field(um(18, 9), description="NMOS transistors; the size of the input diode gives unity gain")
    turn: Size = Field(um(9, 6), description="PMOS output mirror")

    def ideal(self, signal: Signal) -> Model:
        return Model()

    def devices(self, signal: Signal) -> list[Device]:
        return self._output("in")

    def _output(self, gate: str) -> list[Device]:
        return [
            Fet("copy", "n", "turn", gate, "low", self.loop),
            Fet("turn_diode", "p", "turn", "turn", "vdd", self.turn),
            Fet("output", "p", "out", "turn", "vdd", self.turn),
        ]

    def measure(self, cell: Cell, around: Surroundings) -> Model:
        rest_a = -cell.drawn_a("out")
        mirror_c = diode_charge(cell, "turn_diode", cell.capacitance_f("turn")) * rest_a / cell.amps("turn_diode")
        shot = cell.reduce("out").noise(1)[0] / rest_a
        return Model(rest_a / around.rest[0], rest_a, mirror_c, shot, cell.specific_a("output"))

    def discretise(self, model: Model, clock: Clock) -> tuple[Any, Any]:
        speed = clock.step_s / model.mirror_c if self.parasitics else 0.0
        return (self.parasitics, model.gain, speed, clock.white(model.shot_white)), model.rest_a

    @staticmethod
    def step(c: Any, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
        return _sourced(c, state, x, white[0])


@register
class LogEnvelope(Source, Envelope):
    """Three log-domain poles in a row, together 3 dB down where the paper's Chebyshev filter is."""

    kind = "log-envelope"
    noise_sources = (2, 1)

    capacitor: Farads = Field(5e-12, description="of each pole")
    mirror: Size = Field(um(12, 12), description="bias mirrors")

    @property
    def corner_hz(self) -> float:
        """Where the whole filter is 3 dB down."""
        return chebyshev_corner_hz(self._stop_hz, self.attenuation)

    def ideal(self, signal: Signal) -> Model:
        return Model(poles_hz=np.full((POLES, 1, 1), self.corner_hz / math.sqrt(2 ** (1 / POLES) - 1)))

    def devices(self, signal: Signal) -> list[Device]:
        amps = 2 * np.pi * self.ideal(signal).pull_hz.item() * self.capacitor * SLOPE_GUESS_V
        pull = Reference("pull", "vbias", "pull", amps, shared=True, sets="pull_hz", solved=True)
        push = Reference("push", "push", "0", amps, shared=True, sets="loop_gain", exponent=2, solved=True)
        devices = [*biased(pull, "n", self.mirror), *biased(push, "p", self.mirror)]
        for i in range(POLES):
            hold, shifted = f"hold{i}", f"shifted{i}"
            devices += [
                Fet(f"follower{i}", "n", "vdd", f"shifted{i - 1}" if i else "in", hold, self.loop),
                Fet(f"shifter{i}", "n", shifted, shifted, hold, self.loop),
                Fet(f"source{i}", "p", shifted, "push", "vdd", self.mirror),
                Fet(f"sink{i}", "n", hold, "pull", "0", self.mirror, copies=2),
                Capacitor(f"store{i}", hold, "0", self.capacitor),
            ]
        return devices + self._output(f"shifted{POLES - 1}")

    def measure(self, cell: Cell, around: Surroundings) -> Model:
        model, seen = super().measure(cell, around), cell.reduce(*(f"hold{i}" for i in range(POLES)))
        relative = (cell.gm("copy") / cell.amps("copy") / seen.g[0, 0]) ** 2
        white, flicker = relative * np.sum([seen.noise(*row) for row in np.eye(POLES)], axis=0)
        return model._replace(
            poles_hz=np.array([seen.g[i, i] / seen.c[i, i] for i in range(POLES)]) / (2 * np.pi),
            loop_gain=model.gain ** (1 / POLES),
            loop_white=white,
            loop_flicker=flicker,
        )

    def discretise(self, model: Model, clock: Clock) -> tuple[Any, Any]:
        output, rest_a = super().discretise(model, clock)
        closings = tuple(clock.lag(1 / (2 * np.pi * model.poles_hz)))
        noise = clock.white(model.loop_white), clock.flicker(model.loop_flicker)
        return (closings, *noise, output), (*[rest_a / model.gain] * POLES, rest_a)

    @staticmethod
    def step(c: Any, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
        closings, loop_white, loop_flicker, output = c
        first = state[0] + closings[0] * (x - state[0])
        # The three poles' noise enters together, at the middle one.
        second = state[1] + closings[1] * (first * (1.0 + loop_white * white[1] + loop_flicker * pink[0]) - state[1])
        third = state[2] + closings[2] * (second - state[2])
        mirrored, amps = _sourced(output, state[3], third, white[0])
        return (first, second, third, mirrored), amps

    def noise_and_peak(self, model: Model) -> tuple[Value, Value]:
        return np.sqrt(model.shot_white * model.rest_a * np.pi / 2 * self.corner_hz), model.peak_a
