"""Best play in one roll of a designer's rule, with what each option is worth."""

from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from typing import Any, NamedTuple

from rules_lib._common.phrases import listing, number, percent
from rules_lib._common.printout import Printout
from rules_lib._workbook.answers.custom import DesignersWorking
from rules_lib.dice.choice import Choice
from rules_lib.dice.rolling import OPTIONS_NAMED, DesignerDice, choice_in_words
from rules_lib.dice.throws import Dice
from rules_lib.errors import InputError

TOO_UNLIKELY = "are so unlikely that best play wasn't worked out for where they lead."


class ValuedChoice(NamedTuple):
    """One choice in a play, with the value of each of its options."""

    choice: Choice
    worths: Sequence[float]
    """The expected result after each option, if every later choice is the best one."""
    best: int
    situation: Any
    """The engine's record of the state in which the choice is made."""


class BestDice(DesignerDice):
    """Dice for one play, which take the best option at each choice."""

    def __init__(self, dice: Dice, working: DesignersWorking) -> None:
        super().__init__(dice)
        self._advice: Iterator[Any] = working.strategy.advice(self.script)
        self.is_a_chance = working.returned[working.strategy.result].kind == "flag"
        name = working.strategy.result.replace("_", " ")
        self.measure = f"chance of “{name}”" if self.is_a_chance else f"average of “{name}”"

    def decide(self, choice: Choice) -> tuple[int, str]:
        with redirect_stdout(Printout()):  # It runs the rule's own lines again, and they may print.
            advice = next(self._advice, None)
        if advice is None or len(advice[0]) != len(choice.options):
            raise InputError("dice", TOO_UNLIKELY)
        valued = ValuedChoice(choice, *advice)
        place, words = self.take(valued)
        return place, f"{words}. {self._worths(valued)}"

    def take(self, valued: ValuedChoice) -> tuple[int, str]:
        """Return the index of the option to take, and the step that says so."""
        choice, best = valued.choice, valued.best
        return best, choice_in_words(choice.options[best], choice.purpose)

    def _worths(self, valued: ValuedChoice) -> str:
        choice, worths = valued.choice, valued.worths
        ranked = sorted(range(len(worths)), key=lambda place: -choice.sign * worths[place])
        write = percent if self.is_a_chance else number
        each = [f"{write(worths[n])} with {choice.options[n]}" for n in ranked[:OPTIONS_NAMED]]
        if more := len(ranked) - len(each):
            each.append(f"no better with the other {more:,}")
        return f"The {self.measure} is {listing(each)}"
