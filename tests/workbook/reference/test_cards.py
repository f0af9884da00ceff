"""The rules cards and the printed sheets. Expected numbers are copied from the sources."""

import re

import pytest
from helpers import CHAPTERS, cells, words_of

from rules_lib import Table, Workbook, red
from rules_lib._workbook.catalogue import CATALOGUE
from rules_lib._workbook.exports.sheet import sheet
from rules_lib._workbook.reference.marks import plain
from rules_lib._workbook.table import NUMBERS, RULINGS, settings_of, split_settings

TOPICS = (
    "handling",
    "speed-bands",
    "terrain-and-crew",
    "uncontrolled",
    "driving",
    "ramming",
    "shooting",
)
OTHER_VALUES = {
    "d100_success": "under",
    "hits": "flat",
    "always_fails_from": 96,
    "bonus_hits": "half",
    "braking": 2,
    "glide_from": "current",
    "autorotation": 2,
    "sink_glide": 0.2,
    "sink_autorotation": 0.5,
    "handling_dice": (3, 6, 8, 10, 12),
    "band_limits": (25, 50, 100, 200, 300, 500, 800, 1200),
    "autorotation_targets": (2, 4),
    "fall_targets": (4, 5, 7),
    "ties": "meet",
    "initiative_ties": "listed",
    "blast": "rest",
    "ram_rolls": "separate",
    "ram_dealt": "(2 + metres / 10)d6",
    "ram_taken": "3d6",
}
LONG_RIDE = red.Vehicle.read(
    {"name": "Roadbike", "type": "land", "hp": 45, "seats": 2, "move": 20, "mph": 100}
)


def with_others(*names):
    """A table at which each of these settings is off its default."""
    usual = dict(Table().rules)
    changes = {
        n: OTHER_VALUES.get(n) or (not usual[n] if isinstance(usual[n], bool) else usual[n] + 1)
        for n in names
    }
    return Table().with_settings(*split_settings(changes))


def card(topic, table=None):
    return Workbook(table).card(topic).html()


def rows(markup):
    found = re.findall(r"(?s)<tr>(.*?)</tr>", markup)
    return [
        [words_of(cell) for cell in re.findall(r"<t[dh][^>]*>(.*?)</t[dh]>", row)] for row in found
    ]


def marked(markup):
    """Bold, underlined and starred, none of which a printer drops."""
    return re.findall(r"<b[^>]*><u>(.*?)</u>\*</b>", markup)


@pytest.mark.parametrize(
    ("path", "topic"), list(zip(CHAPTERS[1:8], TOPICS, strict=True)), ids=TOPICS
)
def test_a_chapter_has_its_card_before_any_lab_and_its_recap_after(path, topic):
    code = "\n".join(cell.source for cell in cells(path, "code"))
    calls = re.findall(r'book\.(card|recap|lab)\(\s*"?([\w-]+)', code)
    assert [call for call in calls if call[0] != "lab"] == [calls[0], calls[-1]]
    assert (calls[0], calls[-1]) == (("card", topic), ("recap", topic))


@pytest.mark.parametrize("changed", [(), ("initiative_ties", "drive_on_start", "blast"), RULINGS])
@pytest.mark.parametrize("topic", TOPICS)
def test_a_card_is_short_and_gives_each_lines_origin(topic, changed):
    shown = card(topic, with_others(*changed))
    lines = re.findall(r"(?s)<li>(.*?)</li>", re.sub(r"(?s)<table.*?</table>", "", shown))
    origin = r"(.+) \((?:written|core|assumed|not written|house rule)\)"
    steps = " ".join(re.fullmatch(origin, words_of(line))[1] for line in lines)
    assert 50 < len([word for word in steps.split() if re.search(r"\w", word)]) <= 200


def test_every_written_or_core_rule_is_on_a_card():
    book = Workbook(with_others("initiative_ties"))  # That one shows only once it is changed.
    shown = {line.rule.id for topic in TOPICS for line in book.card(topic).lines}
    assert {r.id for r in CATALOGUE.values() if r.origin in ("written", "core")} - shown == set()


