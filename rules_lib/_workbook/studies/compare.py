"""Two answers that share a result, and the difference between them."""

import math
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any, NamedTuple

from rules_lib._common.names import find, quoted
from rules_lib._common.phrases import UNLIMITED, Estimate, listing, number
from rules_lib._workbook.answers.answer import Answer
from rules_lib._workbook.answers.small_print import Provenance, fixed_inputs
from rules_lib._workbook.catalogue import kind_of_change
from rules_lib._workbook.display import charts as c
from rules_lib._workbook.display.data_table import DataTable, writer
from rules_lib._workbook.display.distributions import (
    MODES,
    bar_width,
    chance_of,
    summary,
    titled,
    value_axis,
    worth_drawing,
)
from rules_lib._workbook.studies.study import Study, result_named, with_results_of
from rules_lib.dice.distribution import Distribution
from rules_lib.errors import InputError

SIDES, COLORS, SHIFTS = ("Pinned", "Now"), (c.GREY, c.BLUE), (-0.2, 0.2)
LONGEST_NAME, MOST_BARS = 40, 45
UNMOVED = ("same", "none seen")
Figure = tuple[float | str, str]
"""A summary statistic's value, and the same in words."""


class Row(NamedTuple):
    label: str
    pinned: str | None
    now: str | None
    difference: str


def _subtract(before: Any, after: Any) -> float | None:
    """Return `after - before` with its margin, or None unless both are numbers."""
    if not all(isinstance(v, int | float) and not isinstance(v, bool) for v in (before, after)):
        return None
    margin = math.hypot(*(getattr(value, "margin", 0) for value in (before, after)))
    return Estimate(after - before, margin) if margin else after - before


def _difference(name: str, before: Any, after: Any) -> str:
    if before == after:
        return "none seen" if hasattr(before, "margin") or hasattr(after, "margin") else "same"
    if (moved := _subtract(before, after)) is None:
        return "changed"
    chance, rose = name.startswith("p_"), moved > 0
    scale, places = (100, 1) if chance else (1, 2)
    margin = getattr(moved, "margin", 0)
    limits = (-100, 100) if chance else UNLIMITED
    moved = Estimate(moved * scale, margin * scale, limits) if margin else moved * scale
    change = number(moved, places)
    if change == "0":
        return "slightly up" if rose else "slightly down"
    sign = "+" if rose and not change.startswith("0 ") else ""
    return f"{sign}{change}{' points' if chance else ''}"


def _changes(pinned: Answer, now: Answer, longest: float = 60) -> Iterator[str]:
    """Describe each input and setting that differs. Values longer than `longest` are left out."""
    before, after = (
        {name: (label, words) for name, label, words in a.asked.described()} for a in (pinned, now)
    )
    if pinned.version != now.version:
        yield "the rule itself"
    for name, (label, _) in (before | after).items():
        old, new = (side.get(name, ("", "not set"))[1] for side in (before, after))
        if old != new:
            yield f"{label} ({old} → {new})" if len(old + new) < longest else label
    for name in {**pinned.rulings, **now.rulings, **pinned.house_rules, **now.house_rules}:
        field = now.in_force.fields()[name]
        old, new = (field.describe(getattr(a.in_force, name)) for a in (pinned, now))
        if old != new:
            house = kind_of_change(name) == "house rule"
            yield f"{field.label} ({old} → {new}{', a house rule' if house else ''})"


def _is_impossible(name: str, *sides: Answer) -> bool:
    """Return whether a result is a chance that is 0 on every side, such as a wall's dodging."""
    return name.startswith("p_") and all(side.results.get(name) == 0 for side in sides)


def _one_question(pinned: Answer, now: Answer) -> bool:
    return pinned.asked.known_as() == now.asked.known_as()


def _both_custom(pinned: Answer, now: Answer) -> bool:
    return pinned.is_designers and now.is_designers


