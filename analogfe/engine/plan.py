"""Split a design's graph into passes, and each pass's channels into groups with their own rate."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from analogfe.circuit import Signal
from analogfe.design import Chip
from analogfe.design.graph import AUDIO, Stage
from analogfe.engine.rates import Group, design_groups
from analogfe.errors import ConfigError, unknown


@dataclass(frozen=True, eq=False)
class Pass:
    """Stages that run fused, lane by lane, from one source. A stage that fans out or decimates starts a new pass.

    Column k reads channel `parents[k]` of the source. The last stage's output is kept once in `hop` samples.
    `family` is every stage that the whole design has in this pass; together they set its `groups`.
    """

    source: str
    stages: tuple[Stage, ...]
    parents: np.ndarray
    rate_hz: float
    groups: tuple[Group, ...]
    hop: int
    averages: bool
    family: tuple[Stage, ...]

    def refined(self, multiple: int) -> Self:
        """The same pass with `multiple` times the steps."""
        groups = tuple(replace(group, oversampling=multiple * group.oversampling) for group in self.groups)
        return replace(self, groups=groups)

    @property
    def output(self) -> Signal:
        return self.stages[-1].signal

    @property
    def reach(self) -> dict[str, int]:
        """How many columns above its own each stage depends on."""
        reach = {self.source: 0}
        for stage in self.stages:
            reach[stage.name] = max(reach[tap.source] + tap.shift for tap in stage.taps)
        return reach

    @property
    def oversamples(self) -> bool:
        return any(group.oversampling > 1 for group in self.groups)

    @property
    def settle_s(self) -> float:
        return max(stage.behaviour.settle_s(stage.signal) for stage in self.stages)


def plan(chip: Chip, last: str | None = None, first: str | None = None, hop: int | None = None) -> list[Pass]:
    """The passes from the audio, or from the input of stage `first`, to the output of stage `last`.

    Channels keep the rates that they have in the whole design.
    """
    stages = chip.stages
    for name in (last, first):
        if name is not None and name not in stages:
            raise ConfigError(unknown("stage", name, stages))
    origin = stages[first].taps[0].source if first else AUDIO
    entries = _entries(stages)
    stage = stages[last or list(stages)[-1]]
    readers = [other.signal for other in stages.values() if other.taps[0].source == stage.name]
    hop = hop or max((reader.decimation for reader in readers), default=1)
    # Samples of a rectified wave alias, so a tap reads its mean over each one.
    averages = any(reader.averages for reader in readers) or stage.signal.port.rectified
    passes: list[Pass] = []
    while True:
        entry = entries[stage.name]
        family = tuple(other for other in stages.values() if entries[other.name] is entry)
        inside = origin in (other.name for other in family)
        source = origin if inside else entry.taps[0].source
        members = _ancestors(stage, stages, source)
        parents = np.arange(stages[origin].signal.channels) if inside else _parents(entry)
        groups = design_groups(chip, family, stage.signal.channels)
        passes.insert(0, Pass(source, members, parents, stage.signal.rate_hz, groups, hop, averages, family))
        if source == origin:
            return passes
        if source == AUDIO:
            raise ConfigError(f"stage {first} does not lead to stage {passes[-1].stages[-1].name}")
        stage, hop, averages = stages[source], entry.signal.decimation, entry.signal.averages


def _parents(entry: Stage) -> np.ndarray:
    return np.arange(entry.source.channels) if entry.signal.parents is None else np.array(entry.signal.parents)


def _entries(stages: dict[str, Stage]) -> dict[str, Stage]:
    """For each stage, the one that opens its pass."""
    entries: dict[str, Stage] = {}
    opened: dict[object, Stage] = {}
    for name, stage in stages.items():
        signal, sources = stage.signal, {tap.source for tap in stage.taps}
        if signal.decimation > 1 and AUDIO in sources:
            raise ConfigError(f"{name}: it decimates, so it cannot read the audio itself. Put a preamplifier before it")
        if signal.parents is not None or signal.decimation > 1 or AUDIO in sources:
            found = {opened.setdefault((s, signal.parents, signal.decimation, signal.averages), stage) for s in sources}
        else:
            found = {entries[source] for source in sources}
        if len(found) > 1 or (len(sources) > 1 and stage in found):
            raise ConfigError(f"{name}: its inputs must come from one source through the same fan-out and decimation")
        entries[name] = found.pop()
    return entries


def _ancestors(last: Stage, stages: dict[str, Stage], source: str) -> tuple[Stage, ...]:
    needed = {last.name}
    for stage in reversed(stages.values()):
        if stage.name in needed:
            needed |= {tap.source for tap in stage.taps} - {source}
    return tuple(stage for stage in stages.values() if stage.name in needed)
