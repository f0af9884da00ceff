"""Best play of a rule's choices, in words and tables: what to do, and which options matter."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from math import isclose, isnan, nan
from typing import Any, NamedTuple, TypeVar

from rules_lib._common.phrases import capital, count, listing, number, percent
from rules_lib._engine.chains.choice_points import (
    FEW_OPTIONS,
    ChoicePoint,
    OptionUse,
    choice_points,
)
from rules_lib._engine.chains.guide import Axis, guide_to
from rules_lib._engine.chains.strategy import Situation, Strategy
from rules_lib._engine.limits import MOST_WORK, Task, trampoline
from rules_lib._workbook.answers.job import Job, Progress, finish, map_progress
from rules_lib._workbook.display.data_table import Column, DataTable, write
from rules_lib._workbook.display.sections import Section, Sections, TableInSections

Made = TypeVar("Made")
MOST_NAMED, MOST_GUIDES, FEWEST_BANS = 4, 8, 12
UNNAMED = "this choice"
SELDOM, NEGLIGIBLE = 0.01, 1e-10
NEVER_OFFERED, SAME, NEVER = "never comes up", "makes no difference", "never worth taking"
AFTER_A_MISTAKE, THREAT = "best only after a mistake", "never taken, but matters as a threat"
TIES, ALWAYS = "never better than another option", "always worth taking"
RARELY, SOMETIMES = "seldom worth taking", "sometimes worth taking"


class Option(NamedTuple):
    """A row of `answer.choices`."""

    choice: str
    option: str
    taken: float | None
    """How often best play takes the option, out of the times that it is one of several."""
    times: float
    lost: float | None
    """What the chooser loses if the option is banned, or None if that isn't known."""
    verdict: str


def _verdict(use: OptionUse, lost: float | None, is_needed: bool, has_rival: bool) -> str:
    """Return the verdict on one option, from how best play uses it and what a ban loses.

    `is_needed` says that a play might never end without it, and `has_rival` that the same is true
    of another option.
    """
    if not use.taken and lost:
        return THREAT
    if not use.offered:
        return NEVER_OFFERED
    if not (use.is_ever_alone or lost or is_needed):
        if use.is_ever_best:
            return TIES
        if not use.is_ever_worse:
            return SAME
        return AFTER_A_MISTAKE if use.is_best_off_the_path else NEVER
    if not use.is_ever_worse and (isclose(use.taken, use.offered) or not has_rival):
        return ALWAYS
    return RARELY if use.taken < SELDOM * use.offered else SOMETIMES


def _range_labels(axis: Axis) -> list[str]:
    """Return the label of each range of values on a guide's axis, such as "3 to 5"."""
    values, firsts = axis.fact.values, axis.firsts.tolist()
    lasts = [*(first - 1 for first in firsts[1:]), len(values) - 1]
    words = []
    for first, last in zip(firsts, lasts, strict=True):
        low, high = (
            "doesn't matter" if values[n] is None else write(values[n]) for n in (first, last)
        )
        if first == last:
            words.append(low)
        elif values[last + 1 :] in ([], [None]):
            words.append(f"{low} or more")
        else:
            words.append(f"{low} to {high}" if first else f"{high} or less")
    return words


def _as_job(task: Task[Made], share: float, words: str) -> Job[Made]:
    """Run one of the engine's tasks as a job that always reports the same progress."""
    return map_progress(trampoline(task), lambda _: Progress(share, words))


