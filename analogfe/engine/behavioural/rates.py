"""How many steps each channel takes per sample.

A design's rates follow from its channels' frequencies, and from the `step_limits` of the nominal die's figures in the
design's conditions. A mismatched die that is much faster than that one takes a multiple of them. So a die's rates
depend on the design and on that die alone.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from analogfe.behaviours import StepLimit
from analogfe.circuit import Array, Value
from analogfe.design import Chip, Dies
from analogfe.design.graph import AUDIO, Stage, naming
from analogfe.design.schema import REFERENCE_DBFS
from analogfe.errors import ConfigError

MAX_OVERSAMPLING = 256
MAX_DIE_OVERSAMPLING = 1024
_DIE_ALLOWANCE = 1.4  # how far a die's step may pass a limit, so that ordinary dies run together


@dataclass(frozen=True)
class Group:
    """`count` neighbouring output channels that take `oversampling` steps per input sample."""

    first: int
    count: int
    oversampling: int


def design_groups(chip: Chip, family: Sequence[Stage], channels: int, rate_hz: float) -> tuple[Group, ...]:
    """The groups of `channels` outputs, for stages that run in one pass, on samples at this rate."""
    factors = np.ones(_narrowest(family), int)
    for stage in family:
        needed = chip.design.samples_per_cycle * stage.behaviour.fastest_hz(stage.signal) / rate_hz
        if np.max(needed) > MAX_OVERSAMPLING:
            raise ConfigError(
                f"{stage.name}: it needs more than {MAX_OVERSAMPLING} steps a sample; "
                "raise sample_rate, or lower samples_per_cycle"
            )
        factors = np.maximum(factors, _power_of_two(_by_column(needed, stage, family)[0]))
    limits = list(_limits(chip, chip.nominal, family))
    for stage, limit in limits:
        needed = _by_column(1 / (rate_hz * limit.longest_s), stage, family)[0]
        if not np.all(needed <= MAX_OVERSAMPLING):
            raise ConfigError(f"{stage.name}: {_too_fast(limit, MAX_OVERSAMPLING)}")
        factors = np.maximum(factors, _power_of_two(needed))
    for stage, limit in limits:
        if np.any(_by_column(limit.shortest_s, stage, family) * rate_hz * factors > 1):
            raise ConfigError(f"{stage.name}: {limit.part} is too slow for a step's precision; {limit.remedy}")
    factors = np.pad(factors, (0, channels - len(factors)), mode="edge")
    edges = [0, *(np.flatnonzero(np.diff(factors)) + 1).tolist(), channels]
    return tuple(Group(first, end - first, int(factors[first])) for first, end in pairwise(edges))


def die_multiples(chip: Chip, dies: Dies, family: Sequence[Stage], groups: Sequence[Group], rate_hz: float) -> Array:
    """For each die, how many times the steps of `groups` it takes."""
    factors = np.repeat([group.oversampling for group in groups], [group.count for group in groups])
    factors, multiples = factors[: _narrowest(family)], np.ones(max(len(dies.numbers), 1), int)
    if not dies.numbers:
        return multiples
    for stage, limit in _limits(chip, dies, family):
        needed = _by_column(1 / (rate_hz * _DIE_ALLOWANCE * limit.longest_s), stage, family)
        beyond = ~np.all(needed <= MAX_DIE_OVERSAMPLING, axis=1)
        if beyond.any():
            die = dies.numbers[beyond.argmax()]
            raise ConfigError(f"{stage.name}, on die {die}: {_too_fast(limit, MAX_DIE_OVERSAMPLING)}")
        multiples = np.maximum(multiples, _power_of_two((needed / factors).max(axis=1)))
    return multiples


def _limits(chip: Chip, dies: Dies, family: Sequence[Stage]) -> Iterator[tuple[Stage, StepLimit]]:
    rms = {AUDIO: 10 ** (REFERENCE_DBFS / 20) * chip.design.microphone_v_per_full_scale}
    for name, stage in chip.stages.items():
        input_rms = max(rms[tap.source] for tap in stage.taps if not tap.is_feedback)
        rms[name] = stage.behaviour.largest_output(chip.nominal.figures[name], input_rms)
        if stage in family:
            with naming(name):
                limits = stage.behaviour.step_limits(chip.simulated_figures(dies, name), stage.signal, input_rms)
            yield from ((stage, limit) for limit in limits)


def _too_fast(limit: StepLimit, most: int) -> str:
    return f"{limit.part} is too fast to follow in {most} steps a sample; {limit.remedy}"


def _narrowest(family: Sequence[Stage]) -> int:
    return min(stage.signal.channels for stage in family)


def _by_column(value: Value, stage: Stage, family: Sequence[Stage]) -> Array:
    """As (die, output channel), the larger of a stage's figures for the lowest and highest channel that one reads."""
    own, narrowest = np.atleast_2d(value) * np.ones(stage.signal.channels), _narrowest(family)
    return np.maximum(own[:, :narrowest], own[:, -narrowest:])


def _power_of_two(needed: Array) -> Array:
    return 2 ** np.ceil(np.log2(np.maximum(needed, 1))).astype(int)
