"""The circuit blocks of noise-robust auditory features (NRAF), after Ravindran, Anderson and Slaney (2004)."""

from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from analogfe.behaviours.bandpass import BandpassFilter
from analogfe.behaviours.compressor import TanhCompressor
from analogfe.behaviours.log_domain import LogSmoother
from analogfe.behaviours.mirror import CurrentCopy, CurrentDifference
from analogfe.behaviours.rectifier import HalfWaveRectification
from analogfe.blocks.base import BaseBlock, Parts, Placement, register
from analogfe.circuit import CURRENT, DIODE, MIRROR_PAIR, SINK, VOLTAGE, Signal, Size, Trim, um
from analogfe.errors import ConfigError
from analogfe.topologies.bandpass import GmCBandpass
from analogfe.topologies.compressor import DifferentialPair
from analogfe.topologies.log_domain import LogDomainSmoother, LogPoles
from analogfe.topologies.mirror import SubtractingMirror
from analogfe.topologies.otas import SimpleOtas, WideOtas
from analogfe.topologies.rectifiers import ClassAbCore, HalfWaveRectifier, Servo
from analogfe.units import Amperes, Farads, Hertz, Seconds, Unit

USABLE_BAND = 0.46  # of the sample rate: resampling is flat up to here
_BANDPASS_OTAS = {"wide-ota": WideOtas, "simple-ota": SimpleOtas}


@register
class Bandpass(BaseBlock):
    """Logarithmically spaced filters of three OTAs and two capacitors each, with unity gain at the centre."""

    kind = "bandpass"
    takes = (VOLTAGE,)

    topology: Literal["wide-ota", "simple-ota"] = Field(
        "wide-ota", description="wide-ota, or simple-ota for a third of the range and the current"
    )
    low: Hertz = Field(180.0, description="centre of the lowest filter")
    high: Hertz = Field(7246.0, description="centre of the highest filter")
    q: Annotated[float, Unit("", 0.5, 16)] = Field(4.0, description="centre frequency over bandwidth")
    capacitor: Farads = Field(8e-12, description="each of the two integrating capacitors")
    pair: Size = Field(um(24, 6), description="OTA input transistors")
    mirror: Size = Field(um(12, 12), description="OTA load mirrors")
    tail: Size = Field(um(12, 12), description="OTA tails and their bias diodes")
    trim: Trim = Field(Trim(), description="DAC on each centre frequency and bandwidth; 0 bits for none")

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.low >= self.high:
            raise ValueError(f"low ({self.low:g} Hz) must be below high ({self.high:g} Hz)")
        return self

    def output(self, source: Signal, channels: int) -> Signal:
        if self.high > USABLE_BAND * source.rate_hz:
            raise ConfigError(
                f"high is {self.high:g} Hz, but at a sample rate of {source.rate_hz:g} Hz the band ends at "
                f"{USABLE_BAND * source.rate_hz:g} Hz. Lower it, or raise sample_rate"
            )
        centres_hz = np.tile(np.geomspace(self.low, self.high, channels), source.channels)
        parents = tuple(np.repeat(np.arange(source.channels), channels).tolist())
        return Signal(VOLTAGE, centres_hz, source.rate_hz, parents)

    def build(self, place: Placement) -> Parts:
        otas = _BANDPASS_OTAS[self.topology](self.pair, self.mirror, self.tail)
        return Parts(
            self.output(place.source, place.channels),
            BandpassFilter(q=self.q, curve=otas.curve, **self._effects()),
            GmCBandpass(otas, self.capacitor, self.q, self.trim),
        )