def _names(pinned: Answer, now: Answer) -> tuple[str, str]:
    """Return the two sides' names. Different questions go by their titles and their games."""
    if _one_question(pinned, now):
        return SIDES
    old, new = (side.title or side.asked.heading for side in (pinned, now))
    if old == new or max(len(old), len(new)) > LONGEST_NAME:
        old, new = pinned.question, now.question
    return (
        (old, new)
        if _both_custom(pinned, now)
        else (f"{old} ({pinned.game})", f"{new} ({now.game})")
    )


def _overlaid(pinned: Answer, now: Answer) -> tuple[Distribution, Distribution] | None:
    """Return the two distributions to overlay: the first number that both answers have by name.

    Between two designers' rules, or with a bare number, the only number that each has will do.
    """
    old, new = (
        {name: odds for name, odds in side.distributions.items() if odds.kind == "number" and odds}
        for side in (pinned, now)
    )
    pairs = [(old[name], new[name]) for name in new if name in old]
    names_may_differ = _both_custom(pinned, now) or "result" in old | new  # A bare number's name.
    if (
        not pairs
        and len(old) == len(new) == 1
        and names_may_differ
        and not _one_question(pinned, now)
    ):
        pairs = [(*old.values(), *new.values())]  # type: ignore[list-item]
    varying = (pair for pair in pairs if max(map(len, pair)) > 1 or not _both_custom(pinned, now))
    return next(varying, None)


def _results_of(answer: Answer) -> list[str]:
    numbers = [name for name, odds in answer.distributions.items() if odds.kind == "number"]
    return [*answer.results, *(name for name in numbers if f"mean_{name}" not in answer.results)]


def comparable(pinned: Answer, now: Answer) -> bool:
    """Return whether two answers share a result or a question, or are both designers' rules."""
    if _one_question(pinned, now) or _both_custom(pinned, now):
        return True
    return bool(pinned.results.keys() & now.results.keys() or _overlaid(pinned, now))


def _labels(pinned: Answer, now: Answer) -> dict[str, str]:
    """Return each result's label. A name that two questions share gets both of their labels."""
    labels = now.labels | pinned.labels | now.labels
    if _one_question(pinned, now) or _both_custom(pinned, now):
        return labels
    shared = [name for name in now.results if name in pinned.results]
    if overlaid := _overlaid(pinned, now):  # The overlay's summary has both means on one row.
        for side, odds in zip((pinned, now), overlaid, strict=True):
            name = next(name for name, each in side.distributions.items() if each is odds)
            if f"mean_{name}" not in shared:
                labels.pop(f"mean_{name}", None)
    both = {n: " / ".join(dict.fromkeys((pinned.labels[n], now.labels[n]))) for n in shared}
    return both | {name: label for name, label in labels.items() if name not in both}


