"""A ram's damage as a table's own formula, wherever there is a ram."""

import re
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from helpers import visible, words_of

from rules_lib import (
    InputError,
    SeededDice,
    Table,
    Workbook,
    ask,
    best_move,
    load,
    question,
    red,
    save,
    sweep,
)
from rules_lib._engine.exact import odds_of
from rules_lib._workbook.files.table_file import load_table, table_text
from rules_lib._workbook.scenes.red.keyed_dice import KeyedDice
from rules_lib._workbook.studies.knobs import usual_knobs
from rules_lib._workbook.topics.problem import pose
from rules_lib._workbook.topics.ramming import exercises
from rules_lib.dice.throws import Throw
from rules_lib.red.ramming import damage_dealt, play_ram

SPEED = "(2 + metres / 10)d6 + max_hp / 10"
BY_SPEED = {"ram_dealt": SPEED}
WALL = {"vehicle": "compact-groundcar", "target": "cover", "target_hp": 25}
CAST = {
    "vehicles": [
        {"name": "Prey", "vehicle": "compact-groundcar", "driver": "Jolt", "position_m": 30},
        {"name": "AV", "vehicle": "av-4", "driver": "Sarge", "plan": "ram", "heavy_chassis": True},
    ],
    "people": [
        {"name": "Jolt", "aboard": "Prey", "ref": 5, "skill": 6},
        {"name": "Sarge", "aboard": "AV", "ref": 8, "skill": 5},
    ],
}
SARGE_FIRST = {"action": "roll-initiative", "dice": [2, 9]}
UNUSUAL = ["(move / 10)d6! + 2", "4d6r1 + 3d8kh2", "(metres / 10)dF + 20", "190d6 / 30", "25"]


def ruled(dealt="", taken="", **rulings):
    return Table().with_settings(rulings, {"ram_dealt": dealt, "ram_taken": taken})


def at_least(dice, total):
    throws = [*product(range(1, 7), repeat=dice)]
    return sum(sum(faces) >= total for faces in throws) / len(throws)


@pytest.mark.parametrize(
    ("formula", "dice"),
    [
        (SPEED, "5d6 + 5"),
        ("(Move/10)D6*2", "2d6 x 2"),
        ("move*metres/100", "7"),
        ("(metres / 10 - 9)d6 + 4", "4"),
        ("2d6 + (move - metres) / 10", "2d6 - 2"),
        ("(d6 + move) / (max_hp / 10)", "(1d6 + 20) / 5"),
        ("d6 - (d4 - target_max_hp)", "1d6 - (1d4 - 25)"),
        ("(move / 10)d6kh3", "2d6kh2"),
        ("(move / 5)d10>=8", "4d10>=8"),
    ],
)
def test_a_formula_comes_to_dice(formula, dice):
    ram = red.Ram("cover", 25, 10, move=20, metres=39, max_hp=50)
    assert str(damage_dealt(ram, ruled(formula).rules)) == dice


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("(meters / 10)d6", "Did you mean metres?"),
        ("move d6", "can't be read. Write dice such as"),
        ("(d6)d6", "rolls for its count of dice"),
        ("max_hp / metres", "can divide by 0 when metres is 0"),
        ("(metres x metres)d6", "more than 200 dice or 1,200 pips when metres is 120"),
        ("max_hp x 100", "comes to too much when max_hp is 120"),
        ("__import__('os')", "unknown name"),
        ("1+" * 100 + "1", "up to 200 characters"),
        (["6d6"], "is not allowed"),
    ],
)
def test_a_bad_formula_is_refused_when_it_is_set(formula, words):
    with pytest.raises(InputError, match=rf"^house_rules\.ram_taken: .*{re.escape(words)}"):
        ruled(taken=formula)


