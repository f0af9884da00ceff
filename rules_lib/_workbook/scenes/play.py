"""What the scenes of both games share: actions, and playing a list of them.

A scene's state is rebuilt by playing its steps from the set-up, so undo is just one step fewer.
"""

import copy
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from itertools import pairwise
from typing import Annotated, Any, Generic, Literal, Protocol, TypeVar

from rules_lib._common.fields import Text, Whole
from rules_lib._common.names import find
from rules_lib._common.phrases import listing
from rules_lib._common.record import Record
from rules_lib.dice.replay import replay
from rules_lib.dice.rolling import SeededDice
from rules_lib.dice.rule import Rule, Step
from rules_lib.dice.throws import Dice, RecordedDice, Rolled
from rules_lib.dice.typed import Throws, TypedDice
from rules_lib.errors import InputError, within
from rules_lib.red.rules import has_ram_formula

MOST_ON_STAGE, MOST_STEPS = 20, 10_000
FURTHEST_M = 1_000_000
MOST_PIPS = 1_200
"""The limit on a typed roll. A ram's formula can roll this high, and Fate dice go below 0."""


class Named(Protocol):
    @property
    def name(self) -> str: ...


Piece = TypeVar("Piece", bound=Named)


class Stage(Protocol):
    """The state of play."""

    rules: Any

    def offered(self) -> Sequence[str]:
        """Return the actions that it makes sense to show now. Some may still be forbidden."""

    def headline(self) -> str: ...


class Move(Record):
    """One step of a scene. Its action says which of the other fields it reads."""

    action: Annotated[str, Text("Action")]
    target: Annotated[str, Text("Who or what", 80, blank=True)] = ""
    other: Annotated[str, Text("Measured from", 80, blank=True)] = ""
    metres: Annotated[
        int, Whole("Metres (back is negative)", -FURTHEST_M, FURTHEST_M, slider=(-120, 120))
    ] = 0
    dice: Annotated[
        tuple[Rolled, ...] | None,
        Throws("Dice rolled", -MOST_PIPS, MOST_PIPS, switch="Type the dice"),
    ] = None


StageT = TypeVar("StageT", bound=Stage)
MoveT = TypeVar("MoveT", bound=Move)


@dataclass(frozen=True)
class Action(Generic[StageT, MoveT]):
    """One kind of step in a scene, such as driving or attacking."""

    label: str
    do: Callable[[StageT, MoveT, Dice], list[Step]]
    """Plays the step and returns its log. It must refuse before it rolls or changes anything."""
    needs: Sequence[str] = ()
    """The fields of a step that the action reads."""
    odds: Callable[[StageT, MoveT], str] | None = None
    names: Callable[[StageT], Iterable[Named]] | None = None
    """Gives the people or things that the action can be aimed at."""
    suggest: Callable[[StageT, str], Mapping[str, object]] = field(default=lambda stage, target: {})
    """Gives the starting values for its controls, or refuses if the action has no point now."""
    kind: Literal["play", "gm", "edit"] = "play"
    """An edit has no button: it records a change to the cast or the rules."""
    rare: bool = False
    """Whether the action is so seldom wanted that a lab never selects it by default."""


def forbid(condition: object, why: str, rule: Rule) -> None:
    """Refuse a step if `condition` is true, saying why and citing the rule."""
    if condition:
        number = f"{rule.id}, " if rule.origin == "written" else ""
        raise InputError("", f"{why} See {rule.title} ({number}{rule.origin}).")


def pick(name: str, pieces: Iterable[Piece], noun: str, field: str = "target") -> Piece:
    """Return the piece of that name, or raise an InputError that offers the names there are."""
    by_name = {}
    for piece in pieces:
        if piece.name == name:
            return piece
        by_name[piece.name] = piece
    if not by_name:
        raise InputError(field, f"there is no {noun} here.")
    return by_name[find(name, by_name, field, noun)]


def describe_gap(moved: Named, mark: Named, metres: int) -> str:
    """Return the log's line for a gap that the GM sets, or refuse one whose ends are the same."""
    if moved is mark:
        raise InputError("other", "is the same as the target. A gap needs two ends.")
    side = "behind" if metres < 0 else "ahead of"
    return f"The GM puts {moved.name} {abs(metres):,} m {side} {mark.name}."


def with_crew(crew: Iterable[Named]) -> str:
    """Return a phrase such as ", with Jolt and Vex", or nothing if nobody is aboard."""
    names = listing(person.name for person in crew)
    return names and f", with {names}"


def _perform(
    stage: StageT, actions: Mapping[str, Action[StageT, MoveT]], move: MoveT, dice: Dice
) -> list[Step]:
    action = actions[move.action]
    for name, default in move.defaults().items():
        if name not in (*action.needs, "dice") and getattr(move, name) != default:
            raise InputError(name, f"means nothing to {move.action}. Leave it out.")
    if move.action not in (*stage.offered(), "set-rules"):
        labels = [actions[n].label for n in stage.offered() if actions[n].kind == "play"]
        raise InputError("", f"{stage.headline()} First choose {listing(labels, 'or')}.")
    return action.do(stage, move, dice)


def _with_typed_dice(
    stage: StageT, actions: Mapping[str, Action[StageT, MoveT]], move: MoveT
) -> list[Step]:
    typed = move.dice or ()
    # Copying the stage is slow, and only d6s are thrown by the handful under the book's rules.
    top_face = MOST_PIPS if has_ram_formula(stage.rules) else 6
    small = [isinstance(each, int) and each <= top_face for each in typed]
    if not any(map(all, pairwise(small))):
        replayed = replay(partial(_perform, stage, actions, move), typed)
        return [*replayed.result, *replayed.notes]
    replayed = replay(lambda dice: _perform(copy.deepcopy(stage), actions, move, dice), typed)
    dice = TypedDice(typed, prefers_faces=replayed.kept.dice.prefers_faces)
    return [*_perform(stage, actions, move, dice), *replayed.notes]


@lru_cache(maxsize=512)
def _as_applied(rule: Rule, opening: Record, now: Record) -> Rule:
    """Pin a rule to the settings `now`, if a change during the scene has altered its statement."""
    return rule if rule.statement(now) == rule.statement(opening) else replace(rule, settled=now)


def play(
    stage: StageT,
    actions: Mapping[str, Action[StageT, MoveT]],
    moves: Sequence[MoveT],
    seed: int | None,
) -> Iterator[tuple[MoveT, list[Step]]]:
    """Play each step on `stage`, and yield it with the dice that it rolled, and its log."""
    opening = stage.rules
    for index, move in enumerate(moves):
        seeded = move.dice is None and seed is not None
        with within(f"steps.{index}"):
            if seeded:
                dice = RecordedDice(SeededDice(f"{seed} {index}"))
                log = _perform(stage, actions, move, dice)
            else:
                log = _with_typed_dice(stage, actions, move)
        if stage.rules is not opening:
            log = [
                line.citing(tuple(_as_applied(rule, opening, stage.rules) for rule in line.rules))
                for line in log
            ]
        # A step that rolled nothing gets None for its dice, so that a file leaves them out.
        yield move.model_copy(update={"dice": tuple(dice.rolled) or None}) if seeded else move, log


def rehearse(
    stage: StageT, actions: Mapping[str, Action[StageT, MoveT]], move: MoveT
) -> str | None:
    """Return what a step would log, or None if that depends on dice. A forbidden step raises."""
    dice = RecordedDice(SeededDice(0))
    log = _perform(copy.deepcopy(stage), actions, move, dice)
    return None if dice.rolled else log[0].text
