"""From a voltage to its magnitude: a transconductor, then a full-wave rectifier."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple, Self

import numpy as np
from pydantic import Field

from analogfe.blocks.ams import Modulation
from analogfe.blocks.ams_banks import Ota, OtaSizes, charge
from analogfe.blocks.bandpass import IDEAL_RANGE_V
from analogfe.blocks.base import Block, Surroundings, audio_band_rms, register
from analogfe.blocks.cells import wide_ota
from analogfe.blocks.devices import Device, Fet, Reference, Size, Trim, Value, rails
from analogfe.blocks.fastmath import clip, rough_log2
from analogfe.blocks.rectifier import Rectifier
from analogfe.blocks.signals import CURRENT, VOLTAGE, Clock, Signal
from analogfe.blocks.solver import Cell
from analogfe.errors import ConfigError
from analogfe.units import Amperes, Farads

_NULL_SHARE = 0.25  # of the OTA's tail
_SERVO_PARTS = ("servo", "sense", "store", "bias")

wide_otas = np.vectorize(wide_ota, otypes=[float])


def passes_dc(blocks: Mapping[str, Block]) -> tuple[bool, ...]:
    """Which of a design's modulation filters are low-passes."""
    banks = [block for block in blocks.values() if isinstance(block, Modulation)]
    if len(banks) != 1:
        raise ConfigError("it follows the modulation filters, so the design needs one modulation block")
    return tuple(banks[0].spans_hz[0] == 0)


class Transconductance(NamedTuple):
    limit_a: Value
    range_v: Value = IDEAL_RANGE_V
    offset_a: Value = 0.0
    balance: Value = 1.0  # the nulling current over the one that would cancel the offset
    output_white: Value = 0.0
    output_flicker: Value = 0.0


