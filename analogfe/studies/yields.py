"""How results present a yield."""

from collections import defaultdict
from typing import Any

from analogfe.classifiers import metrics
from analogfe.report import Table, percent

_DIES_NAMED = 5


def yield_figures(dies: metrics.Yield) -> dict[str, Any]:
    """A yield's entries in a result's JSON."""
    return {
        "die_accuracy": dies.die_accuracy,
        "min_accuracy": dies.threshold,
        "yield": dies.share.value,
        "yield_ci": dies.share.ci,
        "dies_outside_region": dies.outside,
        "die_problems": {die: reasons for die, reasons in enumerate(dies.problems) if reasons},
    }


def yield_sentence(dies: metrics.Yield, kind: str) -> str:
    """How many dies pass, and how many the model cannot vouch for. `kind` is a word for the dies."""
    count = len(dies.die_accuracy)
    words = f"{round(dies.share.value * count)} of {count} {kind} dies reach {percent(dies.threshold)}"
    if dies.outside:
        words += f"; {dies.outside} of the {count} left the model's region, which counts as failing"
    return words


def outside_dies_table(dies: metrics.Yield) -> list[Table]:
    """Which dies left the model's region, by the stage that left it first. There is no table if none did."""
    by_stage: dict[str, list[int]] = defaultdict(list)
    for die, reasons in enumerate(dies.problems):
        if reasons:
            by_stage[reasons[0].partition(":")[0]].append(die)
    rows = []
    for own in by_stage.values():
        numbers = ", ".join(map(str, own[:_DIES_NAMED])) + (", ..." if len(own) > _DIES_NAMED else "")
        rows.append([dies.problems[own[0]][0], numbers, str(len(own))])
    if not rows:
        return []
    return [Table("Dies outside the model's region", ["cause, on the first of them", "dies", "count"], rows, labels=2)]
