"""What a model card says about its transistors: their names, pins and parameters, and what they depend on."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from analogfe.errors import ConfigError, unknown
from analogfe.process.description import KitDevice
from analogfe.process.transistors import POLARITIES, Polarity
from analogfe.spice.text import spice_number, wrapped

_GEOMETRY = ("w", "l", "ad", "as", "pd", "ps")
_NOISE_SERIES_OHM = 100  # lowers gm by 0.03 % at 100 nA
_NAMED = re.compile(r"\.(model|subckt) ([^\s(]+?)(?:\.\d+)?[\s(]")  # a bin's number is not part of the name
_MOSFET = re.compile(r"^\.model \S+ [np]mos\b.*", re.MULTILINE)
_FOUR_PINS = re.compile(r"\.subckt \S+( [^\s=:]+){4}( \S*[=:]|\n)")
_TRANSISTOR = re.compile(r"^([mn]\S*)(?: [^\s=]+){4} ([^\s=]+)(?!\S).*", re.MULTILINE)  # its name and its model
_ASSIGNED = re.compile(r"(\w+)(?:\([\w, ]*\))?=(?!=)")


@dataclass(frozen=True)
class Card:
    """The definitions of one corner, as `Library.definitions` gives them."""

    source: str
    definitions: list[str]

    @property
    def text(self) -> str:
        return wrapped("\n".join(self.definitions).split("\n"))

    def device(self, kind: str, name: str | None) -> KitDevice:
        """The "nmos" or "pmos" called `name`, or the card's only one."""
        choices = self._transistors(kind)
        if not choices:
            raise ConfigError(f"{self.source} defines no {kind.upper()} transistor.")
        if name is None and len(choices) > 1:
            raise ConfigError(
                f"{self.source} has several {kind.upper()} devices. Set {kind} to one of: {', '.join(choices)}."
            )
        model = next(iter(choices)) if name is None else name.lower()
        if model not in choices:
            raise ConfigError(f"{self.source}: {unknown(f'{kind.upper()} device', model, choices)}")
        definition = choices[model]
        subcircuit = definition.startswith(".subckt")
        accepted = parameter_defaults(definition) if subcircuit else _GEOMETRY
        parameters = tuple(key for key in _GEOMETRY if key in accepted)
        if parameters[:2] != ("w", "l"):
            raise ConfigError(f"{self.source}: subcircuit {model} must take its size as parameters w and l.")
        compiled = transistors_in(definition)[0][1].startswith("n") if subcircuit else not _MOSFET.match(definition)
        # BSIM3 has delvto from version 3.2, and BSIM4 from 4.5.
        has_delvto = not (subcircuit or compiled) and bool(re.search(r"\bversion=(3\.[23]|4\.[5-8])", definition))
        return KitDevice(
            model=model,
            subcircuit=subcircuit,
            compiled=compiled,
            has_delvto=has_delvto,
            parameters=parameters,
            scale_m=self.scale_m,
            noise_squares=self._noise_squares(definition),
        )

    def transistor(self, name: str) -> tuple[Polarity, KitDevice]:
        """The transistor called `name`, of either polarity."""
        choices = {model: polarity for polarity in POLARITIES for model in self._transistors(f"{polarity}mos")}
        if name.lower() not in choices:
            raise ConfigError(f"{self.source}: {unknown('transistor', name, choices)}")
        polarity = choices[name.lower()]
        return polarity, self.device(f"{polarity}mos", name)

    def subcircuit(self, name: str) -> str:
        """The definition of a subcircuit. Where there are two, ngspice uses the first."""
        return next(definition for definition in self._by_name[name] if definition.startswith(".subckt"))

    def only(self, *names: str) -> "Card":
        """Without the models, subcircuits and parameters that the named devices do not use."""
        used = {definition for definition in self.definitions if not _defined(definition)}
        pending = {*names, *_mentioned("\n".join(used))}
        seen: set[str] = set()
        while pending:
            seen |= pending
            found = {definition for name in pending for definition in self._by_name.get(name, ())} - used
            used |= found
            pending = {word for definition in found for word in _mentioned(definition)} - seen
        for definition in used:
            if element := re.search(r"^a\S*", definition, re.MULTILINE):  # some code models start programs
                raise ConfigError(
                    f"{self.source}: {name_of(definition)} holds the XSPICE element {element[0]}, which is not run."
                )
        return Card(self.source, [definition for definition in self.definitions if definition in used])

    def states(self, parameter: str) -> bool:
        """Whether every one of ngspice's own transistor models sets a parameter that matches this pattern."""
        models = _MOSFET.findall("\n".join(self.definitions))
        return all(re.search(rf"\b(?:{parameter})=", model) for model in models)

    def with_leakage(self, a_per_m2: float) -> "Card":
        """With the junctions' saturation current replaced by one that goes by area alone."""

        def replace(model: re.Match[str]) -> str:
            bsim4 = re.search(r"\blevel=[15]4\b", model[0])
            settings = f"jss={a_per_m2:g} jsd={a_per_m2:g}" if bsim4 else f"js={a_per_m2:g}"
            rest = re.sub(r"\bjs(wg?)?[sd]?=('[^']*'|\{[^}]*\}|[^\s)]+)", "", model[0])
            return re.sub(r"( [np]mos\b(?: ?\()?)", rf"\1 {settings} ", rest, count=1)

        return Card(self.source, [_MOSFET.sub(replace, definition) for definition in self.definitions])

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for definition in self.definitions:
            for name in _defined(definition):
                found[name].append(definition)
        return dict(found)

    @property
    def scale_m(self) -> float:
        """The option `scale`, by which ngspice multiplies every size."""
        written = re.findall(r"^\.options .*\bscale=(\S+)", "\n".join(self.definitions), re.MULTILINE)
        scale_m = spice_number(written[-1]) if written else 1.0
        if not scale_m:
            raise ConfigError(f"{self.source}: the option scale must be a positive number, not {written[-1]}.")
        return scale_m

    def _noise_squares(self, device: str) -> float:
        """The squares of drain and source that make `_NOISE_SERIES_OHM`, if a noise analysis needs them; else 0.

        In a noise analysis, ngspice gives a BSIM4 device with `tnoimod=1` and no series resistance one of 1 mΩ.
        Rounding errors across so little are as large as picoamperes, so that circuits do not converge.
        """
        if device.startswith(".subckt"):
            default = re.search(r"^\.(?:subckt|param).* nrd=(\S+)", device, re.MULTILINE)
            if not default or spice_number(default[1]) != 0:
                return 0
            model = transistors_in(device)[0][2]
            statements = (*device.split("\n"), *self.definitions)
            device = next(line for line in statements if line.startswith(".model") and name_of(line) == model)
        sheet = re.search(r"\brsh=([^\s)]+)", device)
        sheet_ohm = spice_number(sheet[1]) if sheet else None
        return _NOISE_SERIES_OHM / sheet_ohm if sheet_ohm and re.search(r"\btnoimod=1\b", device) else 0

    def _transistors(self, kind: str) -> dict[str, str]:
        """Models of this kind, and four-pin subcircuits around one; a subcircuit hides a model of the same name."""
        models = _models(self.definitions, kind)
        wrappers: dict[str, str] = {}
        for definition in filter(_FOUR_PINS.match, self.definitions):
            inner = transistors_in(definition)  # `.if` blocks may hold several forms of one transistor
            usable = models.keys() | _models(definition.split("\n"), kind)
            if len({match[1] for match in inner}) == 1 and all(match[2] in usable for match in inner):
                wrappers.setdefault(name_of(definition), definition)
        if wrappers:  # only its use shows that a compiled model is a transistor's
            models = {name: model for name, model in models.items() if _MOSFET.match(model)}
        return models | wrappers


