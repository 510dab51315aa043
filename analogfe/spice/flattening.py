"""A subcircuit as a flat list of elements, with every nested subcircuit opened and every value worked out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any, Literal

import numpy as np

from analogfe.errors import ConfigError
from analogfe.spice.lines import Line, at, split
from analogfe.spice.netlists import Definition, Formula, SpiceFile
from analogfe.spice.scopes import Scope

MOST_ELEMENTS = 20_000
MOST_DEPTH = 30
MOST_CHARACTERS = 20_000  # of one element, with its continuation lines
GROUND = "0"
GROUNDS = (GROUND, "gnd")

_WHAT_IS_READ = "A subcircuit may hold the process's devices, other subcircuits, R, C, and DC sources"
_NOT_READ = {
    "b": "a behavioural source",
    "d": "a diode",
    "l": "an inductor",
    "q": "a bipolar transistor",
    **dict.fromkeys("efgh", "a controlled source"),
    **dict.fromkeys("sw", "a switch"),
}
_DIFFUSIONS = ("ad", "as", "pd", "ps")
# Series resistance and stress. The process's tables hold its own.
_LAYOUT = ("nrd", "nrs", "sa", "sb", "sd", "sca", "scb", "scc")
_VALUE_KEYS = {"r": ("r", "resistance"), "c": ("c", "cap", "capacitance"), "i": ("dc",), "v": ("dc",)}
_WITHOUT_EFFECT = ("ic", "ac")  # on an operating point, and on a transient that starts from it


@dataclass(frozen=True, eq=False)
class Element:
    """One of the process's devices, with its `model` and `parameters`, or a plain element with its `value`.

    `name` and `nets` start with the instances around them, as in `x1 x2 tail`. There are `copies` in parallel.
    Each number is a float, or an array over the channels.
    """

    place: str
    name: str
    kind: Literal["device", "r", "c", "i", "v"]
    nets: tuple[str, ...]
    copies: Any
    value: Any = 0.0
    model: str = ""
    parameters: Mapping[str, Any] = field(default_factory=dict)
    diffusions: Mapping[str, Any] = field(default_factory=dict)  # a transistor's ad, as, pd and ps


def top_scope(file: SpiceFile, definition: Definition, given: Mapping[str, Any]) -> Scope:
    """The parameters of a subcircuit. A `given` one that is not its own replaces the file's `.param`."""
    own = {name: value for name, value in given.items() if name in definition.parameters}
    others = {name: value for name, value in given.items() if name not in own}
    outer = Scope(file.top.parameters, file.top.functions, given=others, hint=file.unread_hint)
    return Scope(definition.parameters, definition.functions, outer, own)


def flatten(file: SpiceFile, name: str, given: Mapping[str, Any], devices: Sequence[str]) -> list[Element]:
    """The elements of a subcircuit. `devices` names the process's, whose definitions in the file are ignored."""
    definition, flattener = file.subcircuit(name), _Flattener(file, devices)
    flattener.add(_Instance((definition,), "", {}, top_scope(file, definition, given), 1.0, ""))
    return flattener.elements


@dataclass(frozen=True)
class _Instance:
    definitions: tuple[Definition, ...]  # its own is last
    prefix: str
    pins: Mapping[str, str]
    scope: Scope
    copies: Any
    called_at: str  # the outermost X line that leads to it


