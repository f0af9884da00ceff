"""Sweep, compare, solve, ranking the rulings, and house rules."""

import csv
import io
import itertools
from types import SimpleNamespace

import pytest
from cases import answers
from helpers import RAM, command, written
from hypothesis import given, settings
from hypothesis import strategies as st

from rules_lib import Workbook, ask, compare, load, rank_rulings, save, solve, sweep
from rules_lib._workbook.files.table_file import load_table
from rules_lib._workbook.topics import QUESTIONS, question_named

CAR = {"vehicle": "compact-groundcar"}


def example(question, **changes):
    return ask(question, **(question_named(question).example | changes))


def test_a_sweep_is_the_question_asked_again():
    swept = sweep(example("driving"), {"skill": "3..5", "ties": "all"})
    assert list(swept.frame().columns) == ["skill", "ties", "needs_check", "p_keep_control"]
    assert len(swept.table.rows) == 6
    for skill, ties, *results in swept.table.rows:
        assert results == list(
            example("driving", skill=skill, rulings={"ties": ties}).results.values()
        )


@pytest.mark.parametrize(
    ("question", "vary", "result", "expected"),
    [
        ("conditions", {"conditions.1.modifier": "-30..-10 by 10"}, "modifier", [-45, -35, -35]),
        ("maneuvers", {"Maneuvers.2": "swerve, drift"}, "p_clean", [0.729, 0.405]),
        ("maneuvers", {"house_rules.jump_dv": [13]}, "p_clean", [0.729]),
        ("speed-band", {"band_limits.2": "109..110"}, "band", [4, 3]),
        ("speed-band", {"speed": "20.2..19.9 by 0.1"}, "band", [2, 2, 1, 1]),
        ("ram", {"vehicle.hp": [6, 37]}, "p_wrecked", [1, 0]),
        ("rams-survived", {"vehicle": "roadbike, AV-4"}, "likely_rams", [1, 4]),
    ],
)
def test_what_can_be_varied(question, vary, result, expected):
    assert sweep(example(question), vary).frame()[result].tolist() == pytest.approx(expected)


def test_an_illegal_combination_is_an_empty_cell_with_its_reason():
    swept = sweep(example("shooting", weak_spot=True), {"weapon": "bow, rocket-launcher"})
    bow, rocket = csv.DictReader(io.StringIO(swept.csv()))
    assert (bool(bow["p_hit"]), bow["reason"], rocket["p_hit"]) == (True, "", "")
    assert "can't be aimed" in rocket["reason"]
    assert list(swept.figure().data[0].y)[1] is None


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        (["target_hpp=1..3"], "Did you mean target_hp"),
        (["target=covr"], "Did you mean cover"),
        (["target_hp=a,b"], "'a' is not allowed"),
        (["target_hp=1..x"], "is not a range"),
        (["target_hp=1..3 by 0"], "is not a range"),
        (["target_hp=1..101", "sp=1..100"], "10,100 cells, and the limit is 10,000"),
        (["target_hp=1..999999999"], "the limit is 10,000"),
        (["sp=1", "SP=2"], "twice"),
        (["sp.0=1"], "no part"),
        (["band_limits=1"], "such as band_limits.0"),
        (["sp"], "NAME=A..B"),
        ([], "at least one"),
    ],
)
def test_a_bad_sweep_exits_with_2(tmp_path, vary, message):
    result = command("sweep", written(tmp_path, RAM), *(f"--vary={option}" for option in vary))
    assert result.exit_code == 2
    assert message in result.stderr


def test_the_sweep_command_prints_csv(tmp_path):
    out = command(
        "sweep",
        written(tmp_path, RAM),
        "--vary",
        "target_hp=6..7",
        "--vary",
        "wreck_stops=true,false",
        "--csv",
    )
    rows = list(csv.reader(io.StringIO(out.stdout)))
    assert rows[0][:3] == ["target_hp", "wreck_stops", "p_target_down"]
    assert [row[:3] for row in rows[1::3]] == [
        ["6", "true", "1.0"],
        ["7", "false", str(46655 / 46656)],
    ]


def test_text_in_a_csv_is_never_a_formula():
    evil = [
        {"name": name, "type": "land", "hp": 9, "seats": 1, "move": 1, "mph": 1}
        for name in ("=1+1", "@x", "-2")
    ]
    rows = list(
        csv.reader(
            io.StringIO(sweep(example("maneuvers"), {"vehicle": evil, "modifier": [-2]}).csv())
        )
    )
    assert [row[:2] for row in rows[1:]] == [["'=1+1", "-2"], ["'@x", "-2"], ["'-2", "-2"]]


def test_solve_finds_the_values_or_says_that_none_works():
    assert solve(example("maneuvers"), "skill", at_least=0.75).values == [9, 10]
    far = solve(example("maneuvers"), "skill", at_least=0.9)
    assert far.ranges == [(14, 1000)] and "Nothing in its usual range of 0 to 10" in far.sentence
    hopeless = solve(example("maneuvers"), "skill", at_least=0.9, among="0..10")
    assert hopeless.values == []
    assert "No value of “Driving or piloting skill”" in hopeless.sentence
    assert "closest tried is 79.5% (Driving or piloting skill: 10)" in hopeless.sentence


def test_solves_table_keeps_to_the_slider_when_the_answer_is_on_it():
    solution = solve(example("maneuvers"), "skill", at_least=0.75)
    assert [row[0] for row in solution.labelled.rows] == list(range(11))


def test_solve_does_not_assume_that_more_is_better():
    solution = solve(example("shooting"), "range_m", "p_hit", at_least=0.8)
    assert solution.values == list(range(13, 101))
    assert "13 to 100" in solution.sentence


