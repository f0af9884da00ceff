"""What every question is: typed inputs, a way to work them out, and maybe a way to roll them."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Self

from rules_lib._common.record import Record
from rules_lib._workbook.answers.job import Job
from rules_lib._workbook.answers.working import Working
from rules_lib._workbook.table import Rules
from rules_lib.dice.rule import Game, Step
from rules_lib.dice.throws import Dice


class Play(NamedTuple):
    """One roll of a case."""

    steps: Sequence[Step]
    marks: Sequence[Hashable]
    """The events that happened in this roll, named by the keys of `Working.odds`."""


class Fight(NamedTuple):
    """One of a pursuit's fights, as a scene."""

    scene: "type[Question]"
    inputs: dict[str, Any]
    ending: str


class Question(Record):
    """The base class of every question. Each input is a field, annotated with a `Field`."""

    question: ClassVar[str]
    heading: ClassVar[str]
    game: ClassVar[Game]
    example: ClassVar[Mapping[str, Any]]
    """The case that its lab opens on."""
    dials: ClassVar[Sequence[str]] = ()
    """The inputs that an exported page lets its reader move, most important first."""
    has_document: ClassVar[bool] = False
    always_left_out: ClassVar[Sequence[str]] = ()

    @classmethod
    def known_as(cls) -> str:
        """Return the question's name in a file."""
        return cls.question

    @classmethod
    def version(cls) -> object:
        """Return a value that changes when the rule's code does, as only a designer's can."""
        return cls

    def completed(self, rules: Rules, seed: int | None) -> Self:
        """Return this question with anything that was left to be worked out or rolled filled in."""
        return self

    def work_out(self, rules: Rules) -> Working:
        """Return the sentence, results, steps, table and chart for these inputs."""
        raise NotImplementedError

    def working(self, rules: Rules) -> Job[Working]:
        """Return `work_out` as a job. A slow question overrides this to report its progress."""
        yield from ()
        return self.work_out(rules)

    def unread(self, rules: Rules) -> Collection[str]:
        """Return the settings that the working cites, so that a lab offers them, but never read."""
        return ()

    def left_out(self, rules: Rules) -> Sequence[str]:
        """Return a few words for each thing that could move this answer but isn't modelled."""
        return self.always_left_out

    def play(self, rules: Rules, dice: Dice) -> Play:
        """Roll the case once. This is called only if its working has `odds`."""
        raise NotImplementedError


class PursuitQuestion(Question):
    """A question whose odds are sampled, by playing many fights."""

    def fight(self, rules: Rules, number: int) -> Fight:
        raise NotImplementedError
