"""How results present a score and a yield, alike in every study."""

from collections import defaultdict
from typing import Any

from analogfe.classifiers import metrics
from analogfe.experiment import Score
from analogfe.report import Table, interval, percent

_DIES_NAMED = 5


def accuracy_words(score: Score) -> str:
    """The accuracy, and where classes are unequal the balanced one, as part of a sentence."""
    words = f"{interval(*score.accuracy)} accuracy"
    if score.classes_unequal:
        words += f" and {percent(score.balanced_accuracy.value)} balanced accuracy"
    return words


def chance_remark(score: Score) -> str:
    """A sentence with a leading full stop if the score is that of guessing, and otherwise nothing."""
    if not score.at_chance:
        return ""
    if score.classes_unequal:
        return f". That balanced accuracy is not clearly above chance, which is {percent(score.balanced_chance_level)}"
    return f". That accuracy is not clearly above chance, which is {percent(score.chance_level)}"


def yield_figures(dies: metrics.Yield) -> dict[str, Any]:
    """A yield's entries in a result's JSON."""
    return {
        "die_accuracy": dies.die_accuracy,
        "min_accuracy": dies.threshold,
        "yield": dies.share.value,
        "yield_ci": dies.share.ci,
        "dies_at_chance": dies.at_chance,
        "dies_outside_region": dies.outside,
        "die_problems": {die: reasons for die, reasons in enumerate(dies.problems) if reasons},
    }


def yield_sentence(dies: metrics.Yield, kind: str) -> str:
    """How many dies pass, and how many the model cannot vouch for. `kind` is a word for the dies."""
    count = len(dies.die_accuracy)
    words = f"{round(dies.share.value * count)} of {count} {kind} dies reach {percent(dies.threshold)}"
    if dies.at_chance:
        words = f"{words} and beat chance; {dies.at_chance} of the {count} do no better than guessing"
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
