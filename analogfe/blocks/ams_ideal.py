"""The amplitude modulation spectrum of Ağcaer, Schlesinger, Hoffmann and Martin (2015), as digital blocks.

The defaults are the paper's Table 1.
"""

import math
from abc import abstractmethod
from dataclasses import replace
from itertools import pairwise
from typing import Annotated, Any

import numpy as np
from pydantic import AfterValidator, Field

from analogfe.behaviours import Clock
from analogfe.behaviours.digital import ButterworthBands, ChebyshevLowpass, DigitalPowerLaw, HighpassAndBands
from analogfe.blocks.base import BaseBlock, Block, Parts, Placement, StageNames, register
from analogfe.circuit import LOGARITHM, NUMBER, VOLTAGE, Array, Signal
from analogfe.errors import ConfigError
from analogfe.units import Hertz, Seconds, Unit


def _rising(edges: tuple[float, ...]) -> tuple[float, ...]:
    if not edges or any(low >= high for low, high in pairwise(edges)):
        raise ValueError(f"give one or more edges in rising order, not [{', '.join(f'{hz:g}' for hz in edges)}] Hz")
    return edges


Edges = Annotated[tuple[Hertz, ...], AfterValidator(_rising)]
Exponent = Annotated[float, Unit("", 0.01, 4)]
Alpha = Annotated[float, Unit("", 0, 0.9999)]


def below_nyquist(name: str, hz: float, rate_hz: float) -> None:
    if hz >= rate_hz / 2:
        raise ConfigError(
            f"{name} is {hz:g} Hz, but a sample rate of {rate_hz:g} Hz ends at {rate_hz / 2:g} Hz. "
            "Lower it, or raise sample_rate"
        )


class Bank(BaseBlock):
    """Contiguous sixth-order Butterworth bands on each input channel. The first of each is a low-pass."""

    @property
    @abstractmethod
    def rows(self) -> tuple[tuple[float, ...], ...]:
        """The upper edges for each input channel."""

    @property
    def spans_hz(self) -> tuple[Array, Array]:
        """Every filter's lower and upper edge."""
        return np.concatenate([(0.0, *row[:-1]) for row in self.rows]), np.concatenate(self.rows)

    def output(self, source: Signal, channels: int) -> Signal:
        if len(self.rows) != source.channels:
            raise ConfigError(
                f"edges has {len(self.rows)} list(s), but its input has {source.channels} band(s). Give one per band"
            )
        low_hz, high_hz = self.spans_hz
        below_nyquist("the highest edge", high_hz.max(), source.rate_hz)
        parents = tuple(parent for parent, row in enumerate(self.rows) for _ in row)
        centres_hz = np.where(low_hz > 0, np.sqrt(low_hz * high_hz), high_hz)
        return Signal(self.gives or source.port, centres_hz, source.rate_hz, parents)


@register
class Bands(Bank):
    """A second-order high-pass, then contiguous sixth-order bands of the audio."""

    kind = "bands"
    takes = (VOLTAGE,)

    edges: Edges = Field((74.0, 142.0, 10000.0), description="upper edge of each band; the first is a low-pass")
    highpass: Hertz = Field(25.0, description="corner of the high-pass that removes DC")

    @property
    def rows(self) -> tuple[tuple[float, ...], ...]:
        return (self.edges,)

    def output(self, source: Signal, channels: int) -> Signal:
        below_nyquist("highpass", self.highpass, source.rate_hz)
        return super().output(source, channels)

    def build(self, place: Placement) -> Parts:
        return Parts(self.output(place.source, place.channels), HighpassAndBands(*self.spans_hz, self.highpass))


@register
class Modulation(Bank):
    """Contiguous sixth-order filters on each band's level."""

    kind = "modulation"
    gives = NUMBER

    edges: tuple[Edges, ...] = Field(
        ((12.0, 32.0, 220.0), (5.0, 152.0, 332.0), (5.0, 8.0, 188.0)),
        min_length=1,
        description="for each band, the upper edge of each filter",
    )

    @property
    def rows(self) -> tuple[tuple[float, ...], ...]:
        return self.edges

    def build(self, place: Placement) -> Parts:
        return Parts(self.output(place.source, place.channels), ButterworthBands(*self.spans_hz))


