"""What a candidate scores on the search's clips, and how a goal ranks those scores."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from analogfe.design import change, chip_of, region
from analogfe.design.power import Costs
from analogfe.errors import ConfigError, DataError
from analogfe.experiment import Experiment, Score, run_trial
from analogfe.experiment.executor import Worker
from analogfe.studies.budget import in_silence
from analogfe.studies.optimization.space import Space

# In a cost, one point of accuracy weighs as much as 50 % more power, or as passing a limit by 10 %.
_PER_ACCURACY = 40.0
_PER_EXCESS = 4.0


class Candidate(NamedTuple):
    """A point and its scores. `assured` is the accuracy that the nominal die and the wanted share of dies reach."""

    point: list[float]
    accuracy: float
    assured: float
    power_w: float | None
    system_power_w: float | None
    area_m2: float | None

    @property
    def costs(self) -> Costs:
        return Costs(self.power_w, self.system_power_w, self.area_m2)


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


@dataclass(frozen=True)
class Scorer:
    """Scores the points of a space by cross-validation in one experiment."""

    space: Space
    experiment: Experiment
    min_yield: float

    def first_valid(self, points: Sequence[list[float]], dies: Sequence[int], threads: int = 1) -> Candidate | str:
        """Score the first point that is a sound design inside the model's region, or say why the last is not."""
        experiment, reason = replace(self.experiment, jobs=threads), ""
        for point in points:
            try:
                return self._score(experiment, point, dies)
            except (ConfigError, DataError) as error:
                reason = str(error)
        return reason

    def _score(self, experiment: Experiment, point: list[float], dies: Sequence[int]) -> Candidate:
        values = {"process": self.space.design.process} | self.space.values(point)
        # Wiring a subcircuit reads the process, so a worker's own copy goes in with the other values.
        design = change(self.space.design, values | {"process": experiment.process_here(values["process"])})
        chip = chip_of(design)
        if problems := region.problems(chip, self._peak):
            raise ConfigError(problems[0])
        trial = run_trial(experiment, design)
        accuracy = assured = trial.score.share_right
        if dies:
            scored = [(Score.of(experiment, die.answers).share_right, not die.problems) for die in trial.dies(dies)]
            rates, inside = np.transpose(scored)
            # A normal fit gives the quantile far more steadily than counting a few dies does.
            spread = rates.std(ddof=1) if len(rates) > 1 else 0.0
            assured = min(accuracy, max(float(rates.mean() - NormalDist().inv_cdf(self.min_yield) * spread), 0.0))
            # Dies outside the model's region fail. If too many do, nothing is assured; the slope leads the search back.
            assured *= min(float(inside.mean()) / self.min_yield, 1.0)
        return Candidate(point, accuracy, assured, *Costs.of(in_silence(chip)))

    @cached_property
    def _peak(self) -> float:
        """The largest sample of any clip, at the loudest level."""
        return self.experiment.data.peak * 10 ** (self.experiment.level_spread / 20)


def score_draws(scorer: Scorer, item: tuple[int, list[list[float]], Sequence[int]], worker: Worker) -> Candidate | str:
    """The work of a search. An item is a candidate's number, the points drawn for it, and its dies."""
    _, points, dies = item
    return scorer.first_valid(points, dies, worker.threads)
