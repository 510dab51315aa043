"""The command that scores many points: sweep."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

import analogfe
from analogfe.cli import common as c
from analogfe.cli.common import app
from analogfe.cli.interrupts import advise_on_interrupt

_OVER = "A design key, snr or design, with V1,V2 or LOW..HIGH:N[:log]; may be repeated. KEY+KEY moves two together."


@app.command()
def sweep(
    design: c.DesignArgument,
    data: c.DataArgument,
    over: Annotated[list[str], Option(metavar="KEY=V1,V2", help=_OVER)],
    output: Annotated[Path, Option("--output", "-o", metavar="FILE.nc", help="The netCDF file to write or resume.")],
    samples: Annotated[
        int | None, Option(metavar="N", help="Draw N random points from lists and LOW..HIGH[:log] ranges.")
    ] = None,
    csv: Annotated[Path | None, Option(metavar="FILE.csv", help="Also write a row for each point.")] = None,
    classifier: c.Classifier = None,
    test: c.Test = None,
    columns: c.Columns = None,
    snr: c.Snr = None,
    dies: c.DieCount = 0,
    training: c.Training = None,
    min_accuracy: c.MinAccuracy = None,
    retrain: c.Retrain = False,
    level_spread: c.LevelSpread = 0.0,
    scheduler: c.Scheduler = None,
    set_: c.Set = None,
    seed: c.Seed = 0,
    noise_seed: c.NoiseSeed = 0,
    jobs: c.Jobs = None,
    device: c.DeviceOption = "cpu",
    as_json: c.Json = False,
    report: c.Report = None,
    force: c.Force = False,
) -> None:
    """Accuracy, yield and power over a grid or a random sample; resumes when run again."""
    page = c.page(report, "sweep", force, [design, data, test], [output, csv])
    advise_on_interrupt("Finished points are kept; run the same command to carry on.")
    result = analogfe.sweep(
        design, data, over, output, samples=samples, csv=csv, classifier=classifier, test=test, snr=snr,
        dies=dies, training=training, min_accuracy=min_accuracy, retrain=retrain, level_spread=level_spread,
        seed=seed, noise_seed=noise_seed, jobs=jobs, device=device, scheduler=scheduler, changes=c.changes(set_),
        columns=columns, force=force,
    )  # fmt: skip
    c.emit(result, as_json, page)
    for path in filter(None, (output, csv)):
        print(f"Wrote {path}", file=sys.stderr)
    if failed := len(result.failed):
        print(
            f"Warning: {failed} of {len(result.table)} points failed; the next run tries them again.", file=sys.stderr
        )
    if failed == len(result.table):
        raise Exit(1)
