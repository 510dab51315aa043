"""How many points of accuracy each stage loses to noise, to mismatch and to saturation."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from analogfe.classifiers.metrics import Estimate, paired_difference
from analogfe.design import change, chip_of
from analogfe.experiment import Trial, run_trial
from analogfe.progress import track
from analogfe.report import Chart, Part, Table, points

CAUSES = ("noise", "mismatch", "saturation")
WHOLE_CHIP = "whole chip"
DEFAULT_DIES = 4


@dataclass(frozen=True)
class Blame:
    """`losses[stage][cause]` is a share of the clips, with its interval."""

    losses: dict[str, dict[str, Estimate]]
    dies: int

    def figures(self) -> dict[str, Any]:
        return {
            stage: {cause: {"loss": loss.value, "ci": loss.ci} for cause, loss in row.items()}
            for stage, row in self.losses.items()
        }

    def parts(self) -> list[Part]:
        rows = [[name, *(points(*row[c]) if c in row else "" for c in CAUSES)] for name, row in self.losses.items()]
        note = (
            "Noise and saturation: what the nominal die gains, retrained, when that one is switched off. "
            f"Mismatch: what {self.dies} dies lose on average when that stage alone varies. "
            "Intervals are paired, and resample clip groups."
        )
        title = "Points of accuracy lost"
        return [Table(title, ["stage", *CAUSES], rows, note), Chart(title + ", by stage", self._draw)]

    def _draw(self, figure: Any) -> None:
        axes = figure.subplots()
        for i, cause in enumerate(CAUSES):
            value, low, high = 100 * np.array([row.get(cause, (np.nan,) * 3) for row in self.losses.values()]).T
            axes.bar(np.arange(len(value)) + (i - 1) * 0.27, value, 0.27, yerr=(value - low, high - value), label=cause)
        axes.set_xticks(range(len(self.losses)), list(self.losses), rotation=20)
        axes.set_ylabel("accuracy lost (points)")
        axes.legend()


def find_blame(whole: Trial, dies: int) -> Blame:
    """Switch one cause in one stage at a time. In the trial `whole`, nothing is switched."""
    experiment, (design, snr_db) = whole.experiment, whole.conditions
    chip, dies = chip_of(design), dies or DEFAULT_DIES
    matched = {f"{name}.mismatch": False for name in chip.devices} | {"chip_variation": False}
    switches = {name: (f"{name}.mismatch", chip.stages[name].block.mismatch) for name in chip.devices}
    switches[WHOLE_CHIP] = "chip_variation", design.chip_variation
    trials = [
        (name, cause)
        for name, stage in chip.stages.items()
        for cause in ("noise", "saturation")
        if getattr(stage.block, cause) and (cause, stage.engine) != ("saturation", "transistor")
    ]
    trials += [(name, "mismatch") for name, (_, on) in switches.items() if on and chip.process.variation]
    losses: dict[str, dict[str, Estimate]] = {name: {} for name in [*chip.stages, WHOLE_CHIP]}
    for name, cause in track(trials, "Blame"):
        if cause == "mismatch":
            alone = run_trial(experiment, change(design, matched | {switches[name][0]: True}), snr_db)
            better, worse = alone.score.answers, [die.answers for die in alone.dies(range(dies))]
            del alone  # with its frames
        else:
            better = run_trial(experiment, change(design, {f"{name}.{cause}": False}), snr_db).score.answers
            worse = [whole.score.answers]
        true, better, groups = (np.tile(column, len(worse)) for column in (experiment.true, better, experiment.groups))
        losses[name][cause] = paired_difference(true, better, np.concatenate(worse), groups, seed=experiment.seed)
    return Blame({name: row for name, row in losses.items() if row}, dies)
