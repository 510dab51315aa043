"""Parameter expressions, with ngspice's functions and precedence. They are parsed here and never run as code.

Values are numbers, or arrays with one item for each channel.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from analogfe.errors import ConfigError
from analogfe.spice.text import spice_number

MOST_TOKENS = 400
MOST_BRACKETS = 30

_TOKEN = re.compile(r"(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?[a-z]*|[a-z_]\w*|\*\*|[<>=!]=|<>|&&|\|\||\S", re.ASCII)
_BRACKETS = {"(": ")", "{": "}", "'": "'", '"': '"'}


def _power_of_size(base: Any, exponent: Any) -> Any:
    return np.power(np.abs(base), exponent)


def _choose(condition: Any, if_true: Any, if_false: Any) -> Any:
    return np.where(condition != 0, if_true, if_false)


# From the loosest to the tightest. All group from the left, so 2^3^2 is 64.
_LEVELS: tuple[dict[str, Callable[..., Any]], ...] = (
    {"||": np.logical_or},
    {"&&": np.logical_and},
    {"==": np.equal, "=": np.equal, "!=": np.not_equal, "<>": np.not_equal}
    | {"<": np.less, ">": np.greater, "<=": np.less_equal, ">=": np.greater_equal},
    {"+": np.add, "-": np.subtract},
    {"*": np.multiply, "/": np.divide, "%": np.fmod, "\\": lambda a, b: np.trunc(np.divide(a, b))},
    {"^": _power_of_size, "**": _power_of_size},
)
_PRODUCTS = 4  # the level of * and /
_OF_ONE = ("sqrt", "sin", "cos", "tan", "sinh", "cosh", "tanh", "exp", "log", "log10", "abs", "floor", "ceil", "arctan")
# Each with its number of arguments.
BUILT_IN: dict[str, tuple[Callable[..., Any], int]] = {
    **{name: (getattr(np, name), 1) for name in _OF_ONE},
    **{f"a{name}": (getattr(np, f"arc{name}"), 1) for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    **{symbol: (function, 2) for level in _LEVELS for symbol, function in level.items()},
    "ln": (np.log, 1),
    "sqr": (np.square, 1),
    "int": (np.trunc, 1),
    "nint": (np.rint, 1),
    "sgn": (np.sign, 1),
    "!": (np.logical_not, 1),
    "pow": (np.power, 2),
    "pwr": (_power_of_size, 2),
    "min": (np.minimum, 2),
    "max": (np.maximum, 2),
    "ternary_fcn": (_choose, 3),
}


class Call(NamedTuple):
    """A function or an operator, with its arguments."""

    function: str
    arguments: tuple["Expression", ...]


Expression = float | str | Call  # a string names a parameter


@lru_cache(maxsize=4096)
def parse(text: str) -> Expression:
    """Read an expression in lower case, with or without `{}` or quotes around it."""
    if (number := spice_number(text)) is not None:
        return number
    return _Parser(text).whole()


def names_in(text: str) -> set[str]:
    """The parameters and functions that a text mentions, whether or not it is a sound expression."""
    return {token for token in _TOKEN.findall(text) if token.isidentifier()}


class _Parser:
    def __init__(self, text: str) -> None:
        self._text, self._depth = text, 0
        self._tokens = ["", *reversed(_TOKEN.findall(text))]  # the next one is last

    def whole(self) -> Expression:
        if len(self._tokens) > MOST_TOKENS:
            raise self._refusal(f"it has more than {MOST_TOKENS} parts")
        expression = self._choice()
        self._expect("")
        return expression

    def _choice(self) -> Expression:
        self._depth += 1
        if self._depth > MOST_BRACKETS:
            raise self._refusal(f"it is nested more than {MOST_BRACKETS} deep")
        expression = self._chain(0, leads=True)
        if self._take("?"):
            if_true = self._choice()
            self._expect(":")
            expression = Call("ternary_fcn", (expression, if_true, self._choice()))
        self._depth -= 1
        return expression

    def _chain(self, level: int, leads: bool) -> Expression:
        """As in ngspice, a minus that `leads` subtracts, so -2^2 is -4. Any other is a sign: 3*-2^2 is 12."""
        if level == len(_LEVELS):
            return self._operand()
        if level == _PRODUCTS and leads and self._take("-"):
            return Call("-", (0.0, self._chain(level, leads=False)))
        left = self._chain(level + 1, leads)
        while self._tokens[-1] in _LEVELS[level]:
            symbol = self._tokens.pop()
            left = Call(symbol, (left, self._chain(level + 1, leads=False)))
        return left

    def _operand(self) -> Expression:
        token = self._tokens[-1]
        number = spice_number(token)
        if number is None and not token.isidentifier() and token not in (*_BRACKETS, "+", "-", "!"):
            raise self._refusal(f"a value is missing before '{token}'" if token else "a value is missing at its end")
        self._tokens.pop()
        if number is not None:
            return number
        if token in ("+", "-"):
            return Call(token, (0.0, self._operand()))
        if token == "!":
            return Call(token, (self._operand(),))
        if token in _BRACKETS:
            inner = self._choice()
            self._expect(_BRACKETS[token])
            return inner
        if not self._take("("):
            return token
        arguments = [] if self._tokens[-1] == ")" else [self._choice()]
        while self._take(","):
            arguments.append(self._choice())
        self._expect(")")
        return Call(token, tuple(arguments))

    def _take(self, token: str) -> bool:
        found = self._tokens[-1] == token
        if found:
            self._tokens.pop()
        return found

    def _expect(self, token: str) -> None:
        if not self._take(token):
            raise self._refusal(f"'{token}' is missing" if token else f"'{self._tokens[-1]}' is out of place")

    def _refusal(self, reason: str) -> ConfigError:
        return ConfigError(f"cannot read the value {self._text[:60]!r}: {reason}")
