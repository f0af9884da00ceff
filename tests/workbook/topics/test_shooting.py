"""The four questions about gunfire, on cases small enough to work out on paper.

At 30 m a rifle's DV is 13. Base 8 then needs a 6 or more, which is an even chance. A burst's is
20, which takes a 10 and then a 3 or more. Any hit ends whatever has 1 HP and no armor.
"""

import re

import pytest

from rules_lib import InputError, Table, ask
from rules_lib._workbook.topics.problem import pose
from rules_lib._workbook.topics.shooting.exercises import weak_spot_damage

RIFLE = {"weapon": "assault-rifle", "range_m": 30}
LAST_HP = {"vehicle": "compact-groundcar", "hp": 1}
LOW = [3, 2, 2, 2, 1]
"""10 on 5d6."""


def texts(steps):
    return [each.text for each in steps]


def cited(answer):
    return {rule.id for rule in answer.rules}


def occupant(**case):
    return ask("shoot-occupant", **RIFLE | {"base": 8, "turns": 3} | case)


def test_an_occupant_who_drops_counts_from_that_turn_on():
    roll = occupant(hp=20, turns=4, dice=[6, LOW, 5, 6, LOW]).roll
    assert [text for text in texts(roll) if "They are at" in text] == [
        "They are at 10 HP.",
        "They are at 0 HP.",
    ]
    assert list(roll.marks) == [3, 4]
    assert list(occupant(hp=21, dice=[6, LOW, 5, 6, LOW]).roll.marks) == []


@pytest.mark.parametrize(("hp", "dodge"), [(19, 8), (20, 10)])
def test_wounds_slow_an_occupants_next_dodge(hp, dodge):
    """Losing 10 leaves 9 of 19, which is below half, and 10 of 20, which isn't."""
    roll = occupant(hp=hp, dodge_base=10, turns=2, dice=[2, 9, LOW, 9, 2]).roll
    assert [text for text in texts(roll) if "dodge" in text] == [
        "The occupant tries to dodge: 10 + 2 = 12, the new DV.",
        f"The occupant tries to dodge: {dodge} + 9 = {dodge + 9}, the new DV.",
    ]


def test_with_no_hp_given_the_first_hit_ends_the_roll():
    roll = occupant(dice=[5, 6, LOW]).roll
    assert list(roll.marks) == [2, 3]
    assert texts(roll)[-1] == "Their own armor still comes off the roll."
    assert list(occupant(dice=[5, 5, 5]).roll.marks) == []
    assert list(occupant(hp=5, sp=10, turns=1, dice=[6, LOW]).roll.marks) == []


def test_an_occupant_in_the_open():
    answer = occupant()
    assert answer.sentence == (
        "A shot hits them 50% of the time. At 1 shot a turn, the chance of at least one hit in "
        "3 turns is 87.5%."
    )
    assert texts(answer.steps) == [
        "Ordinary glass gives no cover.",
        "At 30 m the table gives DV 13: 50% to hit.",
    ]
    assert answer.results["p_struck_by_turn"] == [0.5, 0.75, 0.875]
    assert answer.table.frame().to_dict("list") == {
        "Turn": [1, 2, 3],
        "Hit by then": [0.5, 0.75, 0.875],
    }
    assert answer.working.odds == {1: 0.5, 2: 0.75, 3: 0.875}
    assert answer.working.counted == {"Hit by the last turn": [3]}
    assert "Turn of the first hit" in repr(answer.working.distribution)
    assert "death saves" not in answer.left_out


