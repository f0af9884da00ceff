"""An answer: the sentence, the numbers, and the rules and rulings behind them."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from typing import TYPE_CHECKING, Annotated, Any, get_args

from rules_lib._common.fields import Text, Whole
from rules_lib._common.names import find, fold
from rules_lib._common.phrases import count, listing
from rules_lib._common.record import Record, plain
from rules_lib._workbook.answers.best_play import BestDice
from rules_lib._workbook.answers.case import Case, Path, restated
from rules_lib._workbook.answers.custom import DesignersQuestion, DesignersWorking
from rules_lib._workbook.answers.job import Job, finish, then
from rules_lib._workbook.answers.question import PursuitQuestion, Question
from rules_lib._workbook.answers.small_print import page
from rules_lib._workbook.answers.too_large import TooLargeCases
from rules_lib._workbook.answers.working import SceneWorking, Working
from rules_lib._workbook.display.by_round import BY_ROUND, rounds_chart, rounds_table
from rules_lib._workbook.display.charts import Sample, Spec, hide_labels_under_rolls
from rules_lib._workbook.display.data_table import DataTable, simple, writer
from rules_lib._workbook.display.distributions import MODES, odds_chart, odds_table, summary_table
from rules_lib._workbook.display.rule_text import Steps
from rules_lib._workbook.display.shown import Charted
from rules_lib._workbook.table import Rules
from rules_lib.dice.distribution import Distribution
from rules_lib.dice.replay import Replay, replay
from rules_lib.dice.rolling import SeededDice
from rules_lib.dice.rule import Origin, Rule
from rules_lib.dice.throws import Dice, Rolled
from rules_lib.dice.typed import MissingRoll, Throws, TypedDice
from rules_lib.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from rules_lib._workbook.answers.choices import Review

MOST_SHOWN = 12
GAMES_ASKED: set[str] = set()
"""The game of every answer so far. A site shows RED's notice even if a cell only prints."""
DICE = Throws("What you rolled", -20_000, 20_000, switch="Type your own dice")


class ExampleDetails(Record):
    """The title, notes and dice that turn a case into a worked example."""

    title: Annotated[str, Text("Title", blank=True)] = ""
    notes: Annotated[str, Text("Notes", 100_000, blank=True)] = ""
    seed: Annotated[int | None, Whole("Seed", -(2**63), 2**63 - 1, switch="Roll it")] = None
    dice: Annotated[tuple[Rolled, ...] | None, DICE] = None


@dataclass(frozen=True, repr=False)
class Roll(Steps):
    """The steps of one play, with the events that it marks on the chart. See `Play.marks`."""

    marks: Sequence[Hashable] = ()


