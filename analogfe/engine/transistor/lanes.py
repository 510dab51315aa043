"""Arithmetic that reads the same for one lane, for a processor's vector of lanes, and for numpy's arrays.

The engine's equations are plain Python. On a CPU numba compiles them for the vector type of this module, on a GPU
for a thread's single float, and on the host numpy evaluates them.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, overload, register_model, type_callable

from analogfe.behaviours.clock import FLICKER_SHIFT_BITS
from analogfe.behaviours.fastmath import EXP2_TERMS
from analogfe.engine.intrinsics import WIDE_LANES

LANES = WIDE_LANES // 2  # two registers: a transistor is one long chain of operations, and a second fills its waits

_FLOATS, _INTEGERS = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(ir.IntType(32), LANES)
_FUSED = ("contract", "nsz")  # NaN keeps its meaning, since that is how a lane that diverges is noticed
_ESTIMATED = (*_FUSED, "afn", "arcp", "ninf")  # lets LLVM refine the processor's estimate of a reciprocal root


class _Vector(types.Type):
    """A float for each lane."""


class _Mask(types.Type):
    """A truth value for each lane."""


class _Tile(types.Type):
    """Rows of vectors in memory."""


_VECTOR, _MASK, _TILE = _Vector("Vector"), _Mask("Mask"), _Tile("Tile")
for _kind, _machine in (_Vector, _FLOATS), (_Mask, ir.VectorType(ir.IntType(1), LANES)), (_Tile, _FLOATS.as_pointer()):
    register_model(_kind)(lambda manager, kind, machine=_machine: models.PrimitiveModel(manager, kind, machine))


@intrinsic
def tile_of(typing: Any, work: Any) -> Any:
    """A float32 array of (row, lane), as rows of vectors."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.bitcast(context.make_array(work)(context, builder, values[0]).data, _FLOATS.as_pointer())

    return _TILE(work), generate


def _on_vectors(function: Any, arity: int, generate: Callable[..., Any], result: Any = _VECTOR) -> None:
    """Teach numba a function whose arguments include one of this module's types. Plain numbers fill every lane."""

    def typer(*kinds: Any) -> Any:
        is_ours = [kind in (_VECTOR, _MASK, _TILE) for kind in kinds]
        known = all(ours or isinstance(kind, types.Number) for ours, kind in zip(is_ours, kinds, strict=True))
        return result if any(is_ours) and known else None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        operands: list[Any] = []
        for value, kind in zip(values, signature.args, strict=True):
            if signature.args[0] == _TILE and len(operands) == 1:
                value = context.cast(builder, value, kind, types.intp)
            elif isinstance(kind, types.Number):
                single = context.cast(builder, value, kind, types.float32)
                first = builder.insert_element(_FLOATS(ir.Undefined), single, ir.IntType(32)(0))
                value = builder.shuffle_vector(first, first, _INTEGERS(None))
            operands.append(value)
        return generate(builder, *operands)

    # numba reads a typer's arity from its signature.
    typers: Any = [lambda a: typer(a), lambda a, b: typer(a, b), lambda a, b, c: typer(a, b, c)]
    type_callable(function)(lambda context: typers[arity - 1])
    for first in _Vector, _Mask, _Tile:
        lower_builtin(function, first, *[types.Any] * (arity - 1))(lower)
    if arity == 2:
        lower_builtin(function, types.Number, _Vector)(lower)


def _llvm(builder: Any, name: str, x: Any, flags: tuple[str, ...] = ()) -> Any:
    kind = ir.FunctionType(_FLOATS, [_FLOATS])
    return builder.call(
        cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{LANES}f32"), [x], fastmath=flags
    )


for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    for _operator in getattr(operator, _name), getattr(operator, f"i{_name}"):
        _on_vectors(_operator, 2, lambda b, x, y, name=_instruction: getattr(b, name)(x, y, flags=_FUSED))
