"""A user's SPICE file, read once into its subcircuits and parameters. Nothing in it is run.

Only what a chosen subcircuit uses is ever taken apart, so a test bench or a kit's models beside it do no harm.
"""

import hashlib
import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from analogfe.errors import ConfigError, unknown
from analogfe.spice.library import UNREAD, Library, Statement
from analogfe.spice.lines import PlacedError, at, split

_FUNCTION = re.compile(r"\.(?:func|param) (\w+) ?\(([\w, ]*)\)[ =]?(.+)")
_KIT_FILE = re.compile(r"\.(lib|ngspice|lib\.spice)[.,]( nor .*)?$")
_SCALE = re.compile(r"\bscale=(\S+)")
_HARMLESS = (".model", ".save", ".probe", ".nodeset", ".end")  # inside a subcircuit, they do not change it
_MOST_NAMES_SHOWN = 12


class Formula(NamedTuple):
    """The text of a parameter's value, or of a function of some `arguments`."""

    place: str
    text: str
    arguments: tuple[str, ...] = ()
    is_conditional: bool = False  # it stands under an `.if`


@dataclass(eq=False)
class Definition:
    """A subcircuit, or a file's top level. `declared` are the parameters on its first line."""

    name: str
    place: str
    pins: tuple[str, ...] = ()
    declared: tuple[str, ...] = ()
    parent: "Definition | None" = None
    parameters: dict[str, Formula] = field(default_factory=dict)
    functions: dict[str, Formula] = field(default_factory=dict)
    subcircuits: dict[str, "Definition"] = field(default_factory=dict)
    body: list[Statement] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)  # they are refused only if the subcircuit is used

    def find(self, name: str) -> "Definition | None":
        """The subcircuit that a name means here."""
        return self.subcircuits.get(name) or (self.parent.find(name) if self.parent else None)


@dataclass(frozen=True)
class SpiceFile:
    """A file with its includes. Two are equal if their paths and all their bytes are.

    It holds all that it read, so it serves on a machine that lacks the files. `unread` says why some includes are
    missing from it, which is usual for those of a kit.
    """

    path: Path
    digest: str
    files: tuple[Path, ...] = field(compare=False, repr=False)
    top: Definition = field(compare=False, repr=False)
    global_nets: frozenset[str] = field(compare=False, repr=False)
    scale: Formula | None = field(compare=False, repr=False)
    unread: tuple[str, ...] = field(compare=False, repr=False)

    def subcircuit(self, name: str) -> Definition:
        """The subcircuit of this name or, for an empty name, the only one."""
        known = self.top.subcircuits
        if not known:
            raise ConfigError(f"{self.path} has no .subckt line. Put the circuit in a subcircuit{self.unread_hint}")
        if not name and len(known) > 1:
            raise ConfigError(f"{self.path} has several subcircuits, so give `name`: {some_of(list(known))}")
        if name and name not in known:
            refusal = unknown("subcircuit", name, list(known)[-_MOST_NAMES_SHOWN:]).removesuffix(".")
            raise ConfigError(f"{self.path}: {refusal}{self.unread_hint}")
        return known[name] if name else next(iter(known.values()))

    @property
    def unread_of_user(self) -> list[str]:
        """Those of `unread` that do not look like a kit's: its files lie elsewhere, or are named as libraries are."""
        near = (reason for reason in self.unread if f"no file {self.path.parent}" in reason or ".param" in reason)
        return [reason for reason in near if not _KIT_FILE.search(reason)]

    @property
    def unread_hint(self) -> str:
        """The end of a message about a name that is not defined."""
        if not self.unread:
            return ""
        return f". It may be in an include that was not read: {' '.join(self.unread[:3]).removesuffix('.')}"


def some_of(names: list[str]) -> str:
    """Names for a message, cut short if there are many."""
    return ", ".join(names[:_MOST_NAMES_SHOWN]) + (", ..." if len(names) > _MOST_NAMES_SHOWN else "")


