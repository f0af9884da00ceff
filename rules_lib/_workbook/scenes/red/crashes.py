"""Rams in a scene, on purpose or by the GM's hand, and the pedestrian's choices."""

from functools import partial

from rules_lib import red
from rules_lib._common.phrases import listing, percent
from rules_lib._workbook.scenes.play import Action, forbid, pick
from rules_lib._workbook.scenes.red.driving import (
    advance,
    control_odds,
    keep_control,
    ready_to_drive,
)
from rules_lib._workbook.scenes.red.move import Actions, RedMove
from rules_lib._workbook.scenes.red.stage import Person, Prompt, Ride, Stage
from rules_lib._workbook.scenes.red.turns import on_the_line
from rules_lib.dice.rule import Step, step
from rules_lib.dice.throws import Dice
from rules_lib.red.narration.checks import check_step
from rules_lib.red.narration.ramming import crash_steps, formula_steps
from rules_lib.red.ramming import hits_plow_first, play_ram
from rules_lib.red.statements import assumed, core, written

Target = Person | Ride | red.Cover


def _ram(
    ride: Ride, target: Target, frontal: bool, dodging: bool = False, still_to_go: int = 0
) -> red.Ram:
    into = partial(
        red.Ram,
        hp=ride.hp,
        sp=ride.sp,
        plow_first=hits_plow_first(ride.sheet.combat_plow, frontal),
        move=ride.model.move,
        metres=ride.metres + still_to_go,
        max_hp=ride.full_hp,
    )
    if isinstance(target, red.Cover):
        return into("cover", target.hp)
    if isinstance(target, Ride):
        return into("vehicle", target.hp, target_sp=target.sp, target_max_hp=target.full_hp)
    return into(
        "pedestrian",
        target.hp,
        target_sp=target.sp,
        dodge_base=target.dodge if dodging else None,
        target_has_whiplash=target.whiplash,
        target_max_hp=target.sheet.hp,
    )


def _whiplash(people: list[Person]) -> list[Step]:
    steps = []
    again, fresh = [p.name for p in people if p.whiplash], [p for p in people if not p.whiplash]
    for person in people:
        person.hp, person.whiplash = person.hp - red.whiplash_damage(person.whiplash), True
    if again:
        text = f"Whiplash adds nothing for {listing(again)}, who had it already."
        steps.append(step(text, assumed.NO_CRITICAL_DAMAGE))
    if fresh:
        left = listing(f"{person.name} is at {person.hp} HP" for person in fresh)
        steps.append(step(f"After Whiplash, {left}.", core.WHIPLASH_INJURY))
    return steps


def crash(stage: Stage, ride: Ride, target: Target, frontal: bool, dice: Dice) -> list[Step]:
    ram = _ram(ride, target, frontal)
    _, result = play_ram(ram, dice, stage.rules)
    assert result  # Any dodge has been rolled already, and has failed.
    steps = crash_steps(ram, result, stage.rules) if stage.narrated else []
    shaken = stage.aboard(ride) if ram.whiplash.rammer else []
    if ram.whiplash.target:
        shaken += [person for person in stage.people if target in (person, person.ride)]
    if isinstance(target, Ride):
        target.set_hp(target.hp - result.to_target.hp_lost)
        target.sp = result.to_target.sp_after
    elif isinstance(target, Person):
        target.hp, target.sp = target.hp - result.to_target.hp_lost, result.to_target.sp_after
        question = f"{target.name} may grab on to {ride.name}, if the GM says that they are alive."
        stage.prompt = Prompt("grab", question, ("grab-on", "stay-put"), ride, target)
    if not result.keeps_going or result.wrecked:
        ride.moving = False
        stage.turn.move_over = stage.turn.move_over or ride is stage.actor.ride
    ride.sp = result.to_rammer.sp_after
    ride.set_hp(ride.hp - result.to_rammer.hp_lost)
    steps += _whiplash(shaken)
    if result.keeps_going and result.wrecked:
        text = "It can't be driven any further. GM: say where the wreck rolls to."
        steps.append(step(text, assumed.WRECK_STOPS))
    if isinstance(target, red.Cover) and not result.target_down:
        steps.append(step("GM: say whether there is a way round it.", assumed.DELIBERATE_RAM))
    return steps


def _target_and_distance(stage: Stage, ride: Ride, move: RedMove) -> tuple[Target, int]:
    """Return what a ram hits, and how many metres ahead that is."""
    if move.action in ("ram-cover", "gm-crash-cover"):
        cover = red.COVERS[move.cover]
        why = f"{cover.label} has no HP, so it isn't a ram. Drive on."
        forbid(not red.can_be_rammed(cover.hp), why, written.RAMMING)
        return cover, move.metres
    others = [piece for piece in on_the_line(stage) if piece is not ride]
    target = pick(move.target, others, "vehicle or pedestrian")
    if isinstance(target, Ride):
        forbid(not red.can_be_rammed(target.hp), "A wreck has no HP to ram.", written.RAMMING)
    return target, target.position - ride.position


def _collide(stage: Stage, ride: Ride, move: RedMove, rule_step: Step, dice: Dice) -> list[Step]:
    target, metres = _target_and_distance(stage, ride, move)
    advance(ride, metres)
    if not isinstance(target, Person) or target.out:
        return [rule_step, *crash(stage, ride, target, move.frontal, dice)]
    question = f"{ride.name} is about to hit {target.name}. Do they dodge?"
    answers = ("dodge", "dodge-aboard", "take-the-hit")
    stage.prompt = Prompt("run-down", question, answers, ride, target, move.frontal)
    return [rule_step]


