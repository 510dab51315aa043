"""The AMS stages that work on logarithms of currents: the envelope filter, the logarithm and the power law."""

import math
from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple, Self

import numpy as np
from pydantic import Field

from analogfe.blocks.ams import Envelope, stop_edge_hz
from analogfe.blocks.ams_banks import Ota, OtaSizes, charge
from analogfe.blocks.ams_rectifiers import diode_charge, diode_lag, wide_otas
from analogfe.blocks.ams_sections import chebyshev_corner_hz
from analogfe.blocks.bandpass import IDEAL_RANGE_V
from analogfe.blocks.base import Block, Surroundings, register
from analogfe.blocks.cells import biased
from analogfe.blocks.devices import Capacitor, Device, Fet, Reference, Size, Value, rails, um
from analogfe.blocks.fastmath import exp2, log2
from analogfe.blocks.signals import DIODE, SINK, VOLTAGE, Clock, Signal
from analogfe.blocks.smoother import SLOPE_GUESS_V, Smoother
from analogfe.blocks.solver import Cell
from analogfe.errors import ConfigError
from analogfe.units import Amperes, Farads, Seconds, Unit

POLES = 3
IDEAL_OCTAVE_V = 0.02  # of a source-driven transistor
LOG_SPAN_A = (20e-12, 20e-9)
_LEAST_A = 1e-13

Alpha = Annotated[float, Unit("", 0.05, 0.999)]


def time_constant_s(alpha: float, blocks: Mapping[str, Block]) -> float:
    """The time constant that the paper's smoother has at twice the envelope's stop-band edge."""
    return -1 / (2 * stop_edge_hz(blocks) * math.log(alpha))


class Poles(NamedTuple):
    corner_hz: Value  # of the poles' geometric mean
    shares: Value = np.ones((POLES, 1, 1))
    gain: Value = 1.0
    rest_a: Value = 0.0
    peak_a: Value = 0.0
    gain_white: Value = 0.0
    gain_flicker: Value = 0.0


