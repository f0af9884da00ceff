"""What the scenes of both games share: actions, and playing a list of them.

A scene's state is rebuilt by playing its steps from the set-up, so undo is just one step fewer.
"""

import copy
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar

from rules_lib.dice import Dice, RecordedDice, SeededDice, TypedDice
from rules_lib.errors import InputError, within
from rules_lib.fields import Text, Wholes
from rules_lib.names import find, fold
from rules_lib.phrases import listing
from rules_lib.record import Record
from rules_lib.rule import Rule, Step

MOST_ON_STAGE = 20
FURTHEST_M = 1_000_000
STEP_DICE = Wholes("Dice rolled", 1, 1_000, switch="Type the dice")
NAME = Text("Name", 80)


class Named(Protocol):
    @property
    def name(self) -> str: ...


Piece = TypeVar("Piece", bound=Named)


class Stage(Protocol):
    """The state of play."""

    def offered(self) -> Sequence[str]:
        """The actions that it makes sense to show now. Some may still be forbidden."""

    def headline(self) -> str: ...


@dataclass(frozen=True)
class Action:
    label: str
    do: Callable[[Any, Any, Dice], list[Step]]
    """Changes the stage by one step. Refuses before it rolls or changes anything."""
    needs: Sequence[str] = ()
    """The fields of a step that it reads."""
    odds: Callable[[Any, Any], str] | None = None
    names: Callable[[Any], Iterable[Named]] | None = None
    """Who or what it can be aimed at."""
    suggest: Callable[[Any, str], Mapping[str, Any]] = field(default=lambda stage, target: {})
    """Where its controls should start."""


def forbid(condition: object, why: str, rule: Rule) -> None:
    if condition:
        number = f"{rule.id}, " * (rule.origin == "written")
        raise InputError("", f"{why} See {rule.title} ({number}{rule.origin}).")


def pick(name: str, pieces: Iterable[Piece], noun: str, field: str = "target") -> Piece:
    by_name = {piece.name: piece for piece in pieces}
    if not by_name:
        raise InputError(field, f"there is no {noun} here.")
    return by_name[find(name, by_name, field, noun)]


def check_names_differ(pieces: Iterable[Named]) -> None:
    seen = set()
    for piece in pieces:
        if fold(piece.name) in seen:
            raise InputError("name", f"{piece.name!r} is used twice. Give each its own name.")
        seen.add(fold(piece.name))


def _perform(stage: Stage, actions: Mapping[str, Action], move: Any, dice: Dice) -> list[Step]:
    action = actions[move.action]
    for name, default in move.defaults().items():
        if name not in (*action.needs, "dice") and getattr(move, name) != default:
            raise InputError(name, f"means nothing to {move.action}. Leave it out.")
    if move.action not in stage.offered():
        raise InputError("", f"{stage.headline()} Use {listing(stage.offered(), 'or')}.")
    return action.do(stage, move, dice)


def play(
    stage: Stage, actions: Mapping[str, Action], moves: Sequence[Record], seed: int | None
) -> Iterator[tuple[Any, list[Step]]]:
    """Play each step on `stage`. Gives it back with the dice that it rolled, and its log."""
    for index, move in enumerate(moves):
        typed = dict(move)["dice"]
        seeded = typed is None and seed is not None
        dice = RecordedDice(SeededDice(f"{seed} {index}") if seeded else TypedDice(typed or ()))
        with within(f"steps.{index}"):
            log = _perform(stage, actions, move, dice)
        if spare := (typed or ())[len(dice.totals) :]:
            log.append(Step(f"Dice not needed: {listing(spare)}.", ()))
        # An empty list says "nothing was rolled" no better than leaving it out.
        yield move.model_copy(update={"dice": tuple(dice.totals) or None}) if seeded else move, log


def preview(stage: Stage, actions: Mapping[str, Action], move: Any) -> tuple[str, bool]:
    """A step's odds or outcome, and whether it rolls. Raises InputError if it is forbidden."""
    dice = RecordedDice(SeededDice(0))
    log = _perform(copy.deepcopy(stage), actions, move, dice)
    odds = actions[move.action].odds
    words = odds(stage, move) if odds else ""
    return words or ("" if dice.totals else log[0].text), bool(dice.totals)