_on_vectors(operator.neg, 1, lambda b, x: b.fneg(x))
_on_vectors(abs, 1, lambda b, x: _llvm(b, "fabs", x))
_on_vectors(operator.lt, 2, lambda b, x, y: b.fcmp_ordered("<", x, y), _MASK)
_on_vectors(operator.gt, 2, lambda b, x, y: b.fcmp_ordered(">", x, y), _MASK)
_on_vectors(operator.and_, 2, lambda b, x, y: b.and_(x, y), _MASK)
_on_vectors(operator.getitem, 2, lambda b, tile, row: b.load(b.gep(tile, [row]), align=4))
_on_vectors(operator.setitem, 3, lambda b, tile, row, x: b.store(x, b.gep(tile, [row]), align=4) and None, types.none)


class _Primitive:
    """A function that has one form for numpy's arrays, one for a single float, and one for vectors."""

    def __init__(self, name: str, arrays: Callable[..., Any], single: Any, vectors: Callable[..., Any]) -> None:
        self.__name__ = self.__qualname__ = name
        self._arrays = arrays
        _on_vectors(self, single.__code__.co_argcount, vectors)

        def choose(*kinds: Any) -> Any:
            return single if all(isinstance(kind, types.Number | types.Boolean) for kind in kinds) else None

        overload(self, strict=False)(choose)

    def __call__(self, *arguments: Any) -> Any:
        return self._arrays(*arguments)

    def __repr__(self) -> str:
        return self.__name__


def _exp2(builder: Any, x: Any) -> Any:
    whole = _llvm(builder, "floor", x)
    fraction, power = builder.fsub(x, whole), _FLOATS(EXP2_TERMS[-1])
    for term in EXP2_TERMS[-2::-1]:
        power = builder.fadd(builder.fmul(power, fraction, flags=_FUSED), _FLOATS(term), flags=_FUSED)
    exponent = builder.shl(builder.fptosi(whole, _INTEGERS), _INTEGERS(23))
    return builder.bitcast(builder.add(builder.bitcast(power, _INTEGERS), exponent), _FLOATS)


def _draw(builder: Any, source: Any, moment: Any) -> Any:
    product = builder.mul(builder.bitcast(source, _INTEGERS), builder.bitcast(moment, _INTEGERS))
    return builder.sitofp(builder.ashr(product, _INTEGERS(FLICKER_SHIFT_BITS)), _FLOATS)


def _single_draw(source: Any, moment: Any) -> Any:
    product = np.float32(source).view(np.int32) * np.float32(moment).view(np.int32)
    return np.float32(np.int32(product) >> FLICKER_SHIFT_BITS)


where = _Primitive("where", np.where, lambda mask, a, b: a if mask else b, lambda b, *operands: b.select(*operands))
exp2 = _Primitive("exp2", np.exp2, lambda x: math.exp(x * np.float32(0.6931471805599453)), _exp2)
"""2 to a power between -120 and 120."""
inverse_root = _Primitive(
    "inverse_root",
    lambda x: 1 / np.sqrt(x),
    lambda x: np.float32(1) / math.sqrt(x),
    lambda b, x: b.fdiv(_FLOATS(1.0), _llvm(b, "sqrt", x, _ESTIMATED), flags=_ESTIMATED),
)
root = _Primitive("root", np.sqrt, lambda x: math.sqrt(x), lambda b, x: _llvm(b, "sqrt", x))
draw = _Primitive("draw", lambda source, moment: 0.0 * source, _single_draw, _draw)
"""A whole number, uniform within ±2¹⁹, from two keys that are stored as floats. On the host there is no noise."""


def at_most(x: Any, limit: Any) -> Any:
    """The smaller of the two. NaN becomes the limit."""
    return where(x < limit, x, limit)


def at_least(x: Any, limit: Any) -> Any:
    """The larger of the two. NaN becomes the limit."""
    return where(x > limit, x, limit)
