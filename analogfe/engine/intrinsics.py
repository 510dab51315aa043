"""What CPU kernels need and numba has no words for."""

import platform
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import intrinsic

RUN_LANES = 16
FLUSH_DENORMALS = 0x8040
# No reordering, since steps are written so that late values come last. True division rounds alike everywhere.
FAST_MATH = {"nnan", "ninf", "nsz", "contract"}
_FEATURES = cpu_target.target_context.codegen().magic_tuple()[2]  # of the processor that numba compiles for
WIDE_LANES = 64 if "+avx512f" in _FEATURES else 32  # about four registers

INLINED = {"forceinline": True, "fastmath": FAST_MATH, "error_model": "numpy", "_nrt": False}

# Only `call_kernel` calls a kernel, so it needs no wrapper for Python or C.
KERNEL_OPTIONS = {"fastmath": FAST_MATH, "error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
_FLOATS, _KEYS, _INTEGERS = (types.CPointer(kind) for kind in (types.float32, types.uint32, types.intp))
KERNEL_ARGUMENTS = (  # of `run` in cpu.py.jinja
    *(_FLOATS, _KEYS, _KEYS, _FLOATS, _KEYS, _FLOATS, _FLOATS, _INTEGERS, _INTEGERS),
    *(types.UniTuple(types.intp, count) for count in (4, 2, 2, 6)),
)

_INT32 = ir.IntType(32)
_RUN = ir.VectorType(ir.FloatType(), RUN_LANES)


@intrinsic
def call_kernel(typing: Any, address: Any, arguments: Any) -> Any:
    """Call the machine code at an address with `KERNEL_ARGUMENTS`. An array is passed as a pointer to its start."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        passed = []
        for value, kind in zip(cgutils.unpack_tuple(builder, values[1]), arguments, strict=True):
            if isinstance(kind, types.Array):
                value = context.make_array(kind)(context, builder, value).data
            passed.append(value)
        convention = context.call_conv
        kernel = builder.inttoptr(values[0], convention.get_function_type(types.none, KERNEL_ARGUMENTS).as_pointer())
        status, _ = convention.call_function(builder, kernel, types.none, KERNEL_ARGUMENTS, passed)
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)

    return types.void(types.intp, arguments), generate


@intrinsic(prefer_literal=True)
def for_lanes(typing: Any, count: Any, width: Any, body: Any, arguments: Any) -> Any:
    """Call `body(lane, *arguments)` for independent lanes, `width` at a time. `count` is a positive multiple of that.

    A step is a long chain of dependent operations. Left to itself, LLVM runs one register of lanes down the whole
    chain, and the processor waits on each link.
    """
    called = body.get_call_type(typing, (types.intp, *arguments), {})

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        # The caller keeps a stack frame of its own, aligned so that no spilled register straddles two cache lines.
        builder.function.attributes.add("noinline")
        builder.function.attributes.alignstack = 64
        module, entry = builder.module, builder.block
        loop, after = builder.append_basic_block("lanes"), builder.append_basic_block("lanes.done")
        lanes = values[0]
        builder.assume(builder.icmp_unsigned(">=", lanes, lanes.type(width.literal_value)))  # so no scalar loop is made
        builder.branch(loop)
        builder.position_at_end(loop)
        lane = builder.phi(lanes.type)
        context.get_function(body, called)(builder, [lane, *cgutils.unpack_tuple(builder, values[3])])
        following = builder.add(lane, lane.type(1), flags=["nuw", "nsw"])
        lane.add_incoming(lane.type(0), entry)
        lane.add_incoming(following, builder.block)
        latch = builder.cbranch(builder.icmp_unsigned("!=", following, lanes), loop, after)

        accesses = _distinct(module)
        for instruction in loop.instructions:
            if isinstance(instruction, ir.CallInstr):
                instruction.set_metadata("llvm.access.group", accesses)
        hints = {
            "vectorize.width": _INT32(width.literal_value),
            "interleave.count": _INT32(1),
            "parallel_accesses": accesses,
        }
        identity = _distinct(module)
        identity.operands = identity, *(module.add_metadata([f"llvm.loop.{k}", v]) for k, v in hints.items())
        latch.set_metadata("llvm.loop", identity)
        builder.position_at_end(after)

    return types.void(types.intp, width, body, arguments), generate


class _Distinct(ir.MDValue):
    """A metadata node that LLVM does not merge with equal ones."""

    def descr(self, buffer: list[str]) -> None:
        buffer.append("distinct ")
        super().descr(buffer)

    __eq__, __hash__ = object.__eq__, object.__hash__


def _distinct(module: Any) -> Any:
    return _Distinct(module, [], name=str(len(module.metadata)))


def _run_mover(splats: bool) -> Any:
    def typed(typing: Any, target: Any, index: Any, source: Any, source_index: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
            to, origin = (
                builder.gep(context.make_array(signature.args[i])(context, builder, values[i]).data, [values[i + 1]])
                for i in (0, 2)
            )
            if splats:
                first = builder.insert_element(_RUN(ir.Undefined), builder.load(origin), _INT32(0))
                run = builder.shuffle_vector(first, first, ir.VectorType(_INT32, RUN_LANES)(None))
            else:
                run = builder.load(builder.bitcast(origin, _RUN.as_pointer()), align=4)
            builder.store(run, builder.bitcast(to, _RUN.as_pointer()), align=4)

        return types.void(target, types.intp, source, types.intp), generate

    return intrinsic(typed)


# Each sets `RUN_LANES` numbers of `target` with one store: to those from `source_index` on, or all to that one.
copy_run, splat_run = _run_mover(splats=False), _run_mover(splats=True)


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
