"""The amplitude modulation spectrum of Ağcaer, Schlesinger, Hoffmann and Martin (2015), as digital blocks.

The defaults are the paper's Table 1.
"""

import math
from collections.abc import Mapping
from itertools import pairwise
from typing import Annotated, Any, NamedTuple, Self

import numpy as np
from pydantic import AfterValidator, Field

from analogfe.blocks.ams.sections import (
    Section,
    butterworth,
    chebyshev,
    digital,
    filtered,
    settling_s,
    slowest_s,
    warped_hz,
)
from analogfe.blocks.base import Block, StepLimit, register, slow_limit
from analogfe.blocks.devices import Array, Value
from analogfe.blocks.fastmath import exp2, log2
from analogfe.blocks.signals import LOGARITHM, NUMBER, VOLTAGE, Clock, Signal
from analogfe.errors import ConfigError
from analogfe.units import Hertz, Seconds, Unit

REST = (0.0, 0.0)
_MOST_SETTLING_SAMPLES = 1 << 13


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


class Bank(Block):
    """Contiguous sixth-order Butterworth bands on each input channel. The first of each is a low-pass."""

    @property
    def rows(self) -> tuple[tuple[float, ...], ...]:
        """The upper edges for each input channel."""
        raise NotImplementedError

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

    def settle_s(self, signal: Signal) -> float:
        return settling_s(self.ideal(signal), _MOST_SETTLING_SAMPLES / signal.rate_hz)

    def step_limits(self, model: Any, signal: Signal, input_rms: float) -> list[StepLimit]:
        return [
            slow_limit("its narrowest band", "space the edges further apart, or lower sample_rate", slowest_s(model))
        ]

    def ideal(self, signal: Signal) -> Any:
        return self._warped(signal.rate_hz)

    def _warped(self, rate_hz: float) -> tuple[Section, ...]:
        """The sections whose bilinear transform at this rate has the edges in place."""
        return butterworth(*(warped_hz(hz, rate_hz) for hz in self.spans_hz))

    def discretise(self, model: Any, clock: Clock) -> tuple[Any, Any]:
        sections = self._warped(1 / clock.step_s)  # a circuit in the same pass may shorten the step
        return tuple(digital(section, clock.step_s) for section in sections), (REST,) * len(sections)


