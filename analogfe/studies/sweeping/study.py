"""`sweep`: plan the points, score those that are not on disk, and gather them."""

import json
from collections.abc import Generator, Mapping
from contextlib import closing, nullcontext
from dataclasses import replace
from typing import Any

from analogfe.data import Columns, Dataset, DataSource
from analogfe.design import Design, DesignLike, change, load_design, to_toml
from analogfe.design.storage import check_changes
from analogfe.engine import target_for
from analogfe.errors import ConfigError
from analogfe.experiment import Experiment
from analogfe.experiment.executor import executor
from analogfe.experiment.ranges import Over
from analogfe.files import PathLike
from analogfe.outputs import Outputs, require_distinct
from analogfe.parallel import thread_count
from analogfe.progress import track
from analogfe.studies.input_files import input_files
from analogfe.studies.inputs import (
    check_conditions,
    check_retraining,
    check_threshold,
    check_varied,
    checked_data,
    classifier_kind,
    with_choices,
)
from analogfe.studies.result import Origin
from analogfe.studies.sweeping import space, store
from analogfe.studies.sweeping.labelled import to_dataset
from analogfe.studies.sweeping.points import Point, PointScorer, Record, by_training, failure, plan, score_point
from analogfe.studies.sweeping.result import Sweep

MAX_DIE_SCORES = 2_000_000
_VALUES_COMPARED = 8  # of an axis, and its last, to see whether it has an effect


def sweep(
    design: DesignLike,
    data: DataSource,
    over: Over,
    output: PathLike | None = None,
    *,
    samples: int | None = None,
    csv: PathLike | None = None,
    classifier: Any = None,
    test: DataSource | None = None,
    columns: Columns = None,
    snr: float | None = None,
    dies: int = 0,
    training: str | None = None,
    min_accuracy: float | None = None,
    retrain: bool = False,
    level_spread: float = 0.0,
    seed: int = 0,
    noise_seed: int = 0,
    jobs: int | None = None,
    device: str = "cpu",
    scheduler: str | None = None,
    changes: Mapping[str, Any] | None = None,
    force: bool = False,
) -> Sweep:
    """Accuracy, yield and power at many points. Arguments that `evaluate` also has mean the same here.

    Parameters
    ----------
    over : mapping or texts
        Values for design keys, `snr` or `design`: a sequence, or text such as `"8,16"`, `"2 pF..20 pF:4:log"` or,
        with `samples`, `"2..8"`. Keys joined by + move together. Texts are as for `--over`.
    output : path of a `.nc` file, optional
        Each finished point is stored beside it at once, so the same call carries on after an interruption.
    samples : int, optional
        Draw this many random points in place of the whole grid.
    csv : path, optional
        Also write a row for each point.
    scheduler : str, optional
        The address of a dask.distributed scheduler to run on.
    force : bool
        Let `output` and `csv` replace another sweep, or a file that was edited or that `sweep` did not write.
    """
    chosen = {"snr": snr, "classifier.name": classifier, "classifier.training": training}
    given = space.named(over, [*(changes or {}), *(key for key, value in chosen.items() if value is not None)])
    names = space.read_axis("design", given["design"]).values if "design" in given else [""]
    loaded = {name: load_design(name or design) for name in names}
    designs = {name: change(one, with_choices(changes, classifier, training)) for name, one in loaded.items()}
    base = next(iter(designs.values()))
    axes = [space.read_axis(name, values, None if name == "design" else base) for name, values in given.items()]
    rows = space.coordinates(axes, samples, seed)
    _check(designs, axes, len(rows), dies, min_accuracy, snr, level_spread)
    thread_count(jobs)
    if scheduler is None or device != "cuda":  # a cluster's GPUs need not be here
        target_for(device)
    require_distinct(output, csv)
    dataset = checked_data(base, data, test, columns, seed=seed)
    inputs = list(input_files(design, data, test, dataset, *names, *designs.values()))
    outputs = Outputs("sweep", inputs, force)
    netcdf = None if output is None else outputs.check(output, ".nc")
    sheet = None if csv is None else outputs.check(csv, ".csv")

    own = None if isinstance(classifier, str) else classifier
    shared: dict[str, Any] = {"retrain": retrain, "level_spread": float(level_spread), "seed": seed}
    shared |= {"noise_seed": noise_seed, "device": device}
    experiment = Experiment(dataset, classifier=own, **shared)
    settings = {"dies": dies, "min_accuracy": min_accuracy, **shared, "classifier": _described(own)}
    origin = Origin.of("sweep", base, dataset, over=_recorded(axes), samples=samples, snr=snr, **settings)
    fixed = [] if snr is None else [space.read_axis("snr", [snr])]
    full_rows = [(*row, *(axis.values[0] for axis in fixed)) for row in rows]
    planned = plan(designs, axes + fixed, full_rows, [settings, dataset.fingerprint, origin.version])
    points = {point.key: point for point in planned if isinstance(point, Point)}
    _check_effects(list(points.values()), axes, next(iter(loaded.values())), changes or {}, classifier, dies, retrain)
    origin = origin.reading(*inputs, *(point.design for point in points.values()))

    records: dict[str, Record] = {}
    journal = store.journal_of(netcdf) if netcdf else None
    for path in filter(None, (netcdf, sheet)):
        records |= store.claim(path, set(points), origin, force)
    if journal:
        records |= store.finished_points(journal, points)
    reused = sum(isinstance(point, Point) and point.key in records for point in planned)
    if missing := [point for key, point in points.items() if key not in records]:
        with closing(_scored(PointScorer(experiment, missing, dies, min_accuracy), jobs, scheduler)) as scored:
            for point, record in scored:
                records[point.key] = record
                if journal and "error" not in record:
                    store.add_point(journal, point.key, record)

    gathered = [records[point.key] | {"key": point.key} if isinstance(point, Point) else point for point in planned]
    labelled = to_dataset(axes, rows, gathered, dies, is_grid=samples is None).assign_attrs(
        format=store.FORMAT,
        title=f"Sweep of {', '.join(one.name for one in designs.values())} on {dataset.description}",
        conditions=_conditions(dataset, origin.settings),
        retrained=int(retrain),
        origin=json.dumps(origin.to_dict()),
    )
    if "design" in given:
        labelled.attrs["designs"] = json.dumps({name: to_toml(one) for name, one in designs.items()})
    result = Sweep(origin, labelled, reused)
    with store.keeping_points() if journal else nullcontext():
        for path in filter(None, (netcdf, sheet)):
            result.save(path, force=force)
    if journal:
        journal.discard(points)
    return result