class Stateless(Block):
    """A block without coefficients or state."""

    def ideal(self, signal: Signal) -> tuple[()]:
        return ()

    def discretise(self, figures: Any, clock: Clock) -> tuple[tuple[()], tuple[()]]:
        return (), ()


@register
class Magnitude(Stateless):
    """An ideal full-wave rectifier."""

    kind = "magnitude"

    @staticmethod
    def step(c: Any, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
        return state, abs(x)


@register
class Envelope(BaseBlock):
    """A fifth-order Chebyshev II low-pass, whose stop band starts just above the highest modulation edge."""

    kind = "envelope"

    modulation: StageNames = Field(("modulation",), min_length=1, description="the stages whose edges it must pass")
    margin: Hertz = Field(40.0, description="from the highest modulation edge to the stop band")
    attenuation: Annotated[float, Unit("dB", 6, 100)] = Field(30.0, description="in the stop band")

    def stop_hz(self, place: Placement) -> float:
        """Where its stop band starts."""
        banks = [place.linked("modulation", name, Modulation) for name in self.modulation]
        return max(row[-1] for bank in banks for row in bank.edges) + self.margin

    def build(self, place: Placement) -> Parts:
        source, stop_hz = place.source, self.stop_hz(place)
        below_nyquist("the highest modulation edge plus margin", stop_hz, source.rate_hz)
        signal = Signal(source.port, source.frequency_hz, source.rate_hz)
        return Parts(signal, ChebyshevLowpass(stop_hz, self.attenuation))


def stop_edge_hz(place: Placement, envelope: str) -> float:
    """Where the stop band of the envelope stage of this name starts."""
    return place.linked("envelope", envelope, Envelope).stop_hz(place)


class PowerLaw(BaseBlock):
    """A power, an optional logarithm and a one-pole smoother: the paper's equations 1 and 3."""

    exponent: Exponent
    log: bool
    alpha: Alpha
    floor: Annotated[float, Unit("", 1e-9, 1)] = Field(1e-6, description="least input, so that silence stays finite")

    def build(self, place: Placement) -> Parts:
        signal = Signal(LOGARITHM if self.log else NUMBER, place.source.frequency_hz, place.source.rate_hz)
        return Parts(signal, DigitalPowerLaw(self.exponent, self.log, self.alpha, self.floor))


@register
class Compression(PowerLaw):
    """Decimation to twice the envelope's stop-band edge, then a power, an optional log10 and a smoother."""

    kind = "compression"

    envelope: str = Field("envelope", description="the stage whose stop band sets the rate")
    exponent: Exponent = Field(1.184, description="the paper's ε1")
    log: bool = Field(True, description="the paper's I_gamma")
    alpha: Alpha = Field(0.806, description="the paper's alpha 1: what the smoother keeps per decimated sample")

    def build(self, place: Placement) -> Parts:
        parts, source = super().build(place), place.source
        decimation = max(int(source.rate_hz / (2 * stop_edge_hz(place, self.envelope))), 1)
        own = tuple(range(source.channels))  # a pass of its own even without decimation, so the kernels stay the same
        signal = replace(parts.signal, rate_hz=source.rate_hz / decimation, parents=own, decimation=decimation)
        return parts._replace(signal=signal)


@register
class Depth(PowerLaw):
    """A power, an optional log10 and a smoother, on the magnitude of each modulation."""

    kind = "depth"

    exponent: Exponent = Field(0.317, description="the paper's ε2")
    log: bool = Field(False, description="the paper's I_nu")
    alpha: Alpha = Field(0.707, description="the paper's alpha 2: what the smoother keeps per decimated sample")


@register
class Mean(Stateless):
    """The mean over each frame. Classifiers pool the frames into longer windows."""

    kind = "mean"

    frame: Seconds = Field(0.1, description="rounded down to whole samples")

    def output(self, source: Signal, channels: int) -> Signal:
        samples = max(math.floor(self.frame * source.rate_hz + 1e-9), 1)
        port = LOGARITHM if source.port is LOGARITHM else NUMBER
        return Signal(port, source.frequency_hz, source.rate_hz / samples, decimation=samples, averages=True)

    @staticmethod
    def step(c: Any, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
        return state, x
