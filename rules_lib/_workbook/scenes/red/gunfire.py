"""Attacks in a scene, at vehicles and at people."""

from functools import lru_cache

from rules_lib import red
from rules_lib._common.phrases import count, number, percent
from rules_lib._workbook.scenes.play import Action, forbid, pick
from rules_lib._workbook.scenes.red.move import Actions, RedMove
from rules_lib._workbook.scenes.red.plans import in_the_fight
from rules_lib._workbook.scenes.red.stage import Person, Prompt, Ride, Stage, gap
from rules_lib._workbook.scenes.red.turns import everything
from rules_lib.dice.rule import Step, step
from rules_lib.dice.throws import Dice
from rules_lib.red.boarding import in_reach, steers_by_hand
from rules_lib.red.narration.occupants import tell_shot
from rules_lib.red.narration.shooting import tell_attack
from rules_lib.red.occupants import illegal_at_a_person, play_shot
from rules_lib.red.shooting import play_attack
from rules_lib.red.statements import assumed, core, written
from rules_lib.red.tables.weapons import weapon_named

_cached_attack = lru_cache(maxsize=4096)(red.Attack)


def _attack(stage: Stage, target: Person | Ride, move: RedMove) -> red.Attack:
    actor, sheet = stage.actor, stage.actor.sheet
    base = sheet.autofire_base if move.autofire and sheet.autofire_base is not None else sheet.base
    return _cached_attack(
        sheet.weapon,
        base + actor.wounds,
        gap(actor, target),
        move.weak_spot,
        isinstance(target, Ride) and target.moving,
        move.autofire,
        move.armor_piercing,
    )


def _lets_go(stage: Stage) -> bool:
    actor = stage.actor
    return actor.drives is not None and red.lets_go(
        actor.sheet.weapon, actor.jacked_in, stage.rules
    )


def _use_hands(stage: Stage, weapon: red.Weapon) -> list[Step]:
    """Apply what attacking does to a driver's hold on the wheel, and return its steps."""
    actor = stage.actor
    if _lets_go(stage):
        actor.let_go_of = actor.drives
        text = f"That takes both hands, so {actor.name} lets go. Control will be lost next turn."
        return [step(text, core.TWO_HANDS, written.HAND_ON_WHEEL)]
    if (weapon.melee or weapon.hands > 1) and steers_by_hand(actor.jacked_in):
        rule = assumed.MELEE_HANDS if weapon.melee else core.TWO_HANDS
        return [step(f"{actor.name} keeps a hand on the wheel.", rule)]
    return []


def _window(stage: Stage, target: Person) -> int:
    """Return the HP of the window between the attacker and the target, or 0 if there is none."""
    ride = target.ride
    together = ride is stage.actor.ride and not stage.actor.clinging
    if not ride or target.clinging or together:
        return 0
    return red.window_cover(ride.windows.get(target, red.GLASS_HP[ride.sheet.glass]), ride.hp)


def _targets(stage: Stage) -> list[Person | Ride]:
    """Return what can be attacked: enemies in the fight first, and one's own vehicle last."""
    own = stage.actor.ride
    last = [own, *stage.aboard(own)] if own else []
    others = [piece for piece in everything(stage) if piece is not stage.actor]
    side, fighting = stage.actor.side, in_the_fight(stage)
    return sorted(others, key=lambda p: (p in last, p.side == side, p not in fighting))


def _target(stage: Stage, move: RedMove) -> Person | Ride:
    others = everything(stage)
    others.remove(stage.actor)
    return pick(move.target, others, "vehicle or other person")


def _fire_at_person(
    stage: Stage, target: Person, attack: red.Attack, dodging: bool, dice: Dice
) -> list[Step]:
    steps = []
    for _ in range(attack.per_turn):
        dodge = target.dodge if dodging else None
        exposure = red.Exposure(_window(stage, target), target.sp, dodge)
        fired = play_shot(attack, exposure, dice, stage.rules)
        after, _, hp_lost = fired.landing
        if exposure.window_hp and target.ride:
            target.ride.windows[target] = after.window_hp
        target.hp, target.sp = target.hp - hp_lost, after.sp
        if stage.narrated:
            steps += tell_shot(attack, exposure, fired, target.name, "The shot", stage.rules)
            steps += [_hurt(target)] if hp_lost else []
    return steps


def _hurt(person: Person) -> Step:
    mortal = " Death saves are for the GM and the rulebook." if red.is_down(person.hp) else ""
    return step(f"{person.name} is at {person.hp} HP.{mortal}", core.WOUNDS)


