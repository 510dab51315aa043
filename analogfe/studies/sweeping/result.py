"""The result of a sweep."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from analogfe.data.wording import count
from analogfe.files import PathLike
from analogfe.report import Part, Table, interval, percent
from analogfe.report.sheets import text_cell
from analogfe.studies.netcdf import write_netcdf
from analogfe.studies.result import Origin, Result
from analogfe.studies.sweeping import store
from analogfe.studies.sweeping.charts import sweep_charts
from analogfe.studies.sweeping.coordinates import Coordinates
from analogfe.units import render

_MOST_ROWS = 64


@dataclass(frozen=True, repr=False, eq=False)
class Sweep(Result):
    """A sweep's xarray `dataset`, whose variables it also gives by name. `reused` points came from an earlier run."""

    origin: Origin
    dataset: xr.Dataset
    reused: int = 0
    _suffixes = (".nc", ".csv", *Result._suffixes)

    def __getitem__(self, name: str) -> xr.DataArray:
        return self.dataset[name]

    @property
    def title(self) -> str:
        return self.dataset.attrs["title"]

    @property
    def axes(self) -> list[str]:
        return list(self.origin.settings["over"])

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each point, without the single dies."""
        flat = self.dataset.drop_dims("die", errors="ignore")
        table = flat.to_dataframe(dim_order=flat["key"].dims).reset_index()
        return table[[*self.axes, *flat.data_vars]]

    @property
    def front(self) -> pd.DataFrame:
        """The rows on the Pareto front of power against accuracy, by rising power."""
        return self.table[self.table["pareto"]].sort_values("power_w", kind="stable")

    @property
    def failed(self) -> pd.DataFrame:
        return self.table[self.table["error"] != ""]

    def figures(self) -> dict[str, Any]:
        points = self.table.to_dict("records")
        if "die_accuracy" in self.dataset:
            each = self["die_accuracy"].to_numpy().reshape(len(points), -1)
            points = [point | {"die_accuracy": dies} for point, dies in zip(points, each, strict=True)]
        units = {
            name: values.attrs["units"] for name, values in self.dataset.variables.items() if "units" in values.attrs
        }
        counts = {"failed": len(self.failed), "reused": self.reused}
        return {"points": points, "units": units, "conditions": self.dataset.attrs["conditions"], **counts}

    def save(self, path: PathLike, command: str = "", *, force: bool = False) -> Path:
        """Write `.nc` or `.csv`, over a sweep with other points only if forced; or a report or plot."""
        if Path(path).suffix.lower() in (".nc", ".csv"):
            store.claim(Path(path).expanduser(), set(self.table["key"]), self.origin, force)
        return super().save(path, command, force=force)

    def _write(self, path: Path, command: str) -> None:
        match path.suffix.lower():
            case ".nc":
                write_netcdf(self.dataset, path)
            case ".csv":
                path.write_bytes(self._csv())
            case _:
                super()._write(path, command)

    def _csv(self) -> bytes:
        table = self.table.assign(retrained=self.origin.settings["retrain"], format=store.FORMAT)
        for name in table.columns:
            if pd.api.types.is_string_dtype(table[name]):
                table[name] = table[name].map(text_cell)
        return table.to_csv(index=False).encode("utf-8-sig")

    def parts(self) -> list[Part]:
        table = self.table
        scored = table[table["error"] == ""]
        parts: list[Part] = [self._answer(scored), self.dataset.attrs["conditions"]]
        if len(scored):
            scores = self._scores(scored)
            parts += [*_chance(scored), self._points(scored, scores), *sweep_charts(self._keys, scored, scores)]
        if (scored["training_share"] < 1).any():
            parts.append("At some points training used only a part of the audio, to bound memory: `training_share`.")
        for title, name in (("Problems", "problems"), ("Failed points", "error")):
            if len(rows := table[table[name] != ""]):
                cells = [[self._keys.where(row, self.axes), row[name]] for row in rows[:_MOST_ROWS].to_dict("records")]
                note = f"The first {_MOST_ROWS} of {len(rows):,}." if len(rows) > _MOST_ROWS else ""
                parts.append(Table(title, ["point", "reason"], cells, note, labels=2))
        return parts

    @cached_property
    def _keys(self) -> Coordinates:
        return Coordinates(self.dataset, self.origin.settings["over"])

    def _answer(self, scored: pd.DataFrame) -> str:
        answer = f"{self.title}: {count(len(self.table), 'point')}"
        if self.reused:
            answer += f", {self.reused:,} from an earlier run"
        if len(self.failed):
            answer += f", {len(self.failed):,} failed"
        if not len(scored):
            return f"{answer}."
        best, worst = scored.loc[[scored["accuracy"].idxmax(), scored["accuracy"].idxmin()]].to_dict("records")
        at_best, at_worst = (self._keys.where(row, self.axes) for row in (best, worst))
        if len(scored) > 1 and best["accuracy"] == worst["accuracy"]:
            return f"{answer}. Accuracy is {percent(best['accuracy'])} at all the points scored."
        if not self._keys.only_conditions:
            answer += f". The most accurate, at {at_best}, scores {_estimate(best, 'accuracy')}"
            return f"{answer} for {render(best['power_w'], 'W')}." if best["power_w"] > 0 else f"{answer}."
        if len(scored) == 1:
            return f"{answer}. Accuracy is {_estimate(best, 'accuracy')}."
        return (
            f"{answer}. Accuracy is lowest at {at_worst}, with {_estimate(worst, 'accuracy')}, "
            f"and highest at {at_best}, with {_estimate(best, 'accuracy')}."
        )

    def _scores(self, scored: pd.DataFrame) -> list[str]:
        """The columns that are worth showing with their intervals."""
        scores = ["accuracy"]
        if _classes_unequal(scored):
            scores.append("balanced_accuracy")
        if "yield" in scored:
            scores.append("yield")
        return scores

    def _points(self, scored: pd.DataFrame, scores: list[str]) -> Table:
        keys, rivals = self._keys, self._keys.rivals(scored)
        shown = scored.assign(starred=scored["pareto"] & scored.index.isin(rivals.index))
        note = "Accuracy is the nominal die's; intervals are 95 %. System power is an estimate."
        if len(rivals):
            among = " in the same conditions" if keys.conditions else ""
            note += f" * marks the Pareto front of power against accuracy{among}."
        if len(scored) > _MOST_ROWS:
            shown = shown.sort_values(["starred", "accuracy"], ascending=keys.only_conditions, kind="stable")
            which = "worst" if keys.only_conditions else "best"
            note += f" These are the {which} {_MOST_ROWS} of {len(scored):,} points; the file has them all."
        rows = shown[:_MOST_ROWS].to_dict("records")
        columns = {name.replace("+", "+\n"): [keys.shown(name, row[name]) for row in rows] for name in self.axes}
        for name in scores:
            columns[name.replace("_", " ")] = [_estimate(row, name) for row in rows]
        if "yield" in scores:
            columns["at"] = ["" if np.isnan(row["yield"]) else percent(row["min_accuracy"]) for row in rows]
            if scored.get("dies_outside_region", pd.Series()).any():
                columns["dies\noutside"] = [f"{row['dies_outside_region']:.0f}".replace("nan", "") for row in rows]
                note += " Dies outside the model's region count as failing."
        for head, name in (("power", "power_w"), ("system", "system_power_w")):
            columns[head] = [render(row[name], "W") if row[name] > 0 else "" for row in rows]
        if len(rivals):
            columns[""] = ["*" if row["starred"] else "" for row in rows]
        return Table("Points", list(columns), list(zip(*columns.values(), strict=True)), note, labels=len(self.axes))


def open_sweep(path: PathLike) -> Sweep:
    """The sweep that a netCDF file holds."""
    dataset = store.read_netcdf(Path(path).expanduser())
    return Sweep(store.origin_of(dataset), dataset)


def _classes_unequal(scored: pd.DataFrame) -> bool:
    if "classes_unequal" in scored:
        return bool(scored["classes_unequal"].any())
    return not np.allclose(scored["accuracy"], scored["balanced_accuracy"])  # the file does not say, but they show it


def _chance(scored: pd.DataFrame) -> list[str]:
    """A sentence on the chance level, unless the sweep was stored without it."""
    if "chance_level" not in scored:
        return []
    chance, balanced = scored["chance_level"].max(), scored["balanced_chance_level"].max()
    words = f"Chance is {percent(chance)}"
    if _classes_unequal(scored):
        words += (
            f", the largest class's share, and {percent(balanced)} in balanced accuracy, as the classes are unequal"
        )
    name, level = ("balanced_accuracy", balanced) if _classes_unequal(scored) else ("accuracy", chance)
    if guessing := int((scored[f"{name}_low"] <= level).sum()):
        words += (
            f". At {guessing:,} of {count(len(scored), 'point')}, {name.replace('_', ' ')} is not clearly above chance"
        )
    return [f"{words}."]


def _estimate(row: Any, name: str) -> str:
    return "" if np.isnan(row[name]) else interval(row[name], row[f"{name}_low"], row[f"{name}_high"])