@register
class Transconductor(OtaSizes):
    """A wide-range OTA that turns a voltage into a current."""

    kind = "transconductor"
    takes = (VOLTAGE,)
    gives = CURRENT
    noise_sources = (1, 1)
    supply_per_output = 1.0

    bias: Amperes = Field(30e-9, description="tail current, which is also the largest output")

    def ideal(self, signal: Signal) -> Transconductance:
        return Transconductance(self.bias)

    def devices(self, signal: Signal) -> list[Device]:
        return self._biased_ota(Reference("gm", "vbias", "gm", self.bias, shared=True), "in", "ref", "out")

    def measure(self, cell: Cell, around: Surroundings) -> Transconductance:
        # A low-pass channel rests far up the curve, so the slope is read with the input at signal ground.
        rail_v = rails(cell.technology)
        held = {"in": rail_v["ref"], "out": rail_v["mid"]}
        centred = Cell(cell.technology, cell.devices, cell.values, cell.shape, held, {}, cell.voltages)
        seen, limit_a = centred.reduce("out", "in"), centred.amps("gm_ota_tail")
        range_v = limit_a / -seen.g[0, 1]
        offset_a = -cell.drawn_a("out") - limit_a * wide_otas(around.rest[0] / range_v)
        return Transconductance(limit_a, range_v, offset_a, 1.0, *seen.noise(1))

    def discretise(self, model: Transconductance, clock: Clock) -> tuple[Any, Any]:
        noise = clock.white(model.output_white), clock.flicker(model.output_flicker)
        return (self.saturation, Ota(1 / model.range_v, model.limit_a), model.offset_a, *noise), ()

    @staticmethod
    def step(c: Any, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
        saturates, gm, offset_a, white_a, flicker_a = c
        return state, charge(gm, x, saturates) + offset_a + white_a * white[0] + flicker_a * pink[0]

    def noise_and_peak(self, model: Transconductance) -> tuple[Value, Value]:
        return audio_band_rms(model.output_white, model.output_flicker), model.limit_a


@register
class NulledTransconductor(Transconductor):
    """A transconductor after the modulation filters, with a DAC that cancels each band-pass channel's offset."""

    kind = "nulled-transconductor"

    trim: Trim = Field(Trim(bits=8, range=0.9), description="DAC on each offset; 0 bits for none")
    _passes_dc: tuple[bool, ...] = ()

    def among(self, blocks: Mapping[str, Block]) -> Self:
        placed = self.model_copy()
        placed._passes_dc = passes_dc(blocks)
        return placed

    def devices(self, signal: Signal) -> list[Device]:
        size = Size(width=self.tail.width / 2, length=self.tail.length / 2 / _NULL_SHARE)
        amps = np.full(signal.channels, _NULL_SHARE * self.bias)
        return [
            *super().devices(signal),
            Reference("null", "vbias", "out", amps, sets="balance", solved=True, trim=self.trim),
            Fet("null_sink", "n", "out", "gm", "0", size),
        ]

    def measure(self, cell: Cell, around: Surroundings) -> Transconductance:
        null_a = cell.values["null"]
        needed_a = np.where(self._passes_dc, cell.amps("null_sink"), null_a + cell.drawn_a("out"))
        return super().measure(cell, around)._replace(balance=null_a / np.maximum(needed_a, 0.01 * null_a))


class Halves(NamedTuple):
    """C dv/dt = input - servo - leak v - (P - N), with P N = Iq². The output is P plus a mirror's copy of N."""

    copy_gain: Value = 1.0
    input_rest_a: Value = 0.0
    passed_a: Value = 0.0
    dumped_a: Value = 0.0
    slope_v: Value = 0.0
    input_f: Value = 0.0
    leak_s: Value = 0.0
    mirror_c: Value = 0.0  # a diode's capacitance times its slope voltage
    diode_c: Value = 0.0
    output_rate: Value = 0.0  # how fast the servo's current follows the output, in 1/s
    dumped_rate: Value = 0.0
    servo_limit_a: Value = 0.0
    input_white: Value = 0.0
    input_flicker: Value = 0.0


class Coefficients(NamedTuple):
    """Currents are in units of C × slope per step."""

    real: bool
    white: Value
    flicker: Value
    copy_gain: Value
    amps: Value = 0.0
    per_amp: Value = 0.0
    quiescent: Value = 0.0
    leak: Value = 0.0
    mirror: Value = 0.0
    diode: Value = 0.0
    output_rate: Value = 0.0
    dumped_rate: Value = 0.0
    drift: Value = 0.0
    servo_limit: Value = 0.0


def diode_lag(held: float, fed: float, speed: float) -> float:
    """A diode's current one step on. `speed` is the step over its capacitance and slope voltage."""
    return held * (1.0 + speed * fed) / (1.0 + speed * held)


def diode_charge(cell: Cell, fet: str, farads: Value) -> Value:
    """A diode's capacitance times its slope voltage."""
    return farads * cell.amps(fet) / cell.gm(fet)


@register
class FullWave(Rectifier):
    """The class-AB rectifier, with its NMOS half mirrored into the output diode too."""

    kind = "full-wave"
    parasitic_figures = Halves._fields[1:12]  # type: ignore[assignment]

    coupled: bool = Field(True, description="false leaves out the servo, so that DC is rectified")
    servo_bias: Amperes = Field(8e-9, description="servo OTA's tail, and the largest offset it cancels")
    capacitor: Farads = Field(20e-12, description="servo capacitor; with servo_bias it sets the high-pass corner")
    _passes_dc: tuple[bool, ...] = (False,)

    def among(self, blocks: Mapping[str, Block]) -> Self:
        placed = self.model_copy()
        if not self.coupled:
            placed._passes_dc = passes_dc(blocks)
        return placed

    @property
    def supply_per_output(self) -> tuple[float, ...]:  # type: ignore[override]
        """The NMOS half draws its current twice and the PMOS half none. A low-pass channel is all NMOS half."""
        return tuple(2.0 if dc else 1.0 for dc in self._passes_dc)

    def settle_s(self, signal: Signal) -> float:
        return 40 * self.capacitor / self.servo_bias * self.coupled  # about seven time constants

    def ideal(self, signal: Signal) -> Any:
        return Halves()

    def devices(self, signal: Signal) -> list[Device]:
        # The servo senses the sum P + N at the output, so it needs N twice to make P and N equal.
        devices = [
            replace(device, copies=2) if isinstance(device, Fet) and device.name == "sense_dumped" else device
            for device in super().devices(signal)
            if self.coupled or not device.name.startswith(_SERVO_PARTS)
        ]
        return [*devices, Fet("copy", "p", "out", "dumped", "vdd", self.diode)]

    def measure(self, cell: Cell, around: Surroundings) -> Any:
        passed_a, dumped_a = cell.amps("pass"), cell.amps("dump")
        seen = cell.reduce("in", "out", "dumped", "gate_n", "gate_p", *["hold"] * self.coupled, load=around.load_f)
        halves_s = cell.gs("pass") + cell.gs("dump")
        model = Halves(
            copy_gain=cell.amps("copy") / cell.amps("dump_diode"),
            input_rest_a=around.rest[0],
            passed_a=passed_a,
            dumped_a=dumped_a,
            slope_v=(passed_a + dumped_a) / halves_s,
            input_f=seen.c[0, 0] + around.source_f,
            leak_s=seen.g[0, 0] - halves_s + around.source_s,
            mirror_c=diode_charge(cell, "dump_diode", seen.c[2, 2]),
            diode_c=diode_charge(cell, "diode", seen.c[1, 1]),
            input_white=seen.noise(1)[0],
            input_flicker=seen.noise(1)[1],
        )
        if not self.coupled:
            return model
        rate = np.abs(seen.g[0, 5]) / seen.c[5, 5]
        return model._replace(
            output_rate=rate * cell.amps("sense_passed") / cell.amps("diode"),
            dumped_rate=rate * cell.amps("sense_dumped") / cell.amps("dump_diode"),
            servo_limit_a=cell.amps("servo_tail"),
        )

    def discretise(self, model: Any, clock: Clock) -> tuple[Any, Any]:
        h, noise = clock.step_s, (clock.white(model.input_white), clock.flicker(model.input_flicker))
        if not self.parasitics:
            return Coefficients(False, *noise, model.copy_gain), (0.0,) * 5
        amps = model.input_f * model.slope_v / h
        passed, dumped = model.passed_a / amps, model.dumped_a / amps
        total, leak = passed + model.copy_gain * dumped, model.leak_s * model.slope_v * math.log(2) / amps
        coefficients = Coefficients(
            True,
            *noise,
            model.copy_gain,
            amps=amps,
            per_amp=1 / amps,
            quiescent=np.sqrt(passed * dumped),
            leak=leak,
            mirror=amps * h / model.mirror_c,
            diode=amps * h / model.diode_c,
            output_rate=model.output_rate * h,
            dumped_rate=model.dumped_rate * h,
            drift=(model.dumped_rate * dumped - model.output_rate * total) * h,
            servo_limit=model.servo_limit_a / amps if self.coupled and self.saturation else 1e9,
        )
        level = np.sqrt(passed / dumped)
        servo = model.input_rest_a / amps - (passed - dumped) - leak * np.log2(level)
        return coefficients, (level, np.log2(level), servo, dumped, total)

    @staticmethod
    def step(c: Any, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
        x += c.white * white[0] + c.flicker * pink[0]
        if not c.real:
            return state, max(x, -c.copy_gain * x)
        level, octaves, servo, mirrored, total = state
        current = x * c.per_amp - servo - c.leak * octaves
        growth = 1.0 + abs(current) * (0.5 + abs(current) * (1.0 / 6.0))
        pull, rest = current * growth, c.quiescent * growth
        level = (level * (1.0 + max(pull, 0.0)) + rest) / (1.0 - min(pull, 0.0) + rest * level)
        reached = rough_log2(level)
        half = 0.5 * (current - 0.693147 * (reached - octaves))
        mean = math.sqrt(half * half + c.quiescent * c.quiescent)
        mirrored = diode_lag(mirrored, mean - half, c.mirror)
        total = diode_lag(total, mean + half + c.copy_gain * mirrored, c.diode)
        servo = clip(servo + c.output_rate * total - c.dumped_rate * mirrored + c.drift, c.servo_limit)
        return (level, reached, servo, mirrored, total), total * c.amps

    def noise_and_peak(self, model: Any) -> Any:
        return super().noise_and_peak(model) if self.coupled else None

    def limits(self, model: Any, signal: Signal) -> list[str]:
        return super().limits(model, signal) if self.coupled else []
