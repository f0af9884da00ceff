"""Exercises on ramming."""

from typing import Any

from rules_lib import red
from rules_lib._common.phrases import percent
from rules_lib._workbook.answers.answer import Answer
from rules_lib._workbook.topics.problem import Problem, ProblemContext, Topic, compare
from rules_lib._workbook.topics.ramming.ram import Ram
from rules_lib.dice.rolling import SeededDice
from rules_lib.dice.throws import Dice, RecordedDice
from rules_lib.dice.typed import TypedDice
from rules_lib.red.narration.ramming import whiplash_step
from rules_lib.red.ramming import TARGETS, roll_damage, rolls_twice
from rules_lib.red.rules import has_ram_formula
from rules_lib.red.statements import assumed

CAR = "compact-groundcar"
JOG_M = 8
BY_FORMULA = "Not with your table's formula. Work out the dice for each."


def _ram(answer: Answer) -> red.Ram:
    assert isinstance(answer.asked, Ram)
    return answer.asked.ram


def _rolled(s: ProblemContext, **case: Any) -> tuple[Answer, red.Crash, str]:
    """Roll a ram, and return its answer, the crash, and the damage in words."""
    ram, twice = _ram(s.ask("ram", **case)), rolls_twice(False, s.rules)
    source: Dice
    if has_ram_formula(s.rules):
        source = SeededDice(s.between(0, 999))
    else:
        middling = s.between(s.rules.ram_dice * 5 // 2, s.rules.ram_dice * 9 // 2)
        source = TypedDice([(middling,), (middling,)])
    dice = RecordedDice(source)
    dealt, taken = roll_damage(ram, s.rules, dice)
    words = f"The damage comes up {dealt}"
    if twice:
        words += " for each side" if dealt == taken else f", and {taken} for your own car"
    crash = red.resolve_crash(ram, dealt, taken, s.rules)
    return s.ask("ram", **case, dice=dice.rolled), crash, words


def _why(s: ProblemContext, under_the_book: str) -> str:
    """Return a reason that quotes the written rule, unless the table has its own formula."""
    return BY_FORMULA if has_ram_formula(s.rules) else under_the_book


def bike_or_car(s: ProblemContext) -> Problem:
    bike = s.ask("break-cover", vehicle="superbike", cover="thick-concrete")
    car = s.ask("break-cover", vehicle=CAR, cover="thick-concrete", metres=JOG_M)
    p_bike, p_car = bike.results["p_breaks"], car.results["p_breaks"]
    both = (
        f"The bike's breaks {percent(p_bike)} of the time after a full Move Action, and the car's "
        f"{percent(p_car)} after {JOG_M} m."
    )
    return Problem.decision(
        "A Superbike hits a concrete barrier flat out. A Compact groundcar rolls into the next one "
        "at a jog. Which barrier is more likely to break?",
        car,
        compare(p_bike, p_car),
        {
            1: (
                "The bike's",
                _why(s, "That is physics. The rule never asks how fast you were going."),
            ),
            -1: ("The car's", _why(s, "That is physics. The rule never asks what you weigh.")),
            0: ("They are equally likely to", "Compare the two chances."),
        },
        both if has_ram_formula(s.rules) else "",
    )


def stop_or_go(s: ProblemContext) -> Problem:
    target, hp = s.pick(list(TARGETS)), s.pick([15, 40, 50])
    target_hp = s.between(15, 30, 5)
    answer, crash, rolled = _rolled(s, vehicle=CAR, hp=hp, target=target, target_hp=target_hp)
    going, wrecked = crash.keeps_going, crash.wrecked
    clear = "A pedestrian never stops you." if target == "pedestrian" else "The way is clear."
    return Problem.decision(
        f"Your unarmored car has {hp} HP, and hits {TARGETS[target].lower()} with {target_hp} HP "
        f"and no armor. {rolled}. What happens to your car?",
        answer,
        "go" if going else "wreck" if wrecked else "stop",
        {
            "go": (
                "It keeps going",
                "It is down to 0 HP."
                if wrecked
                else "You only go on if what you hit is destroyed.",
            ),
            "stop": (
                "It stops, but still runs",
                "It took damage too, and is down to 0 HP." if wrecked else clear,
            ),
            "wreck": (
                "It stops, wrecked",
                "At this table, a wreck rolls on."
                if wrecked
                else "It runs as long as it has 1 HP.",
            ),
        },
    )


def who_gets_whiplash(s: ProblemContext) -> Problem:
    plow, frontal, target = s.pick([True, False]), s.pick([True, False]), s.pick(list(TARGETS))
    answer = s.ask(
        "ram", vehicle=CAR, target=target, target_hp=30, combat_plow=plow, frontal=frontal
    )
    return Problem.decision(
        f"Your car has {'a' if plow else 'no'} combat plow. You "
        f"{'drive head-on' if frontal else 'reverse'} into {TARGETS[target].lower()}. What does "
        "your passenger suffer?",
        answer,
        "whiplash" if _ram(answer).whiplash.rammer else "nothing",
        {
            "nothing": ("Nothing", "Only a plow that hits first spares the people behind it."),
            "whiplash": ("Whiplash", "Usually, yes. But a plow that hits first spares them."),
            "both": ("Whiplash and the ram's damage", "The dice hit the car, never those inside."),
        },
        whiplash_step(_ram(answer)).text,
    )


def hurt_the_pedestrian(s: ProblemContext) -> Problem:
    sp = s.pick([4, 7, 11])
    answer, crash, rolled = _rolled(s, vehicle=CAR, target="pedestrian", target_hp=40, target_sp=sp)
    lost = crash.target_damage
    return Problem.figure(
        f"You run down a ganger who wears SP {sp}. {rolled}. How many HP does he lose in all?",
        answer,
        lost,
        "HP lost",
        [
            (lost - red.whiplash_damage(), "That is the ram alone. He gets Whiplash too."),
            (lost + sp if s.rules.ram_armor else lost - sp, assumed.RAM_ARMOR.in_brief(s.rules)),
        ],
        f"He loses {lost} HP.",
    )


def dive_clear(s: ProblemContext) -> Problem:
    base = s.between(3, 12)
    case = {"vehicle": CAR, "target": "pedestrian", "target_hp": 30}
    answer = s.ask("ram", **case, dodge_base=base)
    with_ties = s.ask("ram", **case, dodge_base=base, rulings={"ties": "meet"})
    return Problem.chance(
        f"A car comes at you. Your DEX + Evasion is {base}. What is your chance to dodge it?",
        answer,
        answer.results["p_dodged"],
        [(with_ties.results["p_dodged"], "You counted the tie. A check has to beat the DV.")],
    )


def pick_a_way_out(s: ProblemContext) -> Problem:
    thick = s.pick(["thick-wood", "thick-concrete", "thick-plaster"])
    thin = s.pick(["thin-steel", "thin-stone", "thin-concrete", "thin-bulletproof-glass"])
    first, second = (s.ask("break-cover", vehicle=CAR, cover=cover) for cover in (thick, thin))
    a, b = red.COVERS[thick], red.COVERS[thin]
    p_a, p_b = first.results["p_keeps_going"], second.results["p_keeps_going"]
    return Problem.decision(
        f"You are boxed in. To the left is {a.label.lower()}, and to the right {b.label.lower()}. "
        "Which do you ram?",
        first if p_a >= p_b else second,
        compare(p_a, p_b),
        {
            1: ("Left", _why(s, f"{a.label} has {a.hp} HP, and the other has {b.hp}.")),
            -1: (
                "Right",
                _why(s, f"Thin isn't always weak: it has {b.hp} HP, and the other has {a.hp}."),
            ),
            0: (
                "It makes no difference",
                _why(s, "Only the cover's HP matters, and these two differ."),
            ),
        },
        f"You get through on the left {percent(p_a)} of the time, and on the right {percent(p_b)}.",
    )


TOPIC = Topic(
    bike_or_car, (stop_or_go, who_gets_whiplash, hurt_the_pedestrian, dive_clear, pick_a_way_out)
)
