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
    """One rule of a game: its words, its origin, and the heading that it comes from.

    The methods take the game's `Rules`, since a table's rulings change what a rule says.
    """

    game: Game
    origin: Origin
    id: str
    title: str
    section: str
    """The heading in the game's vehicle text that states this rule, leans on it or omits it."""
    says: str | Callable[[Any], str]
    _: KW_ONLY
    numbers: tuple[str, ...] = ()
    """The names of the rule's written numbers, which a house rule can replace."""
    brief: str | Callable[[Any], str] = ""
    """The rule as a line of its card, under the values in force."""
    absent: bool = False
    """Whether the source has a heading for this rule, but leaves the rule out."""
    why: str = ""
    """For an assumption, the reason for the default."""
    asked_as: str = ""
    """For the search: terms that the rule defines and questions that it answers, joined by "; "."""
    settled: Record | None = None
    """The values under which the rule was applied, if a scene changed them after it began."""

    @property
    def phrases(self) -> list[str]:
        return self.asked_as.split("; ")

    def is_ruling(self, rules: Record) -> bool:
        """Whether this rule is one of the settings in `rules`.

        >>> from rules_lib.red import Rules
        >>> from rules_lib.red.statements.core import TIES
        >>> TIES.is_ruling(Rules())
        True
        """
        return self.id in rules.fields()

    def statement(self, rules: Record) -> str:
        """The rule in full, with the values that are in force in `rules`.

        >>> from rules_lib.red import Rules
        >>> from rules_lib.red.statements.core import TIES
        >>> TIES.statement(Rules(ties="meet")).endswith("In force: meet or beat the DV.")
        True
        """
        rules = self.settled or rules
        text = self.says if isinstance(self.says, str) else self.says(rules)
        if not self.is_ruling(rules):
            return text
        field = rules.fields()[self.id]
        value = getattr(rules, self.id)
        if isinstance(value, bool):
            return f"{text} In force: “{field.label}” is {'on' if value else 'off'}."
        return f"{text} In force: {field.describe(value)}."

    def in_brief(self, rules: Record) -> str:
        """The rule as one line of a rules card, with the values in `rules`.

        >>> from rules_lib.red import Rules
        >>> from rules_lib.red.statements.core import TIES
        >>> "meet" in TIES.in_brief(Rules(ties="meet"))
        True
        """
        if self.brief:
            return self.brief if isinstance(self.brief, str) else self.brief(rules)
        return f"{rules.in_words(self.id)}." if self.is_ruling(rules) else self.statement(rules)

    def standing(self, rules: Record) -> str:
        """The rule's origin, or "house rule" once `rules` has changed what the game says.

        >>> from rules_lib.red import Rules
        >>> from rules_lib.red.statements.core import TIES
        >>> TIES.standing(Rules()), TIES.standing(Rules(ties="meet"))
        ('core', 'house rule')
        """
        rules = self.settled or rules
        settings = (self.id,) if self.origin == "core" and self.is_ruling(rules) else self.numbers
        changed = any(getattr(rules, name) != rules.defaults()[name] for name in settings)
        return "house rule" if changed else "not written" if self.absent else self.origin

    def citation(self, rules: Record) -> str:
        """The rule's title, and its `standing` under `rules`.

        A designer's own rule has only its title, since the heading above it says whose it is.

        >>> from rules_lib.red import Rules
        >>> from rules_lib.red.statements.core import TIES
        >>> TIES.citation(Rules()) == f"{TIES.title} (core)"
        True
        """
        return self.title if self.origin == "own rule" else f"{self.title} ({self.standing(rules)})"

    def __repr__(self) -> str:
        return f"<{self.game} rule {self.id}: {self.title} ({self.origin})>"


class Step(NamedTuple):
    """One line of working: its `text`, and the `rules` that it follows."""

    text: str
    rules: tuple[Rule, ...]

    def citing(self, rules: tuple[Rule, ...]) -> "Step":
        """The same step, citing these `rules` instead.

        >>> from rules_lib.red.statements.core import TIES
        >>> Step("The check is a tie.", ()).citing((TIES,)).rules[0].id
        'ties'
        """
        return Step(self.text, rules)


class OtherReading(NamedTuple):
    """Another way to read the typed throw at `place`, which a lab offers under `label`."""

    label: str
    place: int
    faces: tuple[int, ...]
    replaces: int = 1
    """How many typed numbers `faces` replaces."""
    earlier: tuple[Rolled, ...] | None = None
    """The throws before `place`, written so that the change can't alter how they are read."""

    def applied(self, rolled: Sequence[Rolled]) -> tuple[Rolled, ...]:
        """The typed dice, written so that they are read this way."""
        earlier = rolled[: self.place] if self.earlier is None else self.earlier
        return (*earlier, self.faces, *rolled[self.place + self.replaces :])


class AmbiguousStep(Step):
    """A step that read typed dice one way, with the `other` way in which they could be read."""

    other: OtherReading

    @classmethod
    def of(cls, step: Step, other: OtherReading) -> "AmbiguousStep":
        made = cls(*step)
        made.other = other
        return made

    def citing(self, rules: tuple[Rule, ...]) -> Step:
        return self.of(Step(self.text, rules), self.other)


def step(text: str, rule: Rule, *more: Rule) -> Step:
    return tuple.__new__(Step, (text, (rule, *more)))  # Step(…) takes twice as long.
