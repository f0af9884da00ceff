"""What the d100 questions say, with each figure worked out from the text."""

import pytest

from rules_lib import InputError, ask, d100
from rules_lib._workbook.topics import question_named

RISKY = {"vehicle_type": "car", "uncertain": True, "consequences": True}
ROTOR = {"aircraft": "rotorcraft", "listed_speed": 4, "current": 4}
SAVING = ROTOR | {"altitude_m": 150, "test_target": 45}
CRASH = {"draft": "table", "collision": "head-on", "current": 3, "toughness": 10}
BIKE, CAR = "Dirt bike", "Sports car"


def example(question, **changes):
    return ask(question, **question_named(question).example | changes)


def table(*damages):
    """The last of them holds for the faster bands."""
    return CRASH | {"damage_table": [*damages, *damages[-1:] * (9 - len(damages))]}


@pytest.mark.parametrize(
    ("question", "inputs", "words"),
    [
        ("test-needed", RISKY, "Roll, normally Agility + Instinct + Driving, with the Handling"),
        ("test-needed", RISKY, "There is both doubt and a cost"),
        ("test-needed", RISKY | {"controls": "related"}, "First, ask the GM"),
        ("vehicle-test", {}, "of which the d8 brings 0.41"),
        ("vehicle-test", {}, "55 of the d100's faces succeed."),
        ("handling-compared", {}, "from 1.94 at Handling 1 to 2.49 at Handling 5"),
        ("handling-compared", {"dice": [55, 4, 1, 1, 1, 1]}, "the d4 shows 4, 2 Hits in all."),
        ("speed-band", {"speed": 100, "unit": "mph"}, "100 mph is 160.93 km/h."),
        ("speed-band", {"speed": 20.5}, "between bands 1 and 2"),
        ("drag-race", {}, f"The {BIKE} is faster after round 1. From round 3 on the {CAR} is"),
        ("drag-race", {}, "ending 1 band up"),
        ("drag-race", {"first": CAR}, "in the same band all the way"),
        ("conditions", {}, "Just adding every condition would give −45."),
        ("crew", {}, "nobody is working as commander"),
        ("same-ground", {}, "Low-slung car. With Low-slung, −20 becomes −40."),
        ("uncontrolled", {}, "It is Uncontrolled, and begins to coast."),
        ("uncontrolled", {"current": 0, "airborne": True}, "A hover counts as moving."),
        ("descent", ROTOR, "needs 1 round to settle at band 3"),
        ("descent", SAVING, "Round 1, band 4: the Target is 45, −20 for Speed, so 25% succeed."),
        ("descents-compared", {}, "2 speed up, 3 slow down and 1 holds steady"),
        ("descents-compared", {"current": 0}, "all speed up"),
        # An airship sinks 18 m a round.
        ("descents-compared", {"altitude_m": 36}, "down in round 1 and the last in round 2."),
        ("collision-draft", {"other_current": 2}, "75.5 + 35.5: 111 km/h"),
        ("collision-draft", table("0", "d10"), "An Idle bump wrecks the vehicle 10% of the time."),
        ("collision-draft", table("0", "d10"), "survives a Subsonic crash 90% of the time."),
        ("collision-draft", table("0", "5", "4"), "Very Slow hurts less on average"),
    ],
)
def test_what_an_answer_says(question, inputs, words):
    assert words in str(example(question, **inputs))


@pytest.mark.parametrize(
    ("question", "inputs", "words"),
    [
        ("accelerate", {"goal": 5}, "out of reach"),
        ("speed-band", {"speed": 21}, "between bands 1"),
        ("collision-draft", table("0", "d11 - 1"), "Idle bump"),
        ("collision-draft", table("0", "1", "2"), "Speed makes no difference"),
    ],
)
def test_what_an_answer_does_not_say(question, inputs, words):
    assert words not in str(example(question, **inputs))


def test_the_tables():
    assert example("vehicle-test").table.rows[0][2] == 1
    assert [row[2] for row in example("handling-compared").table.rows] == [0.55] * 5
    assert float(example("speed-band").table.rows[3][2]) == pytest.approx(100 / 1.609344)
    # With its rotor gone, it would fall 176.4 m in the first round.
    assert example("descent", **SAVING).table.rows[1][3] == 0


def test_one_roll_for_three_vehicles():
    assert example("same-ground", dice=[45]).roll.marks == ["Tracked carrier", "Family car"]


def test_control_does_not_save_a_craft_with_no_lift():
    roll = example("descent", **SAVING, lift_intact=False, dice=[1]).roll
    assert roll.steps[-1].text == "With no lift, regaining control won't stop the fall."


@pytest.mark.parametrize("question", ["descent", "descents-compared"])
def test_the_ground_is_left_out_only_once_there_is_a_height(question):
    assert not example(question).left_out
    assert example(question, altitude_m=100).left_out


def test_a_vehicle_fills_in_only_the_questions_about_its_kind():
    car, jet = d100.EXAMPLES[1], d100.EXAMPLES[7]

    def filled(question, vehicle):
        return question_named(question).filled_from(vehicle, {"current": 8})

    assert filled("coasting", car) == {"current": 4, "surface": "ground"}
    assert filled("coasting", jet) == filled("collision-draft", car) == {}
    assert filled("descent", jet.model_copy(update={"design": None})) == {}


def test_the_markdown_names_masses_only_where_they_count():
    assert "This table is for" in example("collision-draft", draft="energy").markdown()
    assert "This table is for" not in example("collision-draft").markdown()


@pytest.mark.parametrize("damages", [["101d2"] * 9, ["61d20"] * 9, ["1"] * 8])
def test_a_damage_table_that_is_refused(damages):
    with pytest.raises(InputError):
        ask("collision-draft", **CRASH, damage_table=damages)
