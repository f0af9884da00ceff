"""The odds of what a designer's rule tracks, round by round."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import Enum
from typing import Any

from rules_lib._common.phrases import capital
from rules_lib._engine.findings import Findings
from rules_lib._workbook.custom_rules.result_order import in_order
from rules_lib._workbook.custom_rules.tally import as_member, as_value
from rules_lib._workbook.display.by_round import ROUNDS, as_text
from rules_lib.dice.distribution import Distribution, Kind, share
from rules_lib.dice.rule import Step

NOISE, ALMOST_NONE = 2e-12, 1e-9


def _plain(value: Any) -> Any:
    if isinstance(value, Enum):
        return as_member(value) if value.name else str(value)
    return as_value(value)


def rounds_marks(rounds: Sequence[Mapping[str, Any]]) -> list[tuple[str, Any]]:
    """Return all that one play tracked as a single mark, which the chart draws as a line."""
    noted = tuple(tuple((name, _plain(v)) for name, v in each.items()) for each in rounds)
    return [(ROUNDS, noted)] if noted else []


def rounds_caveats(found: Findings) -> list[Step]:
    """Return a warning if the rounds are sampled though the results are exact."""
    if found.sample or not (found.rounds and found.rounds_sample):
        return []
    text = (
        f"The figures by round are from {found.rounds_sample:,} seeded plays, because what it "
        "tracks has too many values to count. The results are still exact."
    )
    return [Step(text, ())]


class Tracked(Mapping[str, list[Distribution]]):
    """Each tracked name's odds from round 1, worked out on demand since they are seldom wanted."""

    def __init__(self, found: Findings, function: Callable[..., Any]) -> None:
        self._rounds, self._plays, self._function = found.rounds, found.rounds_sample, function
        self._is_endless = found.left_out is not None
        self._done: dict[str, list[Distribution]] = {}

    def __iter__(self) -> Iterator[str]:
        return iter(self._rounds)

    def __len__(self) -> int:
        return len(self._rounds)

    def __getitem__(self, name: str) -> list[Distribution]:
        if name not in self._done:
            self._done[name] = self._work_out(name)
        return list(self._done[name])

    def _work_out(self, name: str) -> list[Distribution]:
        rounds = list(self._rounds[name])
        # The paths that weren't followed would be a noticeable part of such a late round.
        while self._is_endless and rounds[1:] and sum(rounds[-1].values()) < ALMOST_NONE:
            rounds.pop()
        seen = {key: _plain(key[1]) for each in rounds for key in each if key[1] is not None}
        kind: Kind = "number"
        listed: Sequence[Any] = ()
        ordered = True
        if any(isinstance(value, str) for value in seen.values()):
            seen = {key: as_text(value) for key, value in seen.items()}
            kind, (listed, ordered) = "text", in_order({*seen.values()}, self._function)
        elif any(of is bool for of, _ in seen) and {*seen.values()} <= {0, 1}:
            kind, listed = "flag", (False, True)

        label, found = capital(name.replace("_", " ")), []
        for each in rounds:
            weights = defaultdict[Any, float](float, dict.fromkeys(listed, 0.0))
            for key in each:
                if key in seen:
                    weights[seen[key]] += each[key]
            present = math.fsum(weights.values())
            absent = (self._plays or 1) - present
            found.append(
                Distribution(
                    label,
                    dict(weights) if present else {},
                    kind,
                    plays=round(present) if self._plays else 0,
                    applies=share(present, absent if absent > NOISE else 0, self._plays),
                    ordered=ordered,
                )
            )
        return found