@pytest.mark.parametrize(
    ("topic", "numbers"),
    [
        ("driving", ["10 or more", "DV 10"]),
        ("ramming", ["6d6", "DV 13", "5 damage"]),
        ("shooting", ["−8", "× 2"]),
        ("uncontrolled", ["one band", "−5"]),
    ],
)
def test_a_card_and_its_recap_give_real_numbers(topic, numbers):
    for shown in (card(topic), Workbook().recap(topic).html()):
        assert [number for number in numbers if number not in words_of(shown)] == []
        assert marked(shown) == []


def test_the_cards_hold_the_sources_tables():
    assert rows(card("handling"))[1] == ["Die", "d4", "d6", "d8", "d10", "d12"]
    bands = "0 1–20 21–50 51–100 101–200 201–300 301–500 501–800 801–1,200"
    assert [(int(band), kmh) for band, _, kmh in rows(card("speed-bands"))[1:]] == [
        *enumerate(bands.split())
    ]
    descents = {"Lighter": "1", "Autorotation": "23", "Glide": "22"}
    descents |= {"Drag-heavy": "4", "Uncontrolled": "5", "Streamlined": "6"}
    assert descents == {
        name.split()[0]: re.sub(r"\D", "", target)
        for name, target in rows(card("uncontrolled"))[1:]
    }
    assert {name.split()[0]: int(dv) for name, dv in rows(card("driving"))[1:8]} == {
        **dict.fromkeys(("Swerve", "Sharp", "Emergency", "Landing"), 13),
        **dict.fromkeys(("Drift", "Jump", "Aerobatics"), 17),
    }


@pytest.mark.parametrize(
    ("topic", "numbers", "changes"),
    [
        ("driving", {"driving_threshold": 11, "jump_dv": 20}, ["12", "20"]),
        ("ramming", {"ram_dice": 4}, ["4d6"]),
        ("shooting", {"weak_spot_penalty": -6}, ["−6", "−6"]),
        ("uncontrolled", {"fall_targets": [4, 5, 7]}, ["7"]),
    ],
)
def test_a_card_marks_what_the_table_changed_and_nothing_else(topic, numbers, changes):
    shown = card(topic, Table().with_house_rules(numbers))
    assert marked(shown) == changes
    assert shown.count("(house rule)") == len(numbers)


@pytest.mark.parametrize(
    ("topic", "changed", "line"),
    [
        ("handling", (), "1 Bonus Hit for each full 4 points that it shows."),
        ("handling", (), "plus 1 for each full 10 points rolled under the Target."),
        ("driving", (), "(shotgun, rifle, bow, launcher) is letting go of the wheel. (core)"),
        ("driving", ("two_hands",), "isn't* letting go of the wheel. (house rule)"),
        ("ramming", (), "take 6d6 damage."),
        ("shooting", (), "at −8 to hit,"),
    ],
)
def test_a_line_says_what_its_figures_count(topic, changed, line):
    assert line in repr(Workbook(with_others(*changed)).card(topic))


def test_each_column_of_the_weapon_table_is_headed_by_what_it_holds():
    headings, ranges, _, heavy_pistol, *_ = rows(card("shooting"))
    assert headings == ["Weapon", "Damage", "Attacks a turn", "DV at a range of up to (metres)"]
    assert ranges == ["6", "12", "25", "50", "100", "200", "400", "800"]
    assert " ".join(heavy_pistol) == "Heavy pistol 3d6 2 13 15 20 25 30 30 – –"
    assert re.search(r"Attacks a turn +DV to 6 m +DV to 12 m", repr(Workbook().card("shooting")))


@pytest.mark.parametrize("name", [*RULINGS, *NUMBERS])
def test_the_banner_and_the_cards_agree_on_what_is_a_house_rule(name):
    book = Workbook(with_others(name))
    on_a_card = any("(house rule)" in repr(book.card(topic)) for topic in TOPICS)
    assert ("(house rule)" in repr(book), "(ruling)" in repr(book)) == (on_a_card, not on_a_card)