@dataclass(frozen=True, repr=False)
class Answer(Charted):
    """What `ask` returns: a sentence, the figures, and the rules and rulings behind them.

    It displays itself in a notebook, and so do its `table`, `steps` and `roll`. `figure()` gives
    its chart as a plotly figure. Make one with `ask`, and not by calling this class.

    >>> from rules_lib import ask
    >>> answer = ask("driving", ref=5, skill=3, turns=1)
    >>> answer.results
    {'needs_check': True, 'p_keep_control': 0.8}
    >>> answer.rulings
    {'ties': 'beat', 'criticals': True}
    >>> answer.steps[0].text
    'REF + skill is 5 + 3 = 8, which is not above 9.'
    """

    template = "answer"

    asked: Question
    """The question, holding the inputs that apply, with every default filled in."""
    case: Case
    working: Working
    version: object
    """Identifies the code of a designer's rule as it was when this was worked out."""
    seed: int | None = None
    dice: tuple[Rolled, ...] | None = None
    title: str = ""
    notes: str = ""
    sweep: Mapping[str, Any] | None = None
    pinned: "Answer | None" = None
    mode: str = "exactly"
    solve: Mapping[str, Any] | None = None
    """A saved scenario may also hold a sweep, a pinned case with its chart's mode, or goals."""
    view: str | None = None
    """One of MODES or BY_ROUND, to show those odds in place of the question's own chart."""
    is_rough: bool = False
    """Whether this is an early estimate from `until_first_estimate`, and not the final one."""

    @property
    def in_force(self) -> Rules:
        """The rulings and written numbers that the answer was worked out under."""
        return self.case.table.rules

    @property
    def scene(self) -> SceneWorking | None:
        """The state of play if the question is a scene, and otherwise None."""
        return self.working if isinstance(self.working, SceneWorking) else None

    @property
    def is_designers(self) -> bool:
        """Whether the question is a designer's own rule, made with `@question`."""
        return isinstance(self.working, DesignersWorking)

    @property
    def in_force_now(self) -> Rules:
        """The same as `in_force`, but for a scene it has the changes made during play."""
        return self.scene.stage.rules if self.scene else self.in_force

    @property
    def rests_on(self) -> str:
        """A line that counts the assumptions, house rules and drafts behind the answer."""
        standings = Counter(rule.standing(self.in_force) for rule in self.rules)
        nouns = {"assumed": "assumption", "house rule": "house rule", "draft": "draft"}
        parts = [count(standings[key], noun) for key, noun in nouns.items() if standings[key]]
        return f"Rests on {listing(parts) or 'no assumptions'}"

    @property
    def question(self) -> str:
        """The question's name, such as "ram"."""
        return self.asked.question

    @property
    def game(self) -> str:
        """The game that the question belongs to, such as "d100" or "RED"."""
        return self.asked.game

    @property
    def sentence(self) -> str:
        """The answer in words."""
        return self.working.sentence

    @property
    def inputs(self) -> dict[str, Any]:
        """Everything that went in, with defaults filled in, in a form that `ask` takes again.

        An input that doesn't apply to this case is included, unless `ask` would refuse it.
        Ammunition that you didn't choose stays "standard".
        """
        # Standard ammunition stays a word, so that these can be asked again with another weapon.
        inputs = restated(self.asked, self.case.said, filled=("hp", "sp"))
        aside = {name: value for name, value in self.case.set_aside.items() if name in inputs}
        if aside:
            with suppress(InputError):
                self.asked.read(inputs | aside, self.case.table)
                inputs |= aside
        return inputs

    @property
    def unused(self) -> str:
        """A sentence that names any inputs that were given but don't apply to this case."""
        fields = self.asked.fields()
        labels = [fields[name].label for name in self.case.set_aside if name in fields]
        return f"Not used in this case: {'; '.join(labels)}." if labels else ""

    @cached_property
    def results(self) -> dict[str, Any]:
        """The results that apply to this case, by name. A "p_" name is a chance, from 0 to 1."""
        return {name: simple(v) for name, (_, v) in self.working.results.items() if v is not None}

    @cached_property
    def labels(self) -> dict[str, str]:
        """What each result means, by name, including those that don't apply to this case."""
        return {name: label for name, (label, _) in self.working.results.items()}

    @property
    def exact(self) -> bool:
        """Whether the odds are exact. If not, each chance and average has a 95% `margin`."""
        return self.working.exact

    @property
    def advice(self) -> str:
        """Why a designer's rule was sampled, and what would make it exact.

        This is for the rule's author, so exports, posts and a site's chapters leave it out.
        """
        return self.working.advice if isinstance(self.working, DesignersWorking) else ""

    @property
    def distributions(self) -> Mapping[str, Distribution]:
        """Each result's distribution, by the name that `distribution` takes."""
        return self.working.distributions

    def _result_name(self, result: str | None) -> str:
        each = self.distributions
        if not each:
            raise InputError(self.question, "has no distribution. Its figures are in its table.")
        if result is None and len(each) > 1:
            raise InputError("result", f"is missing. Give {listing(each, 'or')}.")
        labelled = (
            n for n, odds in each.items() if result is None or fold(result) == fold(odds.label)
        )
        return (result not in each and next(labelled, "")) or find(result, each, "result", "result")

    def distribution(self, result: str | None = None) -> Distribution:
        """Return one result's distribution, which maps each value to its chance, in order.

        A distribution also has `mean`, `sd`, `quantile(q)`, `exactly(x)`, `at_least(x)` and
        `at_most(x)`. It covers the plays that have the result, and `applies` is their share.

        Args:
            result: A name that your rule returns, or a built-in question's name for its
                distribution, such as "damage". Leave it out if there is only one.

        >>> from rules_lib import ask
        >>> ram = ask("ram", vehicle="roadbike", target="cover", target_hp=20)
        >>> ram.distribution("damage").quantile(0.5)
        21
        """
        return self.distributions[self._result_name(result)]

    def odds(self, result: str, *others: str) -> dict[Any, float]:
        """Return the chance of each value of a result, or the joint odds of several results.

        Args:
            result: The result's name, as for `distribution`.
            *others: More results of a rule of your own. Each key is then a tuple of values. Joint
                odds are over all plays, so they keep the None of a result that didn't apply.

        >>> from rules_lib import ask, question
        >>> @question
        ... def jab(dice):
        ...     hit = dice.roll("d2") == 2
        ...     return {"hit": hit, "damage": dice.roll("d2") if hit else None}
        >>> ask(jab).odds("hit", "damage")
        {(False, None): 0.5, (True, 1): 0.25, (True, 2): 0.25}
        """
        if not others:
            return {value: chance for value, chance in self.distribution(result).items() if chance}
        names = [self._result_name(name) for name in (result, *others)]
        if not isinstance(self.working, DesignersWorking):
            raise InputError("odds", "of several results are for a designer's own rule.")
        return self.working.joint(names)

    def by_round(self, name: str | None = None) -> list[Distribution]:
        """Return a distribution for each round, from round 1, of something that the rule tracks.

        Each is over the plays that got that far, and its `applies` is their share.

        Args:
            name: A name that the rule gives to `dice.track`. Leave it out if there is only one.

        >>> from rules_lib import ask, question
        >>> @question
        ... def ascent(dice):
        ...     height = 0
        ...     while height < 2:
        ...         height += dice.roll("d2")
        ...         dice.track(height=height)
        ...     return height
        >>> [(odds.applies, odds.mean) for odds in ask(ascent).by_round("height")]
        [(1.0, 1.5), (0.5, 2.5)]
        """
        tracked = self.working.tracked
        if not tracked:
            raise InputError(self.question, "tracks nothing. Call dice.track in each round.")
        if name is None and len(tracked) > 1:
            raise InputError("name", f"is missing. Give {listing(tracked, 'or')}.")
        return tracked[find(next(iter(tracked)) if name is None else name, tracked, "name", "name")]

    @property
    def _shows_rounds(self) -> bool:
        """On an exported page, the by-round view can reach a case that tracks nothing."""
        return self.view == BY_ROUND and bool(self.working.tracked)

    @property
    def review(self) -> "Review | None":
        """The analysis of a designer's rule's choices, or None if it makes none."""
        return self.working.review if isinstance(self.working, DesignersWorking) else None

    def _require_review(self) -> "Review":
        if not self.review:
            raise InputError(self.question, "makes no choice in this case. See dice.choose.")
        return self.review

    @property
    def choices(self) -> DataTable:
        """A row for each option of `dice.choose`: how often it is best, and what a ban costs."""
        return self._require_review().choices

    @property
    def policy(self) -> DataTable:
        """A row for each situation that best play can reach. It displays as a simple guide."""
        return self._require_review().policy

    def viewed(self, mode: str | None) -> "Answer":
        """Return this answer with another view of its odds, to draw or to export.

        Args:
            mode: "exactly", "at-least" or "at-most" for the chance of each value, "by-round" for
                what a rule tracks, or None for the question's own chart.

        >>> from rules_lib import ask
        >>> figure = ask("driving", ref=5, skill=3, turns=3).viewed("at-least").figure()
        >>> figure.layout.xaxis.title.text
        'Turn that control is lost'
        """
        if mode is not None:
            self._result_name(next(iter(self.distributions), None))
            mode = find(mode, [*MODES, BY_ROUND] if self.working.tracked else MODES, "mode", "mode")
        return self if mode == self.view else replace(self, view=mode)

    @property
    def summary(self) -> DataTable:
        """The mean, standard deviation and quartiles of each number that has a distribution."""
        return summary_table(self.distributions.values())

    @property
    def labelled(self) -> DataTable:
        """The numbers behind the chart that is in view, as a reader sees them."""
        if self._shows_rounds:
            return rounds_table(self.working.tracked)
        every, tails = self.distributions.values(), ["at-least", "at-most"]
        return odds_table(every, tails, self.view) if self.view else self.table

    def tables(self, most: int) -> str:
        """Return `summary` and the first `most` rows of `labelled`, as HTML.

        >>> from rules_lib import ask
        >>> "and 8 more rows" in ask("driving", ref=5, skill=3, turns=10).tables(2)
        True
        """
        summary = self.summary
        return (summary.html() if summary.rows else "") + self.labelled.head(most)

    def fight(self, number: int) -> "Answer":
        """Return one sampled fight of a "red-encounter", as the answer to a "red-scene".

        Args:
            number: Which fight, counting from 1.

        >>> from rules_lib import ask
        >>> vehicles = [
        ...     {"name": "Bike", "vehicle": "roadbike", "driver": "Jolt", "position_m": 20},
        ...     {"name": "Car", "vehicle": "compact-groundcar", "plan": "hold"},
        ... ]
        >>> people = [
        ...     {"name": "Jolt", "aboard": "Bike", "ref": 7, "skill": 6},
        ...     {"name": "Sarge", "aboard": "Car", "ref": 6},
        ... ]
        >>> pursuit = ask("red-encounter", vehicles=vehicles, people=people, fights=20)
        >>> pursuit.fight(17).results["positions_m"]
        [220, 0]
        """
        if not isinstance(self.asked, PursuitQuestion):
            raise InputError("fight", "is for a red-encounter. This answer plays no fights.")
        scene, inputs, ending = self.asked.fight(self.in_force, number)
        case = Case.read(scene, inputs, self.case.table)
        return answer_to(case, title=f"Fight {number:,}", notes=ending)

    def check_current(self) -> None:
        """Raise an InputError if a designer's rule has changed since it gave this answer.

        A sweep or an export calls this first, so that all of its cases come from one rule.

        >>> from rules_lib import ask
        >>> ask("coasting", current=4).check_current()
        """
        if self.version != self.asked.version():
            problem = "uses something that has changed since this answer was given. Ask it again."
            raise InputError(self.question, problem)

    def frame(self) -> "pd.DataFrame":
        """Return `table` as a pandas DataFrame, unrounded.

        >>> from rules_lib import ask
        >>> ask("driving", ref=5, skill=3, turns=2).frame().columns.tolist()
        ['Turn', 'Still in control']
        """
        return self.table.frame()

    def markdown(self) -> str:
        """Return the sentence and the table as Markdown, with the inputs and rulings behind them.

        >>> from rules_lib import ask
        >>> ask("driving", ref=5, skill=3).markdown().splitlines()[0]
        '## Ordinary driving (RED)'
        """
        text = self.working.document or page(self, self.sentence, self.table)
        return f"{text}\n{self.review.whole().markdown()}\n" if self.review else text

    @property
    def table(self) -> DataTable:
        """The numbers behind the question's own chart, unrounded in `table.rows`."""
        return self.working.table

    @property
    def steps(self) -> Steps:
        """The working, as a sequence of steps. Each has `text`, and the `rules` that it cites."""
        return Steps(self.working.steps, self.in_force)

    @property
    def caveats(self) -> Steps:
        """The warnings to keep in mind, as a sequence of steps."""
        return Steps(self.working.caveats, self.in_force)

    @property
    def left_out(self) -> tuple[str, ...]:
        """What the workbook leaves out that could move this answer."""
        return tuple(self.asked.left_out(self.in_force_now))

    @cached_property
    def rules(self) -> tuple[Rule, ...]:
        """Every rule that the answer relies on: written first, then core, then assumed.

        Each has an `id`, a `title`, an `origin` and a `section`.
        """
        cited = [rule for s in (*self.working.steps, *self.working.caveats) for rule in s.rules]
        order = get_args(Origin)
        unique = dict.fromkeys([*cited, *self.working.also])
        return tuple(sorted(unique, key=lambda rule: order.index(rule.origin)))

    @property
    def cites_a_game(self) -> bool:
        """Whether the answer uses any rule of d100 or RED, which a designer's rule may not."""
        return any(rule.origin != "own rule" for rule in self.rules)

    @property
    def rulings(self) -> dict[str, Any]:
        """The value of each ruling that the answer relies on, by name."""
        names = [rule.id for rule in self.rules if rule.is_ruling(self.in_force)]
        return {name: plain(getattr(self.in_force, name)) for name in names}

    @property
    def house_rules(self) -> dict[str, Any]:
        """The value of each written number that the answer relies on and the table changed."""
        return self.case.table.changed(name for rule in self.rules for name in rule.numbers)

    @cached_property
    def roll(self) -> Roll | None:
        """The case played once if `ask` was given `seed` or `dice`, and otherwise None."""
        if self.dice is not None:
            return self.replay(self.dice)
        if self.seed is not None and self.working.odds:
            return self.play(SeededDice(self.seed))
        return None

    def play(self, dice: Dice) -> Roll:
        """Play the case once, and return the roll with its `steps`.

        Args:
            dice: The dice to roll, such as `SeededDice(1)`. Any choice is made by best play.

        >>> from rules_lib import SeededDice, ask
        >>> ask("driving", ref=5, skill=3).play(SeededDice(1)).steps[0].text
        'Turn 1: 8 + 2 = 10 against DV 10: a tie, which is a failure.'
        """
        if not self.working.odds:
            raise InputError("dice", "nothing is rolled in this case. Leave the dice out.")
        if isinstance(self.working, DesignersWorking) and self.working.strategy:
            dice = BestDice(dice, self.working)
        steps, marks = self.asked.play(self.in_force, dice)
        return Roll(steps, self.in_force, marks)

    def replay(self, rolled: Iterable[Rolled] | str) -> Roll:
        """Play the case once with dice that you rolled, and return the roll with its `steps`.

        Args:
            rolled: The dice in the order that the rule asks for them, as a list or as text.

        >>> from rules_lib import ask
        >>> ask("driving", ref=5, skill=3).replay([7]).steps[0].text
        'Turn 1: 8 + 7 = 15 against DV 10: success.'
        """
        return self._with_notes(replay(self.play, rolled))

    def _with_notes(self, replayed: Replay[Roll]) -> Roll:
        roll = replayed.result
        return Roll([*roll.steps, *replayed.notes], self.in_force, roll.marks)

    def replay_so_far(self, rolled: Sequence[Rolled]) -> tuple[Steps, MissingRoll | None]:
        """Like `replay`, but `rolled` may stop short, as it does while someone is typing.

        Returns the steps that those dice settle, and the next roll if one is still needed.

        >>> from rules_lib import ask
        >>> steps, missing = ask("driving", ref=5, skill=3, turns=2).replay_so_far([7])
        >>> len(steps), missing.wanted
        (1, '1d10 for turn 2: a total from 1 to 10')
        """
        replayed = replay(self.play, rolled)
        try:
            return self._with_notes(replayed), None
        except MissingRoll as missing:
            # A step is settled if it reads the same whichever way the next roll goes.
            dice = replayed.kept.dice
            # Each example is made a tuple, so that it isn't read as another face of the last throw.
            examples = [
                each if isinstance(each, tuple) else (each,) for each in missing.throw.examples
            ]
            ways = [[*dice.whole_throws, each] for each in examples]
            plays = zip(
                *(self.play(TypedDice(way, SeededDice(0), dice.prefers_faces)) for way in ways),
                strict=False,
            )
            settled = takewhile(lambda steps: len({each.text for each in steps}) == 1, plays)
            return Steps([*(s[0] for s in settled), *replayed.notes], self.in_force), missing

    def chart(self, sample: Sample | None = None) -> Spec:
        """Return the chart as a plotly dict, with a lab's rolls in `sample` drawn over it.

        >>> from rules_lib import ask
        >>> ask("coasting", current=4).chart()["data"][0]["y"]
        [4, 3, 2, 1, 0]
        """
        sample = sample or Sample()
        if self._shows_rounds:
            return rounds_chart(self.working.tracked, sample)
        if self.working.chart and not self.view:
            return hide_labels_under_rolls(self.working.chart(sample), sample)
        came_up = self.working.came_up or (lambda *_: {})
        every = [(odds, came_up(sample, name)) for name, odds in self.distributions.items()]
        mode = self.view if self.view in MODES else "exactly"
        return hide_labels_under_rolls(odds_chart(every, mode), sample)

    def written_results(self) -> list[tuple[str, str, str]]:
        """Return each result's label, its name, and its value in words.

        >>> from rules_lib import ask
        >>> ask("driving", ref=5, skill=3).written_results()[1]
        ('Chance to keep control throughout', 'p_keep_control', '80%')
        """
        rows = []
        for name, value in self.results.items():
            items = [writer(name)(v) for v in (value if isinstance(value, list) else [value])]
            if len(items) > MOST_SHOWN:
                items[MOST_SHOWN - 1 : -1] = ["…"]
            rows.append((self.labels[name], name, ", ".join(items)))
        return rows

    def written_rulings(self) -> list[tuple[Rule, str]]:
        """Return each ruling that the answer relies on, with its value in words.

        >>> from rules_lib import ask
        >>> [words for rule, words in ask("coasting", current=4).written_rulings()]
        ['Seconds in a round: 6']
        """
        rules = self.in_force
        return [(r, (r.settled or rules).in_words(r.id)) for r in self.rules if r.is_ruling(rules)]

    def written_house_rules(self) -> list[str]:
        """Return each house rule that the answer relies on, in words.

        >>> from rules_lib import ask
        >>> ask("driving", ref=5, skill=3, house_rules={"driving_dv": 12}).written_house_rules()
        ['DV of ordinary driving: 12']
        """
        return [self.in_force.in_words(name) for name in self.house_rules]

    def __repr__(self) -> str:
        rules = self.in_force
        lines = [f"[{self.game}] {self.title or self.asked.heading}", self.notes, self.sentence]
        lines += [f"  {label} ({name}): {value}" for label, name, value in self.written_results()]
        lines += [self.unused, "Working:", repr(self.steps)]
        lines += ["One roll:", repr(self.roll)] if self.roll else []
        lines += ["Keep in mind:", repr(self.caveats)] if self.working.caveats else []
        lines += [self.advice]
        lines += [f"Left out: {'; '.join(self.left_out)}."] if self.left_out else []
        lines += ["Rules: " + "; ".join(rule.citation(rules) for rule in self.rules)]
        for rule, text in self.written_rulings():
            noun = "Ruling" if rule.origin == "assumed" else "Rule"
            lines += [f"{noun} {rule.id} ({rule.standing(rules)}). {text}"]
        lines += [f"House rule. {text}" for text in self.written_house_rules()]
        return "\n".join(filter(None, lines))