def test_solve_finds_the_exact_metre():
    case = example(
        "descent",
        aircraft="rotorcraft",
        current=4,
        altitude_m=99,
        test_target=45,
        first_attempt_round=2,
        attempts=5,
    )
    # Two tries need a third round, and two rounds cost exactly 113 m.
    assert solve(case, "altitude_m", "p_recovered", at_least=0.5).values[0] == 114


def test_comparing_two_cases():
    both = compare(example("ram"), example("ram", house_rules={"ram_dice": 8}))
    assert "d6 in a ram (6 → 8, a house rule)" in both.sentence
    assert ["Damage to the target: mean", "21", "28", "+7"] in both.table.rows
    assert ["Damage to the target: 90th percentile", "26", "34", "+8"] in both.table.rows


def test_ranking_the_rulings():
    close = ask("ram", **CAR, hp=22, target="vehicle", target_hp=20)
    assert rank_rulings(close, "p_keeps_going").table.frame().iloc[:, 0].tolist() == [
        "A wrecked rammer",
        "One roll or two",
    ]
    assert "stands" in rank_rulings(close, "p_target_down").sentence
    assert "no assumed ruling" in rank_rulings(example("driving")).sentence


@pytest.mark.parametrize(
    ("question", "house", "result", "expected"),
    [
        ("vehicle-test", {"handling_dice": [4, 6, 20, 20, 20]}, "mean_hits", 1.8 + 0.55 * 45 / 20),
        ("speed-band", {"band_limits": "1 2 3 4 5 6 7 200"}, "band", 8),
        ("descent", {"glide_drop": 4}, "target", 3),
        ("maneuvers", {"jump_dv": 13}, "p_clean", 0.729),
        ("driving", {"driving_threshold": 8}, "needs_check", False),
        ("ram", {"ram_dice": 3}, "p_target_down", 0),
        ("weak-spot-map", {"weak_spot_penalty": 0, "weak_spot_multiplier": 1}, "gain", 0),
    ],
)
def test_a_house_rule_acts_is_marked_and_travels(question, house, result, expected, tmp_path):
    answer = example(question, house_rules=house)
    assert answer.results[result] == pytest.approx(expected)
    assert "(house rule)" in answer.html()
    assert "(house rule)" not in example(question).html()
    save(answer, tmp_path / "house.toml")
    assert load(tmp_path / "house.toml").results == answer.results


@pytest.mark.parametrize("question", QUESTIONS)
@settings(max_examples=4)
@given(data=st.data())
def test_any_two_cases_compare_and_any_case_ranks(question, data):
    first, second = data.draw(answers(question)), data.draw(answers(question))
    assert compare(first, second, data.draw(st.sampled_from(["exactly", "at-least"]))).figure().data
    assert rank_rulings(first).figure().data


def test_the_sweep_tab_follows_its_controls_and_the_lab():
    lab = Workbook().lab("driving")
    page = lab.details.open("Sweep")
    page.axes[1].menu.value = "turns"
    assert page.study.figure().data[0].type == "heatmap"
    page.axes[1].values.value = "1, 2"
    lab.set(ref=9)
    assert page.study.table.rows[0] == [0, 1, True, 0.9]
    page.axes[0].values.value = "1..9999"
    assert "the limit is 10,000" in page.message.value
    assert lab.message.value == ""
    page.axes[0].menu.value = "turns"
    assert "same thing twice" in page.message.value


def test_the_table_editor_changes_open_labs_and_saves(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("VEHICLE_WORKBOOK_TABLE")
    book = Workbook.open()
    lab, editor, garage = book.lab("ram"), book.table_editor(), book.garage()
    editor.settings.controls["ram_dice"].slider.value = 3
    assert lab.answer.results["p_target_down"] == 0
    garage.kind.index = 1
    garage.add.click()
    editor.save.click()
    reopened = Workbook(load_table(tmp_path / "table.toml"))
    assert reopened.table == book.table
    assert reopened.ask("vehicle-table", vehicle="my red vehicle").results["hp"] == 50
    editor.reset.click()
    assert lab.answer.house_rules == {}
    (tmp_path / "table.toml").write_text("format = 1\n[house_rules]\njump_dv = 5")
    book.save()
    assert lab.answer.house_rules == {} and book.table.rules.jump_dv == 5


def test_solve_crosses_a_wide_gap():
    solution = solve(example("collision-draft"), "toughness", at_most=0.5, among="1..1000 by 300")
    assert solution.values[0] == 29


def test_a_long_sweep_reports_progress_and_an_estimate(tmp_path, monkeypatch):
    clock = itertools.count(step=6)  # So each cell takes six seconds.
    monkeypatch.setattr(
        "rules_lib._workbook.studies.sweep.time", SimpleNamespace(monotonic=clock.__next__)
    )
    monkeypatch.setattr("rules_lib._workbook.answers.job.QUIET_SECONDS", 0)
    monkeypatch.setattr("rules_lib._workbook.answers.job.REPORT_SECONDS", 0)
    file = written(tmp_path, RAM + '[sweep]\nvary = {target_hp = "1..21"}')
    for words in (["run"], ["sweep"], ["export", "-o", tmp_path / "page.html"]):
        lines = command(*words, file).stderr.splitlines()
        assert lines[:3:2] == [
            "Swept 1 of 21 cells. About 2 min to go. Interrupt to stop.",
            "Swept 3 of 21 cells. About 1.8 min to go. Interrupt to stop.",
        ]


def test_a_sweeps_axis_says_never_for_the_value_that_turns_a_rule_off():
    answer = ask("vehicle-test", agility=20, instinct=15, skill=20, handling=3)
    axis = sweep(answer, {"always_fails_from": "99..101"}).chart()["layout"]["xaxis"]
    assert axis["ticktext"] == ["99", "100", "never"]
