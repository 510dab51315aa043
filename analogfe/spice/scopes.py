"""What each parameter's name means in one instance of a subcircuit, by ngspice's rules.

An instance sees its own parameters first, and then those of the instances around it. The values on its `X` line count
as its own, so one of them may use another. A parameter that names itself, as in `w={2*w}`, means the outer one.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from analogfe.errors import ConfigError
from analogfe.spice.expressions import BUILT_IN, Expression, parse
from analogfe.spice.lines import at
from analogfe.spice.netlists import Formula

MOST_OPERATIONS = 200_000

_RANDOM = ("gauss", "agauss", "unif", "aunif", "limit")


class Scope:
    """Parameters are worked out when they are first needed. `given` values replace their formulas."""

    def __init__(
        self,
        formulas: Mapping[str, Formula],
        functions: Mapping[str, Formula],
        outer: "Scope | None" = None,
        given: Mapping[str, Any] | None = None,
        hint: str = "",
    ) -> None:
        self._formulas, self._functions, self._outer = formulas, functions, outer
        self._values = dict(given or {})
        self._pending: list[str] = []
        self._hint: str = outer._hint if outer else hint
        self._allowance: Iterator[int] = outer._allowance if outer else iter(range(MOST_OPERATIONS))

    def number(self, text: str) -> Any:
        """The value of an expression: a float, or an array if it differs between channels."""
        try:
            with np.errstate(all="ignore"):
                value = self._evaluate(parse(text))
        except RecursionError:
            raise ConfigError("its parameters or functions are nested too deeply, or call themselves") from None
        if not np.isfinite(value).all():
            raise ConfigError(f"{text[:60]} is not a finite number")
        return value if np.ndim(value) and np.ptp(value) else float(np.ravel(value)[0])

    def _evaluate(self, expression: Expression) -> Any:
        if isinstance(expression, float):
            return expression
        if next(self._allowance, None) is None:
            raise ConfigError(f"the circuit's expressions take more than {MOST_OPERATIONS:,} operations")
        if isinstance(expression, str):
            return self._parameter(expression)
        return self._call(expression.function, [self._evaluate(argument) for argument in expression.arguments])

    def _parameter(self, name: str) -> Any:
        if name in self._values:
            return self._values[name]
        if name not in self._formulas or self._pending[-1:] == [name]:
            if self._outer is None:
                raise ConfigError(f"the parameter '{name}' is not defined{self._hint}")
            return self._outer._parameter(name)
        if name in self._pending:
            raise ConfigError(f"the parameters {', '.join(self._pending)} depend on each other")
        self._pending.append(name)
        try:
            self._values[name] = self._worked_out(name, self._formulas[name])
        finally:
            self._pending.pop()
        return self._values[name]

    def _worked_out(self, name: str, formula: Formula) -> Any:
        with at(formula.place):
            if formula.is_conditional:
                raise ConfigError(f"'{name}' is set under an .if, which is not read. Write `condition ? a : b`")
            return self._evaluate(parse(formula.text))

    def _call(self, name: str, values: list[Any]) -> Any:
        own = self._function(name)
        if own is None and name not in BUILT_IN:
            reason = "is random, and analogfe draws its own dies" if name in _RANDOM else f"is not defined{self._hint}"
            raise ConfigError(f"the function '{name}' {reason}")
        count = len(own.arguments) if own else BUILT_IN[name][1]
        if len(values) != count:
            raise ConfigError(f"the function '{name}' takes {count} value(s), not {len(values)}")
        if own:
            return Scope({}, {}, self, dict(zip(own.arguments, values, strict=True)))._worked_out(name, own)
        return np.asarray(BUILT_IN[name][0](*values), float)

    def _function(self, name: str) -> Formula | None:
        return self._functions.get(name) or (self._outer._function(name) if self._outer else None)
