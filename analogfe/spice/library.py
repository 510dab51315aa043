"""Read model files as foundries and users write them, into plain statements that any deck can hold.

Parameters and expressions are left for ngspice to evaluate. Includes are expanded here, so that no command in a kit
reaches ngspice, and to spare it two traps: it cuts a `.lib` path at a space, and reads `2μ` (Greek mu) as 2.
"""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from analogfe.errors import ConfigError, unknown

Statement = tuple[str, str]  # where it stands, and its text on one line

# Limits on one corner with its includes expanded. One of sky130 has about 170 includes and 5 MB.
MOST_NESTING = 50
MOST_INCLUDES = 10_000
MOST_STATEMENTS = 1_000_000
MOST_BYTES = 200_000_000

UNREAD = "*unread"  # starts the statement that stands for an include which could not be read, and gives the reason

_INCLUDE = re.compile(r"\.(?:inc|incl|include|lib)\s", re.IGNORECASE)
_UP_TO_PATH = re.compile(rf"""\s*{_INCLUDE.pattern}\s*("[^"]*"|'[^']*'|[^\s;]+)""", re.IGNORECASE)
_COMMENT = re.compile(r"^\s*[*#$].*|(;|\s\$|//).*")
_COMMENTED_SUBCIRCUIT = re.compile(r"\*\*\.(subckt|ends)\b", re.IGNORECASE)  # xschem's top level
_WORD = re.compile(r"""["']([^"']*)["']|(\S+)""")
_MICRO = str.maketrans("µμ", "uu")
_DEFINITIONS = (".model", ".param", ".func", ".if", ".elseif", ".else", ".endif")
_MODEL_OPTION = re.compile(r"\b(?:scale|tnom|wnflag)=\S+")
_LANGUAGE = re.compile(r"simulator\s+lang\s*=\s*(\w+)", re.IGNORECASE)
_SPECTRE = re.compile(r"""model \S+ \S+ (\{|type ?=)|inline subckt |(ahdl_)?include ["']""")


class Library:
    """A kit's model files. Each is read once, however many corners include it."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self.paths = list(paths)
        self._sections: dict[Path, dict[str, list[Statement]]] = {}

    def __str__(self) -> str:
        return ", ".join(map(str, self.paths))

    @property
    def section_names(self) -> list[str]:
        """The `.lib` sections that the named files define."""
        return list(dict.fromkeys(name for path in self.paths for name in self.sections(path) if name))

    @property
    def files(self) -> list[Path]:
        """Every file that has been read so far."""
        return list(self._sections)

    def definitions(self, sections: Sequence[str] = ()) -> list[str]:
        """What the files define outside any section and in those named, with every include expanded, in lower case.

        Each item is one statement or one whole subcircuit. Circuits, analyses and commands are left out.
        """
        known = self.section_names
        for section in sections:
            if not known:
                raise ConfigError(f"{self}: there is no '.lib {section}', nor any section.")
            if section.lower() not in known:
                raise ConfigError(f"{self}: {unknown('section', section, known)}")
        expansion = _Expansion(self)
        for section in ("", *map(str.lower, sections)):
            for path in self.paths:
                if section in self.sections(path):
                    expansion.add(path, section)
        return list(_definitions(expansion.statements))

    def statements(self) -> list[Statement]:
        """All that the files hold outside any section, in lower case, with the includes that can be read expanded."""
        expansion = _Expansion(self, needs_includes=False)
        for path in self.paths:
            expansion.add(path, "")
        return [(place, text if text.startswith(UNREAD) else _plain(text)) for place, text in expansion.statements]

    def sections(self, path: Path) -> dict[str, list[Statement]]:
        """A file's statements by section; "" holds those outside every section."""
        key = Path(os.path.realpath(path))
        if key not in self._sections:
            self._sections[key] = _by_section(path, _statements(path))
        return self._sections[key]


def read_library(paths: Sequence[Path], sections: Sequence[str] = ()) -> list[str]:
    """The definitions of one corner; see `Library.definitions`."""
    return Library(paths).definitions(sections)


class _Expansion:
    """Collects statements through their includes, within the limits."""

    def __init__(self, library: Library, needs_includes: bool = True) -> None:
        self.library, self.needs_includes = library, needs_includes
        self.statements: list[Statement] = []
        self._includes = self._bytes = 0

    def add(self, path: Path, section: str, callers: tuple[tuple[Path, str], ...] = ()) -> None:
        here = path.resolve(), section
        if here in callers:
            raise ConfigError(f"{path} includes itself{f' in section {section}' if section else ''}.")
        if len(callers) > MOST_NESTING:
            raise ConfigError(f"{self.library}: includes are nested more than {MOST_NESTING} deep, at {path}.")
        statements = self.library.sections(path)[section]
        self._includes += bool(callers)
        self._bytes += sum(len(text) for _, text in statements)
        self._check_size(len(self.statements) + len(statements))
        for place, text in statements:
            if not _INCLUDE.match(text):
                self.statements.append((place, text))
                continue
            try:
                included = self._included(path, place, text)
            except ConfigError as error:
                if self.needs_includes:
                    raise
                self._includes += 1
                self._check_size(len(self.statements))
                self.statements.append((place, f"{UNREAD} {error}"))
            else:
                self.add(*included, (*callers, here))

    def _included(self, path: Path, place: str, text: str) -> tuple[Path, str]:
        """The file and section that an `.include` or `.lib` statement asks for."""
        keyword, *words = _words(text)
        section = words.pop().lower() if keyword.lower() == ".lib" and len(words) > 1 else ""
        target = _located(path, " ".join(words))
        if not os.path.isfile(target):  # noqa: PTH113  (Path.is_file raises for a folder that may not be read)
            if variable := re.search(r"\$[{:]*(\w+)", str(target)):
                raise ConfigError(f"{place}: the path needs the environment variable {variable[1]}, which is not set.")
            unclosed = ", nor an .endl that ends such a section" if keyword.lower() == ".lib" and not section else ""
            raise ConfigError(f"{place}: there is no file {target}{unclosed}.")
        known = self.library.sections(target)
        if section not in known:
            raise ConfigError(f"{place}: {unknown('section', section, filter(None, known))}")
        return target, section

    def _check_size(self, statements: int) -> None:
        for count, limit, what in (
            (self._includes, MOST_INCLUDES, "includes"),
            (statements, MOST_STATEMENTS, "statements"),
            (self._bytes, MOST_BYTES, "bytes"),
        ):
            if count > limit:
                advice = "Look for a file that is included many times."
                raise ConfigError(f"{self.library} expands to more than {limit:,} {what}. {advice}")


