"""The parameters that a subcircuit offers: its own, and those of the file that it uses."""

from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from analogfe.errors import ConfigError
from analogfe.spice.expressions import names_in
from analogfe.spice.flattening import MOST_DEPTH, MOST_ELEMENTS
from analogfe.spice.lines import Line, split
from analogfe.spice.netlists import Definition, SpiceFile

_UNITS = {"r": "Ω", "c": "F", "i": "A", "v": "V"}


class Offered(NamedTuple):
    """A parameter has a `unit` if it is the whole value of some R, C, I or V."""

    unit: str
    is_used: bool


@lru_cache(maxsize=16)
def offered(file: SpiceFile, name: str) -> dict[str, Offered]:
    """The parameters that can be set for one of a file's subcircuits."""
    definition = file.subcircuit(name)
    uses = _Uses()
    own = uses.within(definition, 0)
    outer = _with_formulas(uses.from_outside(definition, 0), file.top)
    found = {key: Offered(own.get(key, ""), key in own) for key in definition.parameters}
    return found | {key: Offered(outer[key], True) for key in file.top.parameters if key in outer and key not in found}


class _Uses:
    """The names that subcircuits read, each with its unit if that is known."""

    def __init__(self) -> None:
        self._found: dict[Definition, dict[str, str]] = {}

    def within(self, definition: Definition, depth: int) -> dict[str, str]:
        if definition not in self._found and depth <= MOST_DEPTH:
            self._found[definition] = {}  # in case it holds itself
            used: dict[str, str] = {}
            for _, text in definition.body[:MOST_ELEMENTS]:
                with suppress(ConfigError):  # flattening refuses the line
                    for name, unit in self._of_line(definition, split(text), depth):
                        used[name] = used.get(name) or unit
            self._found[definition] = _with_formulas(used, definition)
        return self._found.get(definition, {})

    def from_outside(self, definition: Definition, depth: int) -> dict[str, str]:
        formulas = definition.parameters
        return {
            name: unit
            for name, unit in self.within(definition, depth).items()
            if name not in formulas or name in names_in(formulas[name].text)
        }

    def _of_line(self, holder: Definition, line: Line, depth: int) -> list[tuple[str, str]]:
        letter = line.words[0][0] if line.words else ""
        texts = [(text, "") for text in line.pairs.values()]
        if letter in _UNITS:
            values = [*line.words[3:], *(text for key, text in line.pairs.items() if key in (letter, "dc"))]
            texts += [(text, _UNITS[letter]) for text in values]
        inherited = []
        if letter == "x" and (called := holder.find(line.words[-1])):
            texts += [(text, self.within(called, depth + 1).get(key, "")) for key, text in line.pairs.items()]
            inherited = [use for use in self.from_outside(called, depth + 1).items() if use[0] not in line.pairs]
        return [*inherited, *(use for text, unit in texts for use in _of_value(text, unit))]


def _of_value(text: str, unit: str) -> list[tuple[str, str]]:
    return [(name, unit if name == text.strip("{}' ") else "") for name in names_in(text)]


def _with_formulas(used: dict[str, str], definition: Definition) -> dict[str, str]:
    """Add the names that the used ones depend on."""
    used, formulas = dict(used), definition.functions | definition.parameters
    waiting = list(used)
    while waiting:
        name = waiting.pop()
        for other, unit in _of_value(formulas[name].text, used[name]) if name in formulas else ():
            if other not in used:
                waiting.append(other)
            used[other] = used.get(other) or unit
    return used