def test_the_odds_follow_each_name():
    def down(formula, **case):
        return ask("ram", **WALL | case, table=ruled(formula)).results["p_target_down"]

    assert down(SPEED) == pytest.approx(at_least(6, 20))
    assert down(SPEED, metres=29, hp=3) == pytest.approx(at_least(4, 20))
    assert down(SPEED, metres=29, heavy_chassis=True) == pytest.approx(at_least(4, 18))
    assert down("(move / 4)d6") == down("(metres / 2)d6", metres=10) == at_least(5, 25)
    assert (down("target_max_hp"), down("target_max_hp", target_max_hp=24)) == (1, 0)
    nothing = ask("ram", **WALL, table=ruled("d6 - move"))
    assert nothing.distribution()[0] == 1


@pytest.mark.parametrize("plow", [False, True])
@pytest.mark.parametrize("ram_rolls", ["shared", "separate"])
@pytest.mark.parametrize("taken", ["", "d8 + target_max_hp / 4", "3d4kh2", "9"])
def test_the_odds_are_those_of_playing_it(taken, ram_rolls, plow):
    rules = ruled("(metres / 20)d6 + d4 - 5", taken, ram_rolls=ram_rolls).rules
    ram = red.Ram("vehicle", 6, 6, 2, 1, plow, move=20, target_max_hp=9)
    crashes, damage = odds_of(lambda dice: play_ram(ram, dice, rules)[1]), Counter()
    for crash, p in crashes.items():
        damage[crash.target_damage] += p
    chances = (
        sum(p for crash, p in crashes.items() if getattr(crash, name))
        for name in ("target_down", "wrecked", "keeps_going")
    )
    assert red.ram_odds(ram, rules) == (0, *chances, dict(damage))


@pytest.mark.parametrize("formula", UNUSUAL)
@pytest.mark.parametrize("keyed", [False, True])
def test_rolls_agree_with_the_odds(formula, keyed):
    ram, rules = red.Ram("cover", 25, 50, move=20), ruled(formula).rules
    dice, odds = KeyedDice() if keyed else SeededDice(1), red.ram_odds(ram, rules).damage
    rolls = Counter(play_ram(ram, dice, rules)[1].target_damage for _ in range(3000))
    assert rolls.keys() <= odds.keys()
    assert max(abs(rolls[n] / 3000 - p) for n, p in odds.items()) < 0.03


@pytest.mark.parametrize("formula", ["(move / 5)d6kh3 + 9", "2d6! + move / 2", "3d6r1 + 9", SPEED])
def test_a_designers_rule_that_rams_follows_it(formula):
    @question
    def barrier(dice, rules):
        ram = red.Ram("cover", 25, 50, move=20)
        return {"down": red.roll_ram(ram, dice=dice, rules=rules).crash.target_down}

    own, built_in = ask(barrier, table=ruled(formula)), ask("ram", **WALL, table=ruled(formula))
    assert own.exact and own.house_rules == built_in.house_rules
    assert own.results["p_down"] == pytest.approx(built_in.results["p_target_down"])


def test_a_pursuits_dice_reach_every_total_of_a_very_large_throw():
    dice = KeyedDice()
    assert 690 < sum(dice.roll(Throw(200, 6), "") for _ in range(100)) / 100 < 710


def test_one_roll_serves_both_sides_only_if_the_formulas_are_the_same():
    def rolled(dealt, taken, dice, **rulings):
        answer = ask("ram", **WALL, table=ruled(dealt, taken, **rulings), dice=dice)
        return [*map(int, re.findall(r"takes (\d+)", repr(answer.roll)))]

    assert rolled(SPEED, "", [20]) == rolled(SPEED, SPEED.replace(" ", ""), [20]) == [25, 25]
    assert rolled(SPEED, "", [20, 9], ram_rolls="separate") == [25, 14]
    assert rolled(SPEED, "6d6 + 5", [20, 9]) == [25, 14]
    assert rolled("", "2d6", [20, 9]) == [20, 9]
    assert rolled("", "6d6", [20]) == [20, 20]
    book = Workbook(ruled(SPEED, "2d6"))
    assert "only if their formulas are the same" in repr(book.rules("ram_rolls"))
    assert "each side rolls its own" in repr(book.card("ramming"))
    assert "ram_rolls" not in book.ask("ram", **WALL).rulings


