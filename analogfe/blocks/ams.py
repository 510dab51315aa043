"""The amplitude modulation spectrum (AMS) as a circuit. `ams_ideal` has the algorithm that it follows."""

import math
from typing import Annotated

import numpy as np
from pydantic import Field

from analogfe.behaviours.cascade import AudioCascade, BiquadCascade
from analogfe.behaviours.log_domain import LogEnvelopeFilter
from analogfe.behaviours.logarithm import LogLevel, LogPowerLaw
from analogfe.behaviours.rectifier import FullWaveRectification
from analogfe.behaviours.sections import chebyshev_corner_hz
from analogfe.behaviours.transconductor import Transconductance
from analogfe.blocks.ams_ideal import Bands, Envelope, Modulation, stop_edge_hz
from analogfe.blocks.base import BaseBlock, Parts, Placement, register
from analogfe.blocks.nraf import Rectifier, SmootherParameters
from analogfe.circuit import CURRENT, DIODE, VOLTAGE, Array, Signal, Size, Trim, um
from analogfe.topologies.cascades import BandCascade, SelectableCascade
from analogfe.topologies.log_domain import LogDomainEnvelope, LogPoles
from analogfe.topologies.logarithms import LogInput, SmoothedLogarithm, TranslinearPowerLaw
from analogfe.topologies.otas import WideOtas
from analogfe.topologies.rectifiers import ClassAbCore, FullWaveRectifier, Servo
from analogfe.topologies.transconductors import NulledOtaTransconductor, OtaTransconductor
from analogfe.units import Amperes, Farads, Seconds, Unit

_STEPS_PER_CYCLE = 7  # at least, at the envelope's stop-band edge
_DECIMATIONS = 8, 4, 2  # more would make the ADC's frame coarse
_SERVO_SETTLING_V = 40  # times its capacitor over its bias, this is about seven of a servo's time constants

Alpha = Annotated[float, Unit("", 0.05, 0.999)]


def time_constant_s(alpha: float, stop_hz: float) -> float:
    """The time constant that the paper's smoother has at twice the envelope's stop-band edge."""
    return -1 / (2 * stop_hz * math.log(alpha))


class OtaSizes(BaseBlock):
    """The keys of a block that is made of wide OTAs."""

    pair: Size = Field(um(24, 6), description="OTA input transistors")
    mirror: Size = Field(um(12, 12), description="OTA load mirrors")
    tail: Size = Field(um(12, 12), description="OTA tails and their bias diodes")

    def _otas(self) -> WideOtas:
        return WideOtas(self.pair, self.mirror, self.tail)


@register
class OtaBands(OtaSizes, Bands):
    """Contiguous sixth-order Gm-C bands of the audio. The first one starts at `highpass`."""

    kind = "ota-bands"
    takes = (VOLTAGE,)
    gives = VOLTAGE

    capacitor: Farads = Field(5e-12, description="each integrating capacitor; four of them in the high-pass")
    pair: Size = Field(um(12, 3), description="OTA input transistors; small ones keep up with loud, high tones")

    @property
    def spans_hz(self) -> tuple[Array, Array]:
        return np.array([min(self.highpass, self.edges[0] / 2), *self.edges[:-1]]), np.array(self.edges)

    def build(self, place: Placement) -> Parts:
        signal, (low_hz, high_hz) = self.output(place.source, place.channels), self.spans_hz
        behaviour = AudioCascade(low_hz=low_hz, high_hz=high_hz, **self._effects())
        return Parts(signal, behaviour, BandCascade(behaviour.sections, self._otas(), self.capacitor))