def _fire_at_vehicle(stage: Stage, target: Ride, attack: red.Attack, dice: Dice) -> list[Step]:
    steps = []
    for _ in range(attack.per_turn):
        attacked = play_attack(attack, target.hp, target.sp, dice, stage.rules)
        target.sp = attacked.sp
        target.set_hp(attacked.hp)
        if stage.narrated:
            steps += tell_attack(attack, attacked, "The attack", stage.rules)
        if target.wrecked:
            break
    return steps


@lru_cache(maxsize=4096)
def _declare_attack(who: str, attack: red.Attack, target: str, at_person: bool) -> Step:
    """Return an attack's first step, or refuse it. The checks read no state, so they are cached."""
    metres, melee = attack.range_m, attack.fired.melee
    illegal = illegal_at_a_person(attack) if at_person else {}
    forbid("weak_spot" in illegal, "Only a vehicle has weak spots.", written.WEAK_SPOTS)
    why = "Melee between people isn't a vehicle rule. The GM can set HP."
    forbid("weapon" in illegal, why, core.WEAPONS)
    forbid(melee and not in_reach(metres), f"{target} is {metres:,} m away.", assumed.ONE_LINE)
    forbid(attack.out_of_range, f"{metres:,} m is out of range.", core.WEAPONS)
    aimed = "a weak spot on " if attack.weak_spot else ""
    text = f"{who} attacks {aimed}{target} from {metres:,} m: {attack.fired.label}."
    return step(text, attack.source, assumed.ONE_LINE)


def shoot(stage: Stage, move: RedMove, dice: Dice) -> list[Step]:
    actor, target = stage.actor, _target(stage, move)
    attack = _attack(stage, target, move)
    if isinstance(target, Ride):
        forbid(target.wrecked, f"{target.name} is already a wreck.", written.WRECKS)
    steps = [_declare_attack(actor.name, attack, target.name, isinstance(target, Person))]
    stage.spend_action(written.WEAK_SPOTS if move.weak_spot else core.WEAPONS)
    steps += _use_hands(stage, attack.fired) if actor.drives else ()
    if isinstance(target, Ride):
        steps += _fire_at_vehicle(stage, target, attack, dice)
    elif red.can_dodge_shots(target.sheet.ref) and not target.out:
        question = f"{target.name} has the REF to dodge {actor.name}'s shot. Do they?"
        stage.prompt = Prompt(
            "shot", question, ("dodge-shot", "sit-still"), person=target, attack=attack
        )
    else:
        steps += _fire_at_person(stage, target, attack, False, dice)
    return steps


def _person_odds(stage: Stage, target: Person, attack: red.Attack, dodging: bool) -> str:
    p_hit = red.person_hit_chance(attack, target.dodge if dodging else None, stage.rules)
    odds = f"{count(attack.per_turn, 'attack')}. A clear shot hits {percent(p_hit)} of the time."
    if window := _window(stage, target):
        p_window = red.hit_chance(attack, stage.rules)
        odds += f" First, the window has {window} HP, and is hit {percent(p_window)}."
    return odds


def odds_of_shot(stage: Stage, move: RedMove) -> str:
    target = _target(stage, move)
    attack = _attack(stage, target, move)
    if isinstance(target, Person):
        odds = _person_odds(stage, target, attack, False)
        odds += " They may dodge." if red.can_dodge_shots(target.sheet.ref) else ""
    else:
        odds = _vehicle_odds(stage, target, attack)
    warning = (
        f"Careful: this takes both hands, so {stage.actor.name} will let go of the wheel and lose "
        "control next turn."
    )
    return f"{warning} {odds}" if _lets_go(stage) else odds


def _vehicle_odds(stage: Stage, target: Ride, attack: red.Attack) -> str:
    (wrecked,) = red.wrecked_by_turn(attack, target.hp, target.sp, 1, stage.rules)
    mean = red.mean_damage(attack, target.sp, stage.rules)
    return (
        f"{count(attack.per_turn, 'attack')} from {attack.range_m:,} m, hitting "
        f"{percent(red.hit_chance(attack, stage.rules))} of the time. With misses, an attack "
        f"averages {number(mean, 1)} damage. Wrecked now: {percent(wrecked)}."
    )


def _pending(stage: Stage) -> tuple[Person, red.Attack]:
    assert stage.prompt and stage.prompt.person and stage.prompt.attack
    return stage.prompt.person, stage.prompt.attack


def face_the_shot(stage: Stage, move: RedMove, dice: Dice) -> list[Step]:
    shot, stage.prompt = _pending(stage), None
    return _fire_at_person(stage, *shot, move.action == "dodge-shot", dice)


def odds_of_facing(stage: Stage, move: RedMove) -> str:
    return _person_odds(stage, *_pending(stage), move.action == "dodge-shot")


def _plain_attack(stage: Stage, target: str) -> dict[str, bool]:
    pierces = weapon_named(stage.actor.sheet.weapon).explosive
    return {"armor_piercing": pierces}


ACTIONS: Actions = {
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
