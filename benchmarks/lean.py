"""nraf-lean beside nraf: power, area, accuracy against loudness, and yield.

    python benchmarks/lean.py DATA [cpu|cuda]

A fifth of DATA is held out, as `optimize` holds it out, and scores classifiers that were trained on the rest at
65 dB SPL. The last line alone uses all folds, as `evaluate` does. 1,600 clips take about two CPU minutes.
"""

import sys

import numpy as np

from analogfe import load_design, open_dataset, power
from analogfe.design import change
from analogfe.experiment import Experiment, run_trial
from analogfe.experiment.conditions import Conditions
from analogfe.experiment.scoring import scores_in
from analogfe.report import Table, interval, percent, points
from analogfe.report.terminal import as_text
from analogfe.units import render

LEVELS_DB_SPL = 45, 55, 65, 75, 85
DIES, MIN_ACCURACY = 100, 0.7


def dies_against_nraf(experiment: Experiment, where: str) -> str:
    nraf, lean = run_trial(experiment, load_design("nraf")).score, run_trial(experiment, load_design("nraf-lean"))
    dies = lean.die_yield(range(DIES), MIN_ACCURACY)
    return (
        f"{where}: nraf {interval(*nraf.accuracy)}, nraf-lean {interval(*lean.score.accuracy)}, a lead of "
        f"{points(*lean.score.lead_over(nraf))} points. Its {DIES} dies (worst, 10th percentile, median): "
        f"{', '.join(map(percent, np.quantile(dies.die_accuracy, [0, 0.1, 0.5])))}. "
        f"Yield at {percent(dies.threshold)}: {interval(*dies.share)}, with {dies.outside} outside the model's region."
    )


def main(folder: str, device: str = "cpu") -> None:
    data, lean = open_dataset(folder), load_design("nraf-lean")
    unseen = Experiment(data, [data.holdout()], device=device)
    designs = {"nraf-lean": lean, "nraf": load_design("nraf"), "nraf, 16": load_design("nraf", {"channels": 16})}
    columns = []
    for design in designs.values():
        budget = power(design)
        variants = [change(design, {"level": level}) for level in LEVELS_DB_SPL]
        variants.append(change(design, {"classifier": lean.classifier.model_dump() | {"training": "nominal"}}))
        scores = scores_in(unseen, [Conditions(variant) for variant in variants])
        cells = [render(budget.power_w["total"], "W"), render(budget.system_power_w, "W")]
        cells.append(f"{1e6 * budget.area_m2['total']:.3g} mm²")
        columns.append(cells + [interval(*score.accuracy) for score in scores])
    rows = ["analog power", "system power (estimate)", "area", *(f"{level} dB SPL" for level in LEVELS_DB_SPL)]
    rows.append("65 dB SPL, nraf-lean's classifier, nominal training")
    print(as_text([Table("Nominal dies, unseen clips", ["", *designs], list(zip(rows, *columns, strict=True)))], 130))
    print(f"Digital mfcc on the unseen clips: {interval(*run_trial(unseen, load_design('mfcc')).score.accuracy)}.")
    print(dies_against_nraf(unseen, "Unseen clips"), flush=True)
    print(dies_against_nraf(Experiment(data, device=device), "All folds"))


if __name__ == "__main__":
    main(*sys.argv[1:])
