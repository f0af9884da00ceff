"""The odds of a designer's rule in words and figures."""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import deepcopy
from functools import partial
from string import Formatter
from typing import Any

from rules_lib._common.phrases import capital, count, listing, percent
from rules_lib._engine.limits import InvalidRule
from rules_lib._workbook.answers import Question
from rules_lib._workbook.answers.custom import DesignersWorking, ImpliedChances
from rules_lib._workbook.custom_rules.chart import own_chart
from rules_lib._workbook.custom_rules.guard import guarded
from rules_lib._workbook.custom_rules.tally import Outcome, Tally, as_value
from rules_lib._workbook.display.charts import Sample, Spec
from rules_lib._workbook.display.data_table import write, writer
from rules_lib._workbook.display.distributions import in_full, odds_table
from rules_lib.dice.distribution import Distribution, share
from rules_lib.dice.rule import Rule, Step

MOST_NAMED = 6
BEST_PLAY = "That assumes best play, with nothing hidden."
Draw = Callable[[dict[str, dict[Any, float]]], Any]
Distributions = Mapping[str, Distribution]


def ending(outcome: Outcome) -> str:
    """Return the last step of a roll, which states each of its results."""
    named = ((capital(name.replace("_", " ")), value) for name, value in outcome)
    return " ".join(f"{n} doesn't apply." if v is None else f"{n}: {in_full(v)}." for n, v in named)


def marks(outcome: Outcome) -> list[tuple[str, Any]]:
    """Return the events that a roll marks on the chart: each result's name with its value."""
    return [(name, as_value(value)) for name, value in outcome]


def _came_up(sample: Sample, result: str) -> dict[Any, int]:
    counts: Mapping[Any, int] = sample.counts
    return {v: n for (name, v), n in counts.items() if name == result and v is not None}


class _MarkOdds(Mapping[tuple[str, Any], float]):
    """The chance of each mark, worked out on demand, since most answers are never rolled."""

    def __init__(self, tally: Tally, each: Distributions) -> None:
        self._tally, self._each = tally, each

    def __getitem__(self, mark: tuple[str, Any]) -> float:
        odds = self._each[mark[0]]
        chance = odds[mark[1]] * odds.applies
        return share(chance, 1 - chance, self._tally.sample) if odds.plays else chance

    def __iter__(self) -> Iterator[tuple[str, Any]]:
        return ((name, value) for name, odds in self._each.items() for value in odds)

    def __len__(self) -> int:
        return sum(len(odds) for odds in self._each.values())

    def __bool__(self) -> bool:
        """Always true, because the dice can be rolled even if no result ever applies."""
        return True


def _figures(name: str, odds: Distribution) -> Iterator[tuple[str, str, float | None]]:
    """Yield the name, label and value of each figure that sums up a result."""
    words, given = name.replace("_", " "), "" if odds.applies == 1 else ", when it applies"
    if odds.kind == "number":
        yield f"mean_{name}", f"Average {words}{given}", odds.mean if odds else None
    elif odds.kind == "flag":
        yield f"p_{name}", f"Chance: {words}{given}", odds[True]
    else:
        for value, chance in odds.items():
            key = "_".join(["p", name, *re.findall(r"\S+", value)])
            yield key, f"Chance: {words} is {value}{given}", chance
    if given:
        yield f"p_{name}_applies", f"Chance: {words} applies", odds.applies


def _implied(name: str, odds: Distribution) -> Iterator[tuple[str, float | None]]:
    """Yield the entries of `ImpliedChances` for one result."""
    yield f"p_{name}_applies", odds.applies
    if not odds:  # Nothing shows what kind of result it would be.
        yield f"p_{name}", None
    elif odds.kind == "text":
        yield f"p_{name}_", share(0, 1, odds.plays)