def _band(c: Any, state: Any, x: float) -> tuple[Any, Any, Any, float]:
    first, x = filtered(c[0], state[0], x)
    second, x = filtered(c[1], state[1], x)
    third, x = filtered(c[2], state[2], x)
    return first, second, third, x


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

    def _warped(self, rate_hz: float) -> tuple[Section, ...]:
        corner_hz = warped_hz(self.highpass, rate_hz)
        return *super()._warped(rate_hz), Section(corner_hz, math.sqrt(2) * corner_hz, high=1.0)

    @staticmethod
    def step(c: Any, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
        # Every band repeats the high-pass, which is quicker than a pass of its own over the audio.
        highpass, x = filtered(c[3], state[3], x)
        first, second, third, x = _band(c, state, x)
        return (first, second, third, highpass), x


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

    @staticmethod
    def step(c: Any, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
        first, second, third, x = _band(c, state, x)
        return (first, second, third), x


class Stateless(Block):
    """A block without coefficients or state."""

    def ideal(self, signal: Signal) -> tuple[()]:
        return ()

    def discretise(self, model: Any, clock: Clock) -> tuple[tuple[()], tuple[()]]:
        return (), ()


@register
class Magnitude(Stateless):
    """An ideal full-wave rectifier."""

    kind = "magnitude"

    @staticmethod
    def step(c: Any, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
        return state, abs(x)


@register
class Envelope(Block):
    """A fifth-order Chebyshev II low-pass, whose stop band starts just above the highest modulation edge."""

    kind = "envelope"

    margin: Hertz = Field(40.0, description="from the highest modulation edge to the stop band")
    attenuation: Annotated[float, Unit("dB", 6, 100)] = Field(30.0, description="in the stop band")
    _stop_hz: float = 0.0

    def among(self, blocks: Mapping[str, Block]) -> Self:
        placed = self.model_copy()
        placed._stop_hz = self.stop_hz(blocks)
        return placed

    def stop_hz(self, blocks: Mapping[str, Block]) -> float:
        edges_hz = [row[-1] for block in blocks.values() if isinstance(block, Modulation) for row in block.edges]
        if not edges_hz:
            raise ConfigError("its corner follows the highest modulation edge, so the design needs a modulation block")
        return max(edges_hz) + self.margin

    def output(self, source: Signal, channels: int) -> Signal:
        below_nyquist("the highest modulation edge plus margin", self._stop_hz, source.rate_hz)
        return Signal(self.gives or source.port, source.frequency_hz, source.rate_hz)

    def settle_s(self, signal: Signal) -> float:
        return settling_s(chebyshev(self._stop_hz, self.attenuation)[1], _MOST_SETTLING_SAMPLES / signal.rate_hz)

    def step_limits(self, model: Any, signal: Signal, input_rms: float) -> list[StepLimit]:
        return [slow_limit("its filter", "raise margin, or lower sample_rate", slowest_s(model[1]))]

    def ideal(self, signal: Signal) -> Any:
        return chebyshev(self._stop_hz, self.attenuation)

    def discretise(self, model: Any, clock: Clock) -> tuple[Any, Any]:
        pole_hz, sections = chebyshev(warped_hz(self._stop_hz, 1 / clock.step_s), self.attenuation)
        turn = np.pi * pole_hz * clock.step_s
        return (turn / (1 + turn), *(digital(section, clock.step_s) for section in sections)), (0.0, REST, REST)

    @staticmethod
    def step(c: Any, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
        rise = c[0] * (x - state[0])
        low = state[0] + rise
        first, x = filtered(c[1], state[1], low)
        second, x = filtered(c[2], state[2], x)
        return (low + rise, first, second), x


class Law(NamedTuple):
    log: bool
    floor: Value
    exponent: Value
    closing: Value


class PowerLaw(Block):
    """A power, an optional logarithm and a one-pole smoother: the paper's equations 1 and 3."""

    exponent: Exponent
    log: bool
    alpha: Alpha
    floor: Annotated[float, Unit("", 1e-9, 1)] = Field(1e-6, description="least input, so that silence stays finite")

    def output(self, source: Signal, channels: int) -> Signal:
        return Signal(LOGARITHM if self.log else NUMBER, source.frequency_hz, source.rate_hz)

    def settle_s(self, signal: Signal) -> float:
        return 10 / (1 - self.alpha) / signal.rate_hz

    def ideal(self, signal: Signal) -> Any:
        return signal.rate_hz  # at which the smoother keeps `alpha` a sample

    def discretise(self, model: Any, clock: Clock) -> tuple[Any, Any]:
        closing = 1 - self.alpha ** (model * clock.step_s)
        return Law(self.log, self.floor, self.exponent * (math.log10(2) if self.log else 1), closing), 0.0

    @staticmethod
    def step(c: Any, state: Any, x: float, white: Any, pink: Any) -> tuple[Any, float]:
        x = c.exponent * log2(max(x, c.floor))
        state += c.closing * ((x if c.log else exp2(x)) - state)
        return state, state


@register
class Compression(PowerLaw):
    """Decimation to twice the envelope's stop-band edge, then a power, an optional log10 and a smoother."""

    kind = "compression"

    exponent: Exponent = Field(1.184, description="the paper's ε1")
    log: bool = Field(True, description="the paper's I_gamma")
    alpha: Alpha = Field(0.806, description="the paper's alpha 1: what the smoother keeps per decimated sample")
    _stop_hz: float = 0.0

    def among(self, blocks: Mapping[str, Block]) -> Self:
        placed = self.model_copy()
        placed._stop_hz = stop_edge_hz(blocks)
        return placed

    def output(self, source: Signal, channels: int) -> Signal:
        decimation = max(int(source.rate_hz / (2 * self._stop_hz)), 1)
        port = super().output(source, channels).port
        own = tuple(range(source.channels))  # a pass of its own even without decimation, so the kernels stay the same
        return Signal(port, source.frequency_hz, source.rate_hz / decimation, own, decimation)


def stop_edge_hz(blocks: Mapping[str, Block]) -> float:
    """Where the stop band of a design's envelope filter starts."""
    for block in blocks.values():
        if isinstance(block, Envelope):
            return block.stop_hz(blocks)
    raise ConfigError("its rate follows the envelope filter, so the design needs an envelope block")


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
