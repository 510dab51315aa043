"""One point of a sweep: its design, the key that says what it rests on, and its score."""

import hashlib
import inspect
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from analogfe.classifiers import metrics
from analogfe.design import Design, change, chip_of, region
from analogfe.design.power import Costs
from analogfe.design.storage import spice_files
from analogfe.errors import AnalogFEError, ConfigError
from analogfe.experiment import Experiment, run_trial
from analogfe.experiment.conditions import Conditions
from analogfe.experiment.executor import Worker
from analogfe.experiment.readout import readout_problems
from analogfe.process import load_process
from analogfe.studies.budget import in_silence
from analogfe.studies.sweeping.space import CLEAN, SweepAxis

Record = dict[str, Any]  # a point's figures, or only its "error"


@dataclass(frozen=True)
class Point:
    """A design in its conditions. Two points have one `key` only if nothing that decides their figures differs."""

    key: str
    design: Design
    snr: float | None
    process_digest: str


@dataclass(frozen=True)
class PointScorer:
    """The points that are still to be scored, and what they share."""

    experiment: Experiment
    points: Sequence[Point]
    dies: int
    min_accuracy: float | None

    def score(self, point: Point, worker: Worker) -> Record:
        """A point's figures. The worker keeps the training, since the next point may share it."""
        experiment = replace(self.experiment, jobs=worker.threads)
        design = experiment.on_this_machine(point.design)
        chip = chip_of(design)
        if chip.process.digest != point.process_digest:
            raise ConfigError(f"the process {chip.process.name} is not the one that the sweep began with")
        if worker.kept and worker.kept.conditions != Conditions(design, point.snr).of_training(experiment.retrain):
            worker.kept = None  # before the next one takes as much memory again
        trial = run_trial(experiment, design, point.snr, reuse=worker.kept)
        worker.kept, score = trial.trained, trial.score
        problems = region.problems(chip, experiment.data.peak * 10 ** (experiment.level_spread / 20))
        record = {
            **_with_interval("accuracy", score.accuracy),
            **_with_interval("balanced_accuracy", score.balanced_accuracy),
            "chance_level": score.chance_level,
            "balanced_chance_level": score.balanced_chance_level,
            "classes_unequal": score.classes_unequal,
            "training_share": trial.trained.audio.share,
            "problems": "\n".join(problems + readout_problems(experiment, trial.conditions)),
        }
        if chip.devices:
            record |= Costs.of(in_silence(chip))._asdict()
        if chip.devices and self.dies:
            dies = trial.die_yield(range(self.dies), self.min_accuracy)
            record |= _with_interval("yield", dies.share)
            record |= {"min_accuracy": dies.threshold, "die_accuracy": dies.die_accuracy.tolist()}
            record["dies_outside_region"] = dies.outside
        return record


def score_point(scorer: PointScorer, number: int, worker: Worker) -> Record:
    """The work of a sweep: the figures of the point with this number, or the reason why it has none."""
    try:
        return scorer.score(scorer.points[number], worker)
    except Exception as error:
        return failure(error)


def failure(error: BaseException) -> Record:
    return {"error": str(error) if isinstance(error, AnalogFEError) else f"{type(error).__name__}: {error}"}


def plan(
    designs: Mapping[str, Design], axes: Sequence[SweepAxis], rows: Sequence[tuple[Any, ...]], shared: Any
) -> list[Point | Record]:
    """The point at each row of coordinates, or the failure of values that do not go together.

    A listed value that goes with nothing is a mistake, and is refused.
    """
    planned = [_point(designs, list(zip(axes, row, strict=True)), shared) for row in rows]
    sound = [row for row, point in zip(rows, planned, strict=True) if isinstance(point, Point)]
    used = {item for row in sound for item in enumerate(row)}
    is_grid = len(set(rows)) == np.prod([len(axis.values) for axis in axes], dtype=float)
    for row, point in zip(rows, planned, strict=True):
        if isinstance(point, dict) and (not sound or (is_grid and not used.issuperset(enumerate(row)))):
            where = ", ".join(f"{axis.name}={value}" for axis, value in zip(axes, row, strict=True))
            raise ConfigError(f"at {where}: {point['error']}")
    return planned


def by_training(points: Sequence[Point], retrain: bool) -> list[list[int]]:
    """The points' numbers in runs that share a training, with the longest runs first so that cores finish together."""
    runs: dict[Conditions, list[int]] = {}
    by_snr = sorted(enumerate(points), key=lambda item: CLEAN if item[1].snr is None else item[1].snr)
    for number, point in by_snr:  # neighbours with one SNR share their noisy audio too
        runs.setdefault(Conditions(point.design, point.snr).of_training(retrain), []).append(number)
    return sorted(runs.values(), key=lambda run: -len(run) * points[run[0]].design.channels)


def _point(designs: Mapping[str, Design], values: list[tuple[SweepAxis, Any]], shared: Any) -> Point | Record:
    changes = {key: axis.setting(value) for axis, value in values for key in axis.keys}
    base, snr = designs[changes.pop("design", "")], changes.pop("snr", CLEAN)
    try:
        design = change(base, changes)
        process = load_process(design.process)
        process.at(design.corner)
    except ConfigError as error:
        return failure(error)
    blocks = [(name, _identity(type(block))) for name, block in design.stages.items()]
    keys = design.model_dump(exclude={"process"})
    for name, file in spice_files(design).items():  # a file counts by its content, wherever it lies
        keys["stages"][name]["file"] = file.digest
    rests_on = [keys, blocks, process.digest, snr, shared]
    key = hashlib.sha256(json.dumps(rests_on, sort_keys=True, default=repr).encode()).hexdigest()[:32]
    return Point(f"p{key}", design, None if snr == CLEAN else snr, process.digest)


@cache
def _identity(block: type) -> str:
    """A built-in block's code is told by the version; a user's own, by its module's source, or else its class's."""
    name = f"{block.__module__}.{block.__qualname__}"
    if name.startswith("analogfe."):
        return name
    try:
        return name + inspect.getsource(inspect.getmodule(block) or block)
    except (OSError, TypeError):  # defined in a notebook, where only functions have a source
        members = (getattr(block, member) for member in vars(block))
        return name + "".join(inspect.getsource(member) for member in members if _has_source(member))


def _has_source(member: Any) -> bool:
    return inspect.isfunction(member) and not member.__code__.co_filename.startswith("<")


def _with_interval(name: str, estimate: metrics.Estimate) -> Record:
    return dict(zip((name, f"{name}_low", f"{name}_high"), map(float, estimate), strict=True))
