"""The `dice` that a designer's rule is given: roll, pool, pick, draw, choose and track."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import accumulate
from random import Random
from typing import Any, TypeVar

from rules_lib._common.phrases import listing
from rules_lib._common.printout import Printout
from rules_lib.dice.cards import Places
from rules_lib.dice.choice import Choice, bad_choice, offered
from rules_lib.dice.notation import MOST_PIPS, notation, rolled_pool
from rules_lib.dice.throws import (
    BareTotal,
    Dice,
    Faces,
    Reading,
    RecordedDice,
    Rolled,
    Throw,
    UnusualThrow,
    written,
)
from rules_lib.dice.ways import (
    Ways,
    copies_to_draw,
    drawn,
    hand_with,
    name_of,
    options_of,
    random_cards,
    tracked,
)

OPTIONS_NAMED, CARDS_NAMED = 12, 30
UNNAMED = "your rule"
NOT_WORKED_OUT = (
    "best play must be worked out before it can be rolled. For one play, use "
    "ask(rule, seed=1).roll or ask(rule, dice='3 5').roll, with @question above the rule."
)
Option = TypeVar("Option")
MOST_ROLLS = 100_000
"""A play with more rolls or tracked rounds than this is taken to be endless."""


class Endless(BaseException):
    """Stops a play that never ends. It isn't an Exception, so a rule's `except` can't catch it."""


class _Options(UnusualThrow):
    """A pick or a draw, made to look like a throw so that it can be seeded, typed and recorded.

    Options that are whole numbers are typed as themselves. Others are typed by their place, from 1.
    """

    items: Sequence[Any]
    numbers: Sequence[int]

    def offer(self, items: Sequence[Any]) -> None:
        are_faces = all(type(item) is int and abs(item) <= MOST_PIPS for item in items)
        self.items, self.numbers = items, items if are_faces else range(1, len(items) + 1)

    def face(self, typed: int) -> int:
        return typed  # Ten options don't make it a d10.

    def named(self, as_number: str, as_place: str) -> str:
        """What to type for each, or which kind of number if they are too many to list."""
        if self.numbers is self.items:
            named, kind = [*map(str, sorted(set(self.items)))], as_number
        else:
            named = [f"{n} for {name_of(item)}" for n, item in enumerate(self.items, 1)]
            kind = as_place
        whole = f"{kind}, from {named[0]} to {named[-1]}"
        return listing(named, "or") if len(named) <= OPTIONS_NAMED else whole