def _scored(scorer: PointScorer, jobs: int | None, scheduler: str | None) -> Generator[tuple[Point, Record]]:
    """Each point with its record, as it finishes."""
    experiment, points = scorer.experiment, scorer.points
    runs = by_training(points, experiment.retrain)
    if scheduler is not None:
        scorer = replace(scorer, experiment=experiment.without_files(point.design for point in points))
    elif experiment.device != "cpu":  # one point's dies fill a GPU
        runs = [[number for run in runs for number in run]]
    with executor(scorer, jobs=jobs, device=experiment.device, scheduler=scheduler) as workers:
        for number, outcome in track(workers.outcomes(score_point, runs), "Points", len(points)):
            yield points[number], failure(outcome) if isinstance(outcome, BaseException) else outcome


def _check(
    designs: Mapping[str, Design],
    axes: list[space.SweepAxis],
    count: int,
    dies: int,
    min_accuracy: float | None,
    snr: float | None,
    level_spread: float,
) -> None:
    circuit = min(designs.values(), key=lambda design: design.ideal)
    swept = [value for axis in axes if axis.name == "snr" for value in axis.values or axis.span if value != space.CLEAN]
    for value in (min(swept), max(swept)) if swept else (snr,):
        check_conditions(circuit, dies, min_accuracy, value, level_spread)
    check_threshold(dies, min_accuracy)
    if count * dies > MAX_DIE_SCORES:
        raise ConfigError(f"{count:,} points of {dies:,} dies is too many; the limit is {MAX_DIE_SCORES:,} dies in all")


def _check_effects(
    points: list[Point],
    axes: list[space.SweepAxis],
    unchanged: Design,
    changes: Mapping[str, Any],
    classifier: Any,
    dies: int,
    retrain: bool,
) -> None:
    """Refuse a key or an option that has an effect at no point."""
    designs = list(dict.fromkeys(point.design for point in points))
    check_changes([(unchanged, design) for design in designs], changes, classifier_kind(classifier))
    for axis in (axis for axis in axes if axis.name not in ("design", "snr")):
        values = [axis.setting(value) for value in axis.values[:_VALUES_COMPARED] or axis.span]
        for key in axis.keys:
            check_varied(designs, key, [*values, *map(axis.setting, axis.values[-1:])], classifier, dies)
    check_retraining(retrain, designs, next((point.snr for point in points if point.snr is not None), None))


def _recorded(axes: list[space.SweepAxis]) -> dict[str, Any]:
    """`over`, in a form that JSON holds and that gives the same axes again."""
    return {
        axis.name: ["clean" if value == space.CLEAN else axis.setting(value) for value in axis.values]
        or f"{axis.span[0]!r}..{axis.span[1]!r}{':log' * axis.logarithmic}"
        for axis in axes
    }


def _described(classifier: Any) -> str | None:
    """A user's classifier, with a hash of all its parameters."""
    if classifier is None:
        return None
    import joblib
    from sklearn.base import clone

    return f"{type(classifier).__name__} {joblib.hash(clone(classifier))}"


def _conditions(data: Dataset, settings: Mapping[str, Any]) -> str:
    words = f"{len(data):,} {'synthetic clips' if data.synthetic else 'clips'}, scored on {data.protocol}"
    if settings["dies"]:
        words += f", with {settings['dies']:,} mismatched dies at each point"
    if settings["snr"] is not None:
        words += f", with white noise at {settings['snr']:g} dB SNR"
    if settings["level_spread"]:
        words += f", at levels within ± {settings['level_spread']:g} dB"
    if settings["retrain"]:
        words += ". Classifiers were retrained in each point's conditions, which a shipped chip cannot do."
    else:
        words += ". Each design's classifier was trained clean, at 27 °C and the nominal level, and held."
    return f"{words} {data.left_out(settings['seed'])}".strip()