def read_spice_file(path: Path) -> SpiceFile:
    """Read a file and its includes."""
    if not os.path.isfile(path):  # noqa: PTH113  (Path.is_file raises for a name that is too long)
        raise ConfigError(f"there is no file {path}")
    library, reader = Library([path]), _Reader(path)
    for place, text in library.statements():
        reader.add(place, text)
    reader.finish()
    digest = hashlib.sha256(b"".join(hashlib.sha256(file.read_bytes()).digest() for file in library.files))
    found = reader.top, frozenset(reader.global_nets), reader.scale, tuple(reader.unread)
    return SpiceFile(path, digest.hexdigest()[:16], tuple(library.files), *found)


class _Reader:
    """Sorts statements into the subcircuits that hold them."""

    def __init__(self, path: Path) -> None:
        self.top = self._open = Definition("", str(path))
        self.global_nets: set[str] = set()
        self.scale: Formula | None = None
        self.unread: list[str] = []
        # xschem comments out the first and last line of its top level, so SPICE takes its commands to be outside it.
        self._schematic: Definition | None = None
        self._control_place = ""
        self._conditions = 0

    def add(self, place: str, text: str) -> None:
        keyword = re.split(r"[ (]", text, maxsplit=1)[0]
        if self._control_place:
            self._control_place = "" if keyword == ".endc" else self._control_place
        elif keyword == UNREAD:
            self._note_unread(text.removeprefix(UNREAD).strip())
        elif keyword == ".subckt":
            self._open = self._define(place, text)
        elif keyword == ".ends":
            self._open = self._open.parent or self.top
        elif keyword.startswith("**"):
            if self._open is self.top:
                self._schematic = self._define(place, text) if keyword == "**.subckt" else None
        elif keyword in (".param", ".params", ".func"):
            self._add_formulas(place, text)
        elif keyword == ".global":
            self.global_nets.update(text.split()[1:])
        elif keyword.startswith("."):
            self._add_command(place, keyword, text)
        elif holder := self._schematic if self._open is self.top else self._open:
            holder.body.append((place, text))

    def finish(self) -> None:
        if self._open is not self.top:
            unended = f", or the .control at {self._control_place} has no .endc" if self._control_place else ""
            raise PlacedError(f"{self._open.place}: the subcircuit {self._open.name} has no .ends line{unended}")

    def _note_unread(self, reason: str) -> None:
        self.unread.append(reason)
        if self._open is not self.top:
            self._open.faults.append(reason.removesuffix("."))

    def _define(self, place: str, text: str) -> Definition:
        with at(place):
            (_, *words), pairs = split(re.sub(r"^(\S+ [^\s(]+) ?\(([^()=]*)\)", r"\1 \2 ", text))
            if not words:
                raise ConfigError("this .subckt has no name")
        definition = Definition(words[0], place, tuple(words[1:]), tuple(pairs), self._open)
        definition.parameters = {name: Formula(place, value) for name, value in pairs.items()}
        if self._conditions:
            definition.faults.append(
                f"{place}: the subcircuit {definition.name} stands under an .if, which is not read"
            )
        self._open.subcircuits.setdefault(definition.name, definition)  # as in ngspice, the first one counts
        return definition

    def _add_formulas(self, place: str, text: str) -> None:
        is_conditional = self._conditions > 0
        if function := _FUNCTION.fullmatch(text):
            arguments = tuple(function[2].replace(",", " ").split())
            self._open.functions[function[1]] = Formula(place, function[3], arguments, is_conditional)
            return
        with suppress(ConfigError):
            words, pairs = split(text)
            self._open.parameters |= {name: Formula(place, value, (), is_conditional) for name, value in pairs.items()}
            if pairs and len(words) == 1:
                return
        self._note_unread(f"{place}: cannot read this line. Write it as `.param name=value`, with brackets closed.")

    def _add_command(self, place: str, keyword: str, text: str) -> None:
        if keyword == ".control":
            self._control_place = place
        self._conditions = max(0, self._conditions + (keyword == ".if") - (keyword == ".endif"))
        if keyword.startswith(".opt") and (scale := _SCALE.search(text)):
            self.scale = Formula(place, scale[1])
        elif self._open is not self.top and keyword not in _HARMLESS:
            self._open.faults.append(f"{place}: {keyword[:20]} cannot stand inside the subcircuit {self._open.name}")
        elif self._schematic and keyword == ".if":
            self._schematic.faults.append(f"{place}: .if cannot stand inside the subcircuit {self._schematic.name}")
