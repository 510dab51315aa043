"""A kit's capacitors and resistors: their values from the sizes that a netlist gives them."""

from collections.abc import Mapping
from typing import Literal

import numpy as np

from analogfe.errors import ConfigError
from analogfe.process.records import Name, Record
from analogfe.process.tables import TEMPERATURES_C
from analogfe.units import render

Value = float | np.ndarray
Parameters = Mapping[str, Value]

_SIZES_M = 1e-8, 1.0  # anything outside is a mistake of units
# The width and length at which a corner's factor is stated, if no size is given.
_USUAL_SIZE_M = {"capacitor": (30e-6, 30e-6), "resistor": (1e-6, 100e-6)}


def plate_terms(width_m: Value, length_m: Value) -> list[Value]:
    """What a plate's capacitance is a weighted sum of: its area, each pair of edges, and its corners."""
    return [width_m * length_m, width_m, length_m, np.ones_like(width_m * length_m)]


def plate_f(coefficients: np.ndarray, width_m: Value, length_m: Value) -> Value:
    return sum(weight * term for weight, term in zip(coefficients, plate_terms(width_m, length_m), strict=True))


def strip_ohm(coefficients: np.ndarray, width_m: Value, length_m: Value) -> Value:
    sheet_ohm, ends_ohm_m, narrowing_m = coefficients
    return (sheet_ohm * length_m + ends_ohm_m) / (width_m - narrowing_m)


class Passive(Record, frozen=True):
    """One of a kit's capacitors or resistors, as ngspice measured it.

    `parameters` are those of an instance as a netlist writes them, in lower case and without `m`.
    """

    model: Name
    kind: Literal["capacitor", "resistor"]
    pins: Literal[2, 3]  # a third is the substrate
    subcircuit: bool  # else a `.model` for an R or C element
    scale_m: float  # the kit's `.option scale`
    size_parameters: tuple[Name, Name]  # what it calls its width and length
    defaults: dict[str, float]  # any parameter but the sizes is honoured only at its default
    coefficients: tuple[tuple[tuple[float, ...], ...], ...]  # of `plate_f` or `strip_ohm`, by corner and temperature
    substrate: tuple[float, ...]  # of `plate_f`

    def value(self, parameters: Parameters) -> Value:
        """Farads or ohms, at the typical corner and 27 °C."""
        return self._value(0, 27.0, *self._size_m(parameters))

    def area_m2(self, parameters: Parameters) -> Value:
        """The drawn width times the drawn length."""
        width_m, length_m = self._size_m(parameters)
        return width_m * length_m

    def substrate_f(self, parameters: Parameters) -> Value:
        """Capacitance from the first two pins together to the third; 0 where there is none."""
        return plate_f(np.array(self.substrate), *self._size_m(parameters))

    def factor(self, corner: int, temperature_c: float, parameters: Parameters | None = None) -> Value:
        """What the corner with this index, and the temperature, multiply `value` by."""
        size_m = _USUAL_SIZE_M[self.kind] if parameters is None else self._size_m(parameters)
        return self._value(corner, temperature_c, *size_m) / self._value(0, 27.0, *size_m)

    def _value(self, corner: int, temperature_c: float, width_m: Value, length_m: Value) -> Value:
        # SPICE's temperature coefficients are a quadratic, which three temperatures fix.
        weights = np.linalg.solve(np.vander(TEMPERATURES_C).T, np.vander([temperature_c], 3)[0])
        law = plate_f if self.kind == "capacitor" else strip_ohm
        value = law(weights @ np.array(self.coefficients[corner]), width_m, length_m)
        if not np.all(value > 0):
            raise ConfigError(f"{self.model} is too small to have a value. Raise {' or '.join(self.size_parameters)}.")
        return value

    def _size_m(self, parameters: Parameters) -> tuple[Value, Value]:
        sizes = " and ".join(self.size_parameters)
        for name in sorted(parameters.keys() - set(self.size_parameters)):
            if name not in self.defaults:
                raise ConfigError(f"{self.model} cannot honour the parameter {name}. It takes {sizes}.")
            if np.any(parameters[name] != self.defaults[name]):
                raise ConfigError(f"{self.model} can honour the parameter {name} only at {self.defaults[name]:g}.")
        given = {**self.defaults, **parameters}
        for name in self.size_parameters:
            if name not in given:
                raise ConfigError(f"{self.model} needs the parameter {name}. It takes {sizes}.")
            for size_m in np.min(given[name]) * self.scale_m, np.max(given[name]) * self.scale_m:
                if not _SIZES_M[0] <= size_m < _SIZES_M[1]:
                    advice = f"In this kit, 2 µm is written {2e-6 / self.scale_m:g}."
                    raise ConfigError(f"{self.model}: {name} is {render(float(size_m), 'm')}. {advice}")
        width, length = (given[name] for name in self.size_parameters)
        return width * self.scale_m, length * self.scale_m
