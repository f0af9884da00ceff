"""A play of a designer's rule in which the reader makes the choices, as far as it has got."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from rules_lib._common.phrases import capital, count, listing, number
from rules_lib._workbook.answers.answer import Answer
from rules_lib._workbook.answers.best_play import BestDice, Weighed
from rules_lib._workbook.answers.custom import DesignersWorking
from rules_lib._workbook.display.rule_text import Steps
from rules_lib.dice.rolling import choice_in_words
from rules_lib.dice.rule import Step
from rules_lib.dice.throws import Dice, MissingRoll
from rules_lib.dice.ways import name_of
from rules_lib.errors import InputError

AIMS = {1: "raise", -1: "lower"}
BOTH_SIDES = (*AIMS,)
NO_LOSS = 1e-11
FACTS_NAMED, PURPOSES_NAMED = 12, 3


class SoFar(NamedTuple):
    steps: Steps
    prompt: str
    """What is wanted next, or how the reader did if it is over."""
    options: Sequence[str] = ()
    wants_a_roll: bool = False


class _Unchosen(InputError):
    """The reader's choices ran out. Like a missing roll, it is no fault of the rule's."""

    weighed: Weighed


class _ReadersDice(BestDice):
    def __init__(
        self, dice: Dice, working: DesignersWorking, chosen: Iterable[int], signs: Collection[int]
    ) -> None:
        super().__init__(dice, working)
        self._chosen, self._signs = iter(chosen), signs
        self._review = working.review
        self.costs: list[float] = []

    def take(self, weighed: Weighed) -> tuple[int, str]:
        choice, worths, best, _ = weighed
        if choice.sign not in self._signs or len(worths) == 1:
            return super().take(weighed)
        if (place := next(self._chosen, None)) is None:
            unchosen = _Unchosen("dice", "a choice is missing.")
            unchosen.weighed = weighed
            raise unchosen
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

    def prompt(self, weighed: Weighed) -> str:
        assert self._review
        choice = weighed.choice
        facts = [*self._review.facts_in(weighed.situation).items()][:FACTS_NAMED]
        known = listing(f"{name.replace('_', ' ')} is {name_of(value)}" for name, value in facts)
        now = f"Now {known}. " if facts else ""
        purpose = f" for {choice.purpose}" if choice.purpose else ""
        return f"{now}Choose{purpose}, to {AIMS[choice.sign]} the {self.measure}."


def sides(working: DesignersWorking) -> dict[str, tuple[int, ...]]:
    """Whom a reader can play, in words, with the signs of those choices."""
    assert working.review
    result, found = working.strategy.result.replace("_", " "), dict[str, tuple[int, ...]]()
    for sign, purposes in working.review.sides.items():
        named = f": {', '.join(purposes[:PURPOSES_NAMED])}" if purposes else ""
        found[f"{capital(AIMS[sign])} “{result}”{named}"] = (sign,)
    return found | {"Both sides": BOTH_SIDES} if len(found) > 1 else found


def play_so_far(
    answer: Answer, dice: Dice, chosen: Iterable[int], signs: Collection[int] = BOTH_SIDES
) -> SoFar:
    """`chosen` is the place of each option that the reader took. Any other side plays best."""
    assert isinstance(answer.working, DesignersWorking)
    own, rules = _ReadersDice(dice, answer.working, chosen, signs), answer.in_force

    def said() -> Steps:
        lines = own.said.getvalue().splitlines()
        return Steps([Step(line, ()) for line in lines if line.strip()], rules)

    try:
        steps = answer.asked.play(rules, own).steps
    except MissingRoll as missing:
        return SoFar(said(), f"To go on, type {missing.wanted}.", wants_a_roll=True)
    except _Unchosen as unchosen:
        return SoFar(said(), own.prompt(unchosen.weighed), unchosen.weighed.choice.options)
    return SoFar(Steps(steps, rules), f"{steps[-1].text} {own.summary()}")
