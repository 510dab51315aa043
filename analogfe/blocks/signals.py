"""What flows between blocks, and the clock that steps them."""

import math
from dataclasses import dataclass

import numpy as np

from analogfe.blocks.devices import Array, Value

LEAST_STEPS_PER_CYCLE = 5.5  # of a filter's measured frequency, whatever `samples_per_cycle` is
FLICKER_OCTAVES = 12
FLICKER_SHIFT_BITS = 12  # keeps the sum of the octaves exact in float32
_WHITE_RMS = 2**31 / math.sqrt(3)  # the engine's white noise is a uniform int32


@dataclass(frozen=True)
class Port:
    """A kind of connection.

    `wires` are the suffixes of its nets. A current port's wire is held at the rail `held_at` by whatever it feeds,
    and `sign` is +1 if the signal flows out of the block that gives it.
    """

    name: str
    unit: str
    wires: tuple[str, ...] = ("",)
    held_at: str = ""
    sign: float = 1.0


VOLTAGE = Port("a voltage", "V")
CURRENT = Port("a current", "A", held_at="mid")
SINK = Port("a sunk current", "A", held_at="ref", sign=-1.0)
MIRROR_PAIR = Port("a differential current on two mirror gates", "A", wires=("_p", "_n"))
DIODE = Port("a current on a diode's gate", "A")
NUMBER = Port("a number", "", wires=())
LOGARITHM = Port("a logarithm", "", wires=())


@dataclass(frozen=True, eq=False)
class Signal:
    """A block's output: one frequency per channel, and the sample rate before any oversampling.

    A block that fans out gives `parents`, the input channel of each output. One that decimates reads every
    `decimation`-th input sample or, if it `averages`, the mean of that many.
    """

    port: Port
    frequency_hz: Array
    rate_hz: float
    parents: tuple[int, ...] | None = None
    decimation: int = 1
    averages: bool = False

    @property
    def channels(self) -> int:
        return len(self.frequency_hz)


@dataclass(frozen=True)
class Clock:
    """A time step, and the noise scales that make a density independent of it."""

    step_s: float

    def white(self, density: Value) -> Value:
        """What to multiply a step's `white` sample by, for a one-sided density in unit²/Hz."""
        return np.sqrt(density / (2 * self.step_s)) / _WHITE_RMS

    def flicker(self, density_at_1_hz: Value) -> Value:
        """What to multiply a step's `pink` sample by, for a 1/f density."""
        return np.sqrt(density_at_1_hz * math.log(2)) / _WHITE_RMS * 2**FLICKER_SHIFT_BITS

    def lag(self, tau_s: Value) -> Value:
        """The share of its error that a one-pole filter closes per step, to match a pole's gain at low frequency."""
        return 2 / (1 + np.sqrt(1 + 4 * (tau_s / self.step_s) ** 2))
