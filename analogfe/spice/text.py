"""Numbers, names and lines as SPICE reads them."""

import re
import textwrap
from collections.abc import Iterable

from analogfe.errors import ConfigError

_SCALES = {"t": 1e12, "g": 1e9, "meg": 1e6, "k": 1e3, "mil": 25.4e-6, "m": 1e-3, "u": 1e-6, "n": 1e-9, "p": 1e-12}
_SCALES |= {"f": 1e-15, "": 1.0}
_NUMBER = re.compile(rf"([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)({'|'.join(_SCALES)})[a-z]*", re.IGNORECASE)


def spice_number(text: str) -> float | None:
    """Read a literal such as `14.1n` or `1MEG` (`1M` is 0.001); None for an expression."""
    match = _NUMBER.fullmatch(text)
    return float(match[1]) * _SCALES[match[2].lower()] if match else None


def spice_name(name: str) -> str:
    """Return `name` if it is safe as an element, node or model name in a deck."""
    if not re.fullmatch(r"\w[\w.]*", name, re.ASCII):
        raise ConfigError(f"{name!r} cannot be a SPICE name. Use only letters, digits, '_' and '.'.")
    return name


def wrapped(statements: Iterable[str]) -> str:
    """Join statements, continuing the long ones."""
    wrapper = textwrap.TextWrapper(116, subsequent_indent="+ ", break_long_words=False, break_on_hyphens=False)
    return "".join(f"{wrapper.fill(line) if len(line) > wrapper.width else line}\n" for line in statements)
