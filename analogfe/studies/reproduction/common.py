"""What the two reproductions share."""

from typing import Any, ClassVar

from analogfe.classifiers.metrics import Estimate, chance_level
from analogfe.experiment import Experiment, Score
from analogfe.report import percent
from analogfe.studies.result import Result


def score_figures(score: Score) -> dict[str, Any]:
    return figures_of("accuracy", score.accuracy) | {
        **figures_of("balanced_accuracy", score.balanced_accuracy),
        "chance_level": score.chance_level,
        "confusion": score.confusion,
    }


def verdict(difference: Estimate) -> str:
    return "ahead" if difference.low > 0 else "behind" if difference.high < 0 else "inconclusive"


def figures_of(name: str, estimate: Estimate) -> dict[str, Any]:
    return {name: estimate.value, f"{name}_ci": estimate.ci}


def scored_on(experiment: Experiment) -> str:
    data = experiment.data
    words = f"{len(experiment.tested):,} {'synthetic clips' if data.synthetic else 'clips'}, scored on {data.protocol}"
    words += f", where chance is {percent(chance_level(experiment.true))}"
    if left_out := data.left_out(experiment.seed):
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
