"""SIMD vectors, for use in kernels.

The loops of the elastic and LDDMM kernels are too short for numba to vectorise well by itself. LLVM turns
these operations into whatever the processor offers, and splits a vector that is wider than a register.

Vectors hold float32, int32 or int16, and take the usual operators, with each other or with a plain number.
Sums and differences of int16 saturate. No operation mixes lanes, so no result depends on their number.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core.codegen import get_host_cpu_features
from numba.extending import lower_builtin, models, register_model, type_callable

# The float32 in a register. ARM's hold four, but it has twice as many, so they go in twos.
WIDTH = 16 if "+avx512bw" in get_host_cpu_features() else 8
Vector = Any  # a value that exists only inside compiled code

_INT = ir.IntType(32)
_CACHE_LINE = 64
intrinsic: Any = extending.intrinsic  # callers leave out the first argument of what this decorates


class _VectorType(types.Type):
    def __init__(self, number: Any, lanes: int) -> None:
        self.number, self.lanes = number, lanes
        super().__init__(f"Vector({number}, {lanes})")

    def of(self, number: Any) -> "_VectorType":
        return _VectorType(number, self.lanes)


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _VectorType) -> None:
        super().__init__(
            manager, kind, ir.VectorType(manager.lookup(kind.number).get_value_type(), kind.lanes)
        )


def aligned(shape: tuple[int, ...], dtype: type) -> np.ndarray:
    """Zeros that begin on a cache line, so that no vector of them straddles two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    space = np.zeros(size + _CACHE_LINE, np.uint8)
    return space[-space.ctypes.data % _CACHE_LINE :][:size].view(dtype).reshape(shape)


def _shuffle(builder: Any, first: Any, second: Any, indices: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.VectorType(_INT, len(indices))(indices))


def _call(builder: Any, name: str, *values: Any) -> Any:
    """Call one of LLVM's own functions, on vectors of one type."""
    kind = values[0].type
    function = ir.FunctionType(kind, [kind] * len(values))
    name = f"llvm.{name}.v{kind.count}{kind.element.intrinsic_name}"
    return builder.call(builder.module.declare_intrinsic(name, fnty=function), values)


def _as_vector(context: Any, builder: Any, value: Any, given: Any, kind: _VectorType) -> Any:
    if isinstance(given, _VectorType):
        return value
    empty = context.get_value_type(kind)(ir.Undefined)
    first = builder.insert_element(empty, context.cast(builder, value, given, kind.number), _INT(0))
    return _shuffle(builder, first, first, [0] * kind.lanes)


def _on_vectors(emit: Callable[..., Any], kind: _VectorType) -> Callable[..., Any]:
    """The code for `emit(builder, *vectors)`, with any plain number repeated to make a vector of `kind`."""

    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        typed = zip(arguments, signature.args, strict=True)
        return emit(builder, *(_as_vector(context, builder, *each, kind) for each in typed))

    return code


def _address(context: Any, builder: Any, array_type: Any, arguments: Any, lanes: int) -> Any:
    array, index = arguments[:2]
    data = context.make_array(array_type)(context, builder, array).data
    vector = context.get_value_type(_VectorType(array_type.dtype, lanes))
    return builder.bitcast(builder.gep(data, [index]), vector.as_pointer())


def vectors_of(lanes: int) -> tuple[Any, Any]:
    """The two functions that make vectors of so many lanes: `load` and `broadcast`."""

    @intrinsic
    def load(typing: Any, array: Any, index: Any) -> Any:
        """The numbers from `index` on, counting through a contiguous array as if it were flat."""

        def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return builder.load(_address(context, builder, array, arguments, lanes), align=1)

        return _VectorType(array.dtype, lanes)(array, types.intp), code

    @intrinsic
    def broadcast(typing: Any, value: Any) -> Any:
        """A vector of one number repeated: as int16 if it is an integer, or else as float32."""
        kind = _VectorType(types.int16 if isinstance(value, types.Integer) else types.float32, lanes)
        return kind(kind.number), _on_vectors(lambda builder, vector: vector, kind)

    return load, broadcast


@intrinsic
def store(typing: Any, array: Any, index: Any, values: Any) -> Any:
    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, array, arguments, values.lanes), align=1)

    return types.void(array, types.intp, values.of(array.dtype)), code


