"""The AMS stages that work on logarithms of currents: the logarithm itself, and the power law."""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated, Any, NamedTuple, Self

import numpy as np
from pydantic import Field

from analogfe.blocks.ams.diodes import diode_lag
from analogfe.blocks.ams.ideal import stop_edge_hz
from analogfe.blocks.ams.otas import OtaBlock, ota_output, scaled_ota, wide_otas
from analogfe.blocks.bandpass import IDEAL_RANGE_V
from analogfe.blocks.base import Block, Surroundings, register
from analogfe.blocks.cells import biased
from analogfe.blocks.devices import Capacitor, Device, Fet, Reference, Size, Value, rails, um
from analogfe.blocks.fastmath import exp2, log2
from analogfe.blocks.signals import CURRENT, DIODE, VOLTAGE, Clock, Signal
from analogfe.blocks.smoother import Smoother
from analogfe.blocks.solver import Cell
from analogfe.errors import ConfigError
from analogfe.process import Technology
from analogfe.units import Amperes, Farads, Seconds, Unit

IDEAL_OCTAVE_V = 0.02  # of a source-driven transistor
LOG_SPAN_A = (20e-12, 20e-9)
_COPIES = 4
_LEAST_A = 1e-13
_STEPS_PER_CYCLE = 7  # at least, at the envelope's stop-band edge
_DECIMATIONS = 8, 4, 2  # more would make the ADC's frame coarse

Alpha = Annotated[float, Unit("", 0.05, 0.999)]


def time_constant_s(alpha: float, stop_hz: float) -> float:
    """The time constant that the paper's smoother has at twice the envelope's stop-band edge."""
    return -1 / (2 * stop_hz * math.log(alpha))


class Law(NamedTuple):
    """The input net is at offset + octave × n + bend × n², for an input n octaves above the anchor."""

    anchor_a: Value
    effect: Value  # the smoother's corner in Hz, or the exponent
    octave_v: Value = IDEAL_OCTAVE_V
    range_v: Value = IDEAL_RANGE_V
    scale: Value = 1.0  # the buffer's gain, or the output for an input at the anchor
    bend_v: Value = 0.0
    offset_v: Value = 0.0
    input_rest_a: Value = 0.0
    log_c: Value = 0.0  # the input's capacitance times its slope voltage
    shot_white: Value = 0.0  # A²/Hz per ampere of input
    ota_white: Value = 0.0  # V²/Hz at the input net
    ota_flicker: Value = 0.0


class Logarithm(NamedTuple):
    lags: bool
    per_amp: Value
    speed: Value
    octave_v: Value
    bend_v: Value
    offset_v: Value
    shot: Value
    white: Value
    flicker: Value


