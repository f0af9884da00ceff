"""What the driving and ramming answers say, on each side of every choice of words."""

import re

import pytest

from rules_lib import InputError, Table, ask
from rules_lib._workbook.topics.problem import pose
from rules_lib._workbook.topics.ramming.exercises import hurt_the_pedestrian, stop_or_go

CAR = {"vehicle": "compact-groundcar"}
GOOD, POOR = CAR | {"ref": 7, "skill": 5}, CAR | {"ref": 5, "skill": 4}
ON_FOOT = CAR | {"target": "pedestrian", "target_hp": 30}
ANA, BO = {"name": "Ana", "ref": 6}, {"name": "Bo", "ref": 6}


@pytest.mark.parametrize(
    ("question", "case", "phrases"),
    [
        ("getaway", GOOD, ["Getting in takes", "that same turn", "no check", "and your Action."]),
        ("getaway", POOR, ["the next turn", "goes on a check", "if every check", "but no Action."]),
        ("initiative", {"people": [ANA, BO]}, ["On foot, Ana acts first 50%"]),
        ("initiative", {"people": [ANA | {"driving": True}, BO]}, ["running, Ana acts first 100%"]),
        ("maneuvers", GOOD | {"maneuvers": ["jump", "drift"]}, ["Each maneuver alone is 50%"]),
        ("maneuvers", GOOD | {"maneuvers": ["swerve", "jump"]}, ["The jump is hardest, at 50%"]),
        ("break-cover", CAR | {"cover": "thick-concrete"}, ["has 25 HP and takes 6d6"]),
        ("break-cover", CAR | {"cover": "thin-plaster"}, ["no damage and no Whiplash"]),
        ("ram", ON_FOOT, ["drops to 0 HP", "never stops it, but it stops if it is wrecked"]),
        ("ram", ON_FOOT | {"rulings": {"wreck_stops": False}}, ["even as a wreck"]),
        ("ram", ON_FOOT | {"target": "cover"}, ["The cover is destroyed", "drives on if the"]),
        # Two rams average 42 and three 63, against 50 HP.
        ("rams-survived", CAR, ["good for 2 rams", "to survive 3 is"]),
    ],
)
def test_the_words(question, case, phrases):
    answer = ask(question, **case)
    words = " ".join([answer.sentence, *(each.text for each in answer.steps)])
    assert [phrase for phrase in phrases if phrase not in words] == []


@pytest.mark.parametrize(("plugs", "second"), [(False, "Start"), (True, "Start, jack in")])
def test_the_actions_of_a_getaway(plugs, second):
    actions = ask("getaway", **GOOD, plugs=plugs).table.frame()["Action"].tolist()
    assert actions[:3] == ["Get in", second, "Free"]


@pytest.mark.parametrize(("modifier", "cited"), [(-1, {"wounds"}), (0, set()), (1, {"moto"})])
def test_driving_cites_where_a_modifier_comes_from(modifier, cited):
    rules = {rule.id for rule in ask("driving", ref=5, skill=4, modifier=modifier).rules}
    assert rules & {"wounds", "moto", "R8"} == cited | {"R8"}


def test_the_turn_that_control_is_lost():
    # A base of 9 fails DV 10 only on a natural 1.
    lost = ask("driving", ref=5, skill=4, turns=2).distribution()
    assert [lost[1], lost[2]] == pytest.approx([0.1, 0.09])


def test_the_same_dice_drop_the_worst_drivers_first():
    # To beat 10 on a 6 takes REF + skill 5, and on a 3 takes 8.
    assert [*ask("driving-cliff", turns=2).replay([6, 3]).marks] == [8, 9, 10, 11, 12, 13]


def test_rams_in_a_row_add_up():
    assert [*ask("rams-survived", **CAR, rams=3).replay([20, 20, 10]).marks] == [1, 2]
    assert [*ask("rams-survived", **CAR, rams=3).replay([20, 20, 9]).marks] == [1, 2, 3]


def test_only_a_pedestrian_dodges():
    with pytest.raises(InputError, match="dodge_base"):
        ask("ram", **ON_FOOT | {"target": "cover"}, dodge_base=8)


@pytest.mark.parametrize("variant", range(6))
def test_an_exercise_explains_the_case_that_it_posed(variant):
    exercises = hurt_the_pedestrian, stop_or_go
    hurt, stop = (pose(each, variant, Table()) for each in exercises)
    sp = int(re.search(r"SP (\d+)", hurt.prompt)[1])
    assert "subtracts its SP" in hurt.mark(str(hurt.right + sp))[1]
    if stop.right == "It keeps going":
        hint = stop.mark("It stops, but still runs")[1]
        assert ("pedestrian" in hint) == ("pedestrian" in stop.prompt)
