"""nraf-lean beside nraf: power, area, accuracy against loudness, and yield.

    python benchmarks/lean.py FOURCLASS [cpu|cuda]

Every classifier is trained on the four folds that nraf-lean's search saw, at 65 dB SPL, and then held. Scores are on
the fifth fold. The last line alone uses all five folds, as `evaluate` does. It takes about five CPU minutes.
"""

import sys

import numpy as np

from analogfe import load_design, open_dataset, power
from analogfe.classifiers import metrics
from analogfe.design import change
from analogfe.report import Table, interval, percent, points
from analogfe.report.terminal import as_text
from analogfe.studies.bench import Bench
from analogfe.studies.yields import yield_of
from analogfe.units import render

LEVELS_DB_SPL = 45, 55, 65, 75, 85
DIES, MARGIN = 100, 0.03


def dies_against_nraf(bench: Bench, where: str) -> str:
    nraf, lean = (bench.answers(load_design(name)) for name in ("nraf", "nraf-lean"))
    reference = np.mean(nraf == bench.true)
    dies = yield_of(bench, load_design("nraf-lean"), range(DIES), lean, min_accuracy=reference - MARGIN)
    lead = metrics.paired_difference(bench.true, lean, nraf, bench.groups)
    return (
        f"{where}: nraf {percent(reference)}, nraf-lean {points(*lead)} points. Its {DIES} dies (worst, 10th "
        f"percentile, median): {', '.join(map(percent, np.quantile(dies.die_accuracy, [0, 0.1, 0.5])))}. "
        f"Yield at {percent(dies.threshold)}: {interval(*dies.share)}."
    )


def main(folder: str, device: str = "cpu") -> None:
    data, lean = open_dataset(folder), load_design("nraf-lean")
    unseen = Bench(data, [data.holdout()], device=device)
    designs = {"nraf-lean": lean, "nraf": load_design("nraf"), "nraf, 16": load_design("nraf", {"channels": 16})}
    columns = []
    for design in designs.values():
        budget = power(design)
        heard = [unseen.answers(change(design, {"level": level})) for level in LEVELS_DB_SPL]
        heard.append(
            unseen.answers(change(design, {"classifier": lean.classifier.model_dump() | {"training": "nominal"}}))
        )
        cells = [render(budget.power_w["total"], "W"), render(budget.system_power_w, "W")]
        cells.append(f"{1e6 * budget.area_m2['total']:.3g} mm²")
        columns.append(cells + [interval(*metrics.accuracy(unseen.true, answers, unseen.groups)) for answers in heard])
    rows = ["analog power", "system power (estimate)", "area", *(f"{level} dB SPL" for level in LEVELS_DB_SPL)]
    rows.append("65 dB SPL, nraf-lean's classifier, nominal training")
    print(as_text([Table("Nominal dies, unseen clips", ["", *designs], list(zip(rows, *columns, strict=True)))], 130))
    print(dies_against_nraf(unseen, "Unseen clips"), flush=True)
    print(dies_against_nraf(Bench(data, device=device), "All folds, four of which the search saw"))


if __name__ == "__main__":
    main(*sys.argv[1:])