def _log_volts(c: Logarithm, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
    x = max(x, _LEAST_A) * c.per_amp
    x = max(x + c.shot * white[0] * math.sqrt(x), 0.01 * x)
    if c.lags:
        x = state = diode_lag(state, x, c.speed)
    n = log2(x)
    return state, c.offset_v + n * (c.octave_v + c.bend_v * n) + c.white * white[1] + c.flicker * pink[0]


def _at_rest(model: Law) -> tuple[Value, Value]:
    """The input over the anchor, and the input net's voltage."""
    ratio = np.maximum(model.input_rest_a, _LEAST_A) / model.anchor_a
    return ratio, model.offset_v + np.log2(ratio) * (model.octave_v + model.bend_v * np.log2(ratio))


@lru_cache(maxsize=16)
def _log_curve(technology: Technology, size: Size, anchor_a: float) -> tuple[float, float]:
    """The bend and the slope that the process tables give for source voltage against octaves of current."""
    fet = technology.transistors((("p", size.width, size.length),))
    rail_v, amps = rails(technology), np.geomspace(*LOG_SPAN_A, 9)
    gate_v = rail_v["ref"] - fet.gate_voltage(anchor_a / _COPIES, rail_v["vdd"] - rail_v["ref"], rail_v["ref"])
    source_v = np.full((1, len(amps)), rail_v["ref"])
    for _ in range(6):
        source_v = gate_v + fet.gate_voltage(amps / _COPIES, rail_v["vdd"] - source_v, source_v)
    bend_v, octave_v, _ = np.polyfit(np.log2(amps / anchor_a), source_v[0], 2)
    return bend_v, octave_v


class LogAmplifier(OtaBlock):
    """The input flows into a PMOS source. A replica sets its gate so that the anchor gives signal ground."""

    takes = (CURRENT,)
    noise_sources = (2, 1)
    parasitic_figures = ("bend_v", "log_c")

    anchor: Amperes
    log_size: Size = Field(um(6, 3), description="the replica; four of it take the logarithm")

    def _logarithm(self) -> list[Device]:
        replica = Reference("anchor", "anchor", "0", self.anchor / _COPIES, shared=True)
        return [
            *biased(replica, "p", self.log_size, source="ref"),
            Fet("log", "p", "0", "anchor", "in", self.log_size, _COPIES),
        ]

    def _law(self, cell: Cell, around: Surroundings, driven: str) -> Law:
        """The logarithm's figures, with the noise of the OTA that it drives into the net `driven`."""
        seen, rest_a = cell.reduce("in", driven, "anchor"), around.rest[0]
        bend_v, octave_v = _log_curve(cell.technology, self.log_size, self.anchor)
        white, flicker = seen.noise(0, 1) / seen.g[1, 0] ** 2
        law = Law(
            anchor_a=_COPIES * cell.values["anchor"],
            effect=0.0,
            octave_v=octave_v,
            bend_v=bend_v,
            input_rest_a=rest_a,
            log_c=(seen.c[0, 0] + around.source_f) * rest_a / cell.gs("log"),
            shot_white=seen.noise(1)[0] / rest_a,
            ota_white=white,
            ota_flicker=flicker,
        )
        return law._replace(offset_v=cell.volts("in") - cell.volts("ref") - _at_rest(law)[1])

    def _coefficients(self, model: Law, clock: Clock) -> tuple[Logarithm, Value]:
        speed = model.anchor_a * clock.step_s / model.log_c if self.parasitics else 0.0
        noise = clock.white(model.shot_white / model.anchor_a), clock.white(model.ota_white)
        volts = model.octave_v, model.bend_v, model.offset_v
        figures = self.parasitics, 1 / model.anchor_a, speed, *volts, *noise, clock.flicker(model.ota_flicker)
        return Logarithm._make(figures), _at_rest(model)[0]


@register
class LogCompression(LogAmplifier):
    """The logarithm of the envelope as a voltage, smoothed by an OTA and a capacitor, and buffered."""

    kind = "log-compression"
    gives = VOLTAGE

    alpha: Alpha = Field(0.806, description="the paper's alpha 1, which sets the time constant")
    anchor: Amperes = Field(20e-12, description="the envelope whose logarithm is zero: about its level in silence")
    capacitor: Farads = Field(10e-12, description="of the smoother")
    buffer_bias: Amperes = Field(50e-9, description="the follower that drives the modulation filters' capacitors")
    _stop_hz: float = 0.0

    def among(self, blocks: Mapping[str, Block]) -> Self:
        placed = self.model_copy()
        placed._stop_hz = stop_edge_hz(blocks)
        return placed

    @property
    def _tau_s(self) -> float:
        return time_constant_s(self.alpha, self._stop_hz)

    def output(self, source: Signal, channels: int) -> Signal:
        """The envelope is slow, so this stage and those after it step through means of several samples."""
        samples = next((n for n in _DECIMATIONS if source.rate_hz / n >= _STEPS_PER_CYCLE * self._stop_hz), 1)
        return Signal(VOLTAGE, source.frequency_hz, source.rate_hz / samples, decimation=samples, averages=True)

    def settle_s(self, signal: Signal) -> float:
        return 10 * self._tau_s

    def ideal(self, signal: Signal) -> Law:
        return Law(self.anchor, 1 / (2 * np.pi * self._tau_s))

    def devices(self, signal: Signal) -> list[Device]:
        amps = self.capacitor * IDEAL_RANGE_V / self._tau_s
        smooth = Reference("smooth", "vbias", "smooth", amps, shared=True, sets="effect", solved=True)
        buffer = Reference("buffer", "vbias", "buffer", self.buffer_bias, shared=True)
        return [
            *self._logarithm(),
            *self._biased_ota(smooth, "in", "hold", "hold"),
            Capacitor("store", "hold", "0", self.capacitor),
            *self._biased_ota(buffer, "hold", "out", "out", wide=False),
        ]

    def measure(self, cell: Cell, around: Surroundings) -> Law:
        law, seen = self._law(cell, around, "hold"), cell.reduce("hold", "out", "in")
        gm_s = -seen.g[0, 2]
        scale = gm_s / seen.g[0, 0] * -seen.g[1, 0] / seen.g[1, 1]
        return law._replace(
            effect=seen.g[0, 0] / seen.c[0, 0] / (2 * np.pi),
            range_v=cell.amps("smooth_ota_tail") / gm_s,
            scale=scale,
            offset_v=law.offset_v + (cell.volts("out") - cell.volts("ref")) / scale - _at_rest(law)[1],
        )

    def discretise(self, model: Law, clock: Clock) -> tuple[Any, Any]:
        logarithm, lagged = self._coefficients(model, clock)
        closing = -np.expm1(-2 * np.pi * model.effect * clock.step_s)
        smoother = scaled_ota(model.range_v, closing * model.range_v)
        return (logarithm, self.saturation, smoother, model.scale), (lagged, _at_rest(model)[1])

    @staticmethod
    def step(c: Any, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
        logarithm, saturates, smoother, scale = c
        lagged, volts = _log_volts(logarithm, state[0], x, white, pink)
        held = state[1] + ota_output(smoother, volts - state[1], saturates)
        return (lagged, held), scale * held

    def noise_and_peak(self, model: Law) -> tuple[Value, Value]:
        shot = model.shot_white / np.maximum(model.input_rest_a, _LEAST_A) * (model.octave_v / math.log(2)) ** 2
        variance = (shot + model.ota_white) * np.pi / 2 * model.effect + model.ota_flicker * np.log1p(model.effect)
        return np.sqrt(variance), model.range_v


@register
class LogDepth(LogAmplifier):
    """A power law: a logarithm, two OTAs whose ratio scales it, and a PMOS that takes the exponential."""

    kind = "log-depth"
    gives = DIODE
    sensed = {"out": ("diode", 1.0)}
    supply_per_output = 1.0

    exponent: Annotated[float, Unit("", 0.1, 0.6)] = Field(0.317, description="the paper's ε2")
    alpha: Alpha = Field(0.707, description="the paper's alpha 2, which sets the next smoother's time constant")
    anchor: Amperes = Field(600e-12, description="the input in the middle of the range")
    output_bias: Amperes = Field(300e-12, description="the output for that input")
    load_bias: Amperes = Field(5e-9, description="tail of the OTA that loads the scaling one")
    exp_size: Size = Field(um(24, 6), description="the transistor that takes the exponential, and its replica")
    diode: Size = Field(um(18, 9), description="output diode; the next stage's transistors should match")

    def ideal(self, signal: Signal) -> Law:
        return Law(self.anchor, self.exponent, scale=self.output_bias)

    def devices(self, signal: Signal) -> list[Device]:
        amps = self.exponent * self.load_bias
        scale = Reference("scale", "vbias", "scale", amps, shared=True, sets="effect", solved=True)
        return [
            *self._logarithm(),
            *self._biased_ota(scale, "ref", "in", "scaled"),
            *biased(Reference("middle", "middle", "0", self.output_bias, shared=True), "p", self.exp_size),
            *self._biased_ota(
                Reference("load", "vbias", "load", self.load_bias, shared=True), "middle", "scaled", "scaled"
            ),
            Fet("exponential", "p", "out", "scaled", "vdd", self.exp_size),
            Fet("diode", "n", "out", "out", "low", self.diode),
        ]

    def measure(self, cell: Cell, around: Surroundings) -> Law:
        law = self._law(cell, around, "scaled")
        # The OTAs rest far from the middle of their range, so their slopes are read with the input at signal ground.
        held = {"in": cell.volts("ref")}
        centred = Cell(cell.technology, cell.devices, cell.values, cell.shape, held, {})
        seen = centred.reduce("scaled", "in")
        per_volt = seen.g[0, 1] / seen.g[0, 0] * centred.gm("exponential") / centred.amps("exponential")
        range_v = centred.amps("scale_ota_tail") / seen.g[0, 1]
        scale = cell.amps("diode") * np.exp(-per_volt * range_v * wide_otas(_at_rest(law)[1] / range_v))
        return law._replace(effect=per_volt * law.octave_v / math.log(2), range_v=range_v, scale=scale)

    def discretise(self, model: Law, clock: Clock) -> tuple[Any, Any]:
        logarithm, lagged = self._coefficients(model, clock)
        scaler = scaled_ota(model.range_v, model.effect / model.octave_v * model.range_v)
        return (logarithm, self.saturation, scaler, model.scale), lagged

    @staticmethod
    def step(c: Any, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
        logarithm, saturates, scaler, scale = c
        state, volts = _log_volts(logarithm, state, x, white, pink)
        return state, scale * exp2(ota_output(scaler, volts, saturates))


@register
class DepthSmoother(Smoother):
    """The log-domain smoother, with the time constant that the power law's alpha stands for."""

    kind = "depth-smoother"
    steps_per_tau = 5.0  # a power law leaves little ripple

    tau: Seconds | None = Field(None, description="time constant; empty to follow alpha")  # type: ignore[assignment]

    def among(self, blocks: Mapping[str, Block]) -> Self:
        alphas = [block.alpha for block in blocks.values() if isinstance(block, LogDepth)]
        if not (self.tau or alphas):
            raise ConfigError("give tau, or a log-depth block whose alpha sets it")
        return self.model_copy(update={"tau": self.tau or time_constant_s(alphas[0], stop_edge_hz(blocks))})
