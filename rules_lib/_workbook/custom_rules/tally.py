"""The outcomes of a designer's rule, and the distribution of each of its results."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from fractions import Fraction
from typing import Any

from rules_lib._common.names import quoted
from rules_lib._common.phrases import capital, listing
from rules_lib._engine.limits import InvalidRule
from rules_lib._workbook.custom_rules.result_order import Member, in_order
from rules_lib.dice.chances import ALMOST_NEVER
from rules_lib.dice.distribution import Distribution, Kind, share

Outcome = tuple[tuple[str, Any], ...]
"""The results of one play, each with its name. A result of None doesn't apply to that play."""
MOST_TEXTS, LARGEST_RESULT = 200, 1e100


def as_member(value: Enum) -> Member:
    """Return an enum member's name, as text that remembers its place in the enum."""
    member, names = Member(value.name), [*type(value).__members__, value.name]
    member.place = names.index(value.name)
    return member


def _plain(name: object, value: Any) -> Any:
    if not (isinstance(name, str) and name.strip()):
        raise InvalidRule(f"It returned a result named {quoted(name)}. Name each one with text.")
    if value is None or (type(value) in (int, bool) and -LARGEST_RESULT < value < LARGEST_RESULT):
        return value
    if isinstance(value, Enum) and value.name:
        return as_member(value)
    value = value.item() if getattr(value, "shape", None) == () else value  # Unwrap a numpy scalar.
    is_number = isinstance(value, int | float | Fraction)
    if isinstance(value, str) or (is_number and -LARGEST_RESULT < value < LARGEST_RESULT):
        return value
    raise InvalidRule(
        f"It returned {quoted(value)} as {name}. Return numbers, text, or True or False, as in "
        "return {'damage': damage}."
    )


def outcome_of(returned: object) -> Outcome:
    """Check what a rule returned, and convert it to an `Outcome`."""
    if isinstance(returned, dict | Mapping) and returned:
        return tuple([(name, _plain(name, value)) for name, value in returned.items()])
    return (("result", _plain("result", returned)),)


def as_value(value: Any) -> Any:
    """Normalize a number, so that 0.1 + 0.2 is counted with 0.3, and 2.0 with 2."""
    if type(value) is int or value is None or isinstance(value, str):
        return value
    near = value if isinstance(value, int) else float(f"{float(value):.14g}")
    return int(near) if near == int(near) else near


class Tally:
    """A rule's outcomes, checked against each other, from which its distributions are made."""

    def __init__(self, weights: Mapping[Outcome, float], sample: int, left_out: bool) -> None:
        """`weights` are chances, or counts if `sample` is a number of plays and not 0.

        `left_out` says whether some very unlikely plays weren't followed.
        """
        self.weights, self.sample, self.left_out = weights, sample, left_out
        self._types: dict[str, set[type]] = {}
        for outcome in weights:
            self._check(outcome)

    def _check(self, outcome: Outcome) -> None:
        known = self._types = self._types or {name: set() for name, _ in outcome}
        if odd := known.keys() ^ dict(outcome).keys():
            raise InvalidRule(
                f"It returns {listing(sorted(odd))} only some of the time. Always return each, "
                "as None where it doesn't apply."
            )
        for name, value in outcome:
            if value is not None and type(value) not in known[name]:
                known[name].add(type(value))
                if len({issubclass(kind, str) for kind in known[name]}) > 1:
                    raise InvalidRule(
                        f"It returns {name} as text only some of the time. Keep to one."
                    )

    def distributions(self, function: Callable[..., Any]) -> dict[str, Distribution]:
        """Return each result's distribution. Texts are put in the order of `function`'s source."""
        if self._types == {"result": set()}:
            raise InvalidRule(
                "It returned None every time. End it with a line such as: return damage"
            )
        found: dict[str, dict[Any, float]] = {name: defaultdict(float) for name in self._types}
        for outcome, weight in self.weights.items():
            for name, value in outcome:
                found[name][as_value(value)] += weight or ALMOST_NEVER
        return {name: self._distribution(name, found[name], function) for name in found}

    def _distribution(
        self, name: str, weights: dict[Any, float], function: Callable[..., Any]
    ) -> Distribution:
        absent, present = weights.pop(None, 0.0), math.fsum(weights.values())
        types = self._types[name]
        kind: Kind = "number"
        ordered = True
        # Python's `and` and `or` can give 0 for False, so any True or False among them decides.
        if bool in types and weights.keys() <= {0, 1}:
            unseen = ALMOST_NEVER if self.left_out else 0.0  # It may be on a path left out.
            kind, weights = "flag", {value: weights.get(value, unseen) for value in (False, True)}
        elif any(issubclass(each, str) for each in types):
            if len(weights) > MOST_TEXTS:
                raise InvalidRule(
                    f"{name} has over {MOST_TEXTS} different texts. Print them instead."
                )
            texts, ordered = in_order(weights, function)
            kind, weights = "text", {text: weights[text] for text in texts}
        return Distribution(
            capital(name.replace("_", " ")),
            weights,
            kind,
            plays=round(self.sample * present / (present + absent)),
            applies=share(present, absent, self.sample),
            ordered=ordered,
        )

    def joint(self, each: Mapping[str, Distribution], names: Sequence[str]) -> dict[Any, float]:
        """Return the chance of each combination of the named results, in `each`'s order."""
        found: dict[tuple[Any, ...], float] = defaultdict(float)
        values = [[None, *each[name]] for name in names]
        places = [{value: n for n, value in enumerate(column)} for column in values]
        for outcome, weight in self.weights.items():
            results = dict(outcome)
            key = (at[as_value(results[name])] for name, at in zip(names, places, strict=True))
            found[tuple(key)] += weight or ALMOST_NEVER
        return {
            tuple(column[n] for column, n in zip(values, key, strict=True)): chance
            for key, chance in Distribution("", found, plays=self.sample).items()
        }
