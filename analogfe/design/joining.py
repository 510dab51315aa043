"""Several stages' devices as one circuit."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from analogfe.circuit import Device, Fet, Value
from analogfe.circuit.rails import RAILS
from analogfe.design.graph import Stage, Tap


class Copy(NamedTuple):
    """The channel of a stage that lies `offset` above the circuit's own."""

    stage: str
    offset: int = 0

    def source(self, tap: Tap) -> "Copy":
        """What one of its inputs reads, if that stage is in the circuit."""
        return Copy(tap.source, self.offset + tap.shift)

    def __str__(self) -> str:
        return f"{self.stage}+{self.offset}"


class Part(NamedTuple):
    """A `device` of the joined circuit, and the `original` in a stage's list that it is a `copy` of."""

    device: Device
    original: Device
    copy: Copy


@dataclass(frozen=True, eq=False)
class Joined:
    """`copies` of some stages, wired to each other, for some `channels` at once. Nets are named `stage+0/net`.

    With `own_rails`, each copy has its own net for every rail but ground. What a stage's channels share is there once.
    """

    stages: Mapping[str, Stage]
    copies: Sequence[Copy]
    channels: np.ndarray
    own_rails: bool

    def net(self, copy: Copy, net: str) -> str:
        """The name here of one of a stage's own nets."""
        stage = self.stages[copy.stage]
        if net in RAILS:
            return f"{copy}/{net}" if self.own_rails and net != "0" else net
        for tap in stage.taps:
            for wire in stage.source.port.wires:
                if net == tap.net + wire and copy.source(tap) in self.copies:
                    return f"{copy.source(tap)}/out{wire}"
        return f"{self._first(copy) if net in self._shared_nets[copy.stage] else copy}/{net}"

    @cached_property
    def parts(self) -> list[Part]:
        return [part for copy in self.copies for part in self._parts_of(copy)]

    def own_channels(self, copy: Copy) -> np.ndarray:
        """For each of the circuit's channels, the stage's channel that a copy stands for."""
        return self.channels + copy.offset

    def taken(self, copy: Copy, value: Value) -> Value:
        """A copy's share of a value that its stage has for all dies and channels."""
        return value if np.shape(value)[-1:] in ((), (1,)) else value[..., self.own_channels(copy)]

    def _parts_of(self, copy: Copy) -> Iterator[Part]:
        for original in self.stages[copy.stage].devices:
            if not original.shared or copy == self._first(copy):
                device = original.rewired(f"{copy}/{original.name}", [self.net(copy, net) for net in original.nets])
                if isinstance(device, Fet):
                    device = replace(device, copies=self.taken(copy, device.copies))
                yield Part(device, original, copy)

    def _first(self, copy: Copy) -> Copy:
        return min(other for other in self.copies if other.stage == copy.stage)

    @cached_property
    def _shared_nets(self) -> dict[str, set[str]]:
        return {
            name: {net for device in stage.devices if device.shared for net in device.nets}
            for name, stage in self.stages.items()
        }
