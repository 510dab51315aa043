"""Have ngspice measure a kit's capacitors and resistors, and fit each with the textbook's formula."""

import re
from collections.abc import Sequence
from itertools import product
from typing import Literal, NamedTuple

import numpy as np

from analogfe.errors import ConfigError, unknown
from analogfe.process.cards import Card, name_of, parameter_defaults
from analogfe.process.osdi import loading_commands
from analogfe.process.passives import Passive, plate_f, plate_terms, strip_ohm
from analogfe.process.tables import TEMPERATURES_C
from analogfe.spice import run
from analogfe.spice.text import spice_number

_SIZE_PARAMETERS = (("w", "l"), ("c_width", "c_length"), ("r_width", "r_length"), ("width", "length"), ("wr", "lr"))
_SIZES_M = list(product((2e-6, 5e-6, 20e-6), (5e-6, 20e-6, 80e-6)))
_AC_HZ = 100.0
_MOST_MISFIT = 0.02
_MODEL = re.compile(r"\.model \S+ (r|res|c)\b")
_SUBCIRCUIT = re.compile(r"\.subckt \S+((?: [^\s=:]+){2,3})(?: \S*[=:]|\n)")


class _Call(NamedTuple):
    """How a deck calls a passive."""

    model: str
    element: str  # "x", "r" or "c"
    pins: Literal[2, 3]
    size_parameters: tuple[str, str]
    defaults: dict[str, float]


def passive_names(card: Card, names: Sequence[str]) -> list[str]:
    """The names as the card has them. One that is no capacitor or resistor with a size is refused."""
    return list(dict.fromkeys(_call(card, name.lower()).model for name in names))


def measure_passives(cards: Sequence[Card], models: Sequence[str], osdi: Sequence[str]) -> tuple[Passive, ...]:
    """The passives with these names. `cards` has one for each corner."""
    if not models:
        return ()
    calls = [_call(cards[0], model) for model in models]
    needed = [card.only(*models) for card in cards]
    siemens = np.array([[_admittances(card, calls, celsius, osdi) for celsius in TEMPERATURES_C] for card in needed])
    return tuple(_fitted(cards[0], call, siemens[:, :, index]) for index, call in enumerate(calls))


def _call(card: Card, model: str) -> _Call:
    choices = {name_of(item): item for item in reversed(card.definitions) if _MODEL.match(item)}
    choices |= {name_of(item): item for item in reversed(card.definitions) if _SUBCIRCUIT.match(item)}
    if model not in choices:
        refusal = unknown("capacitor or resistor", model, sorted(choices)) if choices else f"there is no {model}."
        raise ConfigError(f"{card.source}: {refusal} If it is in a section of its own, add that: typical=tt+res_tt.")
    header = _SUBCIRCUIT.match(choices[model])
    if not header:
        return _Call(model, choices[model].split()[2][0], 2, ("w", "l"), {})
    written = parameter_defaults(choices[model])
    sizes = next((pair for pair in _SIZE_PARAMETERS if written.keys() >= set(pair)), None)
    if sizes is None:
        pairs = ", ".join("/".join(pair) for pair in _SIZE_PARAMETERS)
        raise ConfigError(f"{card.source}: subcircuit {model} must take its width and length as one of {pairs}.")
    defaults = {name: value for name, text in written.items() if (value := spice_number(text)) is not None}
    return _Call(model, "x", 2 if len(header[1].split()) == 2 else 3, sizes, defaults)


def _admittances(card: Card, calls: list[_Call], temperature_c: float, osdi: Sequence[str]) -> np.ndarray:
    """Shaped (passive, size, 2): from the first pin to the second, and from both to the substrate."""
    lines = ["passives", loading_commands(osdi) + card.text, "vin in 0 0 ac 1"]
    instances = list(product(calls, _SIZES_M))
    for k, (call, size_m) in enumerate(instances):
        sizes = " ".join(f"{key}={m / card.scale_m:g}" for key, m in zip(call.size_parameters, size_m, strict=True))
        lines += [f"vend{k} end{k} 0 0", f"vsub{k} sub{k} 0 0"]
        if call.pins == 3:
            lines += [f"x{k} in end{k} 0 {call.model} {sizes}", f"xboth{k} in in sub{k} {call.model} {sizes}"]
        else:
            lines.append(f"{call.element}{k} in end{k} {call.model} {sizes}")
    lines += [".options gmin=1e-24", f".temp {temperature_c}", f".ac lin 1 {_AC_HZ} {_AC_HZ}", ".end\n"]
    (plot,) = run("\n".join(lines), stage=f"{card.source}, capacitors and resistors at {temperature_c:g} °C")
    siemens = [[plot[f"v{pin}{k}"][0] for pin in ("end", "sub")] for k in range(len(instances))]
    return np.reshape(siemens, (len(calls), len(_SIZES_M), 2))


def _fitted(card: Card, call: _Call, siemens: np.ndarray) -> Passive:
    """`siemens` is shaped (corner, temperature, size, 2)."""
    width_m, length_m = np.array(_SIZES_M).T
    through, farads = siemens[..., 0], siemens.imag / (2 * np.pi * _AC_HZ)
    if not np.abs(through).all():
        raise ConfigError(f"{card.source}: nothing flows between the first two pins of {call.model}.")
    is_capacitor = bool((through.imag > through.real).all())
    values = farads[..., 0] if is_capacitor else (1 / through).real
    fit, law = (_fit_plate, plate_f) if is_capacitor else (_fit_strip, strip_ohm)
    coefficients = np.apply_along_axis(fit, -1, values)
    misfit = np.abs(np.apply_along_axis(law, -1, coefficients, width_m, length_m) / values - 1).max()
    if not misfit < _MOST_MISFIT:
        formula = "area and perimeter" if is_capacitor else "a sheet resistance, end resistance and width offset"
        raise ConfigError(f"{card.source}: {call.model} is {misfit:.0%} away from what {formula} describe.")
    substrate_f = farads[0, TEMPERATURES_C.index(27), :, 1]
    return Passive(
        model=call.model,
        kind="capacitor" if is_capacitor else "resistor",
        pins=call.pins,
        subcircuit=call.element == "x",
        scale_m=card.scale_m,
        size_parameters=call.size_parameters,
        defaults=call.defaults,
        coefficients=coefficients.tolist(),
        substrate=tuple(_fit_plate(substrate_f)) if substrate_f.all() else (0, 0, 0, 0),
    )


def _fit_plate(farads: np.ndarray) -> np.ndarray:
    return _least_relative_error(plate_terms(*np.array(_SIZES_M).T), farads)


def _fit_strip(ohms: np.ndarray) -> np.ndarray:
    """R (W - narrowing) = sheet L + ends, which is linear in all three."""
    width_m, length_m = np.array(_SIZES_M).T
    return _least_relative_error([length_m, np.ones_like(ohms), ohms], ohms * width_m)


def _least_relative_error(terms: Sequence[float | np.ndarray], target: np.ndarray) -> np.ndarray:
    columns = np.array(terms).T / target[:, None]
    norms = np.linalg.norm(columns, axis=0)
    return np.linalg.lstsq(columns / norms, np.ones_like(target), rcond=None)[0] / norms
