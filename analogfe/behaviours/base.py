"""What the engine asks of a behaviour."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar, cast

import numpy as np

from analogfe.behaviours.clock import Clock
from analogfe.circuit import Noise, Signal, Value
from analogfe.errors import ConfigError

F = TypeVar("F")

UNUSED = False  # for a coefficient that a step will not read: a bool is compiled in, so it takes no room in a kernel
LEAST_STEPS_PER_CYCLE = 5.5  # of a filter's measured frequency, whatever `samples_per_cycle` is
_MOST_STEPS_PER_TIME_CONSTANT = 2**20  # float32 has 23 bits, so a step is then at least 8 units in the last place


@dataclass(frozen=True)
class StepLimit:
    """The time steps at which a `step` follows one `part` of its behaviour, such as "its servo".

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


class Behaviour(Generic[F]):
    """Equations, and a step that follows them.

    The numbers in the equations are its *figures*: a NamedTuple in which each is a number, an array over
    (dies, channels), or another such record. `ideal` gives those that were asked for, and a topology reads those that
    a circuit has. This base class has no equations, and stands for a circuit that only the transistor engine runs.
    """

    noise_sources: ClassVar[tuple[int, int]] = (0, 0)
    """How many white and how many pink samples a step gets."""
    parasitic_figures: ClassVar[tuple[str, ...]] = ()
    """The figures that take their ideal values when `parasitics` is off."""
    rectifies: ClassVar[bool] = False
    """Whether small signals do not pass it linearly, so that `validate` checks no frequency response after it."""

    @property
    def has_step(self) -> bool:
        """Whether the behavioural engine can run it."""
        return type(self).step is not Behaviour.step

    def ideal(self, signal: Signal) -> F:
        """The figures that the parameters ask for."""
        return cast(F, ())

    def discretise(self, figures: F, clock: Clock) -> tuple[Any, Any]:
        """The step's coefficients and its state at rest, as numbers, arrays or nested tuples of them.

        A `bool` coefficient is compiled in, so a branch on it costs nothing.
        """
        raise ConfigError(f"{type(self).__name__} has a `step`, so it needs a `discretise` method")

    @staticmethod
    def step(c: Any, state: Any, x: Any, white: Any, pink: Any) -> tuple[Any, float]:
        """Advance one channel by one sample with the coefficients `c`, and return the new state and the output.

        `x` is a tuple if there are several inputs or shifts. Write constants as floats (`2.0`): they become float32.
        """
        raise NotImplementedError

    def fastest_hz(self, signal: Signal) -> Value:
        """The frequency per channel that the step must resolve. The engine oversamples to suit it."""
        return 0.0

    def step_limits(self, figures: F, signal: Signal, input_rms: float) -> list[StepLimit]:
        """What the figures' own speeds ask of the step, beside `fastest_hz`. They hold on every die and corner.

        `input_rms` is that of a sound at the design's level, as `largest_output` carries it from the microphone.
        """
        return []

    def largest_output(self, figures: F, input_level: float) -> float:
        """The most that an input of this rms or peak gives at the output. Only voltages are followed."""
        return input_level

    def settle_s(self, signal: Signal) -> float:
        """How long it needs to forget its starting state."""
        return 0.0

    def noise_and_peak(self, figures: F) -> tuple[Value, Value] | None:
        """Its own rms noise and its largest useful peak, both at its output."""
        return None

    def limits(self, figures: F, signal: Signal) -> list[str]:
        """Reasons why the equations do not describe the circuit that has these figures."""
        return []

    def input_limit(self, figures: F) -> float:
        """The input peak beyond which the equations are not trusted."""
        return np.inf


@dataclass(frozen=True, kw_only=True, eq=False)
class AnalogBehaviour(Behaviour[F], ABC):
    """The behaviour of a built-in circuit, which also states its equations in a form that SciPy can integrate."""

    saturation: bool
    parasitics: bool

    @abstractmethod
    def resting_state(self, figures: F) -> Sequence[float]:
        """The state of `equations` without a signal."""

    @abstractmethod
    def equations(self, figures: F, state: Sequence[float], x: Any) -> tuple[Sequence[float], float]:
        """Each state's slope per second, and the output: for one channel, with every effect but noise."""


def without_parasitics(parasitic_figures: tuple[str, ...], die: Any, ideal: Any, typical: Any) -> Any:
    """A die's figures as they would be on a circuit that is ideal but for its mismatch and its noise."""
    figures = {}
    for name, own, wanted, usual in zip(die._fields, die, ideal, typical, strict=True):
        if name in parasitic_figures:
            figures[name] = wanted
        elif isinstance(own, Noise) or name.endswith(("_white", "_flicker")):
            figures[name] = own
        elif hasattr(own, "_fields"):
            figures[name] = without_parasitics(parasitic_figures, own, wanted, usual)
        elif np.all(wanted):
            figures[name] = own * wanted / usual
        else:
            figures[name] = own - usual
    return die._replace(**figures)