def test_cover_repeated_rams_and_the_vehicle_card():
    table = ruled("d6 + target_max_hp - 3", "metres / 4 + max_hp / 10")
    cover = ask("break-cover", vehicle="av-4", cover="thin-wood", table=table, dice=[3])
    assert cover.results["p_breaks"] == pytest.approx(4 / 6)
    assert cover.working.odds == {"Thin wood": Fraction(2, 3)}
    assert cover.roll.marks == ["Thin wood"]
    car = {"vehicle": "compact-groundcar", "table": table}  # 50 HP, less 15 or 5 a ram.
    assert ask("rams-survived", **car).results["likely_rams"] == 3
    assert ask("rams-survived", **car, metres=0, rams=20).results["likely_rams"] == 9
    assert ask("vehicle-card", **car, range_m=20).results["rams_survived"] == 3


def test_a_scene_knows_how_far_the_rammer_has_come_and_each_sides_full_hp():
    steps = [
        SARGE_FIRST,
        {"action": "set-hp", "target": "Prey", "hp": 45},
        {"action": "set-hp", "target": "AV", "hp": 90},
        {"action": "drive", "metres": -10},
    ]
    table = ruled("metres / 2 + target_max_hp / 10", "max_hp / 10 + move / 10")
    ram = {"action": "ram", "target": "Prey"}
    scene = ask("red-scene", **CAST, steps=[*steps, ram], table=table)
    assert scene.results["vehicle_hp"] == [45 - (50 // 2 + 5), 90 - (12 + 4)]
    before = ask("red-scene", **CAST, steps=steps, table=table)
    move = before.asked.step_type.read(ram)
    assert "metres is 50" in move.actions["ram"].odds(before.scene.stage, move)


def test_a_scene_reads_the_faces_of_larger_dice_once():
    ram = {"action": "ram", "target": "Prey", "dice": [9, 8, 10]}
    scene = ask("red-scene", **CAST, steps=[SARGE_FIRST, ram], table=ruled("3d10"))
    assert scene.results["vehicle_hp"] == [50 - 27, 120 - 27]


def test_a_pursuit_and_best_move_follow_it():
    def caught(formula):
        chase = ask("red-encounter", **CAST, rounds=1, fights=50, table=ruled(formula, "0"))
        return chase.results["p_caught"]

    assert (caught("metres + 20"), caught("metres / 10")) == (1, 0)
    scene = ask("red-scene", **CAST, steps=[SARGE_FIRST], rounds=1, table=ruled("metres + 20", "0"))
    assert "Ram Prey" in best_move(scene, fights=20).sentence


@pytest.mark.parametrize("formula", UNUSUAL)
def test_a_simulated_fight_replays_as_a_scene(formula):
    table = ruled(formula)
    chase = ask("red-encounter", **CAST, fights=1, table=table)
    lost = [50 - chase.fight(1).results["vehicle_hp"][0]]
    assert lost == chase.results["mean_vehicle_damage"][:1] != [0]
    assert best_move(ask("red-scene", **CAST, steps=[SARGE_FIRST], table=table), fights=2).sentence


def test_a_formula_too_large_for_ones_own_vehicle_stops_a_simulation():
    barge = {"name": "Barge", "hp": 5000, "seats": 2, "move": 40}
    cast = CAST | {"vehicles": [CAST["vehicles"][0], CAST["vehicles"][1] | {"vehicle": barge}]}
    table, why = ruled("(max_hp / 10)d6"), "ram_dealt: .* when max_hp is 5,020"
    with pytest.raises(InputError, match=why):
        ask("red-encounter", **cast, fights=5, table=table)
    with pytest.raises(InputError, match=why):
        best_move(ask("red-scene", **cast, steps=[SARGE_FIRST], table=table), fights=2)


def test_a_name_is_an_input_only_while_a_formula_uses_it(tmp_path):
    plain = ask("ram", **WALL, metres=10)
    assert plain.results == ask("ram", **WALL).results
    assert plain.unused == "Not used in this case: Metres driven this turn."
    assert "metres" not in [knob.name for knob in usual_knobs(plain)]
    save(plain, tmp_path / "plain.toml")
    rows = sweep(load(tmp_path / "plain.toml"), {"ram_dealt": [SPEED]}).cells
    assert rows[0].results["p_target_down"] == 0  # 3d6 + 5 is at most 23.


def test_it_travels_in_files(tmp_path):
    table = ruled(SPEED, "3d6")
    path = tmp_path / "table.toml"
    path.write_text(table_text(table))
    assert load_table(path) == table
    assert "ram_" not in table_text(Table(), path.read_text())
    back = {"action": "set-rules", "settings": {"ram_dealt": ""}}
    steps = [SARGE_FIRST, back, {"action": "ram", "target": "Prey"}]
    for n, answer in enumerate(
        [
            ask("ram", **WALL, metres=12, table=table, seed=3),
            ask("red-scene", **CAST, steps=steps, table=table, seed=3),
        ]
    ):
        save(answer, tmp_path / f"{n}.toml")
        assert repr(load(tmp_path / f"{n}.toml")) == repr(answer)


def test_a_lab_has_a_control_for_each_name_and_keeps_a_bad_formula():
    lab = Workbook(Table()).lab("ram", controls=["target_hp"], tab={"House rules": {}})
    formula = lab.house_rules.controls["ram_dealt"]
    assert lab.form.shown == ["target_hp"]
    formula.box.value = SPEED
    assert lab.form.shown == ["metres", "max_hp", "target_hp"]
    lab.form.controls["metres"].box.value = 10
    assert "3d6 + 5" in lab.answer.sentence
    formula.box.value = "(meters / 10)d6"
    assert formula.box.value == "(meters / 10)d6" and lab.stale
    assert "Did you mean metres?" in words_of(formula.fault.value)
    assert formula.fault in visible(lab)
    formula.box.value = "move + target_max_hp"
    assert (lab.form.shown, formula.fault.value) == (["move", "target_hp", "target_max_hp"], "")
    formula.box.value = SPEED
    assert "3d6 + 5" in lab.answer.sentence
    opened = Workbook(ruled(SPEED)).lab("ram", controls=["target_hp"])
    assert opened.form.shown == ["metres", "max_hp", "target_hp"]


def test_the_table_takes_both_formulas_together(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    book = Workbook(Table())
    lab = book.lab("ram", house_rules=BY_SPEED, tab={"House rules": {}})
    lab.house_rules.controls["ram_taken"].box.value = "3d6"
    lab.local_rules.adopt.click()
    assert book.table.rules == ruled(SPEED, "3d6").rules


def test_the_table_editor_keeps_its_formula_when_given_a_bad_one():
    book = Workbook(ruled(SPEED))
    formula = book.table_editor().settings.controls["ram_dealt"]
    formula.box.value = "(metres x 9)d6"
    assert book.table.rules.ram_dealt == SPEED and formula.box.value == "(metres x 9)d6"
    assert "more than 200 dice" in formula.fault.value


def test_the_card_states_it_as_a_house_rule():
    card = repr(Workbook(ruled(SPEED)).card("ramming"))
    assert re.search(rf"{re.escape(SPEED)}.* metres is how far .*\(house rule\)", card)
    assert "6d6" not in card


@pytest.mark.parametrize("taken", ["", "2d8 + move / 10"])
@pytest.mark.parametrize("dealt", [SPEED, *UNUSUAL])
def test_the_exercises_follow_it(dealt, taken):
    table = ruled(dealt, taken)
    for variant in range(4):
        for exercise in exercises.TOPIC.exercises:
            assert "uses the book's" not in repr(pose(exercise, variant, table).steps)
        problem = pose(exercises.hurt_the_pedestrian, variant, table)
        sp, damage = map(int, re.findall(r"\d+", problem.prompt)[:2])
        assert problem.right == max(0, damage - sp) + 5
        assert f"comes up {damage}" in repr(problem.steps) or dealt == "25"


def test_the_opening_guess_follows_it():
    assert pose(exercises.bike_or_car, 0, ruled(SPEED)).right == "The bike's"
