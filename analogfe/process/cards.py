"""What a model card says about its transistors: names, pins, size bins and scale."""

import re
from dataclasses import dataclass

from analogfe.errors import ConfigError, unknown
from analogfe.process.description import KitDevice
from analogfe.spice.text import spice_number, wrapped

_GEOMETRY = ("w", "l", "ad", "as", "pd", "ps")
_NAMED = re.compile(r"\.(model|subckt) ([^\s(]+?)(?:\.\d+)?[\s(]")  # a bin's number is not part of the name
_MOSFET = re.compile(r"^\.model \S+ [np]mos\b.*", re.MULTILINE)


@dataclass(frozen=True)
class Card:
    """The definitions of one corner, as `read_library` gives them."""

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
        header = definition.split("\n")[0]
        parameters = tuple(key for key in _GEOMETRY if not subcircuit or f" {key}=" in header)
        if parameters[:2] != ("w", "l"):
            raise ConfigError(f"{self.source}: subcircuit {model} must take its size as parameters w and l.")
        # BSIM3 has delvto from version 3.2, and BSIM4 from 4.5.
        has_delvto = not subcircuit and bool(re.search(r"\bversion=(3\.[23]|4\.[5-8])", definition))
        scale_m = next(reversed(self._numbers("scale")), 1.0)
        return KitDevice(
            model=model, subcircuit=subcircuit, has_delvto=has_delvto, parameters=parameters, scale_m=scale_m
        )

    def only(self, *names: str) -> "Card":
        """Without the models and subcircuits that the named ones do not use."""
        by_name: dict[str, list[str]] = {}
        for definition in self.definitions:
            by_name.setdefault(_name(definition), []).append(definition)
        used, pending = {""}, set(names)
        while pending:
            used |= pending
            bodies = [body for name in pending for body in by_name[name] if body.startswith(".subckt")]
            pending = {word for body in bodies for word in body.split() if word in by_name} - used
        return Card(self.source, [definition for definition in self.definitions if _name(definition) in used])

    def bin_edges_m(self, dimension: str) -> list[float]:
        """Where the models' bins of "w" or "l" begin and end, in order."""
        return sorted(set(self._numbers(f"{dimension}(?:min|max)")))

    def states(self, parameter: str) -> bool:
        """Whether every transistor model sets a parameter that matches this pattern."""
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

    def _numbers(self, parameter: str) -> list[float]:
        found = re.findall(rf"[\s(]{parameter}=([^\s)]+)", "\n".join(self.definitions))
        return [number for number in map(spice_number, found) if number is not None]

    def _transistors(self, kind: str) -> dict[str, str]:
        """Models of this kind, and four-pin subcircuits around one; a subcircuit hides a model of the same name."""
        pattern = re.compile(rf"^\.model \S+ {kind}\b", re.MULTILINE)
        models = {_name(definition): definition for definition in self.definitions if pattern.match(definition)}
        wrappers = {}
        for definition in self.definitions:
            if re.match(r"\.subckt \S+( [^\s=:]+){4}( \S*[=:]|\n)", definition):
                inner = re.findall(r"^m\S*(?: \S+){4} (\S+)", definition, re.MULTILINE)
                if len(inner) == 1 and (inner[0] in models or pattern.search(definition)):
                    wrappers[_name(definition)] = definition
        return models | wrappers


def _name(definition: str) -> str:
    match = _NAMED.match(definition)
    return match[2] if match else ""
