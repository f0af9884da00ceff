"""What must hold for every case, under every ruling."""

from collections import defaultdict

import pytest
from cases import answers, house_rules, rulings, values
from hypothesis import given, settings
from hypothesis import strategies as st

from rules_lib import InputError, Table, ask, load, save
from rules_lib._workbook.table import NUMBERS, RULINGS
from rules_lib._workbook.topics import QUESTIONS
from rules_lib.dice.counting import pools, totals


class NeedsRoll(Exception):
    pass


class Script:
    """Gives set totals, then stops the play to say which throw it wants next."""

    def __init__(self, rolled):
        self.rolled = iter(rolled)

    def roll(self, throw, purpose):
        for total in self.rolled:
            return total
        raise NeedsRoll(totals(throw))

    def pool(self, throw, purpose, reads=tuple):
        for faces in self.rolled:
            return faces
        raise NeedsRoll(pools(throw, reads))


def brute_force(answer):
    """The chance of each mark, from playing out every way that the dice can fall."""
    odds, waiting = defaultdict(float), [((), 1.0)]
    while waiting:
        rolled, chance = waiting.pop()
        try:
            for mark in answer.play(Script(rolled)).marks:
                odds[mark] += chance
        except NeedsRoll as needs:
            (ways,) = needs.args
            whole = sum(ways.values())
            waiting += [((*rolled, total), chance * n / whole) for total, n in ways.items()]
    return odds


def assert_exact(answer):
    exact, played = answer.working.odds, brute_force(answer)
    for mark in {*exact, *played}:
        assert played[mark] == pytest.approx(float(exact.get(mark, 0)), abs=1e-12), mark


@pytest.mark.parametrize(
    ("question", "most"),
    [
        ("vehicle-test", {}),
        ("descent", {"attempts": 1}),
        ("driving", {"turns": 2, "ref": 5, "skill": 4}),
        ("maneuvers", {"maneuvers": 2}),
        ("ram", {}),
        ("break-cover", {}),
        ("rams-survived", {"rams": 2}),
        ("same-ground", {}),
        ("driving-cliff", {"turns": 2}),
        ("maneuver-odds", {}),
        ("collision-draft", {}),
    ],
)
@settings(max_examples=15)
@given(data=st.data())
def test_exact_odds_equal_brute_force(question, most, data):
    assert_exact(data.draw(answers(question, most).filter(lambda answer: answer.working.odds)))


@settings(max_examples=25)
@given(
    house=st.fixed_dictionaries({"weak_spot_multiplier": st.integers(1, 4)}),
    rulings=rulings(),
    weapon=st.sampled_from(["light-melee", "heavy-melee", "very-heavy-melee"]),
    hp=st.integers(1, 25),
    sp=st.integers(0, 14),
    weak_spot=st.booleans(),
)
def test_attrition_equals_brute_force_over_several_blows(house, rulings, weapon, hp, sp, weak_spot):
    turns = 3 if weak_spot or weapon == "very-heavy-melee" else 1
    case = {"vehicle": "av-4", "hp": hp, "sp": sp, "weapon": weapon, "weak_spot": weak_spot}
    assert_exact(
        ask(
            "shooting",
            **case,
            base=0,
            moving=False,
            turns=turns,
            rulings=rulings,
            house_rules=house,
        )
    )


@settings(max_examples=5)
@given(
    house=house_rules(),
    rulings=rulings(),
    hp=st.integers(1, 12),
    sp=st.integers(0, 8),
    base=st.integers(0, 14),
)
def test_attrition_equals_brute_force_with_misses(house, rulings, hp, sp, base):
    case = {"vehicle": "av-4", "hp": hp, "sp": sp, "weapon": "smg", "base": base, "turns": 2}
    house.pop("handling_dice", None)  # It is the other game's, and may clash with a ruling.
    assert_exact(ask("shooting", **case, rulings=rulings, house_rules=house))


@pytest.mark.parametrize("ties", ["beat", "meet"])
def test_bursts_equal_brute_force(ties):
    case = {"vehicle": "av-4", "hp": 20, "sp": 7, "weapon": "assault-rifle", "range_m": 20}
    burst = {"base": 11, "autofire": True, "armor_piercing": True, "turns": 2}
    assert_exact(ask("shooting", **case, **burst, rulings={"ties": ties}))


def test_initiative_in_listed_order_equals_brute_force():
    people = [{"name": name, "ref": ref} for name, ref in zip("ABC", (6, 8, 6), strict=True)]
    assert_exact(ask("initiative", people=people, rulings={"initiative_ties": "listed"}))


@pytest.mark.parametrize(
    "case",
    [
        {"weapon": "smg", "turns": 1, "dodge_base": 10},
        {"weapon": "smg", "turns": 3, "glass": "bulletproof", "rulings": {"criticals": False}},
        {"weapon": "grenade-launcher", "turns": 1, "glass": "double-bulletproof"},
        {
            "weapon": "rocket-launcher",
            "turns": 1,
            "glass": "bulletproof",
            "rulings": {"blast": "rest"},
        },
        {"weapon": "smg", "autofire": True, "range_m": 9, "turns": 2, "glass": "bulletproof"},
    ],
)
def test_shooting_an_occupant_equals_brute_force(case):
    assert_exact(ask("shoot-occupant", base=9, **case))


