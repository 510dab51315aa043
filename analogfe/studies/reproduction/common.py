"""What the two reproductions share."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from analogfe.classifiers import metrics
from analogfe.classifiers.metrics import Estimate
from analogfe.design import Design
from analogfe.studies.bench import Bench
from analogfe.studies.result import Result


@dataclass(frozen=True, eq=False)
class Score:
    """Held-out `answers` as class numbers, and their `confusion` with true classes as rows."""

    answers: np.ndarray
    accuracy: Estimate
    confusion: np.ndarray

    @classmethod
    def of(cls, bench: Bench, answers: np.ndarray) -> Self:
        accuracy = metrics.accuracy(bench.true, answers, bench.groups, seed=bench.seed)
        return cls(answers, accuracy, metrics.confusion_matrix(bench.true, answers, np.arange(len(bench.data.classes))))

    @property
    def error(self) -> Estimate:
        return Estimate(1 - self.accuracy.value, 1 - self.accuracy.high, 1 - self.accuracy.low)

    def figures(self) -> dict[str, Any]:
        return figures_of("accuracy", self.accuracy) | {"confusion": self.confusion}


def score(bench: Bench, design: Design, snr: float | None = None) -> Score:
    return Score.of(bench, bench.answers(design, snr))


def lead(bench: Bench, first: Score, second: Score) -> Estimate:
    """The paired difference in accuracy."""
    return metrics.paired_difference(bench.true, first.answers, second.answers, bench.groups, seed=bench.seed)


def verdict(difference: Estimate) -> str:
    return "ahead" if difference.low > 0 else "behind" if difference.high < 0 else "inconclusive"


def figures_of(name: str, estimate: Estimate) -> dict[str, Any]:
    return {name: estimate.value, f"{name}_ci": estimate.ci}


def scored_on(bench: Bench) -> str:
    words = f"{len(bench.tested):,} {'synthetic ' * bench.data.synthetic}clips, scored on {bench.data.protocol}"
    if left_out := bench.data.left_out(bench.seed):
        words += f" ({left_out[0].lower()}{left_out[1:].rstrip('.')})"
    return words


class Reproduction(Result):
    """The result of one paper's experiment."""

    paper: ClassVar[str]

    @property
    def title(self) -> str:
        return f"The {self.paper.upper()} paper's experiment on {self.origin.data}"

    def _html(self, command: str, whole_page: bool) -> str:
        options = ", ".join(f"{name}={value!r}" for name, value in self.origin.settings.items())
        return super()._html(command or f"analogfe.reproduce({self.paper!r}, data, {options})", whole_page)