@intrinsic
def gather(typing: Any, array: Any, indices: Any) -> Any:
    """Four vectors: the numbers at `indices` in a flat array, and the three that follow each."""
    lanes = indices.lanes

    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def four_at(lane: int) -> Any:
            index = builder.zext(builder.extract_element(arguments[1], _INT(lane)), ir.IntType(64))
            return builder.load(_address(context, builder, array, (arguments[0], index), 4), align=1)

        def joined(parts: list[Any]) -> Any:
            if len(parts) == 1:
                return parts[0]
            half = len(parts) // 2
            return _shuffle(builder, joined(parts[:half]), joined(parts[half:]), list(range(4 * len(parts))))

        def mixed(first: Any, second: Any, *picks: int) -> Any:
            return _shuffle(
                builder, first, second, [at + pick for at in range(0, lanes, 4) for pick in picks]
            )

        # Transposing blocks of four by four is quicker than the processors' own gathers.
        a, b, c, d = (joined([four_at(lane) for lane in range(first, lanes, 4)]) for first in range(4))
        halves = [
            [mixed(*two, at, lanes + at, at + 1, lanes + at + 1) for two in ((a, b), (c, d))] for at in (0, 2)
        ]
        vectors = [mixed(*two, at, at + 1, lanes + at, lanes + at + 1) for two in halves for at in (0, 2)]
        return context.make_tuple(builder, signature.return_type, vectors)

    return types.UniTuple(indices.of(array.dtype), 4)(array, indices.of(types.int32)), code


def _conversion(number: Any) -> Any:
    @intrinsic
    def convert(typing: Any, values: Any) -> Any:
        def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            cast = builder.sitofp if number == types.float32 else builder.fptosi
            return cast(arguments[0], context.get_value_type(signature.return_type))

        return values.of(number)(values), code

    return convert


# From integers to floats, and back towards zero. The numbers must fit.
as_float32, as_int32, as_int16 = map(_conversion, (types.float32, types.int32, types.int16))


@intrinsic
def sqrt(typing: Any, values: Any) -> Any:
    return values(values), _on_vectors(lambda builder, vector: _call(builder, "sqrt", vector), values)


@intrinsic
def multiply_add(typing: Any, first: Any, second: Any, third: Any) -> Any:
    return first(first, second, third), _on_vectors(
        lambda builder, *values: _call(builder, "fmuladd", *values), first
    )


@intrinsic
def multiply_high(typing: Any, first: Any, second: Any) -> Any:
    """The products of int16 over 65,536, rounded down, which is one instruction on most processors."""

    def emit(builder: Any, *values: Any) -> Any:
        wide = ir.VectorType(_INT, first.lanes)
        products = builder.mul(*(builder.sext(each, wide) for each in values))
        return builder.trunc(builder.lshr(products, wide([16] * first.lanes)), values[0].type)

    return first(first, second), _on_vectors(emit, first)


@intrinsic
def where(typing: Any, condition: Any, first: Any, second: Any) -> Any:
    kind = _kind_of(first, second)
    return kind(condition, first, second), _on_vectors(ir.IRBuilder.select, kind)


def _extreme(symbol: str) -> Any:
    def emit(builder: Any, *values: Any) -> Any:
        return builder.select(_compare(symbol)(builder, *values), *values)

    return intrinsic(lambda typing, first, second: (first(first, second), _on_vectors(emit, first)))


maximum, minimum = _extreme(">"), _extreme("<")


@intrinsic
def anywhere(typing: Any, condition: Any) -> Any:
    def emit(builder: Any, lanes: Any) -> Any:
        bits = ir.IntType(condition.lanes)
        return builder.icmp_unsigned("!=", builder.bitcast(lanes, bits), bits(0))

    return types.boolean(condition), _on_vectors(emit, condition)


def _kind_of(first: Any, second: Any) -> Any:
    return first if isinstance(first, _VectorType) else second


def _compare(symbol: str) -> Callable[..., Any]:
    def emit(builder: Any, first: Any, second: Any) -> Any:
        whole = isinstance(first.type.element, ir.IntType)
        return (builder.icmp_signed if whole else builder.fcmp_ordered)(symbol, first, second)

    return emit


def _arithmetic(name: str) -> Callable[..., Any]:
    def emit(builder: Any, first: Any, second: Any) -> Any:
        if first.type.element == ir.IntType(16) and name in ("add", "sub"):
            return _call(builder, f"s{name}.sat", first, second)
        whole = isinstance(first.type.element, ir.IntType)
        return getattr(builder, name if whole else f"f{name}")(first, second)

    return emit


def _define(symbol: Any, emit: Callable[..., Any], result: Any = None) -> None:
    @type_callable(symbol)
    def typing(context: Any) -> Any:
        def typer(first, second):  # type: ignore[no-untyped-def]
            kind = _kind_of(first, second)
            return kind.of(result or kind.number) if isinstance(kind, _VectorType) else None

        return typer

    @lower_builtin(symbol, _VectorType, _VectorType)
    @lower_builtin(symbol, _VectorType, types.Number)
    @lower_builtin(symbol, types.Number, _VectorType)
    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _on_vectors(emit, _kind_of(*signature.args))(context, builder, signature, arguments)


_define(operator.add, _arithmetic("add"))
_define(operator.sub, _arithmetic("sub"))
_define(operator.mul, _arithmetic("mul"))
_define(operator.truediv, _arithmetic("div"))
_define(operator.and_, _arithmetic("and_"))
_define(operator.rshift, _arithmetic("ashr"))
_define(operator.gt, _compare(">"), types.boolean)
_define(operator.eq, _compare("=="), types.boolean)
_define(operator.ne, _compare("!="), types.boolean)