class _Flattener:
    def __init__(self, file: SpiceFile, devices: Sequence[str]) -> None:
        self._file, self._devices, self._count = file, devices, 0
        self.elements: list[Element] = []

    def add(self, instance: _Instance) -> None:
        definition, names = instance.definitions[-1], set()
        if definition.faults:
            raise ConfigError(definition.faults[0])
        for own_place, text in definition.body:
            place = f"{own_place} (reached from {instance.called_at})" if instance.called_at else own_place
            with at(place):
                self._count += 1
                if self._count > MOST_ELEMENTS:
                    raise ConfigError(f"the circuit has more than {MOST_ELEMENTS:,} elements and instances")
                if len(text) > MOST_CHARACTERS:
                    raise ConfigError(f"this statement has more than {MOST_CHARACTERS:,} characters")
                line = split(text)
                if not line.words:
                    raise ConfigError(f"'{text[:40]}' continues a statement, so it must start with '+'")
                if line.words[0] in names:
                    raise ConfigError(f"there are two elements named {line.words[0]} in {definition.name}")
                names.add(line.words[0])
                inner = self._add_line(instance, place, line)
            if inner:
                self.add(inner)

    def _add_line(self, instance: _Instance, place: str, line: Line) -> _Instance | None:
        """Add an element, or else return the instance that the line calls."""
        name, *words = line.words
        letter = name[0]
        if letter not in "mnxrciv":
            raise ConfigError(f"{name[:40]} is {_NOT_READ.get(letter, 'no element that can be read')}. {_WHAT_IS_READ}")
        if len(words) < (1 if letter == "x" else 2):
            raise ConfigError(f"{name} lacks its nets")
        if letter not in "iv" and words[-1] in self._devices:
            self.elements.append(self._device(instance, place, line))
        elif letter in "rciv":
            self.elements.append(self._plain(instance, place, line))
        elif letter == "x" and (definition := instance.definitions[-1].find(words[-1])):
            return self._called(instance, place, line, definition)
        else:
            raise self._unknown(words[-1], self._file.unread_hint if letter == "x" else "")
        return None

    def _unknown(self, model: str, hint: str = "") -> ConfigError:
        alike = get_close_matches(model, self._devices, n=1, cutoff=0.8)
        advice = f". Did you mean '{alike[0]}'?" if alike else f". If it is another kit's, set `process`{hint}"
        return ConfigError(
            f"'{model[:60]}' is no subcircuit of the file, and no device of the design's process, which has "
            f"{', '.join(self._devices)}{advice}"
        )

    def _net(self, instance: _Instance, net: str) -> str:
        if net in GROUNDS:
            return GROUND
        if net in self._file.global_nets:
            return net
        return instance.pins.get(net, instance.prefix + net)

    def _called(self, outer: _Instance, place: str, line: Line, definition: Definition) -> _Instance:
        name, *nets, _ = line.words
        if definition in outer.definitions:
            raise ConfigError(f"the subcircuit {definition.name} holds itself")
        if len(outer.definitions) > MOST_DEPTH:
            raise ConfigError(f"subcircuits are nested more than {MOST_DEPTH} deep")
        if len(nets) != len(definition.pins):
            raise ConfigError(f"{name} has {len(nets)} nets, but {definition.name} has {len(definition.pins)} pins")
        pairs, copies = dict(line.pairs), outer.copies
        if "m" in pairs and "m" not in definition.declared:  # a subcircuit that declares `m` applies it itself
            copies = copies * _count(outer.scope, pairs.pop("m"))
        formulas = definition.parameters | {key: Formula(place, text) for key, text in pairs.items()}
        pins = {pin: self._net(outer, net) for pin, net in zip(definition.pins, nets, strict=True)}
        scope = Scope(formulas, definition.functions, outer.scope)
        prefix = f"{outer.prefix}{name} "
        return _Instance((*outer.definitions, definition), prefix, pins, scope, copies, outer.called_at or place)

    def _device(self, instance: _Instance, place: str, line: Line) -> Element:
        name, *nets, model = line.words
        pairs = {key: text for key, text in line.pairs.items() if key not in _LAYOUT}
        scope = instance.scope
        if name.startswith("x"):
            scope = Scope({key: Formula(place, text) for key, text in pairs.items()}, {}, scope)
            pairs = {key: key for key in pairs}
        # xschem writes one number as both `mult` and `m`.
        count = pairs.pop("m", pairs.pop("mult", "1"))
        parameters = {key: scope.number(text) for key, text in pairs.items()}
        nodes, copies = tuple(self._net(instance, net) for net in nets), instance.copies * _count(scope, count)
        diffusions = {key: parameters.pop(key) for key in _DIFFUSIONS if key in parameters}
        return Element(
            place,
            instance.prefix + name,
            "device",
            nodes,
            copies,
            model=model,
            parameters=parameters,
            diffusions=diffusions,
        )

    def _plain(self, instance: _Instance, place: str, line: Line) -> Element:
        name, first, second, *words = line.words
        kind: Any = name[0]
        pairs = {key: text for key, text in line.pairs.items() if key not in _WITHOUT_EFFECT}
        copies = instance.copies * _count(instance.scope, pairs.pop("m", "1"))
        if kind in "iv":
            words = _dc_words(name, [*words, *(word for key in pairs for word in pairs[key].split() if key == "dc")])
            pairs.pop("dc", None)
        words += [pairs.pop(key) for key in _VALUE_KEYS[kind] if key in pairs]
        if kind in "rc" and words and words[-1].isidentifier() and (len(words) > 1 or {"w", "l"} & set(pairs)):
            raise self._unknown(words[-1])
        if len(words) != 1:
            raise ConfigError(f"{name} needs two nets and one value")
        if extra := [key for key, text in pairs.items() if text != "0"]:
            raise ConfigError(f"{name} has `{extra[0]}`, which is not read. Give it only a value, and `m` if need be")
        nets = self._net(instance, first), self._net(instance, second)
        return Element(place, instance.prefix + name, kind, nets, copies, instance.scope.number(words[0]))


def _count(scope: Scope, text: str) -> Any:
    count = scope.number(text)
    if np.min(count) <= 0:
        raise ConfigError(f"m is {np.min(count):g}, but it must be above 0")
    return count


def _dc_words(name: str, words: list[str]) -> list[str]:
    """The value of a source, from forms such as `1n`, `dc 1n` and `dc 1n ac 1`."""
    words = [word for word in words if word != "dc"]
    for word in words:
        if (shape := word.partition("(")[0]) in ("sin", "sine", "pulse", "pwl", "sffm", "am", "trnoise", "trrandom"):
            raise ConfigError(f"{name} is a {shape} source, but only DC sources are read. Move it to the test bench")
    words = words[: words.index("ac")] if "ac" in words else words
    if words and words[0].partition("(")[0] == "exp":
        raise ConfigError(f"{name} is an exp source, but only DC sources are read. Put an expression in braces")
    return words or ["0"]
