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
    steps: Sequence[Step]
    marks: Sequence[Hashable]
    """Everything that this roll counts toward on the chart."""


class Fight(NamedTuple):
    """One of a pursuit's fights, as a scene."""

    scene: "type[Question]"
    inputs: dict[str, Any]
    ending: str


class Question(Record):
    question: ClassVar[str]
    heading: ClassVar[str]
    game: ClassVar[Game]
    example: ClassVar[Mapping[str, Any]]
    """The case that its lab opens on."""
    dials: ClassVar[Sequence[str]] = ()
    """The inputs that an exported page lets its reader move, most telling first."""
    has_document: ClassVar[bool] = False

    @classmethod
    def known_as(cls) -> str:
        """Its name in a file."""
        return cls.question

    @classmethod
    def version(cls) -> object:
        """Changes if its rule does, as only a designer's own can."""
        return cls

    def completed(self, rules: Rules, seed: int | None) -> Self:
        """The same case, with whatever was left to be worked out or rolled filled in."""
        return self

    def work_out(self, rules: Rules) -> Working:
        raise NotImplementedError

    def working(self, rules: Rules) -> Job[Working]:
        """For a question that may take long to give in place of `work_out`."""
        yield from ()
        return self.work_out(rules)

    def unread(self, rules: Rules) -> Collection[str]:
        """The settings that its working lists, to have them on offer, but that it never read."""
        return ()

    def left_out(self, rules: Rules) -> Sequence[str]:
        """In a few words each, whatever the workbook doesn't model that could move this answer."""
        return ()

    def play(self, rules: Rules, dice: Dice) -> Play:
        """Roll the case once. Only called when its working has odds."""
        raise NotImplementedError


class PursuitQuestion(Question):
    """Its odds are sampled, by playing many fights."""

    def fight(self, rules: Rules, number: int) -> Fight:
        raise NotImplementedError
