"""Two things that CPU kernels need and numba has no words for."""

import platform
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

SPLAT_LANES = 16
FLUSH_DENORMALS = 0x8040
# Without "arcp" and "afn": true division is faster here, and rounds alike on every processor.
FAST_MATH = {"nnan", "ninf", "nsz", "contract", "reassoc"}


@intrinsic
def splat(typing: Any, array: Any, index: Any, value: Any) -> Any:
    """Set `array[index : index + SPLAT_LANES]` to `value` with one store."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        kind = ir.VectorType(ir.FloatType(), SPLAT_LANES)
        first = builder.insert_element(kind(ir.Undefined), arguments[2], ir.IntType(32)(0))
        everywhere = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), SPLAT_LANES)(None))
        builder.store(everywhere, builder.bitcast(builder.gep(data, [arguments[1]]), kind.as_pointer()), align=4)

    return types.void(array, types.intp, types.float32), generate


@intrinsic
def set_float_mode(typing: Any, keep: Any, add: Any) -> Any:
    """Make x86's MXCSR `(MXCSR & keep) | add`, and return what it was. Denormals would slow every decay to silence."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        if platform.machine().lower() not in ("x86_64", "amd64"):
            return arguments[1]
        slot = cgutils.alloca_once(builder, ir.IntType(32))
        pointer = builder.bitcast(slot, cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [pointer.type])
        builder.call(cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.sse.stmxcsr"), [pointer])
        before = builder.load(slot)
        builder.store(builder.or_(builder.and_(before, arguments[0]), arguments[1]), slot)
        builder.call(cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.sse.ldmxcsr"), [pointer])
        return before

    return types.int32(types.int32, types.int32), generate
