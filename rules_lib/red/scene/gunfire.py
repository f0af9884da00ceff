"""Attacks in a scene, at vehicles and at people."""

from typing import Any

from rules_lib.dice import Dice, totals, weigh
from rules_lib.phrases import count, number, percent
from rules_lib.red import assumed, core, written
from rules_lib.red.occupants import DODGING_REF, Exposure, person_hit_chance, roll_shot
from rules_lib.red.scene.stage import REACH_M, Person, Prompt, Ride, Stage, gap
from rules_lib.red.scene.turns import everything
from rules_lib.red.shooting import Attack, attack_blow, hit_chance, roll_attack
from rules_lib.red.under_fire import wrecked_by_turn
from rules_lib.rule import Step, step
from rules_lib.scene import Action, forbid, pick


def _attack(stage: Stage, target: Person | Ride, weak_spot: bool = False) -> Attack:
    actor = stage.actor
    moving = isinstance(target, Ride) and target.moving
    return Attack(
        actor.weapon, actor.attack_base + actor.wounds, gap(actor, target), weak_spot, moving
    )


def _window(stage: Stage, target: Person) -> int:
    ride = target.ride
    together = ride is stage.actor.ride and not stage.actor.clinging
    if not ride or ride.wrecked or target.clinging or together:
        return 0
    return ride.windows.get(target.name, ride.glass_hp)


def _targets(stage: Stage) -> list[Person | Ride]:
    """Their own vehicle and its people come last, as the least likely."""
    own = stage.actor.ride
    others = [piece for piece in everything(stage) if piece is not stage.actor]
    return sorted(others, key=lambda p: own is not None and own in (p, getattr(p, "ride", None)))


def _fire_at_person(stage: Stage, target: Person, dodging: bool, dice: Dice) -> list[Step]:
    attack, steps = _attack(stage, target), []
    for _ in range(attack.per_turn):
        dodge = target.dodge_base + target.wounds if dodging else None
        exposure = Exposure(_window(stage, target), target.sp, dodge)
        shot = roll_shot(attack, exposure, target.name, "The shot", stage.rules, dice)
        if exposure.window_hp and target.ride:
            target.ride.windows[target.name] = shot.after.window_hp
        target.hp, target.sp = target.hp - shot.hp_lost, shot.after.sp
        steps += shot.steps
        if shot.hp_lost:
            mortal = " Death saves are for the GM and the rulebook." * (target.hp < 1)
            steps.append(step(f"{target.name} is at {target.hp} HP.{mortal}", core.WOUNDS))
    return steps


def shoot(stage: Stage, move: Any, dice: Dice) -> list[Step]:
    actor, target = stage.actor, pick(move.target, _targets(stage), "vehicle or other person")
    attack, metres = _attack(stage, target, move.weak_spot), gap(stage.actor, target)
    attack.check_legal()
    if isinstance(target, Person):
        forbid(move.weak_spot, "Only a vehicle has weak spots.", written.WEAK_SPOTS)
        forbid(
            actor.weapon.melee,
            "Melee between people isn't a vehicle rule. The GM can set HP.",
            core.WEAPONS,
        )
    else:
        forbid(target.wrecked, f"{target.name} is already a wreck.", written.WRECKS)
    forbid(
        actor.weapon.melee and metres > REACH_M,
        f"{target.name} is {metres:,} m away.",
        assumed.ONE_LINE,
    )
    forbid(attack.dv(stage.rules) is None, f"{metres:,} m is out of range.", core.WEAPONS)
    stage.spend_action(written.WEAK_SPOTS if move.weak_spot else core.WEAPONS)
    aimed = "a weak spot on " * move.weak_spot
    opening = f"{actor.name} attacks {aimed}{target.name} from {metres:,} m: {actor.weapon.label}."
    steps = [step(opening, core.WEAPONS, assumed.ONE_LINE)]
    if isinstance(target, Ride):
        for _ in range(attack.per_turn):
            if not target.wrecked:
                hp, target.sp, more = roll_attack(
                    attack, target.hp, target.sp, "The attack", stage.rules, dice
                )
                target.set_hp(hp)
                steps += more
    elif target.ref >= DODGING_REF:
        question = f"{target.name} has the REF to dodge {actor.name}'s shot. Do they?"
        stage.prompt = Prompt("shot", question, ("dodge-shot", "sit-still"), person=target)
    else:
        steps += _fire_at_person(stage, target, False, dice)
    return steps


def _person_odds(stage: Stage, target: Person, dodging: bool) -> str:
    attack, window = _attack(stage, target), _window(stage, target)
    dodge = target.dodge_base + target.wounds if dodging else None
    clear = (
        f"A clear shot hits {percent(person_hit_chance(attack, dodge, stage.rules))} of the time."
    )
    glass = (
        f" First, the window has {window} HP, and is hit "
        f"{percent(hit_chance(attack, stage.rules))}."
    )
    return f"{count(attack.per_turn, 'attack')}. {clear}" + glass * bool(window)


def odds_of_shot(stage: Stage, move: Any) -> str:
    target = pick(move.target, _targets(stage), "vehicle or other person")
    if isinstance(target, Person):
        return _person_odds(stage, target, False) + " They may dodge." * (target.ref >= DODGING_REF)
    attack = _attack(stage, target, move.weak_spot)
    (wrecked,) = wrecked_by_turn(attack, target.hp, target.sp, 1, stage.rules)
    melee, throw = attack.weapon.melee, attack.weapon.damage
    losses = weigh(
        lambda n: attack_blow(n, target.sp, melee, move.weak_spot, stage.rules).hp_lost,
        totals(throw),
    )
    mean = hit_chance(attack, stage.rules) * sum(lost * p for lost, p in losses.items())
    return (
        f"{count(attack.per_turn, 'attack')} from {attack.range_m:,} m, hitting "
        f"{percent(hit_chance(attack, stage.rules))} of the time. With misses, an attack "
        f"averages {number(mean, 1)} damage. Wrecked now: {percent(wrecked)}."
    )


def _shot_at(stage: Stage) -> Person:
    assert stage.prompt and stage.prompt.person
    return stage.prompt.person


def face_the_shot(stage: Stage, move: Any, dice: Dice) -> list[Step]:
    target, stage.prompt = _shot_at(stage), None
    return _fire_at_person(stage, target, move.action == "dodge-shot", dice)


def odds_of_facing(stage: Stage, move: Any) -> str:
    return _person_odds(stage, _shot_at(stage), move.action == "dodge-shot")


ACTIONS = {
    "shoot": Action("Attack", shoot, ("target", "weak_spot"), odds_of_shot, _targets),
    "dodge-shot": Action("Dodge the shot", face_the_shot, odds=odds_of_facing),
    "sit-still": Action("Don't dodge the shot", face_the_shot, odds=odds_of_facing),
}
