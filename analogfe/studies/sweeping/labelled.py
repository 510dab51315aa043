"""Points' records as an xarray Dataset with units, and back."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import xarray as xr

from analogfe.report.pareto import non_dominated
from analogfe.studies.sweeping.points import Record
from analogfe.studies.sweeping.space import SweepAxis, is_condition


def _with_interval(name: str, meaning: str) -> dict[str, tuple[str, str]]:
    ends = {f"{name}_{end}": ("1", f"{end} end of the 95 % interval of {name}") for end in ("low", "high")}
    return {name: ("1", meaning), **ends}


_FIGURES = {
    **_with_interval("accuracy", "accuracy of the nominal die"),
    **_with_interval("balanced_accuracy", "mean recall of the nominal die"),
    "power_w": ("W", "analog stages and their bias"),
    "system_power_w": ("W", "analog stages and the estimated parts"),
    "area_m2": ("m2", "area without wiring"),
    "training_share": ("1", "share of the training audio that was used"),
}
_CHANCE = {
    "chance_level": "accuracy of always answering the largest class",
    "balanced_chance_level": "balanced accuracy of any answer that ignores the clip",
}
_DIE_FIGURES = {
    **_with_interval("yield", "share of dies that reach min_accuracy"),
    "min_accuracy": ("1", "what a good die scores"),
    "dies_outside_region": ("1", "dies that left the region in which the model holds, and count as failing"),
}
_TEXTS = {
    "problems": "where the design leaves the region in which its model holds, or its readout loses the sound",
    "error": "why the point failed",
    "key": "hash of all that the point rests on",
}
NETCDF_UNITS = {"": "1", "°C": "degC"}


def to_dataset(
    axes: Sequence[SweepAxis], rows: Sequence[tuple[Any, ...]], records: Sequence[Record], dies: int, is_grid: bool
) -> xr.Dataset:
    """A grid has a dimension for each axis. A sample has the one dimension `point`."""
    dims = tuple(axis.name for axis in axes) if is_grid else ("point",)
    shape = tuple(len(axis.values) for axis in axes) if is_grid else (len(rows),)
    dataset = xr.Dataset()
    for axis, drawn in zip(axes, zip(*rows, strict=True), strict=True):
        values = np.array(axis.values if is_grid else drawn)
        units = {"units": NETCDF_UNITS.get(axis.unit, axis.unit)} if axis.kind in (int, float) else {}
        dataset.coords[axis.name] = (axis.name if is_grid else "point", values, units)

    def column(name: str, missing: Any) -> np.ndarray:
        return np.array([record.get(name, missing) for record in records]).reshape(shape + np.shape(missing))

    for name, (unit, meaning) in (_FIGURES | _DIE_FIGURES if dies else _FIGURES).items():
        dataset[name] = dims, column(name, math.nan), {"units": unit, "long_name": meaning}
    if dies:
        described = {"units": "1", "long_name": "accuracy of each mismatched die"}
        dataset["die_accuracy"] = (*dims, "die"), column("die_accuracy", [math.nan] * dies), described
        dataset.coords["die"] = np.arange(dies)
    conditions = [i for i, axis in enumerate(axes) if is_condition(axis.name) and axis.values]
    front = _fronts(dataset, [tuple(row[i] for i in conditions) for row in rows]).reshape(shape)
    dataset["pareto"] = dims, front, {"long_name": "on the front of power_w against accuracy, in its conditions"}
    for name, meaning in _TEXTS.items():
        dataset[name] = dims, column(name, ""), {"long_name": meaning}
    for name, meaning in _CHANCE.items():
        dataset[name] = dims, column(name, math.nan), {"units": "1", "long_name": meaning}
    described = {"long_name": "whether the classes differ in size, so that accuracy alone could mislead"}
    dataset["classes_unequal"] = dims, column("classes_unequal", False), described
    return dataset


def finished(dataset: xr.Dataset) -> dict[str, Record]:
    """The record of each point that did not fail, by key."""
    dims, count = dataset["key"].dims, dataset["key"].size
    columns = {
        str(name): values.transpose(*dims, ...).to_numpy().reshape(count, *values.shape[len(dims) :]).tolist()
        for name, values in dataset.data_vars.items()
        if name in {*_FIGURES, *_DIE_FIGURES, *_TEXTS, *_CHANCE, "classes_unequal", "die_accuracy"}
    }
    records = (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
    return {record["key"]: record for record in records if not record["error"]}


def _fronts(dataset: xr.Dataset, conditions: list[tuple[Any, ...]]) -> np.ndarray:
    """One front for each set of conditions; otherwise the easiest would beat all the others."""
    power_w, accuracy = (dataset[name].to_numpy().ravel() for name in ("power_w", "accuracy"))
    alike: dict[tuple[Any, ...], list[int]] = {}
    for i, condition in enumerate(conditions):
        alike.setdefault(condition, []).append(i)
    front = np.zeros(len(conditions), bool)
    for rows in alike.values():
        front[rows] = non_dominated(power_w[rows], accuracy[rows])
    return front
