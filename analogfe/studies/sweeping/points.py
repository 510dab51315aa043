"""One point of a sweep: its design, the key that says what it rests on, and its score."""

import hashlib
import inspect
import json
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np

from analogfe.classifiers import metrics
from analogfe.data import Dataset
from analogfe.design import Design, change, chip_of, region
from analogfe.design import power as accounts
from analogfe.errors import AnalogFEError, ConfigError
from analogfe.process import load_process
from analogfe.studies.bench import Bench
from analogfe.studies.readout import readout_problems
from analogfe.studies.sweeping.space import CLEAN, Axis
from analogfe.studies.yields import yield_of
from analogfe.version import __version__

Record = dict[str, Any]  # a point's figures, or only its "error"


@dataclass(frozen=True)
class Point:
    """A design in its conditions. Two points have one `key` only if nothing that decides their figures differs."""

    key: str
    design: Design
    snr: float | None
    process_digest: str


@dataclass
class Job:
    """What all points share. `data` is by sample rate, and `processes` holds users' process files by digest."""

    data: dict[float, Dataset]
    dies: int
    min_accuracy: float | None
    bench: dict[str, Any]
    processes: dict[str, bytes] = field(default_factory=dict)
    version: str = __version__
    _benches: dict[int, Bench] = field(default_factory=dict)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_benches": {}}

    def score(self, point: Point, threads: int) -> Record:
        """The point's figures, or the reason why it has none. Each calling thread keeps its last training."""
        try:
            return self._score(point, threads)
        except Exception as error:
            return failure(error)

    def _score(self, point: Point, threads: int) -> Record:
        design, snr, data = point.design, point.snr, self.data[point.design.sample_rate]
        chip = chip_of(design)
        if self.version != __version__:
            raise ConfigError(f"a worker has analogfe {__version__}; install {self.version} there")
        if chip.process.digest != point.process_digest:
            raise ConfigError(f"the process {chip.process.name} is not the one that the sweep began with")
        bench = self._benches.get(threading.get_ident())
        if bench is None or bench.data is not data:
            bench = self._benches[threading.get_ident()] = Bench(data, **self.bench)
        bench.jobs = threads
        answers = bench.answers(design, snr)
        record: Record = {}
        for name, rate in (("accuracy", metrics.accuracy), ("balanced_accuracy", metrics.balanced_accuracy)):
            record |= _with_interval(name, rate(bench.true, answers, bench.groups, seed=bench.seed))
        record["chance_level"] = metrics.chance_level(bench.true)
        record["balanced_chance_level"] = 1 / len(np.unique(bench.true))
        record["classes_unequal"] = metrics.classes_unequal(bench.true)
        record["training_share"] = float(bench.trained(design, snr).share)
        problems = region.problems(chip, data.peak * 10 ** (bench.level_spread / 20))
        record["problems"] = "\n".join(problems + readout_problems(bench, design, snr))
        if chip.devices:
            record["power_w"], record["area_m2"] = accounts.power_w(chip)["total"], accounts.area_m2(chip)["total"]
            record["system_power_w"] = accounts.system_power_w(chip)
        if chip.devices and self.dies:
            dies = yield_of(bench, design, range(self.dies), answers, snr, self.min_accuracy)
            record |= _with_interval("yield", dies.share)
            record |= {"min_accuracy": dies.threshold, "die_accuracy": dies.die_accuracy.tolist()}
            record["dies_outside_region"] = dies.outside
        return record


def failure(error: BaseException) -> Record:
    return {"error": str(error) if isinstance(error, AnalogFEError) else f"{type(error).__name__}: {error}"}


def plan(
    designs: Mapping[str, Design], axes: Sequence[Axis], rows: Sequence[tuple[Any, ...]], shared: Any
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


def by_training(points: Sequence[Point], retrain: bool) -> list[list[Point]]:
    """Points in runs that share their classifiers, with the longest runs first so that cores finish together."""
    runs: dict[Any, list[Point]] = {}
    for point in sorted(points, key=lambda point: (point.design.corner, CLEAN if point.snr is None else point.snr)):
        as_made = point.design.model_copy(update={"temperature": 0.0, "level": None, "corner": ""})
        runs.setdefault(point.key if retrain else as_made, []).append(point)
    return sorted(runs.values(), key=lambda run: -len(run) * run[0].design.channels)


def _point(designs: Mapping[str, Design], values: list[tuple[Axis, Any]], shared: Any) -> Point | Record:
    changes = {key: axis.setting(value) for axis, value in values for key in axis.keys}
    base, snr = designs[changes.pop("design", "")], changes.pop("snr", CLEAN)
    try:
        design = change(base, changes)
        process = load_process(design.process)
        process.at(design.corner)
    except ConfigError as error:
        return failure(error)
    blocks = [(name, _identity(type(block))) for name, block in design.stages.items()]
    rests_on = [design.model_dump(exclude={"process"}), blocks, process.digest, snr, shared]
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