class Comparison(Study):
    """Two answers side by side, as `compare` gives them."""

    def __init__(self, pinned: Answer, now: Answer, mode: str = "exactly") -> None:
        for field, side in (("pinned", pinned), ("now", now)):
            if not isinstance(side, Answer):
                raise InputError(field, f"{quoted(side)} is not an answer. Give one from ask(…).")
        if not comparable(pinned, now):
            old, new = (
                f"{s.question} has {listing(_results_of(s)) or 'none'}" for s in (pinned, now)
            )
            raise InputError("pinned", f"shares no result with this case: {old}, and {new}.")
        if _both_custom(pinned, now):
            pinned = with_results_of(pinned, now)
            now = with_results_of(now, pinned)
        labels, headline = _labels(pinned, now), result_named(now, None)
        self._labels = {
            name: label
            for name, label in labels.items()
            if name == headline or not _is_impossible(name, pinned, now)
        }
        self.names = _names(pinned, now)
        self.provenance = (
            Provenance(is_comparison=True).add(pinned, SIDES[0]).add(now, SIDES[1])
            if self.names == SIDES
            else Provenance.apart(dict(zip(self.names, (pinned, now), strict=True)))
        )
        self.pinned, self.answer, self.mode = pinned, now, find(mode, MODES, "mode", "mode")
        before, after = (
            {name: words for _, name, words in a.written_results()} for a in (pinned, now)
        )
        rows = [
            Row(
                label,
                before.get(name),
                after.get(name),
                _difference(name, pinned.results.get(name), now.results.get(name))
                if self.names == SIDES or (name in before and name in after)
                else "–",
            )
            for name, label in labels.items()
            if name in before or name in after
        ]
        self.overlaid = _overlaid(pinned, now)
        summaries = [
            Row(name, old[1], new[1], _difference("", old[0], new[0]))
            for name, old, new in self._summaries()
        ]
        for n, row in enumerate(summaries):
            if str(row.pinned).startswith("about") or str(row.now).startswith("about"):
                same = row.difference in UNMOVED
                summaries[n] = row._replace(
                    difference="none seen" if same else f"about {row.difference}"
                )
        every = rows + summaries
        if self.names != SIDES and not _both_custom(pinned, now):  # Put the shared results first.
            every.sort(key=lambda row: None in (row.pinned, row.now))
        self.sentence = (
            self._sentence_for_one_question(rows)
            if self.names == SIDES
            else self._sentence_for_two_questions(every)
        )
        self.table = DataTable(["Result", *SIDES, "Difference"], every)
        self._unshown = set(labels.values()) - set(self._labels.values())

    def _sentence_for_one_question(self, rows: list[Row]) -> str:
        if not (changes := listing(_changes(self.pinned, self.answer))):
            return "This is the pinned case. Change something."
        # A number that moves says more than a list that does.
        changed = (row for row in rows if row.difference not in UNMOVED)
        if moved := min(changed, key=lambda row: row.difference == "changed", default=None):
            effect = f"{moved.pinned or '–'} → {moved.now or '–'} ({moved.difference})"
            return f"Changed: {changes}. {moved.label}: {effect}."
        exact = self.pinned.exact and self.answer.exact
        return f"Changed: {changes}. No result moves{'' if exact else ' in these samples'}."

    def _sentence_for_two_questions(self, rows: list[Row]) -> str:
        old, new = self.names
        if not (shared := [row for row in rows if row.pinned and row.now]):
            return f"“{old}” and “{new}” have no result of the same name."
        row = next((row for row in shared if row.difference not in UNMOVED), shared[0])
        words = f"{row.label}: {row.pinned} for “{old}”, and {row.now} for “{new}”"
        sides = self.pinned, self.answer
        if any(side.is_designers for side in sides) or self.pinned.game == self.answer.game:
            return f"{words} ({row.difference})."
        return f"{words}. These are two games, and each side follows only its own rules."

    @property
    def subject(self) -> str:
        changes = _changes(self.pinned, self.answer) if self.names == SIDES else ()
        return (words := listing(changes)) and f"Changed: {words}"

    @property
    def heading(self) -> str:
        return super().heading if self.names == SIDES else self.provenance.title(self.answer)

    @property
    def labelled(self) -> DataTable:
        rows = [row for row in self.table.rows if row[0] not in self._unshown]
        return DataTable(["Result", *self.names, "Difference"], rows)

    def _printed(self) -> DataTable:
        return self.labelled

    def _figures(self) -> Iterator[tuple[str, Any, Any]]:
        for name in self._labels:
            old, new = (side.results.get(name) for side in (self.pinned, self.answer))
            if isinstance(old, list) or isinstance(new, list):
                lists = (each if isinstance(each, list) else [each] for each in (old, new))
                for n, (first, second) in enumerate(zip_longest(*lists)):
                    yield f"{name}.{n}", first, second
            elif (old, new) != (None, None):
                yield name, old, new
        for name, before, after in self._summaries():
            yield name, before[0], after[0]

    @property
    def _overlaid_label(self) -> str:
        return " or ".join(dict.fromkeys(map(titled, self.overlaid or ())))

    def _summaries(self) -> Iterator[tuple[str, Figure, Figure]]:
        for old, new in zip(*map(summary, self.overlaid or ()), strict=True):
            yield f"{self._overlaid_label}: {new[0]}", old[1:], new[1:]

    def _unrounded(self) -> DataTable:
        """Each row of the CSV says what changed, so that it still does when files are joined."""
        if self.names == SIDES:
            changed = "; ".join(_changes(self.pinned, self.answer, math.inf)) or "nothing"
        else:
            changed = (
                f"{' → '.join(self.names)}. {fixed_inputs(self.answer, self.provenance)}".strip()
            )
        rows = [
            (name, old, new, _subtract(old, new), changed) for name, old, new in self._figures()
        ]
        return DataTable(["result", "pinned", "now", "difference", "changed"], rows)

    def chart(self) -> c.Spec:
        return self._distributions(self.overlaid) if self.overlaid else self._results()

    def _distributions(self, both: tuple[Distribution, Distribution]) -> c.Spec:
        every = sorted({v for odds in both for v in (worth_drawing(odds) if self.whose else odds)})
        traces, width = [], bar_width(every)
        for name, color, shift, odds in zip(self.names, COLORS, SHIFTS, both, strict=True):
            end = max(odds) if odds.later else math.inf  # Nothing is known past its last turn.
            values = [value for value in every if value <= end]
            chances = list(map(chance_of(odds, self.mode), values))
            places, name = [value + shift * width for value in values], c.text(name)
            traces.append(
                c.line(name, values, chances, color)
                if every[-1] - every[0] > MOST_BARS * width
                else c.chance_bars(
                    name, places, chances, color, width=0.4 * width, textposition="none"
                )
            )
        chance = f"Chance of {MODES[self.mode].lower()} that"
        return c.figure(
            traces,
            xaxis=value_axis(self._overlaid_label, every),
            yaxis=c.axis(chance, tickformat=".0%", rangemode="tozero"),
        )

    def _results(self) -> c.Spec:
        """Draw a pair of bars for each result, scaled to the larger since their units differ."""
        old, new = (
            {name: value for name, value in side.results.items() if isinstance(value, int | float)}
            for side in (self.pinned, self.answer)
        )
        shared, traces = old.keys() & new.keys() if self.names != SIDES else set(), []
        tops = {
            name: 1 if name.startswith("p_") else max(abs(old.get(name, 0)), abs(new.get(name, 0)))
            for name in old | new
            if name in (shared or self._labels) and name in self._labels
        }
        for side, color, shift, found in zip(self.names, COLORS, SHIFTS, (old, new), strict=True):
            lengths = [abs(found.get(name, 0)) / (top or 1) for name, top in tops.items()]
            words = [writer(name)(found[name]) if name in found else "–" for name in tops]
            places = [n + shift for n in range(len(tops))]
            traces.append(c.bars(c.text(side), places, lengths, words, color, True, width=0.38))
        return c.figure(
            traces,
            110 + 50 * len(tops),
            xaxis=c.axis(
                "Each pair on its own scale", 0, 1.2, showticklabels=False, showgrid=False
            ),
            yaxis=c.row_axis("", [f"{c.text(self._labels[name])} " for name in tops]),
        )


