"""Operations on whole numbers, done by numpy a column at a time. Any other is left to Python."""

import operator
from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np

from rules_lib._engine.chains.arrays import Array
from rules_lib._engine.compiler import primitives as p
from rules_lib._engine.compiler.operations import Operation
from rules_lib._engine.state.codes import FALSE, LARGEST, TRUE

_SUMS: dict[Any, Any] = {
    **dict.fromkeys((operator.add, operator.iadd, p.added), np.add),
    **dict.fromkeys((operator.sub, operator.isub), np.subtract),
    **dict.fromkeys((operator.mul, operator.imul), lambda a, b: np.multiply(a, b, dtype=np.int64)),
    **dict.fromkeys((operator.floordiv, operator.ifloordiv), np.floor_divide),
    **dict.fromkeys((operator.mod, operator.imod), np.mod),
}
_OF_ONE: dict[Any, Any] = {operator.neg: np.negative, abs: np.abs, int: np.positive}
_EXTREMES: dict[Any, Any] = {
    max: np.maximum,
    p.higher: np.maximum,
    min: np.minimum,
    p.lower: np.minimum,
}
_KNOWN = {*_SUMS, *_OF_ONE, *_EXTREMES, *p.COMPARISONS, operator.truth, operator.not_}


def _numbers(codes: Any, takes_truths: bool) -> Any:
    """The codes' values, or None unless all are whole numbers, or bools if those will do."""
    highest = codes if isinstance(codes, int) else np.maximum.reduce(codes)
    if highest < FALSE:
        return codes
    if highest > TRUE or not takes_truths:
        return None
    return (
        codes - FALSE if isinstance(codes, int) else np.where(codes >= FALSE, codes - FALSE, codes)
    )


def vectorised(operation: Operation, columns: Sequence[Array]) -> Array | None:
    """The codes of an operation's results, or for `truth` its exits. None where numpy might be
    wrong.
    """
    function = operation.function
    if function not in _KNOWN or not operation.is_flat:
        return None
    given = iter(columns)
    codes = [next(given) if code is None else code for code in operation.constants]
    numbers = [_numbers(each, function not in _EXTREMES) for each in codes]
    if any(each is None for each in numbers):
        return None
    if function is operator.truth:
        return numbers[0] != 0  # type: ignore[no-any-return]
    if function is operator.not_:
        return np.add(numbers[0] == 0, FALSE, dtype=np.int32)  # type: ignore[no-any-return]
    if function in p.COMPARISONS:
        return np.add(function(*numbers), FALSE, dtype=np.int32)  # type: ignore[no-any-return]
    if function in _EXTREMES:
        return reduce(_EXTREMES[function], numbers) if numbers[1:] else None
    if function in _OF_ONE:
        return None if numbers[1:] else _OF_ONE[function](*numbers)
    if _SUMS[function] in (np.floor_divide, np.mod) and not np.all(numbers[1]):
        return None
    result = _SUMS[function](*numbers)
    return result.astype(np.int32, copy=False) if np.maximum.reduce(abs(result)) < LARGEST else None
