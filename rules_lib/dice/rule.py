"""A rule as the catalogue holds it, and a step that cites one."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, NamedTuple

from rules_lib._common.record import Record
from rules_lib.dice.throws import Rolled

Game = Literal["d100", "RED", "d100 draft", "d100 beside RED", "Designer's own"]
Origin = Literal["written", "core", "assumed", "draft", "house rule", "own rule"]


@dataclass(frozen=True, eq=False)
class Rule:
    game: Game
    origin: Origin
    id: str
    title: str
    section: str
    """The heading in the game's vehicle text that states this rule, leans on it or omits it."""
    says: str | Callable[[Any], str]
    _: KW_ONLY
    numbers: tuple[str, ...] = ()
    """The written numbers in it that a house rule can replace."""
    brief: str | Callable[[Any], str] = ""
    """The rule as a line of its card, under the values in force."""
    absent: bool = False
    """The source has a place for this rule, and no rule."""
    why: str = ""
    """For an assumption, the reason for the default."""
    asked_as: str = ""
    """For the search: the terms that it defines and the questions that it answers, between "; "."""
    settled: Record | None = None
    """The values that it was applied under, where a scene has changed them since it began."""

    @property
    def phrases(self) -> list[str]:
        return self.asked_as.split("; ")

    def is_ruling(self, rules: Record) -> bool:
        return self.id in rules.fields()

    def statement(self, rules: Record) -> str:
        """The rule in words, with the values in force."""
        rules = self.settled or rules
        text = self.says if isinstance(self.says, str) else self.says(rules)
        if not self.is_ruling(rules):
            return text
        field = rules.fields()[self.id]
        value = getattr(rules, self.id)
        if isinstance(value, bool):
            return f"{text} The ruling “{field.label}” is {'on' if value else 'off'}."
        return f"{text} In force: {field.describe(value)}."

    def in_brief(self, rules: Record) -> str:
        if self.brief:
            return self.brief if isinstance(self.brief, str) else self.brief(rules)
        return f"{rules.in_words(self.id)}." if self.is_ruling(rules) else self.statement(rules)

    def standing(self, rules: Record) -> str:
        """Its origin, or "house rule" once the table has changed what the game says."""
        rules = self.settled or rules
        settings = (self.id,) if self.origin == "core" and self.is_ruling(rules) else self.numbers
        changed = any(getattr(rules, name) != rules.defaults()[name] for name in settings)
        return "house rule" if changed else "not written" if self.absent else self.origin

    def citation(self, rules: Record) -> str:
        """A designer's rule has no label, since the heading above it says whose it is."""
        return self.title if self.origin == "own rule" else f"{self.title} ({self.standing(rules)})"

    def __repr__(self) -> str:
        return f"<{self.game} rule {self.id}: {self.title} ({self.origin})>"


class Step(NamedTuple):
    """One line of working, and the rules that it follows."""

    text: str
    rules: tuple[Rule, ...]

    def citing(self, rules: tuple[Rule, ...]) -> "Step":
        return Step(self.text, rules)


class OtherReading(NamedTuple):
    """What else a typed throw might have been, and which of the typed throws that was."""

    label: str
    place: int
    faces: tuple[int, ...]
    replaces: int = 1
    """How many typed numbers it stands for."""
    earlier: tuple[Rolled, ...] | None = None
    """What to type before it, where the numbers there could otherwise be read anew."""

    def applied(self, rolled: Sequence[Rolled]) -> tuple[Rolled, ...]:
        """The typed dice, written so that they are read this way."""
        earlier = rolled[: self.place] if self.earlier is None else self.earlier
        return (*earlier, self.faces, *rolled[self.place + self.replaces :])


class OpenStep(Step):
    """A step that read a bare total one way, where its faces could have said otherwise."""

    other: OtherReading

    @classmethod
    def of(cls, step: Step, other: OtherReading) -> "OpenStep":
        made = cls(*step)
        made.other = other
        return made

    def citing(self, rules: tuple[Rule, ...]) -> Step:
        return self.of(Step(self.text, rules), self.other)


def step(text: str, rule: Rule, *more: Rule) -> Step:
    return tuple.__new__(Step, (text, (rule, *more)))  # Step(…) takes twice as long.
