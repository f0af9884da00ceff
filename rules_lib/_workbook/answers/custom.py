"""What sets a designer's own question and its working apart from a game's."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import permutations
from typing import TYPE_CHECKING, Any, Self, cast

from rules_lib._workbook.answers.job import Job
from rules_lib._workbook.answers.question import Question
from rules_lib._workbook.answers.too_large import TooLarge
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
        """A designer's `ram` must never pass for RED's."""
        return f"own:{cls.question}"

    def working(
        self, rules: Rules, plays: int = 0, too_large: TooLarge | None = None
    ) -> Job[Working]:
        """`plays` and `too_large` are those of its case."""
        raise NotImplementedError


@dataclass(frozen=True)
class Unstated:
    """Chances that go without saying, such as 0 for a text that never comes up."""

    by_start: Mapping[str, float | None]
    """By how their names begin. None is for a result that doesn't apply."""

    def covers(self, name: str) -> bool:
        return name.startswith(tuple(self.by_start))

    def chances(self, names: Iterable[str]) -> dict[str, float]:
        """Those of the named results that have one. The longest start that fits decides."""
        starts = sorted(self.by_start, key=len)
        found = {n: self.by_start[start] for n in names for start in starts if n.startswith(start)}
        return {name: chance for name, chance in found.items() if chance is not None}


@dataclass(frozen=True, kw_only=True)
class DesignersWorking(Working):
    returned: Mapping[str, Distribution]
    """The odds of each thing that the rule returns."""
    joint: Callable[[Sequence[str]], dict[Any, float]]
    """The odds of several of those together."""
    unstated: Unstated
    advice: str = ""
    too_large: TooLarge | None = None
    strategy: Any = None
    """The engine's Strategy, if the rule holds a choice. Importing that loads numpy."""

    @property
    def distributions(self) -> Mapping[str, Distribution]:
        return self.returned

    @cached_property
    def review(self) -> "Review | None":
        """Of its choices, if it has any."""
        if not self.strategy:
            return None
        from rules_lib._workbook.answers.choices import Review  # It loads numpy.

        return Review(self.strategy, self.returned[self.strategy.result].kind == "flag")

    def may_have(self, result: str) -> bool:
        return self.unstated.covers(result)

    def beside(self, labels: Mapping[str, str]) -> Self:
        """With the results that another case has, given by their labels, where it can have them.

        What is only ever 0 or 1 can be a number in one case and True or False in another, as with
        `hit and damage`, and its average is its chance.
        """
        results = dict(self.results)
        for name, chance in self.unstated.chances(labels).items():
            results.setdefault(name, (labels[name], chance))
        for name, odds in self.returned.items():
            for ours, theirs in permutations((f"p_{name}", f"mean_{name}")):
                if odds and odds.keys() <= {0, 1} and ours in results and theirs in labels:
                    results[theirs] = labels[theirs], results.pop(ours)[1]
        return replace(self, results=results)
