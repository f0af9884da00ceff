"""Attacks in a scene, at vehicles and at people."""

from typing import Any

from rules_lib.basics.dice import Dice, weigh
from rules_lib.basics.phrases import count, number, percent
from rules_lib.basics.rule import Step, step
from rules_lib.red import assumed, core, written
from rules_lib.red.occupants import DODGING_REF, Exposure, person_hit_chance, roll_shot
from rules_lib.red.shooting import Attack, attack_blow, damage_rolls, hit_chance, roll_attack
from rules_lib.red.under_fire import wrecked_by_turn
from rules_lib.workbook.scenes.play import Action, forbid, pick
from rules_lib.workbook.scenes.red.stage import REACH_M, Person, Prompt, Ride, Stage, gap
from rules_lib.workbook.scenes.red.turns import everything


def _attack(stage: Stage, target: Person | Ride, move: Any) -> Attack:
    actor = stage.actor
    return Attack(
        actor.weapon,
        (actor.autofire_base if move.autofire else actor.attack_base) + actor.wounds,
        gap(actor, target),
        move.weak_spot,
        isinstance(target, Ride) and target.moving,
        move.autofire,
        move.armor_piercing,
    )


def _lets_go(stage: Stage) -> bool:
    return stage.actor.steers_by_hand and stage.actor.weapon.hands > 1 and stage.rules.two_hands


def _use_hands(stage: Stage) -> list[Step]:
    """What attacking does to a driver's hold on the wheel."""
    actor = stage.actor
    if _lets_go(stage):
        actor.let_go_of = actor.drives
        text = f"That takes both hands, so {actor.name} lets go. Control will be lost next turn."
        return [step(text, core.TWO_HANDS, written.HAND_ON_WHEEL)]
    if actor.steers_by_hand and (actor.weapon.melee or actor.weapon.hands > 1):
        rule = assumed.MELEE_HANDS if actor.weapon.melee else core.TWO_HANDS
        return [step(f"{actor.name} keeps a hand on the wheel.", rule)]
    return []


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


def _fire_at_person(
    stage: Stage, target: Person, attack: Attack, dodging: bool, dice: Dice
) -> list[Step]:
    steps = []
    for _ in range(attack.per_turn):
        dodge = target.dodge_base + target.wounds if dodging else None
        exposure = Exposure(_window(stage, target), target.sp, dodge)
        shot = roll_shot(attack, exposure, target.name, "The shot", stage.rules, dice)
        if exposure.window_hp and target.ride:
            target.ride.windows[target.name] = shot.after.window_hp
        target.hp, target.sp = target.hp - shot.hp_lost, shot.after.sp
        steps += shot.steps
        if shot.hp_lost:
            mortal = " Death saves are for the GM and the rulebook." if target.hp < 1 else ""
            steps.append(step(f"{target.name} is at {target.hp} HP.{mortal}", core.WOUNDS))
    return steps


def shoot(stage: Stage, move: Any, dice: Dice) -> list[Step]:
    actor, target = stage.actor, pick(move.target, _targets(stage), "vehicle or other person")
    attack, metres = _attack(stage, target, move), gap(stage.actor, target)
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
    aimed = "a weak spot on " if move.weak_spot else ""
    opening = f"{actor.name} attacks {aimed}{target.name} from {metres:,} m: {attack.fired.label}."
    steps = [step(opening, core.WEAPONS, assumed.ONE_LINE), *_use_hands(stage)]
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
        stage.prompt = Prompt(
            "shot", question, ("dodge-shot", "sit-still"), person=target, attack=attack
        )
    else:
        steps += _fire_at_person(stage, target, attack, False, dice)
    return steps


def _person_odds(stage: Stage, target: Person, attack: Attack, dodging: bool) -> str:
    window = _window(stage, target)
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
    attack = _attack(stage, target, move)
    if isinstance(target, Person):
        odds = _person_odds(stage, target, attack, False)
        odds += " They may dodge." if target.ref >= DODGING_REF else ""
    else:
        odds = _vehicle_odds(stage, target, attack)
    warning = (
        f"Careful: this takes both hands, so {stage.actor.name} will let go of the wheel and lose "
        "control next turn."
    )
    return f"{warning} {odds}" if _lets_go(stage) else odds


def _vehicle_odds(stage: Stage, target: Ride, attack: Attack) -> str:
    (wrecked,) = wrecked_by_turn(attack, target.hp, target.sp, 1, stage.rules)
    losses = weigh(
        lambda n: attack_blow(n, target.sp, attack, stage.rules).hp_lost,
        damage_rolls(attack, stage.rules),
    )
    mean = hit_chance(attack, stage.rules) * sum(lost * p for lost, p in losses.items())
    return (
        f"{count(attack.per_turn, 'attack')} from {attack.range_m:,} m, hitting "
        f"{percent(hit_chance(attack, stage.rules))} of the time. With misses, an attack "
        f"averages {number(mean, 1)} damage. Wrecked now: {percent(wrecked)}."
    )


def _pending(stage: Stage) -> tuple[Person, Attack]:
    assert stage.prompt and stage.prompt.person and stage.prompt.attack
    return stage.prompt.person, stage.prompt.attack


def face_the_shot(stage: Stage, move: Any, dice: Dice) -> list[Step]:
    shot, stage.prompt = _pending(stage), None
    return _fire_at_person(stage, *shot, move.action == "dodge-shot", dice)


def odds_of_facing(stage: Stage, move: Any) -> str:
    return _person_odds(stage, *_pending(stage), move.action == "dodge-shot")


def _plain_attack(stage: Stage, target: str) -> dict[str, bool]:
    return {"weak_spot": False, "autofire": False, "armor_piercing": stage.actor.weapon.explosive}


ACTIONS = {
    "shoot": Action(
        "Attack",
        shoot,
        ("target", "weak_spot", "autofire", "armor_piercing"),
        odds_of_shot,
        _targets,
        _plain_attack,
    ),
    "dodge-shot": Action("Dodge the shot", face_the_shot, odds=odds_of_facing),
    "sit-still": Action("Don't dodge the shot", face_the_shot, odds=odds_of_facing),
}
