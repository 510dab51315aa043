"""Design files of earlier formats, brought up to the current one."""

from typing import Any

from analogfe.design.schema import FORMAT
from analogfe.errors import ConfigError

_KINDS_BY_LINK = {
    "modulation": ("modulation", "ota-modulation"),
    "envelope": ("envelope", "log-envelope"),
    "depth": ("log-depth",),
}
_LINKS_BY_KIND = {
    "envelope": ("modulation",),
    "log-envelope": ("modulation",),
    "compression": ("envelope",),
    "log-compression": ("envelope",),
    "depth-smoother": ("depth", "envelope"),
}


def in_current_format(table: dict[str, Any]) -> dict[str, Any]:
    """A design's table, without its `format` key. A file that names no format is read as format 1."""
    table = dict(table)
    version = table.pop("format", 1)
    if str(version) == "1":
        return _with_links(table)
    if str(version) in ("2", str(FORMAT)):  # format 3 only added keys
        return table
    raise ConfigError(f"format is {version!r}, but this release reads formats 1 to {FORMAT}. Upgrade analogfe")


def _with_links(table: dict[str, Any]) -> dict[str, Any]:
    """In format 1, an AMS stage followed every modulation bank and the first stage of any other kind, by any name."""
    kinds = {name: str(keys.get("block", name)).lower() for name, keys in table.items() if isinstance(keys, dict)}
    for name, kind in kinds.items():
        for link in _LINKS_BY_KIND.get(kind, ()):
            if found := [other for other in kinds if kinds[other] in _KINDS_BY_LINK[link]]:
                table[name] = {link: found if link == "modulation" else found[0]} | table[name]
    return table
