"""Quantities as people write them (`10 pF`, `2 µA`, `8ms`), as fields of validated models."""

import math
import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Any

from pydantic import GetCoreSchemaHandler
from pydantic_core import core_schema
from quantiphy import QuantiPhyError, Quantity


class _Quantity(Quantity):
    pass


# Without K, so that "300 K" is not read as 300,000.
_Quantity.set_prefs(input_sf="GMkmuµμnpfa", output_sf="GMkmunpfa", map_sf={"u": "µ"}, known_units=["m"])
_SPELLINGS = {"°C": ("C", "degC"), "dB SPL": ("dB",), "dBV/Pa": ("dB", "dBV")}


def parse(value: object, unit: str) -> float:
    """Read a number, or text with an optional SI prefix and `unit`, as a float in that unit."""
    if isinstance(value, bool):
        raise ValueError(f"expected a number{' in ' + unit if unit else ''}, not {str(value).lower()}")
    if not isinstance(value, str):
        try:
            number = float(value)  # type: ignore[arg-type]
        except TypeError:
            raise ValueError(f"expected a number, not {value!r}") from None
    elif "," in value:
        raise ValueError(f"'{value}' has a comma; write decimals with a point, and no thousands separator")
    else:
        number = _parse_text(value, unit)
    if not math.isfinite(number):
        raise ValueError(f"{value} is not a finite number")
    return number


@lru_cache(maxsize=4096)  # a search reads and writes the same values for every candidate
def _parse_text(text: str, unit: str) -> float:
    bare = text.strip().replace("−", "-")
    if not unit and bare.endswith("%"):
        return _parse_text(bare[:-1], "") / 100
    for spelling in (unit, *_SPELLINGS.get(unit, ())):
        if spelling and bare.lower().endswith(spelling.lower()) and (len(spelling) > 1 or bare.endswith(spelling)):
            bare = bare[: -len(spelling)]
            break
    bare = re.sub(r"(?<=[\d.])\s+(?=\D?\s*$)", "", bare).strip()
    if unit == "Hz":
        bare = bare.replace("K", "k")
    wanted = f"a value in {unit}" if unit else "a plain number"
    if not re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+|[GMkmuµμnpa])?|[\d.]+f", bare):
        raise ValueError(f"'{text}' is not {wanted}")
    try:
        # A unit is appended so that a final "m" is the prefix and not metres.
        return float(_Quantity(bare + "V"))
    except QuantiPhyError:
        raise ValueError(f"'{text}' is not {wanted}") from None


def render(value: float, unit: str, digits: int = 3) -> str:
    """Write a value with an SI prefix, to `digits` significant figures."""
    if unit in _SPELLINGS or unit in ("", "dB"):
        return f"{value:.{max(digits, 4)}g} {unit}".strip()
    return _with_prefix(float(value), unit, digits)


@lru_cache(maxsize=4096)
def _with_prefix(value: float, unit: str, digits: int) -> str:
    return str(_Quantity(value, unit).render(prec=digits - 1))


@dataclass(frozen=True)
class Unit:
    """Marks a float field as a quantity, with the range that it may take."""

    symbol: str
    low: float = -math.inf
    high: float = math.inf

    def parse(self, value: object) -> float:
        """A value in this unit, whether or not it is in range."""
        return parse(value, self.symbol)

    def read(self, value: object) -> float:
        number = self.parse(value)
        if not self.low <= number <= self.high:
            given, low, high = (render(v, self.symbol) for v in (number, self.low, self.high))
            raise ValueError(f"{given} is outside the allowed range, {low} to {high}")
        return number

    def write(self, value: float) -> str | float:
        """The most readable form that reads back as exactly `value`."""
        text = render(value, self.symbol, digits=12)
        return text if self.symbol and self.parse(text) == value else value

    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> core_schema.CoreSchema:
        writer = core_schema.plain_serializer_function_ser_schema(self.write, when_used="json")
        return core_schema.no_info_plain_validator_function(self.read, serialization=writer)


Amperes = Annotated[float, Unit("A", 1e-13, 1e-5)]
Farads = Annotated[float, Unit("F", 1e-14, 1e-9)]
Hertz = Annotated[float, Unit("Hz", 0.1, 1e5)]
Metres = Annotated[float, Unit("m", 1e-8, 1e-3)]
Seconds = Annotated[float, Unit("s", 1e-5, 3600)]
Volts = Annotated[float, Unit("V", 1e-6, 100)]