def name_of(definition: str) -> str:
    """The name of a model or subcircuit, without a bin's number; "" for any other statement."""
    match = _NAMED.match(definition)
    return match[2] if match else ""


def transistors_in(subcircuit: str) -> list[re.Match[str]]:
    """The transistor lines of a subcircuit. Group 1 is the element's name, and group 2 its model's."""
    return list(_TRANSISTOR.finditer(subcircuit))


def _models(statements: list[str], kind: str) -> dict[str, str]:
    """The models of one polarity. Those compiled from Verilog-A, such as PSP, state theirs as `type=1` or `type=-1`."""
    sign = "-" if kind == "pmos" else r"\+?"
    pattern = re.compile(rf"\.model \S+ ({kind}\b|(?![np]mos\b).*[ (]type={sign}1\b)")
    return {name_of(statement): statement for statement in statements if pattern.match(statement)}


def parameter_defaults(subcircuit: str) -> dict[str, str]:
    """What an instance can set: ngspice treats `.param` lines in the body like defaults on the first line."""
    lines = (line for line in subcircuit.split("\n") if line.startswith((".subckt", ".param")))
    return {match[1]: line[match.end() :].split(" ")[0] for line in lines for match in _ASSIGNED.finditer(line)}


def _defined(definition: str) -> list[str]:
    """The names that a definition gives a meaning to. Options, functions and conditions have none, and always stay."""
    if definition.startswith(".param"):
        return _ASSIGNED.findall(definition)
    return [name] if (name := name_of(definition)) else []


def _mentioned(text: str) -> set[str]:
    """Every word that may name a parameter, and every word that may name a model or subcircuit."""
    return {*re.findall(r"[a-z_]\w*", text), *text.split()}
