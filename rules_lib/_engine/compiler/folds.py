"""Run-time checks that a fold, such as `sum` or `max`, would give the same result in any order.

Syntax can't show that. It depends on the values: floats round as they are added, `max` gives the
first of two that tie, and `any` may stop before an item that raises an error.
"""

from collections.abc import Callable, Collection, Iterable
from itertools import islice, pairwise
from typing import Any

from rules_lib._engine.compiler.primitives import adds_exactly
from rules_lib._engine.state.codes import Unfreezable

MOST_SKIPPED = 10_000


def _is_plain(value: Any) -> bool:
    """Whether no other plain value ties with it, unless the two can't be told apart."""
    cls = type(value)
    return cls in (int, str) or (cls is tuple and all(map(_is_plain, value)))


def is_order_free(fold: str, values: Collection[Any]) -> bool:
    """Whether the built-in of that name gives one result for every order of the values."""
    if fold == "sum":
        return len(values) < 2 or all(map(adds_exactly, values))
    if fold not in ("frozenset", "max", "min", "set", "sorted") or all(map(_is_plain, values)):
        return True
    distinct = {id(value): value for value in values}.values()
    try:
        if fold in ("frozenset", "set"):
            return len({*distinct}) == len(distinct)
        # `sorted` and `min` use <, but `max` uses >, which a class may define differently.
        return all(low < high and high > low for low, high in pairwise(sorted(distinct)))
    except Exception:
        return False


def in_any_order(fold: Callable[..., Any], items: Iterable[Any], **options: Any) -> Any:
    """Calls the fold, or raises Unfreezable so that its statement is compiled to keep the order."""
    if fold not in (all, any):
        if is_order_free(fold.__name__, values := [*items]):
            return fold(values, **options)
        raise Unfreezable(f"the order of its values can change their “{fold.__name__}”")
    result = fold(rest := iter(items))
    try:
        # Another order would reach the rest, so any error or side effect of theirs must show now.
        if len([*islice(map(bool, rest), MOST_SKIPPED)]) < MOST_SKIPPED:
            return result
    except Exception:
        pass
    raise Unfreezable(f"the order of its values can change what “{fold.__name__}” reaches")