def _describe_odds(odds: Distribution, certain: bool) -> str:
    if odds.kind == "flag":
        return f": {percent(odds[True])}"
    if odds.kind == "text":
        likeliest = sorted(odds, key=lambda value: -odds[value])[:MOST_NAMED]
        named = [f"{value} {percent(odds[value])}" for value in odds if value in likeliest]
        more = [f"{len(odds) - MOST_NAMED} more"] if len(odds) > MOST_NAMED else []
        return f": {listing(named + more)}"
    if len(odds) == 1 and odds.plays:
        plays = count(odds.plays, "play")
        return f" was only ever {in_full(*odds)} in {plays}, which can't settle its average"
    return f" {'is' if len(odds) == 1 and certain else 'averages'} {write(odds.mean)}"


def _summary(odds: Distribution, tally: Tally) -> str:
    if not odds:
        sampled = f" in {count(tally.sample, 'play')}, though it still might"
        return f"{odds.label} never {'applied' + sampled if tally.sample else 'applies'}."
    said = _describe_odds(odds, not tally.left_out)
    if odds.applies == 1:
        return f"{odds.label}{said}."
    return f"{odds.label} applies {percent(odds.applies)} of the time, and then{said}."


class Report:
    """Turns a tally into a working, with the designer's sentence if they wrote one."""

    def __init__(
        self, tally: Tally, function: Callable[..., Any], asked: Question, sentence: str
    ) -> None:
        self._tally, self._each = tally, tally.distributions(function)
        each = self._each.items()
        figures = [figure for pair in each for figure in _figures(*pair)]
        self._results = {name: (label, value) for name, label, value in figures}
        if len(self._results) < len(figures):
            raise InvalidRule("Two of its results would have the same name. Rename one.")
        self._implied = ImpliedChances(dict(start for pair in each for start in _implied(*pair)))
        self._sentence = (
            self._fill_in(sentence, asked)
            if sentence
            else " ".join(_summary(odds, tally) for _, odds in each)
        )

    def _fill_in(self, sentence: str, asked: Question) -> str:
        figures = {name: value for name, (_, value) in self._results.items()}
        words = {name: asked.fields()[name].describe(value) for name, value in asked}
        for _, name, layout, _ in Formatter().parse(sentence):
            if name and self._implied.covers(name):
                figures.setdefault(name, self._implied.chances([name]).get(name))
            if name is not None and (name not in words | figures or layout):
                known = listing((f"{{{known}}}" for known in words | figures), "or")
                wanted = f"{name}:{layout}" if layout else name
                raise InvalidRule(f"Its sentence can't have {{{wanted}}}. Use {known}.")
        words |= {n: "–" if value is None else writer(n)(value) for n, value in figures.items()}
        return sentence.format_map(words)

    def _chart(self, draw: Draw) -> Callable[[Sample], Spec]:
        with guarded(draw):
            spec = own_chart(draw({name: dict(odds) for name, odds in self._each.items()}))
        return lambda _: deepcopy(spec)

    def _beyond_the_sample(self) -> list[Step]:
        if not self._tally.sample or all(odds.kind != "number" for odds in self._each.values()):
            return []
        # The rule of three: what never came up in n plays has a chance under 3 in n, at 95%.
        text = (
            f"The sample may have missed a result that is rarer than 1 play in "
            f"{math.ceil(self._tally.sample / 3):,}. If that is a huge one, such as a jackpot, an "
            "average can be out by more than its margin."
        )
        return [Step(text, ())]

    def working(
        self,
        draw: Draw | None,
        *,
        steps: Sequence[Step],
        caveats: Sequence[Step],
        also: Sequence[Rule],
        rolls: bool,
        tracked: Mapping[str, list[Distribution]],
        strategy: Any,
    ) -> DesignersWorking:
        tally, each = self._tally, self._each
        return DesignersWorking(
            f"{self._sentence} {BEST_PLAY}" if strategy else self._sentence,
            self._results,
            steps,
            odds_table(each.values(), ["at-least"]),
            self._chart(draw) if draw else None,
            caveats=[*caveats, *self._beyond_the_sample()],
            also=also,
            odds=_MarkOdds(tally, each) if rolls else {},
            counted={o.label: [(name, True)] for name, o in each.items() if o.kind == "flag"},
            returned=each,
            joint=partial(tally.joint, each),
            came_up=_came_up,
            tracked=tracked,
            exact=not tally.sample,
            implied=self._implied,
            strategy=strategy,
        )