def compare(pinned: Answer, now: Answer, mode: str = "exactly") -> Comparison:
    """Set two answers side by side, with the difference in each result.

    They may be two cases of one question, or any two answers that share a result. To set a rule of
    your own beside a built-in question, return a result under that question's name for it, without
    the "p_" or "mean_". Each side keeps its own game, inputs and rulings, and nothing is converted.

    Args:
        pinned: The answer to compare against, such as the case before a change.
        now: The other answer. Each difference is this one's figure less the pinned one's.
        mode: Whether the chart shows the chance of "exactly", "at-least" or "at-most" each value.
            It overlays the first number that both have a distribution of.

    Returns:
        A `Comparison`, which displays itself, and has `sentence`, `table`, `frame()`, `figure()`,
        `markdown()` and `csv()`. It doesn't display a chance that is 0 on both sides, unless that
        is the answer's first, but `table` has them all.

    >>> from rules_lib import ask
    >>> jump = ask("maneuvers", vehicle="roadbike", ref=7, skill=5, maneuvers=["jump"])
    >>> easier = ask("maneuvers", **jump.inputs, house_rules={"jump_dv": 15})
    >>> compare(jump, easier).sentence
    'Changed: DV of a jump (17 → 15, a house rule). Chance of a clean run: 50% → 70% (+20 points).'
    """
    return Comparison(pinned, now, mode)