def test_an_occupant_who_may_drop():
    answer = occupant(hp=1, turns=2)
    assert answer.sentence.endswith("by then 75% of the time, and more likely than not by turn 1.")
    assert texts(answer.steps)[2:] == [
        "They have 1 HP and SP 0, and drop below 1 HP.",
        "Two sixes on the 5d6 cost them 5 more.",
    ]
    assert answer.results["p_down_by_turn"] == [0.5, 0.75]
    assert answer.table.frame()["Down by then"].tolist() == [0.5, 0.75]
    assert answer.working.counted == {"Down by the last turn": [2]}
    assert "Turn in which they drop" in repr(answer.working.distribution)
    assert "death saves" in answer.left_out
    tough = occupant(hp=200, rulings={"critical_damage": False})
    assert tough.sentence.endswith("They are below 1 HP by then 0% of the time.")
    assert tough.working.odds == {1: 0, 2: 0, 3: 0}
    assert "Two sixes" not in texts(tough.steps)[-1]


def test_an_occupant_who_dodges():
    """With plain d10s and equal bases, the shot is higher in 45 of the 100 pairs."""
    answer = occupant(dodge_base=8, rulings={"criticals": False})
    assert answer.sentence.startswith("A shot hits them 45% of the time (50% if they sat still).")
    assert texts(answer.steps)[-1] == "Their 8 + d10 replaces that DV: 45%."
    with pytest.raises(InputError, match="REF 8 or more, and this is 7"):
        occupant(dodge_base=8, ref=7)


@pytest.mark.parametrize(
    ("blast", "dealt"), [("full", "its whole roll"), ("rest", "what is left of its roll")]
)
def test_an_occupant_behind_a_window(blast, dealt):
    case = {"glass": "bulletproof", "rulings": {"blast": blast}}
    answer = occupant(**case, weapon="rocket-launcher")
    assert answer.sentence.startswith("Once the window is gone, a shot hits them 30% of the time.")
    assert texts(answer.steps)[0] == "The window is cover with 15 HP, and must go first."
    assert texts(answer.steps)[-1] == f"A blast that breaks the window deals {dealt}."
    assert "blast" not in cited(occupant(**case)) | cited(occupant(weapon="rocket-launcher"))


def test_an_occupant_under_bursts_or_out_of_range():
    bursts = occupant(autofire=True, base=15)
    assert bursts.sentence.startswith("A burst hits them 50% of the time. At 1 burst a turn")
    assert texts(bursts.steps)[-1].endswith("beaten by, up to 4.")
    far = occupant(range_m=801, hp=30)
    assert far.sentence == "Out of range: this weapon reaches 800 m."
    assert texts(far.steps)[1] == "Out of range."
    assert not far.working.odds and not far.left_out


def shooting(**case):
    return ask("shooting", **LAST_HP | RIFLE | {"base": 8, "turns": 3} | case)


def test_a_vehicle_under_fire():
    answer = shooting()
    assert answer.sentence == (
        "Each attack hits 50% of the time. After 3 turns, the chance that the Compact groundcar is "
        "a wreck is 87.5%. It takes 1 turn to reach an even chance."
    )
    assert answer.working.odds == pytest.approx({1: 0.5, 2: 0.75, 3: 0.875})
    assert shooting(base=7, turns=1).sentence.endswith("is a wreck is 40%.")
    assert shooting(autofire=True).sentence.startswith("Each burst hits 8%")
    assert not shooting(range_m=801).working.odds
    club = ask("shooting", **LAST_HP, weapon="light-melee", base=8, turns=1)
    assert club.sentence.startswith("Against a moving vehicle, each attack hits 50%")
    assert "R14" not in cited(club)
    assert "R14" in cited(shooting(weak_spot=True))


def test_a_wreck_counts_from_its_turn_on():
    assert list(shooting(dice=[5, 6, 10]).roll.marks) == [2, 3]
    assert list(shooting(dice=[5, 5, 6, 10]).roll.marks) == [3]
    assert list(shooting(dice=[5, 5, 5]).roll.marks) == []


def weak_spots(**case):
    return ask("weak-spot-map", **LAST_HP | RIFLE | {"base": 8, "turns": 1} | case)


