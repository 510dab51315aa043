"""Split a design's graph into passes, and each pass's channels into groups with their own rate."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Self

import numpy as np

from analogfe.blocks.base import Engine
from analogfe.circuit import Signal
from analogfe.design import Chip
from analogfe.design.graph import AUDIO, Stage, feeding
from analogfe.engine.behavioural.rates import Group, design_groups
from analogfe.errors import ConfigError, unknown

CARRIED = 4  # points a sample between two circuits, whose harmonics and noise would alias at the audio's rate


@dataclass(frozen=True, eq=False)
class Pass:
    """Stages that run fused, lane by lane, from one source. A stage that fans out, decimates or changes the engine
    starts a new pass.

    Column k reads channel `parents[k]` of the source, whose samples come at `rate_hz`. The last stage's output is kept
    `phases` times in `hop` samples. `family` is every stage that the whole design has in this pass. On the behavioural
    engine they together set its `groups`.
    """

    source: str
    stages: tuple[Stage, ...]
    parents: np.ndarray
    rate_hz: float
    groups: tuple[Group, ...]
    hop: int
    averages: bool
    family: tuple[Stage, ...]
    phases: int = 1
    refinement: int = 1
    wanted: list[int] | None = None  # the output channels, if not all

    def refined(self, multiple: int) -> Self:
        """The same pass with `multiple` times the steps."""
        groups = tuple(replace(group, oversampling=multiple * group.oversampling) for group in self.groups)
        return replace(self, groups=groups, refinement=multiple * self.refinement)

    def frames(self, samples: Any) -> Any:
        """How many outputs some samples give."""
        return samples // self.hop * self.phases

    @property
    def engine(self) -> Engine:
        return self.stages[0].engine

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


def plan(
    chip: Chip, last: str | None = None, first: str | None = None, hop: int | None = None, phases: int = 1
) -> list[Pass]:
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
        finer = 1 if source in (origin, AUDIO) else _finer(stages[source], entry)
        rate_hz, common = finer * stage.signal.rate_hz, math.gcd(finer * hop, phases)
        hop, phases = finer * hop // common, phases // common
        groups = _groups(chip, family, stage.signal.channels, rate_hz, phases)
        passes.insert(0, Pass(source, members, parents, rate_hz, groups, hop, averages, family, phases))
        if source == origin:
            return passes
        if source == AUDIO:
            raise ConfigError(f"stage {first} does not lead to stage {passes[-1].stages[-1].name}")
        stage, hop, phases = stages[source], entry.signal.decimation, finer
        averages = entry.signal.averages or (finer > 1 and stage.signal.port.rectified)


def samples_per_frame(passes: Sequence[Pass]) -> Fraction:
    """How many of the first pass's samples there are to an output of the last."""
    return math.prod((Fraction(current.hop, current.phases) for current in passes), start=Fraction(1))


def _finer(source: Stage, entry: Stage) -> int:
    """How many samples a pass reads for each one of its stages'."""
    if not source.devices or "transistor" not in (source.engine, entry.engine):
        return 1
    if entry.signal.decimation == 1:
        return CARRIED
    return entry.signal.decimation if source.engine == entry.engine else 1  # a wire does not decimate


def _groups(chip: Chip, family: tuple[Stage, ...], channels: int, rate_hz: float, phases: int) -> tuple[Group, ...]:
    if family[0].engine == "transistor":
        return ()
    groups = design_groups(chip, family, channels, rate_hz)
    if phases == 1 and not any(_hands_over(stage, family) for stage in chip.stages.values()):
        return groups
    # A step's output leads by a part of the step, so channels that the next pass compares need steps of one length.
    return (Group(0, channels, max(phases, *(group.oversampling for group in groups))),)


def _hands_over(reader: Stage, family: tuple[Stage, ...]) -> bool:
    """Whether a transistor-level stage reads one of a family's circuits."""
    return reader.engine == "transistor" and any(
        stage.devices and stage.name == reader.taps[0].source for stage in family
    )


def _parents(entry: Stage) -> np.ndarray:
    return np.arange(entry.source.channels) if entry.signal.parents is None else np.array(entry.signal.parents)


def _entries(stages: dict[str, Stage]) -> dict[str, Stage]:
    """For each stage, the one that opens its pass."""
    entries: dict[str, Stage] = {}
    opened: dict[object, Stage] = {}
    for name, stage in stages.items():
        signal, sources = stage.signal, {tap.source for tap in stage.taps if not tap.is_feedback}
        if signal.decimation > 1 and AUDIO in sources:
            raise ConfigError(f"{name}: it decimates, so it cannot read the audio itself. Put a preamplifier before it")
        alike = {source for source in sources - {AUDIO} if stages[source].engine == stage.engine}
        if signal.parents is not None or signal.decimation > 1 or AUDIO in sources or not alike:
            kind = signal.parents, signal.decimation, signal.averages, stage.engine
            found = {opened.setdefault((source, *kind), stage) for source in sources}
        else:
            found = {entries[source] for source in alike}
            found |= {opened.get((source, None, 1, False, stage.engine), stage) for source in sources - alike}
        if len(found) > 1 or (len(sources) > 1 and stage in found):
            raise ConfigError(
                f"{name}: its inputs must come from one source through the same fan-out, decimation and engines"
            )
        entries[name] = found.pop()
    return entries


def _ancestors(last: Stage, stages: dict[str, Stage], source: str) -> tuple[Stage, ...]:
    needed = feeding(stages, last.name, source)
    return (*(stage for stage in stages.values() if stage.name in needed and stage is not last), last)