@register
class Compressor(BaseBlock):
    """An NMOS pair into two cascoded PMOS diodes. It compresses even when ideal."""

    kind = "compressor"
    takes = (VOLTAGE,)
    gives = MIRROR_PAIR

    bias: Amperes = Field(20e-9, description="tail current, which is also the largest output")
    pair: Size = Field(um(24, 6), description="input transistors")
    mirror: Size = Field(um(12, 12), description="output diodes; the next stage's copies should match")
    tail: Size = Field(um(12, 12), description="tail and its bias diode")
    trim: Trim = Field(Trim(), description="DAC on each channel's gain; 0 bits for none")

    def build(self, place: Placement) -> Parts:
        return Parts(
            self.output(place.source, place.channels),
            TanhCompressor(limit_a=self.bias, **self._effects()),
            DifferentialPair(self.bias, self.pair, self.mirror, self.tail, self.trim),
        )


@register
class Mirror(BaseBlock):
    """Copies of a compressor's two currents, subtracted through a cascoded NMOS mirror."""

    kind = "mirror"
    takes = (MIRROR_PAIR,)
    gives = CURRENT

    copy_size: Size = Field(um(12, 12), description="PMOS copies; the compressor's mirror size gives unity gain")
    mirror: Size = Field(um(12, 12), description="NMOS mirror")

    def build(self, place: Placement) -> Parts:
        has_neighbour = len(self.shifts) > 1
        behaviour = CurrentDifference if has_neighbour else CurrentCopy
        return Parts(
            self.output(place.source, place.channels),
            behaviour(**self._effects()),
            SubtractingMirror(self.copy_size, self.mirror, has_neighbour),
        )


@register
class Inhibition(Mirror):
    """Lateral inhibition: each channel minus a higher neighbour."""

    kind = "inhibition"

    distance: int = Field(1, ge=1, le=16, description="how many channels up the neighbour is")

    @property
    def shifts(self) -> tuple[int, ...]:
        return 0, self.distance


@register
class Rectifier(BaseBlock):
    """A class-AB half-wave rectifier, with a servo that cancels its input's offset."""

    kind = "rectifier"
    takes = (CURRENT,)
    gives = DIODE

    rest: Amperes = Field(10e-12, description="current in both halves without a signal")
    servo_bias: Amperes = Field(20e-9, description="servo OTA's tail, and the largest offset it cancels")
    capacitor: Farads = Field(10e-12, description="servo capacitor; with servo_bias it sets the high-pass corner")
    diode: Size = Field(um(18, 9), description="output diode; the next stage's transistors should match")
    servo: Size = Field(um(3, 24), description="servo OTA's pair and mirror")

    def build(self, place: Placement) -> Parts:
        core = ClassAbCore(self.rest, self.diode, Servo(self.servo_bias, self.capacitor, self.servo))
        signal = self.output(place.source, place.channels)
        return Parts(signal, HalfWaveRectification(**self._effects()), HalfWaveRectifier(core))


class SmootherParameters(BaseBlock):
    """The keys of a log-domain smoother, but for its time constant."""

    takes = (DIODE,)
    gives = SINK

    capacitor: Farads = Field(10e-12, description="with tau it sets the bias")
    loop: Size = Field(um(18, 9), description="loop transistors; the size of the input diode gives unity gain")
    mirror: Size = Field(um(12, 12), description="bias mirrors")
    trim: Trim = Field(Trim(), description="DAC on each channel's gain; 0 bits for none")

    def _parts(self, place: Placement, tau_s: float, steps_per_tau: float) -> Parts:
        poles = LogPoles(1 / (2 * np.pi * tau_s), self.capacitor, self.loop, self.mirror, self.mirror)
        return Parts(
            self.output(place.source, place.channels),
            LogSmoother(tau_s=tau_s, steps_per_tau=steps_per_tau, **self._effects()),
            LogDomainSmoother(poles, self.trim),
        )


@register
class Smoother(SmootherParameters):
    """A translinear loop through the diode of the stage before: τ dI/dt + I = input."""

    kind = "smoother"

    tau: Seconds = Field(8e-3, description="time constant")

    def build(self, place: Placement) -> Parts:
        return self._parts(place, self.tau, steps_per_tau=25.0)