def _located(parent: Path, written: str) -> Path:
    """The path of an include. As in ngspice, it may use `~` and environment variables such as `$PDK_ROOT`."""
    return parent.parent / os.path.expanduser(os.path.expandvars(written.replace("\\", "/")))  # noqa: PTH111


def _words(text: str) -> list[str]:
    return [quoted or bare for quoted, bare in _WORD.findall(text)]


def _by_section(path: Path, statements: list[Statement]) -> dict[str, list[Statement]]:
    """Split a file at `.lib NAME` and `.endl`. In LTspice's files, `.lib FILE` is an include instead."""
    ends = [index for index, (_, text) in enumerate(statements) if text[:5].lower() == ".endl"]
    closed = {word.lower() for index in ends for word in _words(statements[index][1])[1:]}
    sections: dict[str, list[Statement]] = {"": []}
    section = ""
    for index, (place, text) in enumerate(statements):
        keyword, *words = _words(text) if text[:4].lower() in (".lib", ".end") else [""]
        opens = keyword.lower() == ".lib" and len(words) == 1 and bool(ends) and index < ends[-1]
        if opens and (words[0].lower() in closed or not ("." in words[0] and _located(path, words[0]).is_file())):
            section = words[0].lower()
            sections.setdefault(section, [])
        elif keyword.lower() == ".endl":
            section = ""
        else:
            sections[section].append((place, text))
    return sections


def _statements(path: Path) -> list[Statement]:
    """Drop comments and join continuation lines."""
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            content = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise ConfigError(f"{path}: cannot read this file: {error.strerror}.") from None
    if "\0" in content:
        raise ConfigError(f"{path} is not UTF-8 text. Save it as UTF-8 or plain ASCII.")
    if len(content) > MOST_BYTES:
        raise ConfigError(f"{path} has more than {MOST_BYTES:,} bytes, which is too large for a SPICE file.")
    statements: list[tuple[str, list[str]]] = []
    spectre = path.suffix.lower() == ".scs"  # such a file is in Spectre's language until it says otherwise
    for number, line in enumerate(content.split("\n"), 1):
        text = _uncommented(line)
        if line.startswith("*+") and statements and _COMMENTED_SUBCIRCUIT.match(statements[-1][1][0]):
            text = line[1:]
        if language := _LANGUAGE.match(text):
            spectre = language[1].lower() == "spectre"
        elif text and (spectre or _SPECTRE.match(text)):
            raise ConfigError(
                f"{path}, line {number}: this is Spectre syntax, which ngspice cannot read. "
                "Give the kit's ngspice or HSPICE models."
            )
        elif text.startswith("+") and statements:
            statements[-1][1].append(text[1:])
        elif text:
            statements.append((f"{path}, line {number}", [text]))
    return [(place, " ".join(pieces)) for place, pieces in statements]


def _uncommented(line: str) -> str:
    if include := _UP_TO_PATH.match(line):  # in a path, `$` and `//` start no comment
        return (include[0] + _COMMENT.sub("", line[include.end() :])).strip()
    if _COMMENTED_SUBCIRCUIT.match(line):
        return line.strip()
    return _COMMENT.sub("", line).strip()


def _plain(text: str) -> str:
    """A statement in lower case, with single spaces and none around `=`."""
    return re.sub(r" ?= ?", "=", " ".join(text.translate(_MICRO).lower().split()))


def _definitions(statements: list[Statement]) -> Iterator[str]:
    block: list[str] = []
    depth, in_control = 0, False
    for place, written in statements:
        text = _plain(written)
        keyword = re.split(r"[ (]", text, maxsplit=1)[0]
        if in_control or keyword.startswith(".control"):
            in_control = not keyword.startswith(".endc")
            continue
        depth += keyword == ".subckt"
        if keyword.startswith(".opt") and (options := _MODEL_OPTION.findall(text)):
            yield f".options {' '.join(options)}"
        elif keyword in _DEFINITIONS or (depth and (keyword in (".subckt", ".ends") or keyword[:1].isalpha())):
            if odd := re.search(r"\S*[^ -~]\S*", text):
                raise ConfigError(f"{place}: SPICE would misread {odd[0]!r}. Use plain ASCII, and write micro as 'u'.")
            block.append(text)
            depth -= keyword == ".ends"
            if not depth:
                yield "\n".join(block)
                block = []
        elif keyword.startswith(".") or "=" not in keyword:
            continue
        else:
            raise ConfigError(f"{place}: '{written[:40]}' continues a statement, so it must start with '+'.")
    if block:
        raise ConfigError(f"'{block[0][:40]}' has no .ends line.")
