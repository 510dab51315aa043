"""Read model files as foundries and users write them, into plain statements that any deck can hold.

Reading them here spares ngspice two traps: it cuts a `.lib` path at a space, and reads `2μ` (Greek mu) as 2.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from analogfe.errors import ConfigError, unknown

Statement = tuple[str, str]  # where it stands, and its text on one line

_COMMENT = re.compile(r"^\s*[*#$].*|(;|\s\$|//).*")
_WORD = re.compile(r"""["']([^"']*)["']|(\S+)""")
_MICRO = str.maketrans("µμ", "uu")
_DEFINITIONS = (".model", ".param", ".func", ".if", ".elseif", ".else", ".endif")
_MODEL_OPTION = re.compile(r"\b(?:scale|tnom|wnflag)=\S+")


def read_library(paths: Sequence[Path], sections: Sequence[str] = ()) -> list[str]:
    """The definitions in `paths` and in the named `.lib` sections, with every include expanded, in lower case.

    Each item is one statement or one whole subcircuit. Circuits, analyses and commands are left out.
    """
    reader = _Reader()
    known = section_names(paths)
    for section in sections:
        if section.lower() not in known:
            refusal = unknown("section", section, known) if known else f"there is no '.lib {section}', nor any section."
            raise ConfigError(f"{', '.join(map(str, paths))}: {refusal}")
    statements = [statement for path in paths for statement in reader.expand(path, "")]
    for section in map(str.lower, sections):
        statements += [s for path in paths if section in reader.parts(path) for s in reader.expand(path, section)]
    return list(_definitions(statements))


def section_names(paths: Sequence[Path]) -> list[str]:
    """The `.lib` sections that these files define."""
    return list(dict.fromkeys(name for path in paths for name in _Reader().parts(path) if name))


class _Reader:
    def __init__(self) -> None:
        self._files: dict[Path, dict[str, list[Statement]]] = {}

    def parts(self, path: Path) -> dict[str, list[Statement]]:
        """A file's statements by section; "" holds those outside every section."""
        if path not in self._files:
            parts: dict[str, list[Statement]] = {"": []}
            section = ""
            for place, text in _statements(path):
                keyword, *words = _words(text) if text[:4].lower() in (".lib", ".end") else [""]
                if keyword.lower() == ".lib" and len(words) == 1:
                    section = words[0].lower()
                    parts.setdefault(section, [])
                elif keyword.lower() == ".endl":
                    section = ""
                else:
                    parts[section].append((place, text))
            self._files[path] = parts
        return self._files[path]

    def expand(self, path: Path, section: str, callers: tuple[tuple[Path, str], ...] = ()) -> Iterator[Statement]:
        if (path.resolve(), section) in callers:
            raise ConfigError(f"{path} includes itself{f' in section {section}' if section else ''}.")
        for place, text in self.parts(path)[section]:
            if not re.match(r"\.(inc|include|lib)\s", text, re.IGNORECASE):
                yield place, text
                continue
            keyword, *words = _words(text)
            wanted = words.pop().lower() if keyword.lower() == ".lib" else ""
            target = path.parent / Path(" ".join(words).replace("\\", "/")).expanduser()
            if not target.is_file():
                raise ConfigError(f"{place}: there is no file {target}.")
            if wanted not in self.parts(target):
                raise ConfigError(f"{place}: {unknown('section', wanted, section_names([target]))}")
            yield from self.expand(target, wanted, (*callers, (path.resolve(), section)))


def _words(text: str) -> list[str]:
    return [quoted or bare for quoted, bare in _WORD.findall(text)]


def _statements(path: Path) -> list[Statement]:
    """Drop comments and join continuation lines."""
    try:
        content = path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise ConfigError(f"{path}: cannot read this model file: {error.strerror}.") from None
    if "\0" in content:
        raise ConfigError(f"{path} is not UTF-8 text. Save the model card as UTF-8 or plain ASCII.")
    statements: list[tuple[str, list[str]]] = []
    for number, line in enumerate(content.split("\n"), 1):
        text = _COMMENT.sub("", line).strip()
        if text.startswith("+") and statements:
            statements[-1][1].append(text[1:])
        elif text:
            statements.append((f"{path}, line {number}", [text]))
    return [(place, " ".join(pieces)) for place, pieces in statements]


def _definitions(statements: list[Statement]) -> Iterator[str]:
    block: list[str] = []
    depth, in_control = 0, False
    for place, written in statements:
        text = re.sub(r" ?= ?", "=", " ".join(written.translate(_MICRO).lower().split()))
        keyword = re.split(r"[ (]", text, maxsplit=1)[0]
        if in_control or keyword.startswith(".control"):
            in_control = keyword != ".endc"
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
