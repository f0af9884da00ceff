"""Checks on a call of `dice.choose`: its options, and the result that it is choosing for."""

from collections.abc import Collection, Mapping, Sequence, Set
from typing import Any, NamedTuple

from rules_lib._common.names import quoted
from rules_lib._common.phrases import listing
from rules_lib.dice.ways import name_of
from rules_lib.errors import InputError

MOST_CHOICES = 1_000


class Choice(NamedTuple):
    """One call of `dice.choose`."""

    purpose: str
    options: tuple[str, ...]
    """The name of each option."""
    result: str
    """The result that the choice is about, or "" for the rule's only one."""
    sign: int
    """1 to make that result highest, and -1 to make it lowest."""


def bad_choice(problem: str) -> InputError:
    return InputError("dice.choose", problem)


def _label(option: Any, place: int) -> str:
    """An option's name. A changeable object's figures are left out, as they vary between rounds."""
    if isinstance(name := getattr(option, "name", getattr(option, "__name__", None)), str):
        return name
    is_object = hasattr(option, "__dict__") or hasattr(option, "__dataclass_fields__")
    is_frozen = getattr(getattr(option, "__dataclass_params__", None), "frozen", False)
    return f"{type(option).__name__} {place}" if is_object and not is_frozen else name_of(option)


def offered(
    options: Collection[Any], purpose: str = "", most: str | None = None, least: str | None = None
) -> tuple[Sequence[Any], Choice]:
    """Check the arguments of `dice.choose`, and return its options and its Choice."""
    if isinstance(options, Set | str) or not isinstance(options, Collection):
        raise bad_choice(
            f"it can't choose from a value of type {type(options).__name__}. Give a list, such as "
            "['roll', 'stop']. Put a set in order with sorted()."
        )
    if not 0 < len(options) <= MOST_CHOICES:
        raise bad_choice(f"it has {len(options):,} options. Give from 1 to {MOST_CHOICES:,}.")
    if most is not None and least is not None:
        raise bad_choice("it has both most and least. Give one.")
    result = least if most is None else most
    if not isinstance(purpose, str) or not isinstance(result, str | None):
        raise bad_choice("its purpose and its result are text, as in: 'her move', most='escaped'.")
    items = tuple(options)
    labels = tuple(_label(option, place) for place, option in enumerate(items, 1))
    return items, Choice(purpose, labels, result or "", 1 if least is None else -1)


def result_named(choices: Collection[Choice]) -> str:
    """The one result that all the choices are about, or "" if none of them names it."""
    named = sorted({choice.result for choice in choices} - {""})
    if named[1:]:
        about = listing([quoted(name) for name in named])
        raise bad_choice(f"its choices are about {about}. Make them all about one result.")
    return "".join(named)


def score_of(returned: Any, name: str, is_always_named: bool) -> tuple[str, float]:
    """The name and value of the result that the choices are about, in what a rule `returned`."""
    results = returned if isinstance(returned, Mapping) else {"result": returned}
    names = listing([quoted(each) for each in results], "or")
    if len(results) != 1 and not is_always_named:
        raise bad_choice(f"say what each choice is for, with most= or least= and {names}.")
    name = name or next(iter(results))
    if name not in results:
        raise bad_choice(f"the rule has no result {quoted(name)} in some plays. Give {names}.")
    value = results[name]
    if isinstance(value, str) or not hasattr(value, "__float__"):
        raise bad_choice(
            f"{name} can be {quoted(value)}, which is neither better nor worse than another "
            "result. Choose for a number or a switch that every play returns."
        )
    return name, float(value)
