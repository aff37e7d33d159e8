"""A numba value that holds LANES float32 numbers, with arithmetic on all of them at once.

It is LLVM's own vector type, which LLVM splits into the registers that the processor has: four
with AVX2, eight with NEON. Nothing is left to the auto-vectoriser, so a kernel's sums stay in
registers and are added in one fixed order. A plain number in an expression fills every lane.
"""

# numba's extension API is largely untyped.
# mypy: allow-untyped-calls

import operator
from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = 32

_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_INDEX = ir.IntType(32)
_INTEGERS = ir.VectorType(_INDEX, LANES)
_FUSED = ("contract",)

# Minimax fits, highest power first. tanh(x) = x P(x²) / Q(x²) within 1e-6 up to the limit, and
# 2^x within a relative 3e-6 for |x| <= 1/2.
_TANH_LIMIT = 7.0
_TANH_P = (0.02760780792, 15.99566619, 864.2217118, 7024.922462)
_TANH_Q = (1.0, 148.0307246, 3205.768310, 7024.952762)
_EXP2 = (0.009582873255, 0.05590648133, 0.2402409861, 0.6931241870, 1.0)
# Products of two such powers stay clear of subnormal numbers, on which processors stall.
_LOWEST_POWER = -40.0
_ROUNDER = 1.5 * 2**23  # adding it leaves the nearest integer in the low bits


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


_lanes = _LanesType()
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


def _constant(value: float) -> Any:
    return ir.Constant(_FLOATS, [value] * LANES)


def _widened(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if kind == _lanes:
        return value
    single = context.cast(builder, value, kind, types.float32)
    first = builder.insert_element(_constant(0), single, _INDEX(0))
    return builder.shuffle_vector(first, first, ir.Constant(_INTEGERS, None))


def _operation(emit: Callable[..., Any]) -> Callable[..., Any]:
    """Turns `emit(builder, *vectors)` into a numba code generator."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(signature.args, values, strict=True)
        return emit(builder, *(_widened(context, builder, *pair) for pair in pairs))

    return generate


def _unary(emit: Callable[..., Any], result: Any = _lanes) -> Any:
    return intrinsic(lambda typing, x: (result(x), _operation(emit)))


def _binary(function: Any, emit: Callable[..., Any]) -> None:
    type_callable(function)(lambda typing: lambda a, b: _lanes if _lanes in (a, b) else None)
    for kinds in (_LanesType, _LanesType), (_LanesType, types.Number), (types.Number, _LanesType):
        lower_builtin(function, *kinds)(_operation(emit))


def _larger(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


def _polynomial(builder: Any, coefficients: Sequence[float], x: Any) -> Any:
    value = _constant(coefficients[0])
    for coefficient in coefficients[1:]:
        value = builder.fmul(value, x, flags=_FUSED)
        value = builder.fadd(value, _constant(coefficient), flags=_FUSED)
    return value


def _tanh(builder: Any, x: Any) -> Any:
    limit = _constant(_TANH_LIMIT)
    x = _larger(builder, x, _constant(-_TANH_LIMIT))
    x = builder.select(builder.fcmp_ordered("<", x, limit), x, limit)
    square = builder.fmul(x, x)
    above = builder.fmul(x, _polynomial(builder, _TANH_P, square))
    return builder.fdiv(above, _polynomial(builder, _TANH_Q, square))


def _exp2(builder: Any, x: Any) -> Any:
    x = _larger(builder, x, _constant(_LOWEST_POWER))
    shifted = builder.fadd(x, _constant(_ROUNDER))
    fraction = builder.fsub(x, builder.fsub(shifted, _constant(_ROUNDER)))
    power = builder.shl(builder.bitcast(shifted, _INTEGERS), ir.Constant(_INTEGERS, [23] * LANES))
    bits = builder.bitcast(_polynomial(builder, _EXP2, fraction), _INTEGERS)
    return builder.bitcast(builder.add(bits, power), _FLOATS)


def _total(builder: Any, x: Any) -> Any:
    while (half := x.type.count // 2) > 0:
        picks = ir.VectorType(_INDEX, half)
        low = builder.shuffle_vector(x, x, picks(list(range(half))))
        x = builder.fadd(low, builder.shuffle_vector(x, x, picks(list(range(half, 2 * half)))))
    return builder.fpext(builder.extract_element(x, _INDEX(0)), ir.DoubleType())


def _check_rows(array: Any, index: Any) -> None:
    if (array.dtype, array.layout, array.ndim) != (types.float32, "C", len(index) + 1):
        raise TypeError("Lanes are the last axis of a contiguous float32 array.")


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind, index_kinds = signature.args[:2]
    array = context.make_array(kind)(context, builder, values[0])
    pairs = zip(cgutils.unpack_tuple(builder, values[1]), index_kinds, strict=True)
    index = [context.cast(builder, *pair, types.intp) for pair in pairs]
    index.append(context.get_constant(types.intp, 0))
    shape = [*cgutils.unpack_tuple(builder, array.shape)[:-1], index[-1].type(LANES)]
    first = cgutils.get_item_pointer2(context, builder, array.data, shape, None, "C", index)
    return builder.bitcast(first, _FLOATS.as_pointer())


def _load(typing: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=4, typ=_FLOATS)

    _check_rows(array, index)
    return _lanes(array, index), generate


def _store(typing: Any, array: Any, index: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values), align=4)

    _check_rows(array, index)
    return types.void(array, index, _lanes), generate


for _functions, _emit in {
    (operator.add, operator.iadd): lambda builder, a, b: builder.fadd(a, b, flags=_FUSED),
    (operator.sub, operator.isub): lambda builder, a, b: builder.fsub(a, b, flags=_FUSED),
    (operator.mul,): lambda builder, a, b: builder.fmul(a, b, flags=_FUSED),
    (operator.truediv,): lambda builder, a, b: builder.fdiv(a, b),
}.items():
    for _function in _functions:
        _binary(_function, _emit)

load: Any = intrinsic(_load)  # load(array, (i, j)) is array[i, j, :]
store: Any = intrinsic(_store)  # store(array, (i, j), lanes)
spread = _unary(lambda builder, x: x)  # one number in every lane
total = _unary(_total, types.float64)  # the sum of the lanes
tanh = _unary(_tanh)
exp2 = _unary(_exp2)  # for x <= 0
larger: Any = intrinsic(lambda typing, a, b: (_lanes(a, b), _operation(_larger)))