class _Pick(_Options):
    options: Ways

    def __str__(self) -> str:
        return "a pick"

    def faces(self, draw: Callable[[], float]) -> list[int]:
        up_to = [float(n / self.options.whole) for n in accumulate(self.options.ways)]
        return [self.numbers[bisect_right(up_to, draw(), hi=self.sides - 1)]]

    @property
    def examples(self) -> Sequence[Rolled]:
        return self.numbers[0], self.numbers[self.sides // 2], self.numbers[-1]

    @property
    def asks(self) -> str:
        return self.named("the number picked", "its place")

    def allows(self, typed: Sequence[int]) -> bool:
        return len(typed) == 1 and typed[0] in self.numbers


def picked(options: Ways, dice: Dice, purpose: str) -> int:
    """The index of the option that the dice choose."""
    pick = _Pick(1, len(options.values))
    pick.options = options
    pick.offer(options.values)
    return pick.numbers.index(dice.roll(pick, purpose))


class _Draw(_Options):
    """A draw, whose options are the deck's different cards. A hand is typed like a pool's faces."""

    copies: Sequence[Places]

    def __str__(self) -> str:
        return f"a draw of {self.number}"

    def faces(self, draw: Callable[[], float]) -> list[int]:
        return [self.numbers[card] for card in random_cards(self.copies, self.number, draw)]

    def has_face(self, typed: int) -> bool:
        return typed in self.numbers

    @property
    def _deck(self) -> list[int]:
        return [n for n, places in zip(self.numbers, self.copies, strict=True) for _ in places]

    @property
    def examples(self) -> Sequence[Rolled]:
        deck = sorted(self._deck)
        spare = len(deck) - self.number
        return [tuple(deck[start : start + self.number]) for start in (0, spare // 2, spare)]

    @property
    def asks(self) -> str:
        each = self.named("its number", "its place among the different cards left")
        if self.number == 1:
            return each
        return f"its {self.number} cards, none more often than the deck has it, each as {each}"

    def allows(self, typed: Sequence[int]) -> bool:
        return len(typed) == self.number and Counter(typed) <= Counter(self._deck)


def _hand(deck: list[Option], n: int, dice: Dice, purpose: str) -> Places:
    copies = copies_to_draw(deck, n)
    if not n:
        return ()
    draw = _Draw(int(n), len(copies))
    draw.copies = copies
    draw.offer([deck[places[0]] for places in copies])
    return hand_with(copies, map(draw.numbers.index, dice.pool(draw, purpose)))


def _for(purpose: str) -> str:
    return f" for {purpose}" if purpose else ""


def in_words(throw: str | Throw, purpose: str, rolled: Rolled, shown: Sequence[Rolled] = ()) -> str:
    """A roll as a line of working. `shown` is what each throw showed on the way to the total."""
    result = f"{rolled:,}" if isinstance(rolled, int) else written(rolled)
    if isinstance(rolled, BareTotal):
        result = f"{sum(rolled):,}, read as {result} since its faces weren't given"
    if shown and list(shown) not in ([rolled], [(rolled,)]):
        result = f"{', then '.join(map(written, shown))}, which comes to {result}"
    return f"{notation(throw)}{_for(purpose)} shows {result}"


def pick_in_words(item: object, purpose: str) -> str:
    return f"A pick{_for(purpose)} gives {name_of(item)}"


def choice_in_words(option: str, purpose: str, whose: str = "The") -> str:
    return f"{whose} choice{_for(purpose)} is {option}"


def draw_in_words(cards: Sequence[object], purpose: str) -> str:
    named = [*map(name_of, cards[:CARDS_NAMED])]
    if more := len(cards) - len(named):
        named.append(f"{more:,} more")
    return f"A draw{_for(purpose)} gives {listing(named) if named else 'no cards'}"


class SeededDice:
    """Dice that roll the same way for the same `seed`, or at random with none.

    They serve the library's rules, and have every method of the `dice` that your own rule is given.
    In each method, `purpose` says what the roll is for, in the working and in messages.
    """

    def __init__(self, seed: int | str | None = None) -> None:
        # random() is the one method whose sequence Python keeps from version to version.
        self._draw = Random(seed).random

    def roll(self, throw: str | Throw, purpose: str = "") -> int:
        """The total of a `throw` in dice notation, such as "4d6kh3 + 2", rolled for a `purpose`.

        >>> SeededDice(1).roll("2d6 + 3", "damage")  # This seed's first d6s are 1, 6 and 5.
        10
        """
        if isinstance(throw, Throw):
            return sum(throw.faces(self._draw))
        return notation(throw).roll(self, purpose)

    def pool(self, throw: str | Throw, purpose: str = "", reads: Reading = tuple) -> Faces:
        """The faces of a `throw` such as "d10 + 2d8", highest first, rolled for a `purpose`.

        `reads` may be a function that gives all that the rule needs from the faces, such as `max`.
        It changes no roll, and only makes exact odds quicker.

        >>> SeededDice(1).pool("3d6")
        (6, 5, 1)
        """
        if isinstance(throw, Throw):
            return tuple(sorted(throw.faces(self._draw), reverse=True))
        return rolled_pool(throw, self, purpose)

    def pick(self, options: Sequence[Option] | Mapping[Option, Any], purpose: str = "") -> Option:
        """One of the `options` at random, picked for a `purpose`. A dict gives each a weight.

        >>> SeededDice(1).pick({"clear": 3, "rain": 1}, "the weather")
        'clear'
        """
        ways = options_of(options)
        item: Option = ways.values[picked(ways, self, purpose)]
        return item

    def draw(self, deck: list[Option], n: int, purpose: str = "") -> tuple[Option, ...]:
        """Take `n` random cards out of a `deck`, which is a list, for a `purpose`.

        The cards come in the order in which the deck first has them, not the order of drawing.

        >>> deck = ["ace", "king", "queen"]
        >>> SeededDice(1).draw(deck, 1), deck
        (('ace',), ['king', 'queen'])
        """
        return drawn(deck, _hand(deck, n, self, purpose))

    def choose(
        self,
        options: Collection[Option],
        purpose: str = "",
        *,
        most: str | None = None,
        least: str | None = None,
    ) -> Option:
        """The best of the `options` for a player, whose decision is named by `purpose`.

        The best makes the rule's result highest on average. If the rule has several results, name
        the one to make highest as `most`, or lowest as `least`. That depends on all the rest of the
        rule, so it works only through `ask`, and seeded dice alone raise InputError.

        >>> __name__ = "__main__"  # As it is in your own script or notebook.
        >>> from rules_lib import ask, question
        >>> @question
        ... def second_chance(dice):
        ...     first = dice.roll("d6")
        ...     return first if dice.choose(["keep", "reroll"]) == "keep" else dice.roll("d6")
        >>> ask(second_chance).distribution().mean  # Keep a 4, 5 or 6: (5 + 3.5) / 2
        4.25
        """
        raise bad_choice(NOT_WORKED_OUT)

    def track(self, /, **values: Any) -> None:
        """Note one round's `values`, so that an answer can give their odds round by round.

        Each is a number, a switch or a text. Tracking changes nothing in the play.

        >>> SeededDice(1).track(gap=3, caught=False)
        """
        tracked(values)


class DesignerDice:
    """Gives any `Dice` the methods that `SeededDice` documents, and records the play.

    Each roll is put into words, in among whatever the rule prints.
    """

    def __init__(self, dice: Dice) -> None:
        self._dice = dice
        self.said = Printout()
        self.rolls: list[str] = []
        self.rounds: list[dict[str, Any]] = []
        self.script: list[Any] = []
        """The play so far, in the form that the engine's `Played` takes."""

    def roll(self, throw: str | Throw, purpose: str = "") -> int:
        dice = RecordedDice(self._dice)
        total = notation(throw).roll(dice, purpose or UNNAMED)
        self.script.append(total)
        if dice.rolled:
            self._note(in_words(throw, purpose, total, dice.rolled))
        return total

    def pool(self, throw: str | Throw, purpose: str = "", reads: Reading = tuple) -> Faces:
        dice = RecordedDice(self._dice)
        faces = rolled_pool(throw, dice, purpose or UNNAMED)
        self.script.append(tuple(faces))
        if faces:
            shown = () if isinstance(faces, BareTotal) else dice.rolled
            self._note(in_words(throw, purpose, faces, shown))
        return faces

    def pick(self, options: Sequence[Option] | Mapping[Option, Any], purpose: str = "") -> Option:
        ways = options_of(options)
        self.script.append(place := picked(ways, self._dice, purpose or UNNAMED))
        item: Option = ways.values[place]
        self._note(pick_in_words(item, purpose))
        return item

    def draw(self, deck: list[Option], n: int, purpose: str = "") -> tuple[Option, ...]:
        self.script.append(places := _hand(deck, n, self._dice, purpose or UNNAMED))
        cards = drawn(deck, places)
        if cards:
            self._note(draw_in_words(cards, purpose))
        return cards

    def choose(
        self,
        options: Collection[Option],
        purpose: str = "",
        *,
        most: str | None = None,
        least: str | None = None,
    ) -> Option:
        items, choice = offered(options, purpose, most, least)
        place, words = self.decide(choice)
        self.script.append(place)
        self._note(words)
        item: Option = items[place]
        return item

    def decide(self, choice: Choice) -> tuple[int, str]:
        """The index of the option to take, and that step in words.

        Only a subclass that has worked out the rule's best play can say.
        """
        raise bad_choice(NOT_WORKED_OUT)

    def track(self, /, **values: Any) -> None:
        if len(self.rounds) == MOST_ROLLS:
            raise Endless
        self.rounds.append(tracked(values))

    def _note(self, words: str) -> None:
        if len(self.rolls) == MOST_ROLLS:
            raise Endless
        self.rolls.append(words)
        print(f"{words}.", file=self.said)