@given(answers("weak-spot-map"))
def test_the_weak_spot_map_agrees_with_shooting(answer):
    for result, aimed in (("p_aimed", True), ("p_unaimed", False)):
        shooting = ask(
            "shooting",
            table=Table(answer.in_force),
            **answer.inputs
            | {"weak_spot": aimed, "autofire": answer.inputs["autofire"] and not aimed},
        )
        assert answer.results[result] == pytest.approx(shooting.results["p_wrecked"], abs=1e-12)


def test_recovery_over_several_tries_equals_brute_force():
    case = {"aircraft": "other", "listed_speed": 3, "current": 2, "altitude_m": 900}
    assert_exact(ask("descent", **case, test_target=95, attempts=3))


@given(answers("vehicle-test"))
def test_hits_sum_to_one(answer):
    assert sum(answer.working.odds.values()) == 1


@given(answers("ram"))
def test_ram_damage_sums_to_one(answer):
    odds = answer.working.odds
    assert odds["dodged"] + sum(p for mark, p in odds.items() if isinstance(mark, int)) == 1


def again(answer, **changes):
    return ask(answer.question, table=Table(answer.in_force), **answer.inputs | changes).results


@pytest.mark.parametrize(
    ("question", "skill", "result"),
    [
        ("vehicle-test", "skill", "p_success"),
        ("driving", "skill", "p_keep_control"),
        ("maneuvers", "skill", "p_clean"),
        ("shooting", "base", "p_wrecked"),
    ],
)
@given(data=st.data(), more=st.integers(1, 10))
def test_more_skill_never_lowers_success(question, skill, result, data, more):
    answer = data.draw(answers(question))
    better = again(answer, **{skill: answer.inputs[skill] + more})
    assert better[result] >= answer.results[result] - 1e-12


@given(answers("vehicle-test"), st.integers(1, 5))
def test_handling_never_changes_success(answer, handling):
    odds = ask(
        "vehicle-test", table=Table(answer.in_force), **answer.inputs | {"handling": handling}
    )
    assert odds.working.odds.get(0, 0) == answer.working.odds.get(0, 0)
    assert float(1 - odds.working.odds.get(0, 0)) == answer.results["p_success"]


@pytest.mark.parametrize("question", QUESTIONS)
@settings(max_examples=20)
@given(data=st.data())
def test_an_answer_names_every_ruling_and_number_that_it_depends_on(question, data):
    answer = data.draw(answers(question))
    named = {*answer.rulings, *(name for rule in answer.rules for name in rule.numbers)}
    house = {name: data.draw(values(f)) for name, f in NUMBERS.items() if name not in named}
    if isinstance(answer.in_force.bonus_hits, tuple):
        house.pop("handling_dice", None)
    others = {
        name: data.draw(values(f)) for name, f in RULINGS.items() if name not in answer.rulings
    }
    if isinstance(others.get("bonus_hits"), list):
        house.pop("handling_dice", None)
    house |= answer.house_rules
    first = ask(question, **answer.inputs, table=Table(answer.in_force), seed=1)
    second = ask(
        question, **answer.inputs, rulings=others | answer.rulings, house_rules=house, seed=1
    )
    assert repr(second) == repr(first)
    assert second.table.rows == first.table.rows


@pytest.mark.parametrize("question", QUESTIONS)
@settings(max_examples=10)
@given(data=st.data())
def test_a_saved_answer_opens_the_same(question, data, tmp_path_factory):
    drawn = data.draw(answers(question))
    answer = ask(
        question,
        **drawn.inputs,
        rulings=drawn.rulings,
        house_rules=drawn.house_rules,
        seed=3,
        title="Ünï 🚗",
        notes="a\nb",
    )
    path = tmp_path_factory.mktemp("saved") / "case.toml"
    save(answer, path)
    opened = load(path)
    assert (repr(opened), opened.results, opened.inputs) == (
        repr(answer),
        answer.results,
        answer.inputs,
    )
    with pytest.raises(InputError, match="already exists"):
        save(answer, path)


@pytest.mark.parametrize("question", QUESTIONS)
@settings(max_examples=8)
@given(data=st.data())
def test_every_answer_shows_itself(question, data):
    answer = data.draw(answers(question))
    assert answer.figure().data  # Plotly checks every property on the way in.
    assert answer.sentence in repr(answer)
    assert "<b>&" not in answer.html() + answer.table.html()
    columns = [name for name in answer.table.frame() if not name.endswith("±")]
    assert (len(answer.table.frame()), columns) == (len(answer.table.rows), answer.table.headings)
    assert {rule.game for rule in answer.rules} <= {answer.game} or answer.game not in (
        "d100",
        "RED",
    )
    assert any(not isinstance(value, list) for value in answer.results.values())
