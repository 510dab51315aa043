"""What a block is, and the register of kinds that design files may name."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, TypedDict, TypeVar

import numpy as np
from pydantic import BeforeValidator, Field

from analogfe.behaviours import Behaviour
from analogfe.circuit import Port, Settings, Signal
from analogfe.errors import ConfigError
from analogfe.process import Process
from analogfe.topologies import Topology

SWITCHES = ("noise", "mismatch", "saturation", "parasitics")

Engine = Literal["behavioural", "transistor"]

B = TypeVar("B", bound="BaseBlock")
StageNames = Annotated[tuple[str, ...], BeforeValidator(lambda names: (names,) if isinstance(names, str) else names)]


class Parts(NamedTuple):
    """What a block is in one design: its output, what it does to the signal, and its circuit."""

    signal: Signal
    behaviour: Behaviour[Any]
    topology: Topology[Any] = Topology()


@dataclass(frozen=True)
class Placement:
    """Where a block stands: the signal that feeds it, how many channels the design wants, and the design's stages.

    `process` loads the design's process.
    """

    source: Signal
    channels: int
    stages: Mapping[str, "BaseBlock"]
    process: Callable[[], Process]

    def linked(self, key: str, name: str, kind: type[B]) -> B:
        """The block of the stage `name`, which the parameter `key` gave. One that is not a `kind` is refused."""
        block = self.stages.get(name.lower())
        if isinstance(block, kind):
            return block
        suitable = [other for other, block in self.stages.items() if isinstance(block, kind)]
        remedy = f"Name {' or '.join(suitable)}" if suitable else "Add one"
        raise ConfigError(f"it follows the stage that `{key}` names, but '{name}' is no {key} block. {remedy}")


class Effects(TypedDict):
    """The switches that a built-in behaviour obeys. The engine itself turns off noise and mismatch."""

    saturation: bool
    parasitics: bool


class BaseBlock(Settings):
    """A section of a design file. Its fields are its parameters, and `build` picks a behaviour and a topology."""

    kind: ClassVar[str]
    takes: ClassVar[tuple[Port, ...]] = ()
    """The ports it accepts; empty for any."""
    gives: ClassVar[Port | None] = None
    """Its output port; None for the same as its input."""

    input: StageNames = Field((), description="stages that feed it, or 'audio'; empty for the one before")
    engine: Engine | None = Field(None, description="behavioural or transistor, if not the design's")
    noise: bool = Field(True, description="shot and flicker noise")
    mismatch: bool = Field(True, description="local variation on a die")
    saturation: bool = Field(True, description="limits on large signals")
    parasitics: bool = Field(True, description="finite output resistance, stray capacitance and rest currents")

    @property
    def shifts(self) -> tuple[int, ...]:
        """Output channel k reads channel k + shift of each input, for each shift."""
        return (0,)

    @abstractmethod
    def build(self, place: Placement) -> Parts:
        """The block's output, behaviour and topology at a place in a design."""

    def output(self, source: Signal, channels: int) -> Signal:
        """Lay out the output. `channels` is how many the design wants, for a block that fans out."""
        reach = max(self.shifts)
        lowest, highest = source.frequency_hz[: source.channels - reach], source.frequency_hz[reach:]
        return Signal(self.gives or source.port, np.sqrt(lowest * highest), source.rate_hz)

    def estimated_w(self, signal: Signal, supply_v: float) -> float:
        """Power from a figure of merit, for a block without devices."""
        return 0.0

    def _effects(self) -> Effects:
        return {"saturation": self.saturation, "parasitics": self.parasitics}


class Block(BaseBlock, Behaviour[Any], Topology[Any]):
    """A block in one class, which is its own `Behaviour` and its own `Topology`.

    Give it `ideal`, `discretise` and `step`. If it is a circuit, also give it `devices` and `measure`. A
    circuit with `devices` alone runs on the transistor engine.
    """

    # pydantic takes any attribute for a field unless one of its own classes declares it.
    noise_sources: ClassVar[tuple[int, int]]
    parasitic_figures: ClassVar[tuple[str, ...]]
    rectifies: ClassVar[bool]
    sensed: ClassVar[Mapping[str, tuple[str, float]]]
    supply_per_output: ClassVar[float]
    storage_net: ClassVar[str]

    def build(self, place: Placement) -> Parts:
        return Parts(self.output(place.source, place.channels), self, self)


KINDS: dict[str, type[BaseBlock]] = {}


def register(block: type[B]) -> type[B]:
    """Class decorator: let designs name this block by its `kind`."""
    if hasattr(block, "among"):
        raise ConfigError(
            f"{block.__qualname__}.among would never be called. Name the other stage in a parameter, and read it in "
            "`build`, as docs/blocks.md shows"
        )
    taken = KINDS.get(block.kind)
    # A notebook cell may be run again, so the same class may be defined twice.
    if taken and (taken.__module__, taken.__qualname__) != (block.__module__, block.__qualname__):
        raise ConfigError(f"the block kind '{block.kind}' already belongs to {taken.__qualname__}; choose another")
    KINDS[block.kind] = block
    return block
