"""The commands that look at one design: demo, show, power, features and evaluate."""

import itertools
import os
import sys
import tempfile
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import analogfe
from analogfe.cli import common as c
from analogfe.cli.common import app


@app.command()
def demo(
    set_: c.Set = None,
    seed: c.Seed = 0,
    noise_seed: c.NoiseSeed = 0,
    jobs: c.Jobs = None,
    as_json: c.Json = False,
    report: c.Report = None,
    force: c.Force = False,
) -> None:
    """Accuracy, dies and power of nraf, then nraf-lean, on synthetic audio. Writes analogfe-demo.html."""
    page = c.page(report or _demo_page(), "evaluate", force, [])
    result = analogfe.demo(seed=seed, noise_seed=noise_seed, jobs=jobs, changes=c.changes(set_))
    c.emit(result, as_json, page)


def _demo_page() -> Path:
    """The first name that is free or holds an unedited page, in the working folder if that can be written to."""
    from analogfe.outputs import Outputs

    folder = Path() if os.access(".", os.W_OK) else Path(tempfile.mkdtemp(prefix="analogfe-"))
    names = itertools.chain(["analogfe-demo.html"], (f"analogfe-demo-{i}.html" for i in itertools.count(2)))
    paths = (folder / name for name in names)
    return next(path for path in paths if not os.path.lexists(path) or Outputs("evaluate").owns(path))


@app.command()
def show(design: c.DesignArgument, set_: c.Set = None) -> None:
    """Print a whole design as commented TOML, ready to edit."""
    sys.stdout.buffer.write(analogfe.show(design, changes=c.changes(set_)).encode())


@app.command()
def power(
    design: c.DesignArgument,
    audio: Annotated[Path | None, Option(metavar="PATH", help="Also measure it on this sound file or dataset.")] = None,
    set_: c.Set = None,
    jobs: c.Jobs = None,
    as_json: c.Json = False,
    report: c.Report = None,
    force: c.Force = False,
) -> None:
    """Power, area, noise and dynamic range per stage."""
    page = c.page(report, "power", force, [design, audio])
    c.emit(analogfe.power(design, audio=audio, jobs=jobs, changes=c.changes(set_)), as_json, page)


@app.command()
def features(
    design: c.DesignArgument,
    audio: Annotated[list[Path], Argument(metavar="AUDIO...", help="Audio files.")],
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="A .npz, .csv or .nc file.")],
    stage: Annotated[str | None, Option(metavar="NAME", help="Write this stage's output instead.")] = None,
    die: c.Die = None,
    set_: c.Set = None,
    seed: c.Seed = 0,
    noise_seed: c.NoiseSeed = 0,
    jobs: c.Jobs = None,
    device: c.DeviceOption = "cpu",
    as_json: c.Json = False,
    report: c.Report = None,
    force: c.Force = False,
) -> None:
    """Write the features of audio files."""
    page = c.page(report, "features", force, [design, *audio], [output])
    result = analogfe.features(
        design, audio, output, stage=stage, die=die, seed=seed, noise_seed=noise_seed, jobs=jobs, device=device,
        changes=c.changes(set_), force=force,
    )  # fmt: skip
    c.emit(result, as_json, page)


@app.command()
def evaluate(
    design: c.DesignArgument,
    data: c.DataArgument,
    classifier: c.Classifier = None,
    test: c.Test = None,
    columns: c.Columns = None,
    snr: c.Snr = None,
    dies: c.DieCount = 0,
    training: c.Training = None,
    min_accuracy: c.MinAccuracy = None,
    retrain: c.Retrain = False,
    level_spread: c.LevelSpread = 0.0,
    blame: Annotated[bool, Option("--blame", help="Points lost to each stage's noise, mismatch, saturation.")] = False,
    keywords: Annotated[
        str | None, Option(metavar="A,B", help="Also give these classes' false rejects; 'all' for every word.")
    ] = None,
    false_accept: Annotated[float | None, c.number("RATE", "The keywords' false-accept rate; 5% by default.")] = None,
    set_: c.Set = None,
    seed: c.Seed = 0,
    noise_seed: c.NoiseSeed = 0,
    jobs: c.Jobs = None,
    device: c.DeviceOption = "cpu",
    as_json: c.Json = False,
    report: c.Report = None,
    force: c.Force = False,
) -> None:
    """Accuracy and power; with --dies, the yield."""
    page = c.page(report, "evaluate", force, [design, data, test])
    result = analogfe.evaluate(
        design, data, classifier=classifier, test=test, columns=columns, snr=snr, dies=dies, training=training,
        min_accuracy=min_accuracy, retrain=retrain, level_spread=level_spread, blame=blame, keywords=keywords,
        false_accept=false_accept, seed=seed, noise_seed=noise_seed, jobs=jobs, device=device, changes=c.changes(set_),
    )  # fmt: skip
    c.emit(result, as_json, page)