def test_aiming_where_any_hit_will_do():
    """At −8, base 8 needs a 10 and then a 4 or more."""
    answer = weak_spots()
    assert answer.sentence == (
        "Don't aim: the chance of a wreck in 1 turn is 7% if you aim and 50% if you don't."
    )
    assert "hits 7% of the time" in texts(answer.steps)[2]
    assert "autofire" not in cited(answer)
    assert weak_spots(base=40).sentence.startswith("It hardly matters: ")
    bursts = weak_spots(autofire=True)
    assert bursts.sentence.startswith("Don't aim: ") and "8% if you fire bursts" in bursts.sentence
    far = weak_spots(range_m=801)
    assert far.sentence == "Out of range: nothing hits, aimed or not."
    assert texts(far.steps)[-1] == "The weapon doesn't reach that far."


def test_aiming_where_only_doubled_damage_will_do():
    """A wreck takes one doubled 6, or a 6 on both of the turn's plain blows."""
    case = {"vehicle": "compact-groundcar", "hp": 12, "weapon": "light-melee", "moving": False}
    answer = ask("weak-spot-map", **case, base=8, turns=1)
    assert answer.sentence == (
        "Aim against a parked vehicle: the chance of a wreck in 1 turn is 16.7% if you aim and "
        "2.8% if you don't. At this SP, aiming pays from base 8."
    )
    _, shown = answer.table.columns[1]
    assert [shown(gain) for gain in (0.9, -0.43, 0.004, 0)] == ["+90", "−43", "0", "0"]


@pytest.mark.parametrize(
    ("case", "field"),
    [
        ({"weapon": "rocket-launcher"}, "weapon"),
        ({"weapon": "bow", "autofire": True}, "autofire"),
        ({"weapon": "heavy-melee", "range_m": 0, "armor_piercing": True}, "armor_piercing"),
    ],
)
def test_the_map_blames_a_control_that_it_has(case, field):
    with pytest.raises(InputError) as refusal:
        weak_spots(**case)
    assert refusal.value.field == field


def compared(**case):
    return ask("weapons-compared", **LAST_HP | {"base": 8, "range_m": 30, "turns": 1} | case)


def test_weapons_compared():
    """Only the rifle and the four melee weapons are at DV 13."""
    answer = compared()
    assert answer.sentence == (
        "Quickest to an even chance of a wreck, in 1 turn: Assault rifle, Light melee weapon, "
        "Medium melee weapon, Heavy melee weapon and Very heavy melee weapon. 5 of the 15 weapons "
        "get there within 1 turn."
    )
    assert not cited(answer) & {"autofire", "vehicle_ablation"}
    assert {"autofire", "vehicle_ablation"} <= cited(compared(autofire=True, sp=1))
    assert compared(base=0).sentence == "No weapon has an even chance of wrecking it within 1 turn."


def test_a_weapons_row():
    def row(weapon, **case):
        return next(list(row[1:]) for row in compared(**case).table.rows if row[0] == weapon)

    assert row("Assault rifle", base=7, turns=3) == pytest.approx([13, 0.4, 2, 1 - 0.6**3])
    assert row("Light melee weapon", moving=False) == [None, 1, 1, 1]
    # 2d6 must beat SP 11. The first 12 takes 1 HP, and leaves SP 10, or 9 if it pierces.
    case = {"base": 40, "hp": 2, "sp": 11}
    assert row("Medium pistol", **case)[-1] == pytest.approx(1 / 36 * 3 / 36)
    assert row("Medium pistol", **case, armor_piercing=True)[-1] == pytest.approx(1 / 36 * 6 / 36)


@pytest.mark.parametrize("variant", range(3))
def test_the_sledgehammer_exercise_knows_the_usual_slips(variant):
    problem = pose(weak_spot_damage, variant, Table())
    sp, rolled = map(int, re.search(r"SP (\d+), and roll (\d+)", problem.prompt).groups())
    half = {7: 4, 11: 6, 13: 7}[sp]
    right, why = problem.mark(str(2 * rolled - half))
    assert not right and why.startswith("You multiplied first. Armor comes off first")
    assert "half the SP" not in why
    assert problem.mark(str(rolled - half))[1].endswith("A weak spot multiplies it.")