@register
class OtaModulation(OtaSizes, Modulation):
    """Contiguous sixth-order Gm-C filters on each band's level. Selectors make the first of each a low-pass."""

    kind = "ota-modulation"
    takes = (VOLTAGE,)
    gives = VOLTAGE

    capacitor: Farads = Field(10e-12, description="each of a filter's six integrating capacitors")
    pair: Size = Field(um(24, 12), description="OTA input transistors; large ones keep the offsets small")
    mirror: Size = Field(um(12, 24), description="OTA load mirrors")
    selector_bias: Amperes = Field(5e-9, description="tail of the follower that a selector turns on")

    def build(self, place: Placement) -> Parts:
        signal, (low_hz, high_hz) = self.output(place.source, place.channels), self.spans_hz
        behaviour = BiquadCascade(low_hz=low_hz, high_hz=high_hz, **self._effects())
        topology = SelectableCascade(behaviour.sections, self._otas(), self.capacitor, self.selector_bias)
        return Parts(signal, behaviour, topology)


@register
class Transconductor(OtaSizes):
    """A wide-range OTA that turns a voltage into a current."""

    kind = "transconductor"
    takes = (VOLTAGE,)
    gives = CURRENT

    bias: Amperes = Field(30e-9, description="tail current, which is also the largest output")

    def build(self, place: Placement) -> Parts:
        return Parts(
            self.output(place.source, place.channels),
            Transconductance(limit_a=self.bias, curve=WideOtas.curve, **self._effects()),
            OtaTransconductor(self._otas(), self.bias),
        )


@register
class NulledTransconductor(Transconductor):
    """A transconductor with a DAC that cancels each channel's output in silence."""

    kind = "nulled-transconductor"

    bias: Amperes = Field(10e-9, description="tail current, which is also the largest output")
    pair: Size = Field(um(24, 24), description="OTA input transistors; long ones keep the null from leaking away")
    mirror: Size = Field(um(12, 48), description="OTA load mirror")
    trim: Trim = Field(Trim(bits=9, range=0.9), description="DAC on each offset; 0 bits for none")

    def build(self, place: Placement) -> Parts:
        return super().build(place)._replace(topology=NulledOtaTransconductor(self._otas(), self.bias, self.trim))


@register
class FullWave(Rectifier):
    """The class-AB rectifier, with copies of both its halves summed into one current."""

    kind = "full-wave"
    gives = CURRENT

    coupled: bool = Field(True, description="false leaves out the servo, so that DC is rectified")
    servo_bias: Amperes = Field(8e-9, description="servo OTA's tail, and the largest offset it cancels")
    capacitor: Farads = Field(20e-12, description="servo capacitor; with servo_bias it sets the high-pass corner")
    turn: Size = Field(um(12, 9), description="PMOS mirror that turns the passed half round")

    def build(self, place: Placement) -> Parts:
        servo = Servo(self.servo_bias, self.capacitor, self.servo) if self.coupled else None
        settle_s = _SERVO_SETTLING_V * self.capacitor / self.servo_bias
        return Parts(
            self.output(place.source, place.channels),
            FullWaveRectification(has_servo=self.coupled, servo_settle_s=settle_s, **self._effects()),
            FullWaveRectifier(ClassAbCore(self.rest, self.diode, servo), self.turn),
        )


@register
class LogEnvelope(Envelope):
    """Three log-domain poles in a row, together 3 dB down where the paper's Chebyshev filter is."""

    kind = "log-envelope"
    takes = (CURRENT,)

    loop: Size = Field(um(18, 9), description="input diode and loop transistors")
    turn: Size = Field(um(9, 6), description="PMOS output mirror")
    capacitor: Farads = Field(5e-12, description="of each pole")
    mirror: Size = Field(um(4, 48), description="NMOS bias mirror; a long one keeps the gain constant")
    source: Size = Field(um(12, 24), description="PMOS bias mirror")

    def build(self, place: Placement) -> Parts:
        signal, digital, _ = super().build(place)
        behaviour = LogEnvelopeFilter(
            corner_hz=chebyshev_corner_hz(self.stop_hz(place), self.attenuation),
            settling_s=digital.settle_s(signal),
            **self._effects(),
        )
        poles = LogPoles(behaviour.pole_hz, self.capacitor, self.loop, self.mirror, self.source)
        return Parts(signal, behaviour, LogDomainEnvelope(poles, self.turn))


