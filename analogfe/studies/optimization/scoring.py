"""What a candidate scores on the search's clips, and how a goal ranks those scores."""

import copy
import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from analogfe.design import Design, chip_of, power, region
from analogfe.errors import ConfigError, DataError
from analogfe.studies.bench import Bench
from analogfe.studies.optimization.space import Space

# In a cost, one point of accuracy weighs as much as 50 % more power, or as passing a limit by 10 %.
_PER_ACCURACY = 40.0
_PER_EXCESS = 4.0


class Budget(NamedTuple):
    """Analog power, system power and area; each is None for a design that is not a circuit."""

    power_w: float | None = None
    system_power_w: float | None = None
    area_m2: float | None = None

    @classmethod
    def of(cls, design: Design) -> "Budget":
        chip = chip_of(design)
        if not chip.devices:
            return cls()
        return cls(power.power_w(chip)["total"], power.system_power_w(chip), power.area_m2(chip)["total"])


class Candidate(NamedTuple):
    """A point and its scores. `assured` is the accuracy that the nominal die and the wanted share of dies reach."""

    point: list[float]
    accuracy: float
    assured: float
    power_w: float | None
    system_power_w: float | None
    area_m2: float | None

    @property
    def budget(self) -> Budget:
        return Budget(self.power_w, self.system_power_w, self.area_m2)


@dataclass(frozen=True)
class Goal:
    """The least system power that assures `min_accuracy`, or without one the most accuracy, within the limits."""

    min_accuracy: float | None = None
    max_power_w: float | None = None
    max_area_m2: float | None = None

    def breach(self, found: Candidate) -> float:
        """How far a candidate is from meeting the limits: 0 if it does."""
        pairs = (found.power_w, self.max_power_w), (found.area_m2, self.max_area_m2)
        excess = sum(max(math.log(value / limit), 0) for value, limit in pairs if value and limit)
        return _PER_EXCESS * excess + _PER_ACCURACY * max((self.min_accuracy or 0) - found.assured - 1e-9, 0)

    def cost(self, found: Candidate) -> float:
        """What CMA-ES minimises. A near miss ranks well, so the search can follow a limit from both sides."""
        if self.min_accuracy is None or not found.system_power_w:
            return _PER_ACCURACY * (1 - found.assured) + self.breach(found)
        return math.log(found.system_power_w) + self.breach(found)

    def rank(self, found: Candidate) -> tuple[bool, float]:
        """What picks a winner: any candidate that meets the limits beats all that do not."""
        return self.breach(found) > 0, self.cost(found)


@dataclass
class Scorer:
    """Scores points by cross-validation on one bench. Threads may share it."""

    space: Space
    bench: Bench
    min_yield: float
    peak: float  # of the loudest clip at the loudest level

    def first_valid(self, points: Sequence[list[float]], dies: Sequence[int]) -> Candidate | str:
        """Score the first point that is a sound design inside the model's region, or say why the last is not."""
        reason = ""
        for point in points:
            try:
                return self._score(point, dies)
            except (ConfigError, DataError) as error:
                reason = str(error)
        return reason

    def _score(self, point: list[float], dies: Sequence[int]) -> Candidate:
        design = self.space.design_at(point)
        if problems := region.problems(chip_of(design), self.peak):
            raise ConfigError(problems[0])
        bench = copy.copy(self.bench)  # this thread's own, but with the decoded audio of the last
        accuracy = assured = float(np.mean(bench.answers(design) == bench.true))
        self.bench = bench
        if dies:
            scored = [(np.mean(die.answers == bench.true), not die.problems) for die in bench.dies(design, dies)]
            rates, inside = np.transpose(scored)
            # A normal fit gives the quantile far more steadily than counting a few dies does.
            spread = rates.std(ddof=1) if len(rates) > 1 else 0.0
            assured = min(accuracy, max(float(rates.mean() - NormalDist().inv_cdf(self.min_yield) * spread), 0.0))
            # Dies outside the model's region fail. If too many do, nothing is assured; the slope leads the search back.
            assured *= min(float(inside.mean()) / self.min_yield, 1.0)
        return Candidate(point, accuracy, assured, *Budget.of(design))
