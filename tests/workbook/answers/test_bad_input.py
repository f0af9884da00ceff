import contextlib

import pytest
from cases import house_rules, inputs, rulings
from hypothesis import given, settings
from hypothesis import strategies as st

from rules_lib import InputError, ask
from rules_lib._workbook.topics import QUESTIONS, question_named

NAN = float("nan")


@pytest.mark.parametrize(
    ("question", "changes", "message"),
    [
        (
            "vehicle-test",
            {"handling": 6},
            "handling: 6 is not allowed. Give a whole number from 1 to 5",
        ),
        ("vehicle-test", {"handling": True}, "handling: true is not allowed"),
        ("vehicle-test", {"handling": 2.5}, "handling: 2.5 is not allowed"),
        ("vehicle-test", {"skill": 1001}, "skill: 1001 .* from −1,000 to 1,000"),
        ("vehicle-test", {"skill": 10**5000}, "skill: that number is not allowed"),
        ("vehicle-test", {"agilty": 3}, "agilty: .* Did you mean agility"),
        ("vehicle-test", {"Agility": 3}, "agility: is given twice"),
        ("vehicle-test", {"dice": [101, 1]}, "dice: roll 1 can't be 101. It is 1d100"),
        ("vehicle-test", {"dice": [50]}, "dice: roll 2 is missing. Add 1d8 for the Handling die"),
        ("vehicle-test", {"dice": [5, 5], "seed": 1}, "dice: can't be given with a seed"),
        ("vehicle-test", {"rulings": {"hit": "flat"}}, "rulings.hit: .* Did you mean hits"),
        ("vehicle-test", {"rulings": {"bonus_hits": [1]}}, "rulings.bonus_hits: .* list of 12"),
        ("vehicle-test", {"rulings": 5}, "rulings: 5 is not allowed"),
        ("vehicle-test", {"title": "\x1b[2J"}, "title: .* no control characters"),
        ("accelerate", {"rulings": {"braking": 0}}, "rulings.braking: 0 is not allowed"),
        ("speed-band", {"speed": NAN}, "speed: nan is not allowed"),
        ("speed-band", {"speed": 1200.01}, "speed: that is off the table"),
        ("speed-band", {"speed": 746, "unit": "mph"}, "speed: that is off the table"),
        ("conditions", {"conditions": [{"name": "x"}]}, "conditions.0.problem: is missing"),
        ("conditions", {"traits": [{"name": "x", "problem": "y"}]}, "traits.0.shift: is missing"),
        ("descent", {"altitude_m": 100_001}, "altitude_m: .* 1 to 100,000"),
        ("descent", {"rulings": {"sink_glide": 0}}, "rulings.sink_glide: .* above 0, at most 1"),
        ("descent", {"rulings": {"autorotation": -2}}, "rulings.autorotation: -2 is not allowed"),
        (
            "descent",
            {"altitude_m": 1e5, "rulings": {"sink_glide": 1e-9}},
            "more than 100,000 rounds",
        ),
        ("maneuvers", {"maneuvers": ["jump", "landing"]}, "maneuvers.1: landing is for aircraft"),
        ("maneuvers", {"maneuvers": ["swerv"]}, "maneuvers.0: .* Did you mean swerve"),
        ("maneuvers", {"maneuvers": ["jump"] * 1001}, "maneuvers: .* up to 1,000 items"),
        ("maneuvers", {"maneuvers": "jump"}, "maneuvers: 'jump' is not allowed"),
        ("ram", {"hp": -3}, "hp: -3 is not allowed. Give a whole number from 1 to 10,000"),
        ("ram", {"vehicle": "roadbyke"}, "vehicle: .* Did you mean roadbike"),
        ("ram", {"vehicle": "sports-car"}, "vehicle: there is no vehicle 'sports-car'"),
        ("ram", {"vehicle": {"name": "x"}}, "vehicle.hp: is missing"),
        ("ram", {"dodge_base": 8}, "dodge_base: only a pedestrian can dodge"),
        ("ram", {"vehicle": "av-4", "combat_plow": True}, "combat_plow: the AV-4 can't have one"),
        ("ram", {"vehicle": "jetski", "heavy_chassis": True}, "heavy_chassis: the Jetski can't"),
        (
            "shooting",
            {"weapon": "rocket-launcher", "weak_spot": True},
            "weak_spot: .* can't be aimed",
        ),
        ("shooting", {"turns": 1001}, "turns: .* 1 to 1,000"),
        ("shooting", {"sp": 101}, "sp: .* 0 to 100"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_message_names_the_field_and_what_is_allowed(question, changes, message):
    with pytest.raises(InputError, match=message):
        ask(question, **{**question_named(question).example, **changes})


def test_an_unknown_question():
    with pytest.raises(InputError, match=r"question: .* Did you mean ram\?"):
        ask("rem")


def test_names_match_however_they_are_typed():
    loose = {"Vehicle": "Compact Groundcar", "target": "COVER", "Target HP": 25}
    answer = ask("RAM", **loose, rulings={"Ram-Rolls": "Separate"})
    assert answer.inputs["vehicle"] == "compact-groundcar"
    assert answer.rulings["ram_rolls"] == "separate"


JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3)
    ),
    max_leaves=4,
)


@pytest.mark.parametrize("question", QUESTIONS)
@settings(max_examples=30)
@given(data=st.data())
def test_any_input_gives_an_answer_or_an_input_error(question, data):
    model = question_named(question)
    case = data.draw(inputs(model, wild=True))
    case |= data.draw(st.dictionaries(st.sampled_from(list(model.fields())), JUNK, max_size=1))
    with contextlib.suppress(InputError):
        answer = ask(
            question,
            **case,
            rulings=data.draw(rulings(wild=True)),
            house_rules=data.draw(house_rules(wild=True)),
            seed=1,
        )
        assert repr(answer)
        assert answer.chart()["data"]
        for name, value in answer.results.items():
            if name.startswith("p_"):
                assert all(0 <= p <= 1 for p in (value if isinstance(value, list) else [value]))
