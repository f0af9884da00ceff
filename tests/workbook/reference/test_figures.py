"""Search finds a figure. Expected numbers are copied from the sources."""

import re
from pathlib import Path

import pytest
from helpers import words_of

from rules_lib import Table, red
from rules_lib._workbook.reference.marks import plain
from rules_lib._workbook.reference.search import search
from rules_lib._workbook.reference.tables import TABLES

PISTOLS = "Medium pistol, Heavy pistol, Very heavy pistol"
ASKED = [
    ("What DV is a pistol at 20 metres", "weapons", f"{PISTOLS}: DV 20 at 13–25 m"),
    ("heavy pistol at 25m", "weapons", "Heavy pistol: DV 20 at 13–25 m"),
    ("heavy pistol at 26 m", "weapons", "Heavy pistol: DV 25 at 26–50 m"),
    ("smg at 30 feet", "weapons", "SMG: DV 13 at 7–12 m"),
    ("pistol at 300 m", "weapons", f"{PISTOLS}: out of range"),
    ("sniper at 1,000 m", "weapons", "Off the table: 1,000 m"),
    ("heavy smg damage", "weapons", "Heavy SMG: 3d6"),
    ("heavy pistol attacks", "weapons", "Heavy pistol: 3d6; attacks a turn: 2"),
    ("rifle burst at 30m", "autofire", "Assault rifle: DV 20 at 26–50 m"),
    ("how many fit in an AV-4", "R17", "AV-4: seats 6"),
    ("av9 seats", "R17", "AV-9: seats 2"),
    ("jet ski speed", "R17", "Jetski: 60 mph"),
    ("drift dv", "R7", "Drift: DV 17"),
    ("steel wall hp", "cover", "Steel: 50 HP if thick; 25 HP if thin"),
    ("bulletproof glass hp", "bulletproof-glass", "Bulletproof: 15 HP"),
    ("mortally wounded penalty", "wounds", "Below 1 HP: −4 to checks"),
    ("100mph", "D7", "Band 4: Medium; 101–200 km/h"),
    ("20 km/h", "D7", "Band 1: Idle; 1–20 km/h"),
    ("how fast is the very slow band", "D7", "Band 2: Very Slow; 21–50 km/h"),
    ("handling 3", "D5", "Die: d8 for Handling 3"),
    ("glide target speed", "D16", "Glide: a target of Speed − 2, at least 2"),
    ("which skill for a submarine", "D2", "Submersible: Boating"),
    ("courier jet handling", "example-vehicles", "Courier jet: Handling 5"),
]


def first(words, table=None, game=None):
    found = search(words, table or Table(), game)
    rule = found.entries[0].rule.id
    return rule, *map(plain, found.figures[rule].answers)


def vehicle(name, **figures):
    return red.Vehicle.read({"name": name, "hp": 70, "seats": 9, "move": 15} | figures)


@pytest.mark.parametrize(("words", "rule", "answer"), ASKED)
def test_the_figure_comes_first(words, rule, answer):
    assert first(words) == (rule, answer)


def test_every_table_is_asked_about_above():
    assert {rule for _, rule, _ in ASKED} == set(TABLES)


def test_the_rows_and_cells_are_picked_out_in_the_whole_table():
    html = search("What DV is a pistol at 50 metres", Table()).html()
    assert re.findall(r"vrw-picked><td>(.*?)<", html) == PISTOLS.split(", ")
    assert re.findall(r"<mark>(.*?)</mark>", html) == ["25"] * 3
    assert "The table (core)" in words_of(html) and "Rocket launcher" in html


@pytest.mark.parametrize(
    ("words", "rule"),
    [
        ("what happens when my helicopter hits 0 hp", "R13"),
        ("how much damage does ramming a helicopter do", "R9"),
        ("can the driver fire a shotgun", "two_hands"),
        ("heavy chassis hp", "upgrades"),
        ("what if I roll exactly the DV", "ties"),
        ("does my car at half hp have penalties", "R13"),
        ("which skill for a speedboat in RED", "R6"),
        ("how many actions do I get", "move"),
    ],
)
def test_naming_a_row_is_not_asking_for_its_figure(words, rule):
    assert search(words, Table()).entries[0].rule.id == rule


def test_a_figure_follows_the_tables_house_rules_and_says_so():
    limits = [30, 60, 100, 200, 300, 500, 800, 1200]
    table = Table().with_house_rules({"drift_dv": 21, "band_limits": limits})
    assert first("25 km/h", table) == ("D7", "Band 1: Idle; 1–30* km/h")
    assert "Drift: DV 21* (house rule)" in words_of(search("drift dv", table).html())


@pytest.mark.parametrize(("words", "says"), [("pistol at 6.5 m", "gap"), ("20.5 km/h", "gap")])
def test_a_figure_that_rests_on_an_assumption_says_so(words, says):
    html = search(words, Table()).html().partition("</details>")[0]
    assert re.search(rf"{says} between two .* \(assumed\)", words_of(html))


def test_each_game_answers_from_its_own_table():
    assert first("how fast is a helicopter", game="RED") == ("R17", "Helicopter: 200 mph")
    assert first("how fast is a helicopter", game="d100") == (
        "example-vehicles",
        "Rescue helicopter: Listed Speed 5",
    )
    assert "AV-4" not in search("how many fit in an AV-4", Table(), "d100").html()


def test_a_tables_own_vehicle_is_found_as_text_and_without_its_notes():
    table = Table().with_vehicles([vehicle("<i>Mule</i> (.*", notes="a bomb in the boot")])
    assert first("how many fit in the mule", table) == ("R17", "<i>Mule</i> (.**: seats 9")
    html = search("how many fit in the mule", table).html()
    assert "<i>Mule" not in html and "bomb" not in html and "(house rule)" in html
    assert "Mule" not in "".join(re.findall("vrw-picked.*?</tr>", search("bomb", table).html()))


def test_a_long_garage_is_cut_short_but_keeps_the_row_that_was_asked_about():
    table = Table().with_vehicles(vehicle(f"Hauler {n}", hp=n) for n in range(1, 501))
    assert first("hauler 444 hp", table) == ("R17", "Hauler 444*: 444 HP")
    html = search("hauler 444 hp", table).html()
    assert re.findall(r"<mark>(.*?)</mark>", html) == ["444"] and "And 491 more" in html


@pytest.mark.parametrize("words", ["My driver got knocked out", "the driver is dead"])
def test_a_driver_who_is_out_finds_losing_control_in_each_game(words):
    """It is written in d100. In RED, only our assumption leads from one to the other."""
    found = {entry.rule.id for entry in search(words, Table()).entries}
    assert {"D14", "R8", "latecomers"} <= found


@pytest.mark.parametrize("words", ["pistol at " + "9" * 280 + " m", "9" * 280 + " mph", "at 0 m"])
def test_any_number_gets_an_answer(words):
    assert search(words, Table()).html()


def shows(words, rule, figure):
    found = search(words, Table())
    if found.left_out or found.entries[0].rule.id != rule:
        return False
    table = found.figures[rule]
    columns = table.picked_columns or range(len(table.headings))
    return figure in [plain(table.rows[r][c]) for r in table.picked_rows for c in columns]


def test_held_out_questions_mostly_get_their_figure_first():
    """Measured: 29 of 30. They are model-written and model-labelled. Don't tune on them."""
    lines = Path(__file__).with_name("fresh_figures.tsv").read_text("utf-8").splitlines()
    assert sum(shows(*line.split("\t")) for line in lines) >= 27