class LogParameters(OtaSizes):
    """The keys of a block that starts by taking a current's logarithm."""

    takes = (CURRENT,)

    anchor: Amperes
    log_size: Size = Field(um(6, 3), description="the replica; four of it take the logarithm")


@register
class LogCompression(LogParameters):
    """The logarithm of the envelope as a voltage, smoothed by an OTA and a capacitor, and buffered."""

    kind = "log-compression"
    gives = VOLTAGE

    envelope: str = Field("envelope", description="the stage whose stop band sets the time constant and the rate")
    alpha: Alpha = Field(0.806, description="the paper's alpha 1, which sets the time constant")
    anchor: Amperes = Field(20e-12, description="the envelope whose logarithm is zero: about its level in silence")
    capacitor: Farads = Field(10e-12, description="of the smoother")
    buffer_bias: Amperes = Field(50e-9, description="the follower that drives the modulation filters' capacitors")

    def build(self, place: Placement) -> Parts:
        source, stop_hz = place.source, stop_edge_hz(place, self.envelope)
        # The envelope is slow, so this stage and those after it step through means of several samples.
        samples = next((n for n in _DECIMATIONS if source.rate_hz / n >= _STEPS_PER_CYCLE * stop_hz), 1)
        tau_s = time_constant_s(self.alpha, stop_hz)
        log_input = LogInput(self.anchor, self.log_size)
        return Parts(
            Signal(VOLTAGE, source.frequency_hz, source.rate_hz / samples, decimation=samples, averages=True),
            LogLevel(curve=WideOtas.curve, anchor_a=self.anchor, tau_s=tau_s, **self._effects()),
            SmoothedLogarithm(log_input, self._otas(), tau_s, self.capacitor, self.buffer_bias),
        )


@register
class LogDepth(LogParameters):
    """A power law: a logarithm, two OTAs whose ratio scales it, and a PMOS that takes the exponential."""

    kind = "log-depth"
    gives = DIODE

    exponent: Annotated[float, Unit("", 0.1, 0.6)] = Field(0.317, description="the paper's ε2")
    alpha: Alpha = Field(0.707, description="the paper's alpha 2, which sets the next smoother's time constant")
    anchor: Amperes = Field(600e-12, description="the input in the middle of the range")
    output_bias: Amperes = Field(300e-12, description="the output for that input")
    load_bias: Amperes = Field(5e-9, description="tail of the OTA that loads the scaling one")
    exp_size: Size = Field(um(24, 6), description="the transistor that takes the exponential, and its replica")
    diode: Size = Field(um(18, 9), description="output diode; the next stage's transistors should match")

    def build(self, place: Placement) -> Parts:
        topology = TranslinearPowerLaw(
            log_input=LogInput(self.anchor, self.log_size),
            otas=self._otas(),
            exponent=self.exponent,
            middle_a=self.output_bias,
            load_bias_a=self.load_bias,
            exp_size=self.exp_size,
            diode=self.diode,
        )
        behaviour = LogPowerLaw(
            curve=WideOtas.curve,
            anchor_a=self.anchor,
            exponent=self.exponent,
            middle_a=self.output_bias,
            **self._effects(),
        )
        return Parts(self.output(place.source, place.channels), behaviour, topology)


@register
class DepthSmoother(SmootherParameters):
    """The log-domain smoother, with the time constant that the power law's alpha stands for."""

    kind = "depth-smoother"

    tau: Seconds | None = Field(None, description="time constant; empty to follow alpha")
    depth: str = Field("depth", description="without tau, the stage whose alpha it follows")
    envelope: str = Field("envelope", description="without tau, the stage whose stop band gives alpha's rate")

    def build(self, place: Placement) -> Parts:
        tau_s = self.tau
        if tau_s is None:
            alpha = place.linked("depth", self.depth, LogDepth).alpha
            tau_s = time_constant_s(alpha, stop_edge_hz(place, self.envelope))
        return self._parts(place, tau_s, steps_per_tau=5.0)  # a power law leaves little ripple
