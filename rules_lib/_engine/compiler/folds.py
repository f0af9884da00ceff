"""Run-time checks that a fold, such as `sum` or `max`, would give the same result in any order.

Syntax can't show that. It depends on the values: floats round as they are added, `max` gives the
first of two that tie, and `any` may stop before an item that raises an error.
"""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable
from fractions import Fraction
from itertools import islice, pairwise
from typing import Any

from rules_lib._engine.compiler.primitives import adds_exactly
from rules_lib._engine.state.codes import Unfreezable

MOST_SKIPPED = 10_000


class OrderMatters(Unfreezable):
    """An operation that was taken to ignore the order of some items has been found not to."""


def _identity(value: Any) -> Hashable:
    """The same for two values only if they can't be told apart."""
    if type(value) is tuple:
        return tuple(map(_identity, value))
    return repr(value) if type(value) in (bool, float, int, str, Fraction) else id(value)


def is_order_free(fold: str, values: Collection[Any]) -> bool:
    """Whether the built-in of that name gives one result for every order of the values."""
    if fold == "sum":
        are_rational = {*map(type, values)} <= {int, Fraction}
        return len(values) < 2 or are_rational or all(map(adds_exactly, values))
    if fold not in ("frozenset", "max", "min", "set", "sorted"):
        return True
    if {*map(type, values)} in ({int}, {str}):
        return True
    distinct = {_identity(value): value for value in values}.values()
    try:
        if fold in ("frozenset", "set"):
            return len({*distinct}) == len(distinct)
        # `sorted` and `min` use <, but `max` uses >, which a class may define differently.
        return all(low < high and high > low for low, high in pairwise(sorted(distinct)))
    except Exception:
        return False


def in_any_order(fold: Callable[..., Any], items: Iterable[Any], **options: Any) -> Any:
    """Calls the fold, or raises OrderMatters if another order could give another result."""
    if fold not in (all, any):
        if is_order_free(fold.__name__, values := [*items]):
            return fold(values, **options)
        raise OrderMatters(f"the order of its values can change their “{fold.__name__}”")
    result = fold(rest := iter(items))
    try:
        # Another order would reach the rest, so any error or side effect of theirs must show now.
        if len([*islice(map(bool, rest), MOST_SKIPPED)]) < MOST_SKIPPED:
            return result
    except Exception:
        pass
    raise OrderMatters(f"the order of its values can change what “{fold.__name__}” reaches")


def total(counter: Counter[Any], call: Callable[..., Any]) -> Any:
    """`Counter.total`. `call` is `in_any_order`, passed in so that the compiler can replace it."""
    return call(sum, counter.values())
