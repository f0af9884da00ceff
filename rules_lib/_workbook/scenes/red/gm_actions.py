"""What the GM can do to a RED scene."""

from functools import partial

from rules_lib._common.phrases import number
from rules_lib._workbook.scenes.play import Action, describe_gap, forbid, pick
from rules_lib._workbook.scenes.red.move import Actions, RedMove
from rules_lib._workbook.scenes.red.stage import Person, Ride, Stage
from rules_lib._workbook.scenes.red.turns import everything, on_the_line
from rules_lib.dice.rule import Step, step
from rules_lib.dice.throws import Dice
from rules_lib.red.statements import assumed, core, written


def set_gap(stage: Stage, move: RedMove, dice: Dice) -> list[Step]:
    moved = pick(move.target, on_the_line(stage), "vehicle or pedestrian")
    mark = pick(move.other, on_the_line(stage), "vehicle or pedestrian", "other")
    text = describe_gap(moved, mark, move.metres)
    if isinstance(moved, Ride):
        moved.position = mark.position + move.metres
    else:
        moved.standing_at = mark.position + move.metres
    return [step(text, assumed.ONE_LINE)]


def set_hp(stage: Stage, move: RedMove, dice: Dice) -> list[Step]:
    target = pick(move.target, everything(stage), "vehicle or person")
    if isinstance(target, Ride):
        target.set_hp(move.hp)
    else:
        target.hp = move.hp
    rule = written.WRECKS if isinstance(target, Ride) else core.WOUNDS
    return [step(f"The GM sets {target.name} to {number(target.hp)} HP.", rule)]


def take_out(stage: Stage, move: RedMove, dice: Dice) -> list[Step]:
    person = pick(move.target, stage.people, "person")
    forbid(person.out, f"{person.name} is out already.", assumed.LATECOMERS)
    return put_out(person, "is out of the fight")


def put_out(person: Person, words: str) -> list[Step]:
    wheel = f", at the wheel of {person.drives.name}" if person.drives else ""
    person.out = True
    return [step(f"{person.name} {words}{wheel}.", assumed.LATECOMERS), *person.leave_wheel()]


def bring_back(stage: Stage, move: RedMove, dice: Dice) -> list[Step]:
    person = pick(move.target, stage.people, "person")
    forbid(not person.out, "Only someone who is out can come back.", assumed.LATECOMERS)
    person.out = False
    return [step(f"{person.name} is back in the fight.", assumed.LATECOMERS)]


_gm = partial(Action[Stage, RedMove], kind="gm")
ACTIONS: Actions = {
    "set-gap": _gm("Set a gap", set_gap, ("target", "other", "metres"), names=on_the_line),
    "set-hp": _gm(
        "Set HP",
        set_hp,
        ("target", "hp"),
        names=everything,
        suggest=lambda stage, name: {"hp": pick(name, everything(stage), "one").hp},
    ),
    "take-out": _gm(
        "Take out of the fight",
        take_out,
        ("target",),
        names=lambda stage: sorted(stage.people, key=lambda person: person.hp),
    ),
    "bring-back": _gm("Bring back", bring_back, ("target",), names=lambda stage: stage.people),
}
