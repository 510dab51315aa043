"""The result of a sweep."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from analogfe.report import Chart, Part, Table, interval, percent
from analogfe.report.pareto import Series, pareto_chart
from analogfe.report.plots import literal
from analogfe.report.sheets import text_cell
from analogfe.studies.result import Origin, PathLike, Result, check_output
from analogfe.studies.sweeping import store
from analogfe.studies.sweeping.labelled import NETCDF_UNITS
from analogfe.studies.sweeping.space import CLEAN, CONDITIONS
from analogfe.units import render

_MOST_ROWS = 64
_MOST_SERIES = 12
_SYMBOLS = {name: symbol for symbol, name in NETCDF_UNITS.items()}


@dataclass(frozen=True, repr=False, eq=False)
class Sweep(Result):
    """A sweep's xarray `dataset`, whose variables it also gives by name. `reused` points came from an earlier run."""

    origin: Origin
    dataset: xr.Dataset
    reused: int = 0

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

    def save(self, path: PathLike, command: str = "") -> Path:
        """Write `.nc` or `.csv`, never over another result; or a report or plot, as any result does."""
        path = check_output(path, ".nc", ".csv", ".html", ".htm", ".json", ".png", ".svg", ".pdf")
        if path.suffix.lower() not in (".nc", ".csv"):
            return super().save(path, command)
        store.claim(path, set(self.table["key"]), self.origin)
        store.write_whole(path, store.netcdf_bytes(self.dataset) if path.suffix.lower() == ".nc" else self._csv())
        return path

    def _csv(self) -> bytes:
        table = self.table.assign(retrained=self.origin.settings["retrain"])
        for name in table.columns:
            if pd.api.types.is_string_dtype(table[name]):
                table[name] = table[name].map(text_cell)
        return table.to_csv(index=False).encode("utf-8-sig")

    def parts(self) -> list[Part]:
        table, failed = self.table, self.failed
        scored = table[table["error"] == ""]
        counts = f"{self.title}: {len(table):,} point{'s' * (len(table) > 1)}"
        counts += f", {self.reused:,} from an earlier run" * bool(self.reused)
        counts += f", {len(failed):,} failed" * bool(len(failed))
        for best in scored.nlargest(1, "accuracy").to_dict("records"):
            counts += f". The most accurate, at {self._where(best, self.axes)}, scores {_estimate(best, 'accuracy')}"
            counts += f" for {render(best['power_w'], 'W')}" if best["power_w"] > 0 else ""
        parts: list[Part] = [f"{counts}.", self.dataset.attrs["conditions"]]
        if len(scored):
            parts += [self._scores(scored), *self._charts(scored)]
        if (scored["training_share"] < 1).any():
            parts.append("At some points training used a random share of the clips, to bound memory: `training_share`.")
        for title, name in (("Outside the model's region", "problems"), ("Failed points", "error")):
            if len(rows := table[table[name] != ""]):
                cells = [[self._where(row, self.axes), row[name]] for row in rows[:_MOST_ROWS].to_dict("records")]
                note = f"The first {_MOST_ROWS} of {len(rows):,}." * (len(rows) > _MOST_ROWS)
                parts.append(Table(title, ["point", "reason"], cells, note, labels=2))
        return parts

    def _scores(self, scored: pd.DataFrame) -> Table:
        def cells(row: Any) -> list[str]:
            line = [*(self._shown(name, row[name]) for name in self.axes), _estimate(row, "accuracy")]
            line += [render(row[name], "W") if row[name] > 0 else "" for name in ("power_w", "system_power_w")]
            if "yield" in row:
                line += [_estimate(row, "yield"), "" if np.isnan(row["yield"]) else percent(row["min_accuracy"])]
            return [*line, "*" * row["pareto"]]

        note = "Accuracy is the nominal die's; intervals are 95 %. * marks the Pareto front of power against accuracy"
        note += " in the same conditions" * bool(self._listed(CONDITIONS)) + ". System power is an estimate."
        shown = scored
        if len(scored) > _MOST_ROWS:
            shown = scored.sort_values(["pareto", "accuracy"], ascending=False, kind="stable")[:_MOST_ROWS]
            note += f" These are the best {_MOST_ROWS} of {len(scored):,} points; the file has them all."
        heads = [name.replace("+", "+\n") for name in self.axes]
        columns = [*heads, "accuracy", "power", "system", *["yield", "at"] * ("yield" in scored), ""]
        return Table("Points", columns, list(map(cells, shown.to_dict("records"))), note, labels=len(self.axes))

    def _charts(self, scored: pd.DataFrame) -> list[Chart]:
        charts = [self._along(scored)]
        if len(circuits := scored.dropna(subset="power_w")):
            series = [
                Series(label, rows["power_w"], rows["accuracy"], rows[["accuracy_low", "accuracy_high"]])
                for label, rows in self._series(circuits, self._listed(("design", *CONDITIONS)))
            ]
            charts.insert(0, pareto_chart(series))
        return charts

    def _along(self, scored: pd.DataFrame) -> Chart:
        """Accuracy and yield along the last axis, with a line for each combination of the others in a grid."""
        *others, last = self.axes
        is_grid = "point" not in self.dataset.dims
        values = list(dict.fromkeys(self.table[last]))
        evenly = (is_grid and len(values) <= 12) or "units" not in self[last].attrs or CLEAN in values
        lines = self._series(scored, others if is_grid else [])

        def draw(figure: Any) -> None:
            names = ["accuracy", *["yield"] * ("yield" in scored)]
            for axes, name in zip(figure.subplots(1, len(names), squeeze=False)[0], names, strict=True):
                for label, rows in lines:
                    x = rows[last].map(values.index) if evenly else rows[last]
                    y, low, high = (100 * rows[name + end] for end in ("", "_low", "_high"))
                    (line,) = axes.plot(x, y, "o-" if is_grid else "o", markersize=4, label=literal(label))
                    axes.vlines(x, low, high, color=line.get_color(), linewidth=0.8, alpha=0.6)
                axes.set(xlabel=literal(last.replace("+", "+\n")), ylabel=f"{name} (%)")
                if evenly:
                    axes.set_xticks(range(len(values)), [literal(self._shown(last, value)) for value in values])
                else:
                    axes.xaxis.set_major_formatter(lambda value, _: self._shown(last, value))
            if len(lines) > 1:
                figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=2)

        return Chart(f"Against {last}", draw, (7.0, 3.2 + 0.1 * len(lines)))

    def _listed(self, names: tuple[str, ...]) -> list[str]:
        """Those of these axes that have a list of values rather than a range to draw from."""
        return [
            name for name, values in self.origin.settings["over"].items() if name in names and isinstance(values, list)
        ]

    def _series(self, rows: pd.DataFrame, names: list[str]) -> list[tuple[str, pd.DataFrame]]:
        """The rows, split by these axes for as long as a legend can hold them."""
        if not names:
            return [("", rows)]
        groups = [(self._where(part.iloc[0], names), part) for _, part in rows.groupby(names, sort=False)]
        return groups if len(groups) <= _MOST_SERIES else [("", part) for _, part in groups]

    def _where(self, row: Any, names: list[str]) -> str:
        return ", ".join(f"{name} {self._shown(name, row[name])}".removeprefix("design ") for name in names)

    def _shown(self, name: str, value: Any) -> str:
        if (unit := self[name].attrs.get("units")) is None:
            return str(value)
        return "clean" if value == CLEAN else render(float(value), _SYMBOLS.get(unit, unit), digits=4)


def open_sweep(path: PathLike) -> Sweep:
    """The sweep that a netCDF file holds."""
    dataset = store.read_netcdf(Path(path).expanduser())
    return Sweep(store.origin_of(dataset), dataset)


def _estimate(row: Any, name: str) -> str:
    return "" if np.isnan(row[name]) else interval(row[name], row[f"{name}_low"], row[f"{name}_high"])