def _name(target: Target) -> str:
    return target.label.lower() if isinstance(target, red.Cover) else target.name


def ram(stage: Stage, move: RedMove, dice: Dice) -> list[Step]:
    target, metres = _target_and_distance(stage, stage.driven_ride(), move)
    forbid(
        not stage.turn.can_ram(), "That would be a second ram this turn.", assumed.DELIBERATE_RAM
    )
    ride = ready_to_drive(stage, metres)
    steps = keep_control(stage, ride, dice)
    if stage.prompt:
        return steps
    stage.turn.rammed = True
    text = f"{ride.name} drives {abs(metres)} m at {_name(target)}."
    drives = step(text, written.RAMMING, assumed.DELIBERATE_RAM)
    return steps + _collide(stage, ride, move, drives, dice)


def gm_crash(stage: Stage, move: RedMove, dice: Dice) -> list[Step]:
    ride = _rammer(stage)
    target, _ = _target_and_distance(stage, ride, move)
    stage.prompt = None
    sent = step(f"The GM sends {ride.name} into {_name(target)}.", written.LOSING_CONTROL)
    return _collide(stage, ride, move, sent, dice)


def _rammer(stage: Stage) -> Ride:
    return stage.prompt.ride if stage.prompt and stage.prompt.ride else stage.driven_ride()


def _describe_odds(ram: red.Ram, rules: red.Rules) -> str:
    dice = [told.text for told in formula_steps(ram, rules, taken=not ram.plow_first)]
    odds = red.ram_odds(ram, rules)
    dodged = [] if ram.dodge_base is None else [f"Dodged: {percent(odds.dodged)}."]
    return " ".join([*dice, *dodged, odds.outcomes()])


def odds_of_ram(stage: Stage, move: RedMove) -> str:
    ride = _rammer(stage)
    target, metres = _target_and_distance(stage, ride, move)
    first = "" if stage.prompt else control_odds(stage, move)
    ram = _ram(ride, target, move.frontal, still_to_go=abs(metres))
    unless = "That is if they don't dodge." if isinstance(target, Person) else ""
    return f"{first} {_describe_odds(ram, stage.rules)} {unless}".strip()


def _pending(stage: Stage) -> tuple[Ride, Person, bool]:
    assert stage.prompt and stage.prompt.ride and stage.prompt.person
    return stage.prompt.ride, stage.prompt.person, stage.prompt.frontal


def _cling(person: Person, ride: Ride) -> None:
    person.ride, person.clinging = ride, True


def face_the_ram(stage: Stage, move: RedMove, dice: Dice) -> list[Step]:
    ride, person, frontal = _pending(stage)
    stage.prompt, steps = None, []
    if move.action != "take-the-hit":
        check = red.roll_dodge(person.dodge, dice=dice, rules=stage.rules)
        steps.append(check_step(check, f"{person.name} tries to dodge", written.DODGING))
        if check.passed and move.action == "dodge-aboard":
            _cling(person, ride)
            return [*steps, step(f"{person.name} jumps onto {ride.name}, unhurt.", written.DODGING)]
        if check.passed:
            return [*steps, step(f"{person.name} is clear, and nobody is hurt.", written.DODGING)]
    return steps + crash(stage, ride, person, frontal, dice)


def odds_of_facing(stage: Stage, move: RedMove) -> str:
    ram = _ram(*_pending(stage), dodging=move.action != "take-the-hit")
    return _describe_odds(ram, stage.rules)


def after_the_hit(stage: Stage, move: RedMove, dice: Dice) -> list[Step]:
    ride, person, _ = _pending(stage)
    stage.prompt = None
    if move.action == "stay-put":
        return [step(f"{person.name} stays where they fell.", written.STOP_OR_GO)]
    _cling(person, ride)
    return [step(f"{person.name} grabs on to {ride.name}.", written.STOP_OR_GO)]


def _others(stage: Stage) -> list[Person | Ride]:
    """Return what can be rammed, those ahead first, so that a lab doesn't suggest turning back."""
    own = stage.prompt.ride if stage.prompt else stage.actor.ride
    others = [piece for piece in on_the_line(stage) if piece not in (own, stage.actor)]
    return sorted(others, key=lambda piece: piece.position < (own or stage.actor).position)


_INTO_COVER = ("cover", "metres", "frontal")
ACTIONS: Actions = {
    "ram": Action("Ram", ram, ("target", "frontal"), odds_of_ram, _others),
    "ram-cover": Action(
        "Ram cover",
        ram,
        _INTO_COVER,
        odds_of_ram,
        suggest=lambda stage, _: {"metres": min(10, stage.metres_left)},
        rare=True,
    ),
    "gm-crash": Action("It hits someone", gm_crash, ("target", "frontal"), odds_of_ram, _others),
    "gm-crash-cover": Action(
        "It hits cover", gm_crash, _INTO_COVER, odds_of_ram, suggest=lambda *_: {"metres": 10}
    ),
    "dodge": Action("Dodge", face_the_ram, odds=odds_of_facing),
    "dodge-aboard": Action("Dodge and jump on", face_the_ram, odds=odds_of_facing),
    "take-the-hit": Action("Don't dodge", face_the_ram, odds=odds_of_facing),
    "grab-on": Action("Grab on", after_the_hit),
    "stay-put": Action("Stay put", after_the_hit),
}
