"""Scoring a design: train it, test its nominal die and any others, and sum the answers up."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from analogfe.classifiers import metrics
from analogfe.classifiers.metrics import Estimate
from analogfe.design import Design, chip_of, region
from analogfe.errors import ConfigError
from analogfe.experiment.conditions import Conditions
from analogfe.experiment.experiment import Experiment
from analogfe.experiment.listening import DieScores, Listener
from analogfe.experiment.training import Trained, train
from analogfe.progress import track


@dataclass(frozen=True, eq=False)
class Score:
    """One die's held-out `answers` beside the `true` ones, both as indices into `classes`. Intervals are 95 %."""

    answers: np.ndarray
    true: np.ndarray
    groups: np.ndarray
    classes: tuple[str, ...]
    seed: int

    @classmethod
    def of(cls, experiment: Experiment, answers: np.ndarray) -> Self:
        return cls(answers, experiment.true, experiment.groups, experiment.data.classes, experiment.seed)

    @property
    def share_right(self) -> float:
        """The accuracy without its interval, which takes far longer to find."""
        return float(np.mean(self.answers == self.true))

    @cached_property
    def accuracy(self) -> Estimate:
        return metrics.accuracy(self.true, self.answers, self.groups, seed=self.seed)

    @property
    def error(self) -> Estimate:
        return Estimate(1 - self.accuracy.value, 1 - self.accuracy.high, 1 - self.accuracy.low)

    @cached_property
    def balanced_accuracy(self) -> Estimate:
        return metrics.balanced_accuracy(self.true, self.answers, self.groups, seed=self.seed)

    @property
    def chance_level(self) -> float:
        return metrics.chance_level(self.true)

    @property
    def classes_unequal(self) -> bool:
        return metrics.classes_unequal(self.true)

    @property
    def balanced_chance_level(self) -> float:
        return 1 / len(np.unique(self.true))

    @property
    def at_chance(self) -> bool:
        return metrics.at_chance(self.true, self.answers)

    @property
    def confusion(self) -> np.ndarray:
        """Counts of clips, with the true classes as rows."""
        return metrics.confusion_matrix(self.true, self.answers, np.arange(len(self.classes)))

    @property
    def predicted(self) -> np.ndarray:
        """The answers as class names."""
        return np.array(self.classes)[self.answers]

    def lead_over(self, other: "Score") -> Estimate:
        """This accuracy minus another on the same clips."""
        return metrics.paired_difference(self.true, self.answers, other.answers, self.groups, seed=self.seed)


@dataclass(frozen=True, eq=False)
class Trial:
    """A design in its test conditions, with its trained classifiers and the nominal die's scores (clips × classes).

    It may hold many frames, so keep its `score` where that is all that you need.
    """

    experiment: Experiment
    conditions: Conditions
    trained: Trained
    class_scores: np.ndarray

    @cached_property
    def score(self) -> Score:
        """The nominal die's."""
        return Score.of(self.experiment, self.class_scores.argmax(axis=1))

    def dies(self, numbers: Sequence[int]) -> Iterator[DieScores]:
        """Each mismatched die's held-out scores in turn."""
        chip_of(self.conditions.design).require_dies()
        if self.conditions.design.classifier.training == "per-die":
            scores: Iterator[DieScores] = map(self._with_own_classifier, numbers)
        else:
            scores = Listener(self.experiment, self.conditions, self.trained).other_dies(numbers)
        yield from track(scores, "Dies", len(numbers))

    def die_yield(self, numbers: Sequence[int], min_accuracy: float | None = None) -> metrics.Yield:
        """Each die's accuracy, and the share that pass inside the model's region.

        Without `min_accuracy`, a die must come within 2 points of the nominal one, and do better than guessing.
        """
        true = self.experiment.true
        _, group = np.unique(self.experiment.groups, return_inverse=True)
        sizes = np.bincount(group)

        def right_per_group(answers: np.ndarray) -> np.ndarray:
            return np.bincount(group, answers == true).astype(np.min_scalar_type(sizes.max()))

        counts, problems, guessing = [], [], []
        for die in self.dies(numbers):
            counts.append(right_per_group(die.answers))
            problems.append(die.problems)
            guessing.append(min_accuracy is None and metrics.at_chance(true, die.answers))
        return metrics.die_yield(
            counts,
            sizes=sizes,
            min_accuracy=min_accuracy,
            nominal=right_per_group(self.score.answers),
            floor=0.0 if self.score.classes_unequal else metrics.above_chance(true),
            problems=problems,
            guessing=guessing,
            seed=self.experiment.seed,
        )

    def _with_own_classifier(self, die: int) -> DieScores:
        experiment, chip = self.experiment, chip_of(self.conditions.design)
        try:
            (problems,) = region.problems_by_die(chip, chip.dies([die], experiment.seed))
            trained = train(experiment, self.conditions.of_training(experiment.retrain), [die])
        except ConfigError as error:  # the nominal die was trained, so the fault is this die's
            return DieScores.unsimulated(experiment, error)
        return Listener(experiment, self.conditions, trained).own_die([die])._replace(problems=problems)


def run_trial(
    experiment: Experiment, design: Design, snr_db: float | None = None, *, reuse: Trained | None = None
) -> Trial:
    """Train a design's classifiers, and score its nominal die on the tested clips.

    `reuse` is the training of an earlier trial in this experiment. It is used if this one would be trained alike, as
    it is when only the test's conditions differ.
    """
    conditions = Conditions(design, snr_db)
    training = conditions.of_training(experiment.retrain)
    trained = reuse if reuse and reuse.conditions == training else train(experiment, training)
    return Trial(experiment, conditions, trained, Listener(experiment, conditions, trained).own_die().scores)


def scores_in(experiment: Experiment, conditions: Sequence[Conditions]) -> list[Score]:
    """The nominal die's score in each of some conditions. Neighbours that are trained alike share the training."""
    scores, trained = [], None
    for design, snr_db in conditions:
        trial = run_trial(experiment, design, snr_db, reuse=trained)
        scores.append(trial.score)
        trained = trial.trained
    return scores