def test_no_line_leans_on_the_one_before():
    leaning = re.compile(r"(That|This|Those|Such|It|They|Then|Otherwise|Once it)\b")
    for table in (Table(), with_others(*RULINGS)):
        lines = [line for topic in TOPICS for line in Workbook(table).card(topic).lines]
        assert [line.rule.id for line in lines if leaning.match(plain(line.words))] == []


def test_the_driving_card_opens_with_the_one_action_and_says_whose_wounds():
    lines = repr(Workbook().card("driving")).splitlines()
    assert re.fullmatch(r"- A turn is one Action and one Move Action.*\(core\)", lines[1])
    assert any("half your own HP" in line for line in lines)


@pytest.mark.parametrize("name", RULINGS)
def test_a_changed_ruling_has_one_mark_in_a_line(name):
    book = Workbook(with_others(name))
    for topic in TOPICS:
        steps = [line for line in repr(book.card(topic)).splitlines() if line.startswith("- ")]
        assert [step for step in steps if step.count("*") > 1] == []


def test_a_card_in_plain_text_has_its_headings_and_explains_its_mark():
    printed = repr(Workbook(with_others("ram_rolls")).card("ramming"))
    assert "- In a ram, each side rolls its own damage*. (assumed)" in printed
    assert re.search(r"Material +HP if thick +HP if thin\n +Steel +50 +25", printed)
    assert printed.endswith("* Changed at your table.")
    assert "*" not in repr(Workbook().card("ramming"))


def test_a_new_vehicle_is_one_change():
    van = LONG_RIDE.model_copy(update={"name": "Long van"})
    assert marked(card("driving", Table().with_vehicles([van]))) == ["Long van"]


def test_a_printed_card_opens_its_folded_tables(browser):
    page = browser.new_page()
    page.set_content(Workbook().card("shooting")._repr_html_())
    is_drawn = "e => e.checkVisibility()"
    assert not page.locator("th").first.evaluate(is_drawn)
    page.emulate_media(media="print")
    assert page.locator("th").first.evaluate(is_drawn)
    page.close()


def test_a_ruling_that_only_takes_words_away_is_marked_too():
    assert marked(card("handling", with_others("d100_success", "hits"))) == ["under", "Hit"]


@pytest.mark.parametrize("game", ["d100", "RED"])
def test_any_setting_that_is_changed_is_marked_on_its_games_sheet_only(game):
    other = "RED" if game == "d100" else "d100"
    assert (
        marked(sheet(game, Table())) == marked(sheet(other, with_others(*settings_of(game)))) == []
    )
    assert [name for name in settings_of(game) if not marked(sheet(game, with_others(name)))] == []


def test_a_sheet_prints_the_tables_own_vehicles():
    assert ["Roadbike", "35", "2", "20", "100"] in rows(sheet("RED", Table()))
    printed = sheet("RED", Table().with_vehicles([LONG_RIDE]))
    assert [row for row in rows(printed) if row[0] == "Roadbike"] == [
        ["Roadbike", "45*", "2", "20", "100"]
    ]
    assert marked(printed) == ["45"]
    assert re.search(r"\(house rule\)[^()]* Roadbike", words_of(printed))


@pytest.mark.parametrize("game", ["d100", "RED"])
def test_a_sheet_prints_on_one_page_whatever_the_table_changes(browser, game):
    page = browser.new_page()
    for table in (Table(), with_others(*settings_of(game)).with_vehicles([LONG_RIDE])):
        page.set_content(sheet(game, table))
        for paper in ("A4", "Letter"):
            assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 1, paper
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 725, "height": 1000})  # A4, less its margins.
    cut_off = "all => all.filter(e => e.scrollWidth > e.clientWidth + 1).length"
    assert page.locator(".vrw-across").evaluate_all(cut_off) == 0
    mark = page.locator("main u").first
    assert mark.evaluate("e => getComputedStyle(e).textDecorationLine") == "underline"
    page.close()
