"""What a block is, and the register of kinds that design files may name."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Self, TypeVar

import numpy as np
from pydantic import Field, field_validator

from analogfe.blocks.devices import Array, Device, Settings, Value
from analogfe.blocks.signals import Clock, Port, Signal
from analogfe.blocks.solver import Cell
from analogfe.errors import ConfigError

SWITCHES = ("noise", "mismatch", "saturation", "parasitics")
AUDIO_BAND_HZ = (20.0, 8000.0)
_MOST_STEPS_PER_TIME_CONSTANT = 2**20  # a step is then at least 8 units in the last place


@dataclass(frozen=True)
class Surroundings:
    """What a cell's neighbours do to it.

    `rest` is each input's signal at rest, `volts_per_unit` how far each input wire moves per unit of that signal,
    and `load_f` the capacitance that the next blocks put on each output wire. A current input also sees its
    source's capacitance and conductance.
    """

    signal: Signal
    rest: tuple[Array, ...]
    volts_per_unit: Mapping[str, Value]
    load_f: Mapping[str, Value]
    source_f: Value = 0.0
    source_s: Value = 0.0


@dataclass(frozen=True)
class StepLimit:
    """The time steps at which a block's `step` follows one `part` of it, such as "its servo".

    Each bound is a number or an array over (dies, channels). The engine shortens the steps to `longest_s`. If it
    cannot, or they are under `shortest_s`, it refuses the design with the `remedy`, which names keys to change.
    """

    part: str
    remedy: str
    longest_s: Value = np.inf
    shortest_s: Value = 0.0


def slow_limit(part: str, remedy: str, time_constant_s: Value) -> StepLimit:
    """The limit of a state that moves slowly: what one step adds to it must not vanish in float32's rounding."""
    return StepLimit(part, remedy, shortest_s=time_constant_s / _MOST_STEPS_PER_TIME_CONSTANT)


class Block(Settings):
    """One stage of a front end.

    Its fields are its physical parameters. A *model* is a NamedTuple of the figures that describe its behaviour,
    each a number or an array over (dies, channels). Every block gives its `ideal` model, turns a model into
    coefficients and a resting state (`discretise`), and has a `step`. A circuit also lists its `devices`, and
    reads its model off their operating point (`measure`).
    """

    kind: ClassVar[str]
    takes: ClassVar[tuple[Port, ...]] = ()
    """The ports it accepts; empty for any."""
    gives: ClassVar[Port | None] = None
    """Its output port; None for the same as its input."""
    noise_sources: ClassVar[tuple[int, int]] = (0, 0)
    """How many white and how many pink samples a step gets."""
    sensed: ClassVar[Mapping[str, tuple[str, float]]] = {}
    """For a port of gate wires: each wire's diode, and the weight of that diode's current in the signal."""
    parasitic_figures: ClassVar[tuple[str, ...]] = ()
    """Figures of the model that are zero without parasitics. Noise figures end in `_white` or `_flicker`."""
    supply_per_output: ClassVar[float] = 0.0
    """Supply current per ampere of output above rest, for a stage that is not class A."""

    input: tuple[str, ...] = Field((), description="stages that feed it, or 'audio'; empty for the one before")
    noise: bool = Field(True, description="shot and flicker noise")
    mismatch: bool = Field(True, description="local variation on a die")
    saturation: bool = Field(True, description="limits on large signals")
    parasitics: bool = Field(True, description="finite output resistance, stray capacitance and rest currents")

    @field_validator("input", mode="before")
    @classmethod
    def _one_or_many(cls, names: Any) -> Any:
        return (names,) if isinstance(names, str) else names

    @property
    def shifts(self) -> tuple[int, ...]:
        """Output channel k reads channel k + shift of each input, for each shift."""
        return (0,)

    def among(self, blocks: Mapping[str, "Block"]) -> Self:
        """The block to run, for one whose figures follow from the design's other blocks."""
        return self

    def output(self, source: Signal, channels: int) -> Signal:
        """Lay out the output. `channels` is how many the design wants, for a block that fans out."""
        reach = max(self.shifts)
        lowest, highest = source.frequency_hz[: source.channels - reach], source.frequency_hz[reach:]
        return Signal(self.gives or source.port, np.sqrt(lowest * highest), source.rate_hz)

    def fastest_hz(self, signal: Signal) -> Value:
        """The frequency per channel that the step must resolve. The engine oversamples to suit it."""
        return 0.0

    def step_limits(self, model: Any, signal: Signal, input_rms: float) -> list[StepLimit]:
        """What the model's own speeds ask of the step, beside `fastest_hz`. They hold on every die and corner.

        `input_rms` is that of a sound at the design's level, as `output_rms` carries it from the microphone.
        """
        return []

    def output_rms(self, model: Any, input_rms: float) -> float:
        """The most that a sound of this rms at the input gives at the output. Only voltages are followed."""
        return input_rms

    def settle_s(self, signal: Signal) -> float:
        """How long the block needs to forget its starting state."""
        return 0.0

    @abstractmethod
    def ideal(self, signal: Signal) -> Any:
        """The model that the parameters ask for."""

    @abstractmethod
    def discretise(self, model: Any, clock: Clock) -> tuple[Any, Any]:
        """Coefficients and resting state, as numbers, arrays or nested tuples of them.

        A `bool` coefficient is compiled in, so a branch on it costs nothing.
        """

    @staticmethod
    @abstractmethod
    def step(c: Any, state: Any, x: Any, white: Any, pink: Any) -> tuple[Any, float]:
        """Advance one channel by one sample, and return the new state and the output.

        `x` is a tuple if there are several inputs or shifts. Write constants as floats (`2.0`): they become float32.
        """

    def devices(self, signal: Signal) -> list[Device]:
        """One channel's circuit. A digital or estimated block has none."""
        return []

    def measure(self, cell: Cell, around: Surroundings) -> Any:
        """The model of the circuit, from its operating point."""
        raise NotImplementedError(f"{type(self).__name__} lists devices, so it needs a `measure` method")

    def noise_and_peak(self, model: Any) -> tuple[Value, Value] | None:
        """The block's own rms noise and its largest useful peak, both at its output."""
        return None

    def limits(self, model: Any, signal: Signal) -> list[str]:
        """Reasons why the step does not describe this circuit."""
        return []

    def input_limit(self, model: Any) -> float:
        """The input peak beyond which the step is not trusted."""
        return np.inf

    def estimated_w(self, signal: Signal, supply_v: float) -> float:
        """Power from a figure of merit, for a block without devices."""
        return 0.0


def audio_band_rms(white: Value, flicker: Value) -> Value:
    """The rms of white plus 1/f noise over the audio band."""
    low_hz, high_hz = AUDIO_BAND_HZ
    return np.sqrt(white * (high_hz - low_hz) + flicker * np.log(high_hz / low_hz))


KINDS: dict[str, type[Block]] = {}
B = TypeVar("B", bound=type[Block])


def register(block: B) -> B:
    """Class decorator: let designs name this block by its `kind`."""
    taken = KINDS.get(block.kind)
    # A notebook cell may be run again, so the same class may be defined twice.
    if taken and (taken.__module__, taken.__qualname__) != (block.__module__, block.__qualname__):
        raise ConfigError(f"the block kind '{block.kind}' already belongs to {taken.__qualname__}; choose another")
    KINDS[block.kind] = block
    return block
