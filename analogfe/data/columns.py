"""Which column of a clip table plays which role: as the user names it, else by its heading."""

import difflib
import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from analogfe.data.split_names import names_a_split
from analogfe.data.wording import some, warn
from analogfe.errors import ConfigError, DataError, unknown

Columns = Mapping[str, str] | str | None

ROLES = ("path", "label", "group", "fold", "start", "end", "duration")
# Headings are compared in lower case and without separators. Of a role's usual headings, the first one present wins.
USUAL_HEADINGS = {
    "path": (
        *("path", "filepath", "filename", "file", "paths", "slicefilename", "fname", "beginpath", "beginfile"),
        *(kind + ending for kind in ("audio", "wav") for ending in ("filepath", "path", "filename", "file", "")),
    ),
    "label": ("label", "class", "category", "labels"),
    "fold": ("fold", "folds", "split"),
    "group": ("group", "groups"),
}
# These count where no usual heading is present. They have no ranking, so two that disagree are refused.
_OTHER_HEADINGS = {
    "label": r"(scene|event|class|primary)label|(class|label)(name|id)|annotation",
    "fold": r"(k|cv)fold|fold(id|no|number)",
    "group": r"(speaker|subject|participant|patient|recording)(id)?|(group|client|fs|session)id|identifier|srcfile",
}
_TIME_UNIT = r"(time)?(in)?(s|secs?|seconds|ms|msec|milliseconds|samples?)?"
_TIME_HEADINGS = {
    "start": "(t|event)?(start|begin|onset)|tmin",
    "end": "(t|event)?(end|stop|offset)|tmax",
    "duration": "duration",
}
_ENDS_OF_A_SPAN = ("start", "end"), ("start", "stop"), ("begin", "end"), ("onset", "offset"), ("from", "to")
_HINTS = {
    "fold": ("fold", "istest", "istrain"),
    "group": ("group", "speaker", "recording", "session", "place", "location"),
}


def simplify(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading).lower()


def named_columns(columns: Columns) -> dict[str, str]:
    """Check the user's choice of columns, and return it by role. An empty name says that no column has the role."""
    if isinstance(columns, str):
        pairs = [item.partition("=") for item in columns.split(",") if item.strip()]
        if not all(equals for _, equals, _ in pairs):
            raise ConfigError(f"columns is {columns!r}. Give ROLE=NAME pairs, as in label=scene,group=place.")
        items = [(role, name) for role, _, name in pairs]
    elif isinstance(columns, Mapping | None):
        items = list((columns or {}).items())
    else:
        raise ConfigError(f"columns is {columns!r}. Give each role's column, as in {{'label': 'scene'}}.")
    named: dict[str, str] = {}
    for typed, name in items:
        if (role := str(typed).strip().lower()) not in ROLES:
            raise ConfigError(f"columns: {unknown('role', role, ROLES)} The role comes first, as in label=scene.")
        if role in named:
            raise ConfigError(f"columns names the {role} twice. Give one column for it.")
        named[role] = "" if name is None else str(name).strip()
    if named.get("path") == "":
        raise ConfigError("columns: path= needs the name of the column that holds the audio files.")
    return named


def headings_for(role: str, header: Collection[str], named: Mapping[str, str]) -> list[str]:
    """The simplified headings that may play a role."""
    if role in named:
        return [heading for heading in header if heading and heading == simplify(named[role])]
    # A column may be named for a second role, but is never guessed for one. Any path can also name the class.
    free = [heading for heading in header if role == "path" or heading not in map(simplify, named.values())]
    if role in _TIME_HEADINGS:
        return [heading for heading in free if re.fullmatch(f"({_TIME_HEADINGS[role]}){_TIME_UNIT}", heading)]
    usual = [heading for heading in USUAL_HEADINGS[role] if heading in free]
    if usual or role == "path":
        return usual[:1]
    return [heading for heading in free if re.fullmatch(_OTHER_HEADINGS[role], heading)]


