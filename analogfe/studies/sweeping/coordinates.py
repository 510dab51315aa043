"""What a finished sweep varied: which keys are designs and which conditions, and their values in words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
import xarray as xr

from analogfe.studies.sweeping.labelled import NETCDF_UNITS
from analogfe.studies.sweeping.space import CLEAN, is_condition
from analogfe.units import render

_SYMBOLS = {name: symbol for symbol, name in NETCDF_UNITS.items()}


@dataclass(frozen=True)
class Coordinates:
    """The keys of a sweep's `dataset`. `over` gives each a list of values, or the text of a range to draw from."""

    dataset: xr.Dataset
    over: Mapping[str, Any]

    @property
    def is_grid(self) -> bool:
        return "point" not in self.dataset.dims

    @property
    def varied(self) -> list[str]:
        """The keys that take more than one value."""
        return [name for name in self.over if len(self.values(name)) > 1]

    @property
    def conditions(self) -> list[str]:
        """The varied keys that change around a finished chip, and not the chip itself."""
        return [name for name in self.varied if is_condition(name)]

    @property
    def only_conditions(self) -> bool:
        return bool(self.conditions) and self.conditions == self.varied

    def values(self, name: str) -> list[Any]:
        """A key's distinct values: rising if they are numbers, and otherwise as they were given."""
        values = list(dict.fromkeys(self.dataset[name].to_numpy().tolist()))
        return sorted(values) if self.is_number(name) else values

    def is_number(self, name: str) -> bool:
        return "units" in self.dataset[name].attrs

    def is_listed(self, name: str) -> bool:
        return isinstance(self.over[name], list)

    def shown(self, name: str, value: Any) -> str:
        if not self.is_number(name):
            return str(value)
        unit = self.dataset[name].attrs["units"]
        return "clean" if value == CLEAN else render(float(value), _SYMBOLS.get(unit, unit), digits=4)

    def where(self, row: Any, names: Sequence[str]) -> str:
        """A row's values for these keys, as in "level 55 dB, corner slow"."""
        return ", ".join(f"{name} {self.shown(name, row[name])}".removeprefix("design ") for name in names)

    def split(self, rows: pd.DataFrame, names: Sequence[str]) -> list[tuple[str, pd.DataFrame]]:
        """The rows for each combination of these keys' values, with that combination in words."""
        if not names:
            return [("", rows)]
        return [
            (self.where(dict(zip(names, key, strict=True)), names), part)
            for key, part in rows.groupby(list(names), sort=False)
        ]

    def rivals(self, scored: pd.DataFrame) -> pd.DataFrame:
        """The rows that trade power against accuracy, as a circuit of other power shares their conditions."""
        circuits = scored.dropna(subset="power_w")
        if not all(map(self.is_listed, self.conditions)):  # conditions drawn at random are never the same twice
            return circuits[:0]
        groups = [rows for _, rows in self.split(circuits, self.conditions) if rows["power_w"].nunique() > 1]
        return pd.concat(groups) if groups else circuits[:0]