@register
class LogEnvelope(Envelope):
    """Three log-domain poles in a row, together 3 dB down where the paper's Chebyshev filter is."""

    kind = "log-envelope"
    takes = (DIODE,)
    gives = SINK
    noise_sources = (1, 1)
    parasitic_figures = ("rest_a",)
    supply_per_output = 1.0

    capacitor: Farads = Field(5e-12, description="of each pole")
    loop: Size = Field(um(18, 9), description="loop transistors; the size of the input diode gives unity gain")
    mirror: Size = Field(um(12, 12), description="bias mirrors")

    @property
    def corner_hz(self) -> float:
        """Where the whole filter is 3 dB down."""
        return chebyshev_corner_hz(self._stop_hz, self.attenuation)

    def ideal(self, signal: Signal) -> Poles:
        return Poles(self.corner_hz / math.sqrt(2 ** (1 / POLES) - 1))

    def devices(self, signal: Signal) -> list[Device]:
        amps = 2 * np.pi * self.ideal(signal).corner_hz * self.capacitor * SLOPE_GUESS_V
        pull = Reference("pull", "vbias", "pull", amps, shared=True, sets="corner_hz", exponent=2, solved=True)
        push = Reference("push", "push", "0", amps, shared=True, sets="gain", exponent=2 * POLES, solved=True)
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
        return [*devices, Fet("output", "n", "out", f"shifted{POLES - 1}", "low", self.loop)]

    def measure(self, cell: Cell, around: Surroundings) -> Poles:
        seen = cell.reduce(*(f"hold{i}" for i in range(POLES)))
        poles_hz = np.array([seen.g[i, i] / seen.c[i, i] for i in range(POLES)]) / (2 * np.pi)
        corner_hz, rest_a = np.exp(np.log(poles_hz).mean(axis=0)), cell.amps("output")
        relative = (cell.gm("output") / rest_a / seen.g[0, 0]) ** 2
        white, flicker = relative * np.sum([seen.noise(*row) for row in np.eye(POLES)], axis=0)
        gain = rest_a / around.rest[0]
        return Poles(corner_hz, poles_hz / corner_hz, gain, rest_a, cell.specific_a("output"), white, flicker)

    def discretise(self, model: Poles, clock: Clock) -> tuple[Any, Any]:
        closings = tuple(clock.lag(1 / (2 * np.pi * model.corner_hz * model.shares)))
        noise = clock.white(model.gain_white), clock.flicker(model.gain_flicker)
        return (closings, model.gain, *noise), (model.rest_a,) * POLES

    @staticmethod
    def step(c: Any, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
        closings, gain, gain_white, gain_flicker = c
        first = state[0] + closings[0] * (gain * x - state[0])
        # The three poles' noise enters together, at the middle one.
        second = state[1] + closings[1] * (first * (1.0 + gain_white * white[0] + gain_flicker * pink[0]) - state[1])
        third = state[2] + closings[2] * (second - state[2])
        return (first, second, third), third

    def noise_and_peak(self, model: Poles) -> tuple[Value, Value]:
        relative = model.gain_white * np.pi / 4 * model.corner_hz + model.gain_flicker * np.log1p(model.corner_hz)
        return model.rest_a * np.sqrt(relative), model.peak_a


class Law(NamedTuple):
    """The log net is at offset + octave × n + bend × n², for an input n octaves above the anchor."""

    anchor_a: Value
    effect: Value  # the smoother's corner in Hz, or the exponent
    octave_v: Value = IDEAL_OCTAVE_V
    range_v: Value = IDEAL_RANGE_V
    scale: Value = 1.0  # the buffer's gain, or the output for an input at the anchor
    bend_v: Value = 0.0
    offset_v: Value = 0.0
    input_rest_a: Value = 0.0
    mirror_c: Value = 0.0  # capacitance times slope voltage, referred to the input
    log_c: Value = 0.0
    shot_white: Value = 0.0  # A²/Hz per ampere of input
    ota_white: Value = 0.0  # V²/Hz at the log net
    ota_flicker: Value = 0.0


class Logarithm(NamedTuple):
    lags: bool
    per_amp: Value
    mirror: Value
    log: Value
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
        mirrored = diode_lag(state[0], x, c.mirror)
        x = diode_lag(state[1], mirrored, c.log)
        state = mirrored, x
    n = log2(x)
    return state, c.offset_v + n * (c.octave_v + c.bend_v * n) + c.white * white[1] + c.flicker * pink[0]


def _at_rest(model: Law) -> tuple[Value, Value]:
    """The input over the anchor, and the log net's voltage."""
    ratio = np.maximum(model.input_rest_a, _LEAST_A) / model.anchor_a
    return ratio, model.offset_v + np.log2(ratio) * (model.octave_v + model.bend_v * np.log2(ratio))


class LogAmplifier(OtaSizes):
    """A mirror pushes the input into a PMOS source. A replica sets its gate so that the anchor gives signal ground."""

    noise_sources = (2, 1)
    parasitic_figures = ("bend_v", "mirror_c", "log_c")

    anchor: Amperes
    log_size: Size = Field(um(24, 3), description="the transistor that takes the logarithm, and its replica")
    turn: Size = Field(um(9, 6), description="the PMOS mirror before it")

    def _logarithm(self, sunk: str) -> list[Device]:
        return [
            *biased(Reference("anchor", "anchor", "0", self.anchor, shared=True), "p", self.log_size, source="ref"),
            Fet("turn_diode", "p", sunk, sunk, "vdd", self.turn),
            Fet("turn_copy", "p", "log", sunk, "vdd", self.turn),
            Fet("log", "p", "0", "anchor", "log", self.log_size),
        ]

    def _law(self, cell: Cell, around: Surroundings, sunk: str, driven: str) -> tuple[Law, Value]:
        """The logarithm's figures, and the gm from the log net into the net `driven`."""
        seen, rest_a = cell.reduce(sunk, "log", driven, "anchor"), around.rest[0]
        anchor_a = cell.values["anchor"] * rest_a / cell.amps("log")
        bend_v, octave_v = self._curve(cell)
        gm_s = -seen.g[2, 1]
        law = Law(
            anchor_a,
            effect=0.0,
            octave_v=octave_v,
            bend_v=bend_v,
            input_rest_a=rest_a,
            mirror_c=diode_charge(cell, "turn_diode", seen.c[0, 0] + around.source_f)
            * rest_a
            / cell.amps("turn_diode"),
            log_c=seen.c[1, 1] * rest_a / cell.gs("log"),
            shot_white=seen.noise(-1, 1)[0] / rest_a,
            ota_white=seen.noise(0, 0, 1)[0] / gm_s**2,
            ota_flicker=seen.noise(0, 0, 1)[1] / gm_s**2,
        )
        return law._replace(offset_v=cell.volts("log") - cell.volts("ref") - _at_rest(law)[1]), gm_s

    def _curve(self, cell: Cell) -> tuple[float, float]:
        """The parabola that the process tables give for source voltage against octaves of current."""
        fet = cell.technology.transistors((("p", self.log_size.width, self.log_size.length),))
        rail_v, amps = rails(cell.technology), np.geomspace(*LOG_SPAN_A, 9)
        gate_v = rail_v["ref"] - fet.gate_voltage(self.anchor, rail_v["vdd"] - rail_v["ref"], rail_v["ref"])
        source_v = np.full((1, len(amps)), rail_v["ref"])
        for _ in range(6):
            source_v = gate_v + fet.gate_voltage(amps, rail_v["vdd"] - source_v, source_v)
        bend_v, octave_v, _ = np.polyfit(np.log2(amps / self.anchor), source_v[0], 2)
        return bend_v, octave_v

    def _coefficients(self, model: Law, clock: Clock) -> tuple[Logarithm, tuple[Value, Value]]:
        speeds = [model.anchor_a * clock.step_s / c if self.parasitics else 0.0 for c in (model.mirror_c, model.log_c)]
        noise = clock.white(model.shot_white / model.anchor_a), clock.white(model.ota_white)
        volts = model.octave_v, model.bend_v, model.offset_v
        figures = self.parasitics, 1 / model.anchor_a, *speeds, *volts, *noise, clock.flicker(model.ota_flicker)
        return Logarithm._make(figures), (_at_rest(model)[0],) * 2


@register
class LogCompression(LogAmplifier):
    """The logarithm of the envelope as a voltage, smoothed by an OTA and a capacitor, and buffered."""

    kind = "log-compression"
    takes = (SINK,)
    gives = VOLTAGE
    supply_per_output = 0.0

    alpha: Alpha = Field(0.806, description="the paper's alpha 1, which sets the time constant")
    anchor: Amperes = Field(20e-9, description="the envelope whose logarithm is zero")
    capacitor: Farads = Field(10e-12, description="of the smoother")
    buffer_bias: Amperes = Field(50e-9, description="the follower that drives the modulation filters' capacitors")
    _tau_s: float = 0.0

    def among(self, blocks: Mapping[str, Block]) -> Self:
        placed = self.model_copy()
        placed._tau_s = time_constant_s(self.alpha, blocks)
        return placed

    def settle_s(self, signal: Signal) -> float:
        return 10 * self._tau_s

    def ideal(self, signal: Signal) -> Law:
        return Law(self.anchor, 1 / (2 * np.pi * self._tau_s))

    def devices(self, signal: Signal) -> list[Device]:
        amps = self.capacitor * IDEAL_RANGE_V / self._tau_s
        smooth = Reference("smooth", "vbias", "smooth", amps, shared=True, sets="effect", solved=True)
        buffer = Reference("buffer", "vbias", "buffer", self.buffer_bias, shared=True)
        return [
            *self._logarithm("in"),
            *self._biased_ota(smooth, "log", "hold", "hold"),
            Capacitor("store", "hold", "0", self.capacitor),
            *self._biased_ota(buffer, "hold", "out", "out", wide=False),
        ]

    def measure(self, cell: Cell, around: Surroundings) -> Law:
        law, gm_s = self._law(cell, around, "in", "hold")
        seen = cell.reduce("hold", "out", "log")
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
        smoother = Ota(1 / model.range_v, closing * model.range_v)
        return (logarithm, self.saturation, smoother, model.scale), (lagged, _at_rest(model)[1])

    @staticmethod
    def step(c: Any, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
        logarithm, saturates, smoother, scale = c
        lagged, volts = _log_volts(logarithm, state[0], x, white, pink)
        held = state[1] + charge(smoother, volts - state[1], saturates)
        return (lagged, held), scale * held

    def noise_and_peak(self, model: Law) -> tuple[Value, Value]:
        shot = model.shot_white / np.maximum(model.input_rest_a, _LEAST_A) * (model.octave_v / math.log(2)) ** 2
        variance = (shot + model.ota_white) * np.pi / 2 * model.effect + model.ota_flicker * np.log1p(model.effect)
        return np.sqrt(variance), model.range_v


@register
class LogDepth(LogAmplifier):
    """A power law: a logarithm, two OTAs whose ratio scales it, and a PMOS that takes the exponential."""

    kind = "log-depth"
    takes = (DIODE,)
    gives = DIODE
    sensed = {"out": ("diode", 1.0)}
    supply_per_output = 1.0

    exponent: Annotated[float, Unit("", 0.1, 0.6)] = Field(0.317, description="the paper's ε2")
    alpha: Alpha = Field(0.707, description="the paper's alpha 2, which sets the next smoother's time constant")
    anchor: Amperes = Field(600e-12, description="the input in the middle of the range")
    output_bias: Amperes = Field(300e-12, description="the output for that input")
    load_bias: Amperes = Field(5e-9, description="tail of the OTA that loads the scaling one")
    diode: Size = Field(um(18, 9), description="input copy and output diode; they should match their neighbours")

    def ideal(self, signal: Signal) -> Law:
        return Law(self.anchor, self.exponent, scale=self.output_bias)

    def devices(self, signal: Signal) -> list[Device]:
        amps = self.exponent * self.load_bias
        scale = Reference("scale", "vbias", "scale", amps, shared=True, sets="effect", solved=True)
        return [
            Fet("input", "n", "sunk", "in", "low", self.diode),
            *self._logarithm("sunk"),
            *self._biased_ota(scale, "ref", "log", "scaled"),
            *biased(Reference("middle", "middle", "0", self.output_bias, shared=True), "p", self.log_size),
            *self._biased_ota(
                Reference("load", "vbias", "load", self.load_bias, shared=True), "middle", "scaled", "scaled"
            ),
            Fet("exponential", "p", "out", "scaled", "vdd", self.log_size),
            Fet("diode", "n", "out", "out", "low", self.diode),
        ]

    def measure(self, cell: Cell, around: Surroundings) -> Law:
        law, _ = self._law(cell, around, "sunk", "scaled")
        # The OTAs rest far from the middle of their range, so their slopes are read with the log net at signal ground.
        held = {"in": cell.volts("in"), "log": cell.volts("ref")}
        centred = Cell(cell.technology, cell.devices, cell.values, cell.shape, held, {})
        seen = centred.reduce("scaled", "log")
        per_volt = seen.g[0, 1] / seen.g[0, 0] * centred.gm("exponential") / centred.amps("exponential")
        range_v = centred.amps("scale_ota_tail") / seen.g[0, 1]
        scale = cell.amps("diode") * np.exp(-per_volt * range_v * wide_otas(_at_rest(law)[1] / range_v))
        return law._replace(effect=per_volt * law.octave_v / math.log(2), range_v=range_v, scale=scale)

    def discretise(self, model: Law, clock: Clock) -> tuple[Any, Any]:
        logarithm, lagged = self._coefficients(model, clock)
        scaler = Ota(1 / model.range_v, model.effect / model.octave_v * model.range_v)
        return (logarithm, self.saturation, scaler, model.scale), lagged

    @staticmethod
    def step(c: Any, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
        logarithm, saturates, scaler, scale = c
        state, volts = _log_volts(logarithm, state, x, white, pink)
        return state, scale * exp2(charge(scaler, volts, saturates))


@register
class DepthSmoother(Smoother):
    """The log-domain smoother, with the time constant that the power law's alpha stands for."""

    kind = "depth-smoother"

    tau: Seconds | None = Field(None, description="time constant; empty to follow alpha")  # type: ignore[assignment]

    def among(self, blocks: Mapping[str, Block]) -> Self:
        alphas = [block.alpha for block in blocks.values() if isinstance(block, LogDepth)]
        if not (self.tau or alphas):
            raise ConfigError("give tau, or a log-depth block whose alpha sets it")
        return self.model_copy(update={"tau": self.tau or time_constant_s(alphas[0], blocks)})
