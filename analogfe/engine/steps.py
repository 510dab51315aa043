"""Turn a block's plain Python step, and everything it calls, into float32 functions that numba can inline."""

import math
import types
from collections.abc import Callable, Hashable, Iterator
from typing import Any

import numpy as np
from numba.extending import register_jitable

# Each copy by its code and all that it reads. Kernels that share a step share its copy, which numba then compiles once.
_copies: dict[Hashable, Callable[..., Any]] = {}


class Steps:
    """Prepares steps for one target. `fingerprint` changes whenever any code or constant that they reach does."""

    def __init__(self, **options: Any) -> None:
        self._options = options
        self._done: dict[Callable[..., Any], Callable[..., Any]] = {}
        self.fingerprint: list[Any] = []

    def adopt(self, value: Any) -> Any:
        """A copy of a function whose float constants are float32, since one float64 would halve the SIMD width."""
        return self._value(value, ())

    def _function(self, function: Any) -> Callable[..., Any]:
        if function in self._done:
            return self._done[function]
        self.fingerprint.append(function.__module__)  # numba imports it again to load a cached kernel
        code = self._code(function.__code__)
        names = tuple(dict.fromkeys(_names(code)))
        scope = {name: self._value(function.__globals__[name], names) for name in names if name in function.__globals__}
        enclosed = tuple(self._value(cell.cell_contents, names) for cell in function.__closure__ or ())
        defaults = self._value(function.__defaults__, names)
        key = function.__code__, function.__module__, repr(self._options), _key((*scope.values(), enclosed, defaults))
        if key not in _copies:
            scope |= {"__builtins__": function.__builtins__, "__name__": function.__module__}
            copy = types.FunctionType(code, scope, function.__name__, defaults, tuple(map(types.CellType, enclosed)))
            _copies[key] = register_jitable(**self._options)(copy)
        self._done[function] = _copies[key]
        return _copies[key]

    def _code(self, code: types.CodeType) -> types.CodeType:
        self.fingerprint.append((code.co_code, code.co_names, code.co_argcount))
        return code.replace(co_consts=tuple(self._value(constant, ()) for constant in code.co_consts))

    def _value(self, value: Any, names: tuple[str, ...]) -> Any:
        value = getattr(value, "py_func", value)  # a helper that the user has already jitted
        if isinstance(value, types.FunctionType):
            return self._function(value)
        if isinstance(value, types.CodeType):
            return self._code(value)
        if isinstance(value, types.ModuleType) and value not in (math, np):
            copy = types.ModuleType(value.__name__)
            rest = {name: tuple(other for other in names if other != name) for name in names}
            vars(copy).update(
                {name: self._value(vars(value)[name], rest[name]) for name in names if name in vars(value)}
            )
            return copy
        if type(value) is tuple:
            return tuple(self._value(item, names) for item in value)
        self.fingerprint.append(_describe(value))
        return np.float32(value) if isinstance(value, float) else value


def _key(value: Any) -> Hashable:
    """Equal for adopted values that compile alike."""
    if isinstance(value, types.FunctionType | type) or value is math or value is np:
        return value
    if isinstance(value, types.ModuleType):
        return _key(tuple(vars(value).items()))
    if type(value) is tuple:
        return tuple(_key(item) for item in value)
    return _key(type(value)), repr(_describe(value))


def _describe(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.dtype.str, value.shape, value.tobytes()
    return repr(value), getattr(value, "_fields", None), getattr(value, "_field_defaults", None)


def _names(code: types.CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _names(constant)
