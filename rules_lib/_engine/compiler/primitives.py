"""Python's own syntax as small functions, so that each step of a rule can be run by itself."""

import operator
from collections.abc import Callable, Sequence
from enum import Enum
from fractions import Fraction
from itertools import islice
from types import FunctionType
from typing import Any

from rules_lib._engine.limits import CannotMerge
from rules_lib._engine.state.kinds import UNBOUND


class _Marker(Enum):
    NOTHING = 0


NOTHING = _Marker.NOTHING
"""Stands in for the best item before there is one, or for the next item after the last."""
ArgKinds = tuple[str, ...]
"""For each argument of a call: "" if it is plain, its keyword, or * or **."""


def tuple_of(*items: Any) -> tuple[Any, ...]:
    return items


def list_of(*items: Any) -> list[Any]:
    return [*items]


def set_of(*items: Any) -> set[Any]:
    return {*items}


def dict_of(*parts: Any) -> dict[Any, Any]:
    return dict(zip(parts[::2], parts[1::2], strict=True))


def formatted(value: Any, conversion: int, layout: str) -> str:
    convert: dict[int, Callable[[Any], str]] = {ord("r"): repr, ord("s"): str, ord("a"): ascii}
    return format(convert[conversion](value) if conversion in convert else value, layout)


def concatenated(*texts: str) -> str:
    return "".join(texts)


def same(one: Any, other: Any) -> bool:
    """Python's `is`. Equal values share a code, so which of them were one object isn't known."""
    is_number = type(one) in (float, Fraction)
    if one is other and (is_number or (isinstance(one, tuple | frozenset) and one)):
        raise CannotMerge(f"it asks whether two equal {type(one).__name__}s are the same one")
    return one is other


def unpacked(items: Any, count: int, starred: int) -> tuple[Any, ...]:
    """A value for each of `count` targets. `starred` is the place of the one with a *, or -1."""
    values = [*items]
    if starred >= 0 and len(values) >= count - 1:
        rest = slice(starred, len(values) - (count - 1 - starred))
        values[rest] = [values[rest]]
    if len(values) != count:
        raise ValueError
    return tuple(values)


def spread(arg_kinds: ArgKinds, values: Sequence[Any]) -> tuple[list[Any], dict[str, Any]]:
    """The positional and the named arguments."""
    given, named = list[Any](), dict[str, Any]()
    for arg_kind, value in zip(arg_kinds, values, strict=True):
        if arg_kind in ("", "*"):
            given += value if arg_kind else [value]
        else:
            named = dict(**named, **(value if arg_kind == "**" else {arg_kind: value}))
    return given, named


def call(function: Any, arg_kinds: ArgKinds, values: Sequence[Any]) -> Any:
    if not any(arg_kinds):
        return function(*values)
    given, named = spread(arg_kinds, values)
    return function(*given, **named)


def run_statement(snippet: FunctionType, wanted: Sequence[str], *values: Any) -> tuple[Any, ...]:
    """The values that a statement leaves in the `wanted` variables."""
    variables = snippet(UNBOUND, *values)
    return tuple([variables.get(name, UNBOUND) if name else None for name in wanted])


def place_in(keys: Sequence[Any] | int, key: Any) -> int:
    """The key's index among a mapping's keys or a list's places, or -1 if it isn't there."""
    if isinstance(keys, int):
        return key % keys if type(key) in (int, bool) and -keys <= key < keys else -1
    return {each: place for place, each in enumerate(keys)}.get(key, -1)


def listed(recipe: Any, *operands: Any) -> Sequence[Any]:
    """The items of a `for` loop. A `recipe` makes them from the operands, as `zip` does."""
    items = recipe(*operands) if recipe else operands[0]
    return items if type(items) in (range, str) else tuple(items)


def how_many(recipe: Any, *operands: Any) -> int:
    return len(listed(recipe, *operands))


def item_at(place: int, count: int | None, recipe: Any, *operands: Any) -> Any:
    """The next item of a loop over something that may change. `count` is its length, if fixed."""
    items = listed(recipe, *operands)
    if count not in (None, len(items)):
        raise CannotMerge("a loop changes the length of what it goes through")
    return next(islice(items, place, None), NOTHING)


def adds_exactly(item: Any) -> bool:
    """Whether a sum of such items is never rounded, as with whole numbers, halves and quarters."""
    return type(item) in (int, bool) or (
        type(item) is float and abs(item) < 1e9 and item * 64 % 1 == 0
    )


def added(total: Any, item: Any) -> Any:
    """A step of `sum`. Python adds floats with extra care, so those are kept until the end."""
    if type(total) is not tuple:
        if adds_exactly(item):
            return total + item
        total = (total,)
    return (*total, item)


def total_of(total: Any) -> Any:
    return sum(total) if type(total) is tuple else total


def higher(best: Any, item: Any) -> Any:
    return item if best is NOTHING else max(best, item)


def lower(best: Any, item: Any) -> Any:
    return item if best is NOTHING else min(best, item)


def best_of(best: Any, *default: Any) -> Any:
    return default[0] if best is NOTHING else best


def scored_pool(dice: Any, throw: str, score: Callable[..., Any], *free: Any) -> Any:
    """The sum of a score for each die, which needs far fewer cases than there are pools."""
    return score(dice.scored_pool(throw, lambda face: score((face,), *free)), *free)


COMPARISONS = (operator.lt, operator.le, operator.eq, operator.ne, operator.gt, operator.ge)
SKIPPABLE = frozenset(
    {formatted, concatenated, tuple_of, list_of, dict_of, operator.add, operator.sub}
)
"""Instructions that only build a value, often for a `print`. They are skipped if it is never read.
"""
REMOVABLE = SKIPPABLE | {
    *COMPARISONS,
    operator.mul,
    operator.neg,
    operator.not_,
    abs,
    len,
    round,
    str,
}
REMOVABLE |= {operator.iadd, operator.isub, operator.imul, added, total_of, higher, lower, max, min}
"""Operations that are dropped from the graph if their result is never read."""
