"""`demo`: a design that mismatch spoils, and one that cures it, on synthetic audio."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from analogfe.data import open_dataset
from analogfe.report import Part, Table, interval, percent
from analogfe.studies.evaluation import Evaluation, evaluate
from analogfe.studies.wording import yield_sentence
from analogfe.units import render

PROBLEM, CURE, DIES = "nraf", "nraf-lean", 5


@dataclass(frozen=True, repr=False)
class Demo(Evaluation):
    """The evaluation of `nraf`, with that of `nraf-lean` on the same clips as its `cure`."""

    cure: Evaluation

    def figures(self) -> dict[str, Any]:
        return super().figures() | {"cure": self.cure.to_dict()}

    def parts(self) -> list[Part]:
        assert self.cure.dies
        columns = [[result.design.name, *_cells(result)] for result in (self, self.cure)]
        labels = ["", "channels", "nominal die", "mismatched dies", "analog power", "system power"]
        head, *rows = zip(labels, *columns, strict=True)
        return [
            *super().parts(),
            f"No two dies are alike, and {self.design.name}'s classifier has only heard the nominal one. {CURE} has "
            "a few wide channels, and its classifier is trained across other dies than these. "
            f"{yield_sentence(self.cure.dies, 'mismatched')}.",
            Table("The problem, and a cure (synthetic audio)", head, rows),
            f"To go on from there: `analogfe show {CURE} > mine.toml`, edit it, and then "
            "`analogfe evaluate mine.toml FOLDER --dies 20`, where FOLDER has a subfolder of audio for each class.",
        ]


def _cells(result: Evaluation) -> list[str]:
    assert result.power and result.dies
    worst, best = result.dies.die_accuracy.min(), result.dies.die_accuracy.max()
    return [
        str(result.design.channels),
        interval(result.accuracy, *result.accuracy_ci),
        f"{percent(worst)} to {percent(best)}",
        render(result.power.power_w["total"], "W"),
        render(result.power.system_power_w, "W"),
    ]


def demo(
    *, seed: int = 0, noise_seed: int = 0, jobs: int | None = None, changes: Mapping[str, Any] | None = None
) -> Demo:
    """`evaluate` for `nraf` and a few of its dies on the built-in synthetic corpus, and then for `nraf-lean`.

    `changes` apply to `nraf`.
    """
    options: dict[str, Any] = {"dies": DIES, "seed": seed, "noise_seed": noise_seed, "jobs": jobs}
    corpus = open_dataset("demo")
    problem = evaluate(PROBLEM, corpus, changes=changes, **options)
    return Demo(**vars(problem), cure=evaluate(CURE, corpus, **options))
