"""A differential pair: the tanh that compresses each channel."""

from typing import Any, NamedTuple

import numpy as np
from pydantic import Field

from analogfe.blocks.base import Block, StepLimit, Surroundings, audio_band_rms, register
from analogfe.blocks.cells import biased, cascoded, lagged, pole, slow_mirror
from analogfe.blocks.devices import Device, Fet, Reference, Size, Trim, Value, um
from analogfe.blocks.fastmath import tanh
from analogfe.blocks.overdrive import switching_limit
from analogfe.blocks.signals import MIRROR_PAIR, VOLTAGE, Clock, Signal
from analogfe.blocks.solver import Cell
from analogfe.units import Amperes

IDEAL_RANGE_V = 0.08  # 2 n U_T
_SMOOTH_RMS_PER_RANGE = 2.0  # the usual steps resolve the edges of an input up to this
_MOST_SHARPNESS = 64.0  # enough for a perfect square wave


class Model(NamedTuple):
    limit_a: Value
    gm_s: Value
    offset_v: Value = 0.0
    rest_a: Value = 0.0
    lag_s: Value = 0.0
    output_white: Value = 0.0
    output_flicker: Value = 0.0


class Coefficients(NamedTuple):
    lags: bool
    per_volt: Value
    offset: Value
    limit_a: Value
    pole: tuple[Value, Value]
    white: Value
    flicker: Value


@register
class Compressor(Block):
    """An NMOS pair into two cascoded PMOS diodes. It compresses even when ideal."""

    kind = "compressor"
    takes = (VOLTAGE,)
    gives = MIRROR_PAIR
    noise_sources = (1, 1)
    sensed = {"out_p": ("diode_p", 1.0), "out_n": ("diode_n", -1.0)}
    parasitic_figures = ("lag_s",)

    bias: Amperes = Field(20e-9, description="tail current, which is also the largest output")
    pair: Size = Field(um(24, 6), description="input transistors")
    mirror: Size = Field(um(12, 12), description="output diodes; the next stage's copies should match")
    tail: Size = Field(um(12, 12), description="tail and its bias diode")
    trim: Trim = Field(Trim(), description="DAC on each channel's gain; 0 bits for none")

    def fastest_hz(self, signal: Signal) -> Value:
        return signal.frequency_hz

    def step_limits(self, model: Model, signal: Signal, input_rms: float) -> list[StepLimit]:
        # A loud channel is nearly a square wave, and a difference of two neighbours is a train of narrow pulses.
        sharpness = (input_rms * model.gm_s / model.limit_a / _SMOOTH_RMS_PER_RANGE) ** (2 / 3)
        return [switching_limit("its switching", np.minimum(sharpness, _MOST_SHARPNESS), signal.frequency_hz, signal)]

    def ideal(self, signal: Signal) -> Model:
        return Model(self.bias, self.bias / IDEAL_RANGE_V)

    def devices(self, signal: Signal) -> list[Device]:
        bias = Reference("bias", "vbias", "bias", self.bias, shared=not self.trim.bits, sets="gm_s", trim=self.trim)
        return [
            *biased(bias, "n", self.tail),
            Fet("tail", "n", "common", "bias", "0", self.tail),
            Fet("plus", "n", "out_p", "in", "common", self.pair),
            Fet("minus", "n", "out_n", "ref", "common", self.pair),
            *cascoded("diode_p", "p", "out_p", "out_p", self.mirror),
            *cascoded("diode_n", "p", "out_n", "out_n", self.mirror),
        ]

    def measure(self, cell: Cell, around: Surroundings) -> Model:
        plus_a, minus_a = cell.amps("diode_p"), cell.amps("diode_n")
        limit_a, rest_a = plus_a + minus_a, plus_a - minus_a
        seen = cell.reduce("out_p", "out_n", "in", load=around.load_f)
        gm_s = (seen.g[0, 2] - seen.g[1, 2]) / (1 - (rest_a / limit_a) ** 2)
        white, flicker = seen.noise(1, -1)
        return Model(
            limit_a=limit_a,
            gm_s=gm_s,
            offset_v=around.rest[0] - limit_a / gm_s * np.arctanh(rest_a / limit_a),
            rest_a=rest_a,
            lag_s=(seen.c[0, 0] / seen.g[0, 0] + seen.c[1, 1] / seen.g[1, 1]) / 2
            - (seen.c[0, 2] - seen.c[1, 2]) / gm_s,
            output_white=white,
            output_flicker=flicker,
        )

    def discretise(self, model: Model, clock: Clock) -> tuple[Coefficients, Value]:
        per_volt = model.gm_s / model.limit_a
        noise = clock.white(model.output_white), clock.flicker(model.output_flicker)
        offset = per_volt * model.offset_v
        return Coefficients(
            self.parasitics, per_volt, offset, model.limit_a, pole(model.lag_s, clock), *noise
        ), model.rest_a

    @staticmethod
    def step(c: Coefficients, state: float, x: float, white: Any, pink: Any) -> tuple[float, float]:
        amps = c.flicker * pink[0] + c.white * white[0] + c.limit_a * tanh(x * c.per_volt - c.offset)
        return lagged(c.pole, state, amps) if c.lags else (state, amps)

    def noise_and_peak(self, model: Model) -> tuple[Value, Value]:
        return audio_band_rms(model.output_white, model.output_flicker), model.limit_a

    def limits(self, model: Model, signal: Signal) -> list[str]:
        return slow_mirror(model.lag_s, signal)
