import pytest
from helpers import CHAPTERS
from icepool import d4, d6

from rules_lib import InputError, Workbook, ask, damage_table, load, save, solve, sweep
from rules_lib._workbook.catalogue import CATALOGUE


def crash(**inputs):
    return ask(
        "collision-draft", **({"draft": "per-band", "collision": "obstacle", "current": 3} | inputs)
    )


@pytest.mark.parametrize(
    ("inputs", "kmh", "band"),
    [
        ({"collision": "head-on"}, 151, 4),
        ({"collision": "head-on", "current": 8, "other_current": 8}, 2001, 8),
        ({"collision": "rear-end", "other_current": 2}, 40, 2),
        ({"collision": "side"}, 75.5 * 2**0.5, 4),
        ({}, 75.5, 3),
        ({"collision": "ground"}, 7.55, 1),
        ({"collision": "ground", "descent": "uncontrolled", "altitude_m": 1000}, 250.5, 5),
        ({"collision": "ground", "descent": "uncontrolled", "altitude_m": 10}, 14 * 3.6, 3),
    ],
)
def test_closing_speed_is_worked_out_in_kmh(inputs, kmh, band):
    found = crash(**inputs).results
    assert (found["closing_kmh"], found["closing_band"]) == (pytest.approx(kmh), band)


def test_the_three_drafts():
    assert crash(draft="flat").table.frame().iloc[:, 2].tolist() == ["0", *["2d6"] * 8]
    assert crash(toughness=25).results["p_wrecked"] == 9604 / 46656
    # Half of 2,000 kg at 75.5 km/h is 440 kJ, and between two such cars the mass is half that.
    assert crash(draft="energy", mass=2000).table.rows[3][2] == "2d6 x 4"
    assert (
        crash(draft="energy", mass=2000, other_mass=2000, collision="side").table.rows[3][2]
        == "2d6 x 2"
    )


def test_oddities():
    assert crash().results["oddities"] == 0
    assert "Speed makes no difference" in repr(crash(draft="flat").caveats)
    odd = repr(crash(draft="table", damage_table=[1, 40, 9, 9, 9, 9, 9, 9, "d6-1"]).caveats)
    for words in (
        "no speed at all",
        "Idle bump",
        "Subsonic crash can be harmless",
        "Very Slow hurts less",
    ):
        assert words in odd


def test_a_function_is_saved_as_its_table(tmp_path):
    table = damage_table(lambda band, kmh, mass: f"{band}d8+1" if band < 8 else kmh * mass, mass=2)
    assert (table[2], table[8]) == ("2d8 + 1", "2001")
    save(crash(draft="table", damage_table=table), tmp_path / "mine.toml")
    assert load(tmp_path / "mine.toml").results["mean_damage"] == 14.5
    with pytest.raises(InputError, match="in band 0, 'lots' can't be read"):
        damage_table(lambda *_: "lots")


def test_the_markdown_is_marked_as_a_draft():
    document = crash().working.document
    assert document.startswith("## Collisions (DRAFT)")
    assert "| 3 Slow | 51–100 | 6d6 | 6 | 21 | 36 | 2% |" in document


def test_no_draft_leaks_into_the_rules():
    assert all(rule.origin != "draft" for rule in CATALOGUE.values())
    using = [path.stem for path in CHAPTERS if "collision-draft" in path.read_text("utf-8")]
    assert using == ["10_collision_workshop"]


def test_the_two_games_side_by_side():
    answer = ask("two-games", vehicle="superbike")
    assert answer.results == {"top_band": 6, "combat_band": 4}
    assert "not a conversion rule" in repr(answer)


def only(formula, **more):
    return crash(draft="table", damage_table=[0, 0, 0, formula, 0, 0, 0, 0, 0], **more)


@pytest.mark.parametrize(
    ("formula", "die"),
    [
        ("3d6 + 1d4", 3 @ d6 + d4),
        ("3D6/2", (3 @ d6) // 2),
        ("(2d6 − d4) × 3 ÷ 2 + 01", ((2 @ d6 - d4) * 3) // 2 + 1),
        ("1d6 - 1d6", d6 - d6),
    ],
)
def test_sums_of_dice_and_division(formula, die):
    answer = only(formula, toughness=4)
    assert answer.results["mean_damage"] == pytest.approx(
        float(die.map(lambda n: max(n, 0)).mean())
    )
    assert answer.results["p_wrecked"] == pytest.approx(float(die.probability(">=", 4)))


def test_each_throw_of_a_formula_is_typed_in_turn():
    assert "comes to 8." in repr(only("(3d6 + 1d4) / 2", dice=[14, 3]).roll)


@pytest.mark.parametrize("formula", ["3d6 +", "3d6 / 0", "2xx9", "3 3d6", "()", "1d6(2)", "d", "-"])
def test_a_bad_formula_names_its_band(formula):
    with pytest.raises(InputError, match=r"^damage_table: in band 3, "):
        only(formula)


def test_a_table_offers_no_mass():
    lab = Workbook().lab("collision-draft", draft="table")
    assert not {"mass", "other_mass"} & set(lab.form.shown)
    assert "doesn't use “Mass (kg)”" in sweep(lab.answer, {"mass": [200, 2000]}).sentence


def test_solve_searches_past_the_slider():
    # 1,500 kg at 400.5 km/h is 9,282 kJ, so 2d6 x 93. Over 7 x 93, only 8 or more wrecks it.
    found = solve(crash(draft="energy", current=6), "toughness", "p_wrecked", at_most=0.5)
    assert (found.values[0], found.ranges) == (652, [(652, 1_000_000)])


def test_a_bike_that_meets_a_lorry():
    meeting = {"collision": "head-on", "other_mass": 10_000}
    energy = crash(draft="energy", mass=200, **meeting)
    assert "200 kg is wrecked 0% of the time, and 1,500 kg 97.2%" in repr(energy.caveats)
    # Closing at 150.5 km/h, the bike's speed changes by 147.5, and the lorry's by 3.
    bike = crash(draft="change-of-speed", mass=200, **meeting)
    lorry = crash(draft="change-of-speed", collision="head-on", mass=10_000, other_mass=200)
    assert (bike.results["mean_damage"], lorry.results["mean_damage"]) == (28, 7)
    assert "lighter" not in repr(bike.caveats)


@pytest.mark.parametrize("descent", ["glide", "autorotation"])
def test_a_crash_after_a_slowing_descent_names_the_house_rule_on_its_step(descent):
    case = {"draft": "per-band", "collision": "ground", "current": 8, "altitude_m": 1000}
    answer = ask("collision-draft", **case, descent=descent, house_rules={"descent_step": 3})
    assert answer.house_rules == {"descent_step": 3}