def choose_columns(
    table: Path, headings: Mapping[str, str], cells: Mapping[str, Sequence[str]], named: Mapping[str, str]
) -> dict[str, str]:
    """The column of each role that has one. `headings`, as they were typed, and `cells` are keyed by simple heading."""
    for role, name in named.items():
        if name and not headings_for(role, headings, named):
            raise DataError(f"{table}: {unknown('column', name, filter(None, headings.values()))}")
    filled = [heading for heading in headings if any(cells[heading])]
    found = {
        role: headings_for(role, headings if role in ("path", "label", *named) else filled, named) for role in ROLES
    }
    if not found["fold"] and "fold" not in named:
        taken = found["path"] + found["label"]
        found["fold"] = [heading for heading in filled if heading not in taken and names_a_split(cells[heading])]
    _settle_times(table, found, headings, named)
    if not found["start"] and not {"start", "end"} & set(named) and found["path"] != ["slicefilename"]:
        _refuse_unread_span(table, [heading for heading in filled if _is_numeric(cells[heading])], headings)
    chosen = {role: _one_of(table, role, own, headings, cells) for role, own in found.items() if own}
    _warn_of_near_misses(table, [heading for heading in filled if heading not in chosen.values()], {*chosen, *named})
    return chosen


def _settle_times(
    table: Path, found: dict[str, list[str]], headings: Mapping[str, str], named: Mapping[str, str]
) -> None:
    """Leave in `found` a start with an end or a duration, or none of the three."""
    is_named = any(named.get(role) for role in _TIME_HEADINGS)
    # UrbanSound8K's times say where each slice was cut from, in a recording that it does not include.
    if not is_named and (found["path"] == ["slicefilename"] or "start" in named or "end" in named):
        found.update(start=[], end=[], duration=[])
    # Beside a duration, and without an onset, an offset is where the span starts.
    if not found["start"] and found["duration"] and "end" not in named and "".join(found["end"]).startswith("offset"):
        found.update(start=found["end"], end=[])
    if named.get("duration") and not named.get("end"):
        found["end"] = []
    elif found["end"] or not found["start"]:
        found["duration"] = []
    if bool(found["start"]) != bool(found["end"] or found["duration"]):
        lone = headings[(found["start"] + found["end"] + found["duration"])[0]]
        raise DataError(
            f"{table}: the column '{lone}' gives only one end of a span. Name both, as in "
            "--columns start=NAME,end=NAME, or use whole files with --columns start=,end="
        )


def _is_numeric(column: Sequence[str]) -> bool:
    return all(re.fullmatch(r"[\d.,: ]*", cell) for cell in column)


def _refuse_unread_span(table: Path, numeric: Sequence[str], headings: Mapping[str, str]) -> None:
    """Two columns such as `start_frame` and `end_frame` may cut the clips, in a unit that they do not state."""
    for heading in numeric:
        for first, last in _ENDS_OF_A_SPAN:
            if first in heading and (other := heading.replace(first, last)) in numeric:
                start, end = headings[heading], headings[other]
                raise DataError(
                    f"{table}: the columns '{start}' and '{end}' may give spans. If they are in seconds, give "
                    f"--columns start={start},end={end}; to use whole files, give --columns start=,end="
                )


def _one_of(
    table: Path, role: str, candidates: Sequence[str], headings: Mapping[str, str], cells: Mapping[str, Sequence[str]]
) -> str:
    """The candidate that says all that the others say. A speaker's recordings, for one, lie within that speaker."""
    if len(candidates) == 1:
        return candidates[0]

    def covers(heading: str, other: str) -> bool:
        pairs = len(set(zip(cells[heading], cells[other], strict=True)))
        if role in _TIME_HEADINGS:
            return cells[heading] == cells[other]
        return pairs == len(set(cells[other])) and (role == "group" or pairs == len(set(cells[heading])))

    for heading in sorted(candidates, key=lambda heading: heading.endswith("id")):  # names read better than numbers
        if all(covers(heading, other) for other in candidates):
            return heading
    raise DataError(
        f"{table}: the columns {some(repr(headings[heading]) for heading in candidates)} could each give the {role}. "
        f"Choose one, as in --columns {role}={candidates[0]}"
    )


def _warn_of_near_misses(table: Path, unused: Sequence[str], settled: Collection[str]) -> None:
    """Ignoring a column of folds or groups would change the result without a word."""
    for role, hints in _HINTS.items():
        near = difflib.get_close_matches(role, unused, 1, 0.74) or [name for name in unused if name.startswith(hints)]
        if role not in settled and near:
            warn(
                f"{table}: the column '{near[0]}' is ignored. If it gives each clip's {role}, name it '{role}', or "
                f"give --columns {role}={near[0]}"
            )