def answering(case: Case, always_checked: Collection[Path] = (), **story: Any) -> Job[Answer]:
    """Return a job that works out the answer to a case. `story` has the fields of `ExampleDetails`.

    The inputs in `always_checked` are validated even if they don't apply to this case.
    """
    details, rules = ExampleDetails.read(story), case.table.rules
    asked = case.asked(always_checked).completed(rules, details.seed)
    if details.seed is not None and details.dice is not None:
        raise InputError("dice", "can't be given with a seed. Give one or the other.")

    def answered(working: Working) -> Answer:
        GAMES_ASKED.add(asked.game)
        return Answer(asked, case, working, asked.version(), **dict(details))

    if isinstance(asked, DesignersQuestion):
        job = asked.working(rules, case.plays, case.too_large)
    else:
        job = asked.working(rules)
    answer = yield from then(job, answered)
    _ = answer.roll  # Impossible dice are refused now, not when the answer is shown.
    return answer


def until_first_estimate(job: Job[Answer]) -> Job[Answer]:
    """Return a job that stops at the first early estimate that `job` gives, if it gives any."""
    try:
        while not (so_far := (progress := next(job)).so_far()):
            yield progress
    except StopIteration as end:
        whole: Answer = end.value
        return whole
    rough: Answer = replace(so_far, is_rough=True)
    _ = rough.roll  # Impossible dice are refused now, as they are for a whole answer.
    return rough


def start_study(answer: Answer) -> Answer:
    """Return an answer whose later variations share one record of the cases that are too large.

    Once one case of a sweep can't be exact, larger ones are then sampled without a long attempt.
    """
    if not isinstance(working := answer.working, DesignersWorking):
        return answer
    known = TooLargeCases([*working.too_large.cases] if working.too_large else [])
    return replace(answer, case=replace(answer.case, too_large=known))


def answer_to(case: Case, always_checked: Collection[Path] = (), **story: Any) -> Answer:
    """Work out the answer to a case now. The arguments are those of `answering`."""
    return finish(answering(case, always_checked, **story))
