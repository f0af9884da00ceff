"""The base classes for a designer's own question and for its working."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import permutations
from typing import TYPE_CHECKING, Any, Self, cast

from rules_lib._workbook.answers.job import Job
from rules_lib._workbook.answers.question import Question
from rules_lib._workbook.answers.too_large import TooLargeCases
from rules_lib._workbook.answers.working import Working
from rules_lib._workbook.host import game_name
from rules_lib._workbook.table import Rules
from rules_lib.dice.distribution import Distribution
from rules_lib.dice.rule import Game

if TYPE_CHECKING:
    from rules_lib._workbook.answers.choices import Review


class DesignersQuestion(Question):
    game = cast(Game, game_name() or "Designer's own")
    has_document = True

    @classmethod
    def known_as(cls) -> str:
        """The name has a prefix in files, so that a designer's `ram` is never taken for RED's."""
        return f"own:{cls.question}"

    def working(
        self, rules: Rules, plays: int = 0, too_large: TooLargeCases | None = None
    ) -> Job[Working]:
        """Return a job that works out the odds. `plays` and `too_large` come from the `Case`."""
        raise NotImplementedError


@dataclass(frozen=True)
class ImpliedChances:
    """Chances that a case implies but doesn't list, such as 0 for a text that never comes up."""

    by_prefix: Mapping[str, float | None]
    """The chance for each prefix of a result's name, or None if such results don't apply."""

    def covers(self, name: str) -> bool:
        return name.startswith(tuple(self.by_prefix))

    def chances(self, names: Iterable[str]) -> dict[str, float]:
        """Return the implied chance of each name that has one. The longest prefix decides."""
        starts = sorted(self.by_prefix, key=len)
        found = {n: self.by_prefix[start] for n in names for start in starts if n.startswith(start)}
        return {name: chance for name, chance in found.items() if chance is not None}


@dataclass(frozen=True, kw_only=True)
class DesignersWorking(Working):
    returned: Mapping[str, Distribution]
    """The odds of each thing that the rule returns."""
    joint: Callable[[Sequence[str]], dict[Any, float]]
    """Gives the joint odds of several of those results, from their names."""
    implied: ImpliedChances
    advice: str = ""
    too_large: TooLargeCases | None = None
    strategy: Any = None
    """The engine's `Strategy` if the rule makes a choice. Importing that class loads numpy."""

    @property
    def distributions(self) -> Mapping[str, Distribution]:
        return self.returned

    @cached_property
    def review(self) -> "Review | None":
        """The analysis of the rule's choices, or None if it makes none."""
        if not self.strategy:
            return None
        from rules_lib._workbook.answers.choices import Review  # It loads numpy.

        return Review(self.strategy, self.returned[self.strategy.result].kind == "flag")

    def may_have(self, result: str) -> bool:
        return self.implied.covers(result)

    def with_results_of(self, labels: Mapping[str, str]) -> Self:
        """Return this working with the results in another case's `labels`, where it implies them.

        A result that is only ever 0 or 1 can be a number in one case and True or False in another,
        as `hit and damage` is. Its average and its chance are then treated as the same result.
        """
        results = dict(self.results)
        for name, chance in self.implied.chances(labels).items():
            results.setdefault(name, (labels[name], chance))
        for name, odds in self.returned.items():
            for ours, theirs in permutations((f"p_{name}", f"mean_{name}")):
                if odds and odds.keys() <= {0, 1} and ours in results and theirs in labels:
                    results[theirs] = labels[theirs], results.pop(ours)[1]
        return replace(self, results=results)