class Review:
    """The analysis of a rule's choices: a simple guide to each, and the cost of banning options.

    Each guide and each ban takes a pass over the whole game, so none is worked out until needed.
    """

    def __init__(self, strategy: Strategy, is_chance: bool) -> None:
        self._strategy, self._is_chance = strategy, is_chance
        self._result = strategy.result.replace("_", " ")
        self._figure = percent if is_chance else write
        self._guides: dict[str, Section] = {}
        self._bans: dict[tuple[str, int], float | None] = {}
        self._ban_work = 0

    @cached_property
    def _points(self) -> dict[str, ChoicePoint]:
        """Each place where the rule chooses, by the name that readers see."""
        points = choice_points(self._strategy)
        is_one = len({(point.purpose, point.line) for point in points}) == 1
        names = [p.purpose or (UNNAMED if is_one else f"line {p.line}") for p in points]
        shared = Counter(names)
        return {
            f"{name} ({self._aim(point)})" if shared[name] > 1 else name: point
            for name, point in zip(names, points, strict=True)
        }

    @property
    def sides(self) -> dict[int, list[str]]:
        """The purposes of each side's choices, under 1 for maximizing and -1 for minimizing."""
        sides: dict[int, list[str]] = {}
        for point in self._points.values():
            sides.setdefault(point.sign, []).extend([point.purpose] if point.purpose else [])
        return sides

    def facts_in(self, situation: Situation) -> dict[str, Any]:
        """Return the variables that tell a situation from the others at the same choice."""
        each = (point.facts_in(situation) for point in self._points.values())
        return {name: v for facts in each for name, v in facts.items() if v is not None}

    def _aim(self, point: ChoicePoint) -> str:
        return f"{'most' if point.sign > 0 else 'least'} {self._result}"

    def _lost(self, point: ChoicePoint, value: float) -> float:
        lost = (self._strategy.value - value) * point.sign
        return lost if lost > NEGLIGIBLE * self._strategy.scale else 0.0

    def working(self) -> Job[None]:
        """Return a job that works out any guides and bans that aren't done yet."""
        yield from self._find_guides()
        yield from self._try_bans()

    # What to do.

    def _find_guides(self) -> Job[None]:
        met = [(name, p) for name, p in self._points.items() if p.faced[p.is_open].any()]
        for done, (name, point) in enumerate(met[:MOST_GUIDES]):
            if name not in self._guides:
                words = f"Finding a simple guide to {name}."
                self._guides[name] = yield from _as_job(
                    self._guide(name, point), done / len(met), words
                )

    def _guide(self, name: str, point: ChoicePoint) -> Task[Section]:
        guide = yield from guide_to(point)
        value = yield from self._strategy.value_with(point.only(guide.offers(point)))
        cells = [
            ", or else ".join("the first on offer" if n is None else point.options[n] for n in cell)
            for cell in guide.cells(point)
        ]
        kept, names = self._describe_guide_value(point, value), [axis.name for axis in guide.axes]
        if not guide.axes:
            return Section(f"For {name}, take {cells[0]}. {kept}")
        rows, *across = map(_range_labels, guide.axes)
        headings = [f"{names[1]} {band}" for band in across[0]] if across else ["Take"]
        width = len(headings)
        table = DataTable(
            [names[0], *headings],
            (
                [band, *(cell or None for cell in cells[n * width : (n + 1) * width])]
                for n, band in enumerate(rows)
            ),
        )
        return Section(f"For {name}, go by {listing(names)}. {kept}", table, is_map=True)

    def _describe_guide_value(self, point: ChoicePoint, value: float | None) -> str:
        best, figure = self._strategy.value, self._figure
        if value is None:
            return "That is only a rough guide: a play that always kept to it might never end."
        if isnan(value):
            return "It would take too long to work out what that guide is worth."
        if not (lost := self._lost(point, value)):
            return "That guide does as well as best play."
        if self._is_chance and point.sign < 0:
            kept = f"keeps {percent((1 - value) / (1 - best))} of this side's best chance"
        elif point.sign > 0 and self._strategy.lowest >= 0:
            kept = f"keeps {percent(value / best)} of the best result"
        else:  # A share of a cost, or of a result that can be negative, would mislead.
            kept = f"gives up {self._loss(lost)} of the best result"
        if figure(value) == figure(best):
            return f"That guide {kept}."
        what = f"the {'chance' if self._is_chance else 'average'} of “{self._result}”"
        return f"That guide {kept}: {what} is {figure(value)}, against {figure(best)}."

    def what_to_do(self) -> list[Section]:
        finish(self._find_guides())
        notes = []
        if not self._guides:
            notes.append("Best play never has more than one option.")
        elif others := len(self._points) - len(self._guides):
            notes.append(f"There is no guide here to {count(others, 'other choice')}.")
        if len(self._points) > 1:
            notes.append(
                "Each guide is tried alone, with every other choice made as well as it can be."
            )
        return [
            *self._guides.values(),
            *([Section(" ".join(notes), is_note=True)] if notes else []),
        ]

    @property
    def situations(self) -> int:
        """The number of rows in `policy`."""
        return sum(len(point.reached()[0]) for point in self._points.values())

    @cached_property
    def policy(self) -> TableInSections:
        points = self._points.values()
        facts = list(dict.fromkeys(name for point in points for name in point.facts))
        options = list(dict.fromkeys(label for point in points for label in point.options))
        is_wide = len(options) > FEW_OPTIONS
        worths = (
            ["Next best", "Worth of next best"] if is_wide else [f"Worth of {o}" for o in options]
        )

        def rows() -> Iterator[list[Any]]:
            for name, point in self._points.items():
                met, times = point.reached()
                known = [point.facts.get(fact) for fact in facts]
                columns = [
                    [fact.values[n] for n in fact.which[met].tolist()]
                    if fact
                    else [None] * len(met)
                    for fact in known
                ]
                for row, often, *values in zip(met.tolist(), times.tolist(), *columns, strict=True):
                    best, each = point.offers_in(row)
                    rest: list[Any] = [each.get(option) for option in options if not is_wide]
                    worth = each.pop(best)
                    if is_wide:
                        second = max(each, key=lambda o: each[o] * point.sign, default="")
                        rest = [second or None, each.get(second)]
                    yield [name, *values, best, often, worth, *rest]

        figures: list[Column] = [
            heading if heading == "Next best" else (heading, self._figure)
            for heading in ("Worth", *worths)
        ]
        columns = ["Choice", *facts, "Best option", "Times a play", *figures]
        return TableInSections(columns, rows, self.what_to_do)

    # Is it a real choice?

    def _try_bans(self) -> Job[None]:
        is_one_side = len({point.sign for point in self._points.values()}) == 1
        wanted = []
        for name, point in self._points.items():
            for option, use in enumerate(point.uses):
                # An option that is never taken can still matter, as a threat to the other side.
                if use.taken or (not is_one_side and point.ever_takes(option)):
                    wanted.append((name, option, use.taken))
                else:
                    self._bans[name, option] = self._strategy.value
        for done, (name, option, _) in enumerate(sorted(wanted, key=lambda each: -each[2])):
            if (name, option) in self._bans:
                continue
            if done >= FEWEST_BANS and self._ban_work > MOST_WORK / 4:
                return
            point, before = self._points[name], self._strategy.work_done
            task = self._strategy.value_with(point.without(option))
            words = f"Trying {name} without {point.options[option]}."
            self._bans[name, option] = yield from _as_job(task, done / len(wanted), words)
            self._ban_work += self._strategy.work_done - before

    def _options(self, name: str) -> Iterator[Option]:
        point = self._points[name]
        needed = {n for n in range(len(point.options)) if self._bans.get((name, n), 0) is None}
        for option, (label, use) in enumerate(zip(point.options, point.uses, strict=True)):
            value = self._bans.get((name, option))
            lost = None if value is None or isnan(value) else self._lost(point, value)
            share = min(1.0, use.taken / use.offered) if use.offered else None
            verdict = _verdict(use, lost, option in needed, bool(needed - {option}))
            yield Option(name, label, share, use.taken, lost, verdict)

    def _loss(self, lost: float) -> str:
        if not lost:
            return "nothing"
        if not self._is_chance:
            return "under 0.001" if lost < 1e-3 else number(lost, 2 if lost >= 0.1 else 3)
        points = "under 0.01" if lost < 1e-4 else number(lost * 100, 1 if lost >= 1e-3 else 2)
        return f"{points} point{'s' * (points != '1')}"

    def _describe_choice(self, name: str, options: list[Option]) -> str:
        point, verdicts = self._points[name], {option.verdict for option in options}
        name = "this" if name == UNNAMED else name
        if not point.faced[point.is_open].any():
            return f"{capital(name)} never comes up in best play with more than one option."
        if not point.faced[point.matters].any() and verdicts <= {SAME, NEVER_OFFERED, THREAT}:
            return f"{capital(name)} is no real choice: its options are always equally good."
        is_real = bool(verdicts & {SOMETIMES, RARELY})
        said = [f"{capital(name)} is {'a' if is_real else 'no'} real choice."]
        for verdict in (ALWAYS, NEVER, AFTER_A_MISTAKE, TIES, RARELY):
            if labels := [f"“{each.option}”" for each in options if each.verdict == verdict]:
                verb = "are" if labels[1:] else "is"
                if len(labels) > MOST_NAMED:
                    labels[MOST_NAMED - 1 :] = [f"{len(labels) - MOST_NAMED + 1:,} more"]
                when = " when on offer" * (verdict == ALWAYS and is_real)
                said.append(f"{listing(labels)} {verb} {verdict}{when}.")
        if verdicts == {SOMETIMES}:
            said.append("Each option is sometimes the best.")
        return " ".join(said)

    def _notes(self, name: str, options: list[Option]) -> Iterator[str]:
        point = self._points[name]
        even = point.faced[point.is_open & ~point.matters].sum()
        if even and SELDOM <= (share := even / point.faced[point.is_open].sum()) < 1:
            yield f"{percent(share)} of the time, all are equally good and the first is taken."
        for option, each in enumerate(options):
            if self._bans.get((name, option), 0) is None:
                yield f"Without “{each.option}”, a play might never end."
        if len(options) > FEW_OPTIONS:
            yield f"These are the {FEW_OPTIONS} most taken of {len(options):,} options."
        if untried := sum(isnan(self._bans.get((name, n), nan) or 0) for n in range(len(options))):
            yield f"It would take too long to try banning {untried:,} of them."

    def is_it_real(self) -> list[Section]:
        finish(self._try_bans())
        sections = []
        for name in self._points:
            options = shown = list(self._options(name))
            if all(each.option.isdecimal() for each in options):
                shown = sorted(options, key=lambda each: int(each.option))
            if len(options) > FEW_OPTIONS:
                shown = sorted(options, key=lambda each: -each.times)[:FEW_OPTIONS]
            table = DataTable(
                ["Option", ("Taken", percent), ("Lost if banned", self._loss), "Verdict"],
                ([each.option, each.taken, each.lost, each.verdict] for each in shown),
            )
            sections.append(Section(self._describe_choice(name, options), table))
            if notes := " ".join(self._notes(name, options)):
                sections.append(Section(notes, is_note=True))
        unit = "the chance, in percentage points" if self._is_chance else "the average"
        key = (
            "Taken is out of the times that an option is on offer beside another. Lost is what a "
            f"ban costs its chooser, as the change in {unit}."
        )
        return [*sections, Section(key, is_note=True)]

    @cached_property
    def choices(self) -> TableInSections:
        def rows() -> list[Option]:
            finish(self._try_bans())
            return [option for name in self._points for option in self._options(name)]

        figures: list[Column] = [("Taken", percent), "Times a play", ("Lost if banned", self._loss)]
        return TableInSections(["Choice", "Option", *figures, "Verdict"], rows, self.is_it_real)

    def whole(self) -> Sections:
        return Sections(
            {"What to do": self.what_to_do(), "Is it a real choice?": self.is_it_real()}
        )
