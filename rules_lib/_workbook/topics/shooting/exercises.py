"""Exercises on attacking vehicles and the people in them."""

from dataclasses import replace

from rules_lib import red
from rules_lib._common.phrases import percent
from rules_lib._workbook.topics.problem import Problem, ProblemContext, Topic, compare

CAR = "compact-groundcar"


def _aim(s: ProblemContext, weapon: str, base: int, sp: int, metres: int) -> Problem:
    case = {"vehicle": CAR, "weapon": weapon, "base": base, "sp": sp, "range_m": metres, "turns": 3}
    answer = s.ask("weak-spot-map", **case)
    aimed, plain = percent(answer.results["p_aimed"]), percent(answer.results["p_unaimed"])
    return Problem.decision(
        f"You have three turns to wreck a Compact groundcar with SP {sp}, {metres} m away. Your "
        f"weapon is the {red.WEAPONS[weapon].label.lower()}, and your base (stat + skill) is "
        f"{base}. Do you aim for the weak spots?",
        answer,
        answer.results["gain"] > 0,
        {
            True: ("Aim", f"You would miss too often: {aimed}, against {plain} for plain shots."),
            False: ("Don't aim", f"You can afford the penalty: {aimed}, against {plain} without."),
        },
    )


def shoot_the_tires(s: ProblemContext) -> Problem:
    return _aim(s, "assault-rifle", 12, 0, 20)


def aim_or_not(s: ProblemContext) -> Problem:
    weapon, metres = s.pick([("assault-rifle", 40), ("shotgun", 5), ("heavy-pistol", 5)])
    return _aim(s, weapon, s.pick([10, 12, 18, 20]), 0, metres)


def weak_spot_damage(s: ProblemContext) -> Problem:
    rolled, sp = s.between(14, 23), s.pick([7, 11, 13])
    case = {"vehicle": "av-4", "sp": sp, "weapon": "very-heavy-melee", "weak_spot": True}
    answer = s.ask("shooting", **case, base=10, moving=False, turns=1, dice=[rolled])
    swing = red.Attack("very-heavy-melee", 10, weak_spot=True)
    shot, unaimed = replace(swing, weapon="bow"), replace(swing, weak_spot=False)

    def hp_lost(attack: red.Attack, damage: int) -> int:
        return red.attack_blow(attack, damage, sp, s.rules).hp_lost

    half = "Melee faces only half the SP."
    times = s.rules.weak_spot_multiplier
    multiplied_first = (
        "You multiplied first. Armor comes off first, and a weak spot multiplies what is left."
    )
    return Problem.figure(
        "You swing a sledgehammer at the engine of a parked AV-4 whose armor is now SP "
        f"{sp}, and roll {rolled} for damage. How many HP does it lose?",
        answer,
        hp_lost(swing, rolled),
        "HP lost",
        [
            (hp_lost(shot, rolled), half),
            (hp_lost(unaimed, rolled), "That is what gets through. A weak spot multiplies it."),
            (hp_lost(replace(shot, weak_spot=False), rolled * times), f"{multiplied_first} {half}"),
            (hp_lost(unaimed, rolled * times), multiplied_first),
        ],
    )


def hit_the_bike(s: ProblemContext) -> Problem:
    base, metres = s.between(9, 12), s.pick([5, 10, 20, 40])
    case = {"vehicle": "superbike", "weapon": "assault-rifle", "range_m": metres, "turns": 1}
    answer = s.ask("shooting", **case, base=base)
    with_ties = s.ask("shooting", **case, base=base, rulings={"ties": "meet"})
    return Problem.chance(
        f"A Superbike screams past at full speed. At {metres} m your rifle's DV is "
        f"{red.WEAPONS['assault-rifle'].range_dv(metres)}, and your base is {base}. What is "
        "your chance to hit the bike?",
        answer,
        answer.results["p_hit"],
        [(with_ties.results["p_hit"], "A tie doesn't beat the DV.")],
    )


def duck_or_not(s: ProblemContext) -> Problem:
    metres, dodge = s.pick([5, 10, 20, 40]), s.between(10, 14)
    case = {"weapon": "heavy-pistol", "base": 14, "range_m": metres, "turns": 1}
    still = s.ask("shoot-occupant", **case)
    dodging = s.ask("shoot-occupant", **case, dodge_base=dodge)
    p_still, p_dodging = still.results["p_hit"], dodging.results["p_hit"]
    return Problem.decision(
        f"You are a passenger with REF 8 and DEX + Evasion {dodge}. A ganger with base 14 fires a "
        f"pistol at you from {metres} m, where the DV is "
        f"{red.WEAPONS['heavy-pistol'].range_dv(metres)}. Do you dodge?",
        dodging,
        compare(p_still, p_dodging) > 0,
        {
            True: (
                "Dodge",
                f"Your roll replaces the DV, and does no better: {percent(p_dodging)} to be hit.",
            ),
            False: (
                "Sit still",
                f"That is {percent(p_still)} to be hit. Your roll would usually beat that DV.",
            ),
        },
    )


TOPIC = Topic(shoot_the_tires, (hit_the_bike, weak_spot_damage, aim_or_not, duck_or_not))
