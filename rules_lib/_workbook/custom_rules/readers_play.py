"""A play of a designer's rule in which the reader makes the choices, one at a time."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from rules_lib._common.phrases import capital, count, listing, number
from rules_lib._workbook.answers.answer import Answer
from rules_lib._workbook.answers.best_play import BestDice, ValuedChoice
from rules_lib._workbook.answers.custom import DesignersWorking
from rules_lib._workbook.custom_rules.working import printed_steps
from rules_lib._workbook.display.rule_text import Steps
from rules_lib.dice.rolling import choice_in_words
from rules_lib.dice.throws import Dice
from rules_lib.dice.typed import MissingRoll
from rules_lib.dice.ways import name_of
from rules_lib.errors import InputError

AIMS = {1: "raise", -1: "lower"}
BOTH_SIDES = (*AIMS,)
NO_LOSS = 1e-11
FACTS_NAMED, PURPOSES_NAMED = 12, 3


class PartialPlay(NamedTuple):
    """A play up to the point where it needs a roll or a choice, or to its end."""

    steps: Steps
    prompt: str
    """What the reader must do next, or how they did if the play is over."""
    options: Sequence[str] = ()
    wants_a_roll: bool = False


class _MissingChoice(InputError):
    """Raised when the reader's choices run out. Like a missing roll, it is no fault in the rule."""

    valued: ValuedChoice


class _ReadersDice(BestDice):
    """Dice that take the reader's choices for the sides in `signs`, and note what each cost."""

    def __init__(
        self, dice: Dice, working: DesignersWorking, chosen: Iterable[int], signs: Collection[int]
    ) -> None:
        super().__init__(dice, working)
        self._chosen, self._signs = iter(chosen), signs
        self._review = working.review
        self.costs: list[float] = []

    def take(self, valued: ValuedChoice) -> tuple[int, str]:
        choice, worths, best, _ = valued
        if choice.sign not in self._signs or len(worths) == 1:
            return super().take(valued)
        if (place := next(self._chosen, None)) is None:
            missing_choice = _MissingChoice("dice", "a choice is missing.")
            missing_choice.valued = valued
            raise missing_choice
        cost = choice.sign * (worths[best] - worths[place])
        self.costs.append(cost if cost > NO_LOSS * max(map(abs, worths)) else 0)
        verdict = f"which costs {self.written(cost)}" if self.costs[-1] else "and none is better"
        words = choice_in_words(choice.options[place], choice.purpose, "Your")
        return place, f"{words}, {verdict}"

    def written(self, cost: float) -> str:
        size, places = (cost * 100, 1) if self.is_a_chance else (cost, 2)
        words = number(size, places) if round(size, places) else f"less than {10**-places}"
        if not self.is_a_chance:
            return f"{words} on average"
        return f"{words} percentage {'point' if words == '1' else 'points'}"

    def summary(self) -> str:
        made, worse = len(self.costs), sum(map(bool, self.costs))
        if not made:
            return "You had no choice to make."
        if not worse:
            return f"You made {count(made, 'choice')}, and gave nothing away."
        return (
            f"You made {count(made, 'choice')}, and {worse:,} fell short of the best. That cost "
            f"{self.written(sum(self.costs))}, whatever the dice then did."
        )

    def prompt(self, valued: ValuedChoice) -> str:
        assert self._review
        choice = valued.choice
        facts = [*self._review.facts_in(valued.situation).items()][:FACTS_NAMED]
        known = listing(f"{name.replace('_', ' ')} is {name_of(value)}" for name, value in facts)
        now = f"Now {known}. " if facts else ""
        purpose = f" for {choice.purpose}" if choice.purpose else ""
        return f"{now}Choose{purpose}, to {AIMS[choice.sign]} the {self.measure}."


def sides(working: DesignersWorking) -> dict[str, tuple[int, ...]]:
    """Return the label of each side that a reader can play, with the signs of its choices."""
    assert working.review
    result, found = working.strategy.result.replace("_", " "), dict[str, tuple[int, ...]]()
    for sign, purposes in working.review.sides.items():
        named = f": {', '.join(purposes[:PURPOSES_NAMED])}" if purposes else ""
        found[f"{capital(AIMS[sign])} “{result}”{named}"] = (sign,)
    return found | {"Both sides": BOTH_SIDES} if len(found) > 1 else found


def play_so_far(
    answer: Answer, dice: Dice, chosen: Iterable[int], signs: Collection[int] = BOTH_SIDES
) -> PartialPlay:
    """Play as far as the dice and `chosen` go, which has the index of each option taken.

    The reader makes the choices whose sign is in `signs`, and any other side plays its best.
    """
    assert isinstance(answer.working, DesignersWorking)
    reader, rules = _ReadersDice(dice, answer.working, chosen, signs), answer.in_force
    try:
        steps = answer.asked.play(rules, reader).steps
    except MissingRoll as missing:
        return PartialPlay(
            Steps(printed_steps(reader), rules),
            f"To go on, type {missing.wanted}.",
            wants_a_roll=True,
        )
    except _MissingChoice as missing_choice:
        return PartialPlay(
            Steps(printed_steps(reader), rules),
            reader.prompt(missing_choice.valued),
            missing_choice.valued.choice.options,
        )
    return PartialPlay(Steps(steps, rules), f"{steps[-1].text} {reader.summary()}")
