"""What a new player meets in a lab: dice, rulings, downloads, and no word meant for a file."""

import html
import json
import re
import tomllib

import ipywidgets as w
import pytest
from helpers import FEW, as_in_a_kernel, click, text_of, visible, words_of

from rules_lib import Table, Workbook
from rules_lib._workbook.files.chapters import TABLE_VARIABLE
from rules_lib._workbook.labs.widgets.plot import Plot
from rules_lib._workbook.topics import QUESTIONS
from rules_lib.red.formulas import NAMES

SHOT = {"vehicle": "compact-groundcar", "sp": 13, "weapon": "assault-rifle", "range_m": 30}
WALL = {"vehicle": "roadbike", "target": "cover", "target_hp": 25}
RAW_KEY = re.compile(r"\w*[a-z]_[a-z]\w*|[a-z]+\.\d+\.[a-z]+|\b(?:True|False|None(?! of))\b")


def test_a_lab_opens_with_its_tools_and_rules_folded_away():
    lab = Workbook().lab("vehicle-test")

    def tabs():
        return [t for e in visible(lab) if isinstance(e, w.ToggleButtons) for t in e.options]

    assert [words for words, _ in tabs()] == ["Overview", "Exactly", "At least", "At most"]
    assert "(written)" not in text_of(lab)
    lab.basis.value = lab.more.value = True
    assert {"Table", "Sweep", "Share"} <= set(tabs())
    assert "(written)" in text_of(lab)


def test_a_lab_counts_its_assumptions_first():
    lab = Workbook().lab("ram", **WALL, sp=13)
    assert re.match(r"Rests on \d assumptions", lab.basis.description)
    lab.basis.value = True
    origins = re.findall(r"vrw-rule-(\w+)", lab._statements.value)
    assert origins == sorted(origins, key="assumed".__ne__)


def test_a_fight_opens_in_view():
    lab = Workbook().lab("red-encounter", fights=20, tab={"Table": {}})
    click(lab, "Step through it")
    assert lab.details.widget not in visible(lab)
    assert "Roll Initiative" in text_of(lab.lab_slot.widget)


def typed(dice, question, **inputs):
    lab = Workbook().lab(question, **inputs)
    lab.roller.typed.value = dice
    return words_of(lab.roller.steps.value)


def test_typed_dice_play_as_far_as_they_go():
    """18 − 8 + 6 beats DV 13, and (19 − 13) × 2 comes off 50 HP."""
    shown = typed("6 19", "shooting", **SHOT, base=18, weak_spot=True)
    assert re.search(r"\b16\b.*\b19\b.*\b38 HP", shown)
    assert re.search(r"add (1|a )d10", shown)
    assert "missing" not in shown


def test_an_unfinished_roll_tells_nothing_that_it_has_not_settled():
    shown = typed("6", "shooting", **SHOT, base=18, weak_spot=True)
    assert re.search(r"add 5d6.*\b16\b", shown)
    assert "HP" not in shown


@pytest.mark.parametrize("dice", ["3+4+5", "3 + 4 + 5", "1+1+1+3+3+3"])
def test_dice_joined_by_plus_are_one_total(dice):
    assert re.match(r"With your dice: The 6d6 comes up 12\b.*\b23 HP", typed(dice, "ram", **WALL))


def test_nothing_comes_between_a_tally_and_its_roll():
    lab = Workbook().lab("ram", **WALL)
    click(lab, "Roll ×1")
    assert "The last one: The 6d6 comes up" in text_of(lab)


def test_double_zero_is_a_hundred():
    assert re.search(r"\b100\b.*failure", typed("00", "vehicle-test"))


@pytest.mark.parametrize("dice", ["3+", "+", "3++4", "six", "37", "5", "00"])
def test_dice_that_could_not_have_been_rolled_are_refused(dice):
    lab = Workbook().lab("ram", **WALL)
    lab.roller.typed.value = dice
    assert "vrw-refusal" in lab.roller.steps.value
    assert lab.message.value == ""


def test_words_in_place_of_dice_get_an_example():
    assert re.search(r"aren't dice.*such as", typed("six", "ram", **WALL))


def test_the_tally_is_in_words_beside_the_odds():
    """Of the 46,656 ways that 6d6 can fall, 9,604 make 25 or more."""
    lab = Workbook().lab("ram", **WALL, seed=1)
    broke = 0
    for _ in range(30):
        click(lab, "Roll ×1")
        broke += int(re.search(r"comes up (\d+)", text_of(lab))[1]) >= 25
    assert 0 < broke < 30
    assert re.search(rf"30 rolls so far\. [A-Z][a-z ]+: {broke} of 30 \D*20\.6%", text_of(lab))


@pytest.fixture
def book(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv(TABLE_VARIABLE)
    return Workbook.open()


def without_armor(book):
    lab = book.lab("ram", **WALL, sp=13)
    lab.basis.value = True
    lab.rulings.controls["ram_armor"].widget.value = False
    return lab


def hp_lost(card):
    """Answers chapter 6's third exercise as if armor were ignored: the roll, and Whiplash."""
    card.reply.value = ""
    card.reply.value = str(int(re.search(r"comes up (\d+)", card.prompt.value)[1]) + 5)
    return words_of(card.verdict.value)


def test_a_ruling_is_the_labs_own_until_it_is_made_the_tables(book, tmp_path):
    """A Roadbike of 35 HP is wrecked by 7 of the 46,656 rolls, or by none through SP 13."""
    lab, following = without_armor(book), book.lab("ram", **WALL, sp=13)
    exercise = book.exercises("ramming").cards[2]

    def wrecks(of):
        return round(of.answer.results["p_wrecked"] * 46_656)

    assert "this lab only" in text_of(lab)
    assert (wrecks(lab), wrecks(following)) == (7, 0)
    assert "Not quite" in hp_lost(exercise)
    assert not (tmp_path / "table.toml").exists()
    click(lab, "Make it the table's")
    assert "this lab only" not in text_of(lab) + text_of(following)
    assert "now your table's" in text_of(lab)
    assert [*map(wrecks, (lab, following, book.lab("ram", **WALL, sp=13)))] == [7] * 3
    assert "Right" in hp_lost(exercise)
    saved = tomllib.loads((tmp_path / "table.toml").read_text("utf-8"))
    assert saved["rulings"] == {"ram_armor": False}


def test_a_labs_own_ruling_can_be_given_up(book):
    lab = without_armor(book)
    click(lab, "Use the table's")
    assert lab.rulings.controls["ram_armor"].widget.value is True
    assert "this lab only" not in text_of(lab)


def test_making_a_ruling_the_tables_spares_a_file_that_was_changed_elsewhere(book, tmp_path):
    lab, theirs = without_armor(book), 'format = 1\n[rulings]\nties = "meet"'
    (tmp_path / "table.toml").write_text(theirs)
    click(lab, "Make it the table's")
    assert "now your table's" in text_of(lab)
    saved = tomllib.loads((tmp_path / "table.toml").read_text())
    assert saved["rulings"] == {"ties": "meet", "ram_armor": False}


@pytest.mark.parametrize("counts", [True, False])
def test_chapter_six_says_that_armor_counts_only_where_it_does(counts):
    book = Workbook(Table().with_rulings({"ram_armor": counts}))
    exercise = book.exercises("ramming").cards[2]
    sp, roll = map(int, re.findall(r"(?:SP|comes up) (\d+)", exercise.prompt.value))
    exercise.reply.value = str(roll + 5 - (0 if counts else sp))
    verdict = words_of(exercise.verdict.value).split("The worked answer")[0]
    assert "Not quite" in verdict
    for said in (verdict, repr(book.recap("ramming")), repr(book.card("ramming"))):
        assert ("subtracts its SP" in said, "armor is ignored" in said) == (counts, not counts)


def test_an_example_under_other_rules_says_so():
    example = {**WALL, "sp": 13, "dice": [20]}
    assert "table" not in repr(Workbook().replay("ram", **example))
    theirs = Workbook(Table().with_rulings({"ram_armor": False})).replay("ram", **example)
    assert re.search(r"(?s)your table's rules.*\n *1\. The 6d6.*\b15 HP", repr(theirs))
    assert "example only" in repr(Workbook().replay("ram", **example, rulings={"ram_armor": False}))


def chart_words(part, key=""):
    if isinstance(part, dict):
        return [words for name, value in part.items() for words in chart_words(value, name)]
    if isinstance(part, list):
        return [words for value in part for words in chart_words(value, key)]
    shown = ("text", "name", "x", "y", "ticktext", "hovertemplate", "hovertext")
    return [part] if key in shown and isinstance(part, str) else []


def raw_keys(part):
    said = [text_of(part)]
    for widget in visible(part):
        said += [getattr(widget, "description", ""), *getattr(widget, "_options_labels", ())]
        if isinstance(widget, Plot) and widget.feed.figure:
            said += chart_words(json.loads(widget.feed.figure))
    return set(RAW_KEY.findall(" ".join(said))) - NAMES.keys()  # A reader types those in a formula.


@pytest.mark.parametrize("question", QUESTIONS)
def test_every_tab_of_a_lab_works_and_shows_no_key(question):
    rulings = {"ram_armor": False, "hits_per": 5}
    lab = Workbook().lab(question, **FEW.get(question, {}), rulings=rulings)
    lab.basis.value = lab.more.value = True
    for title in lab.details.titles.options:
        lab.open_tab(title)
        assert lab.message.value == ""
        assert raw_keys(lab) == set(), title
        if hasattr(page := lab.details.current, "study"):
            assert page.study, page.message.value
            assert page.study.sentence in html.unescape(page.sentence.value)
            assert page.study.figure().data


@pytest.mark.parametrize(
    ("question", "inputs", "label"),
    [
        ("ram", {"target_hp": -1}, "Target's HP: "),
        ("ram", {"house_rules": {"ram_dice": 0}}, "d6 in a ram: "),
        (
            "vehicle-test",
            {"rulings": {"always_succeeds_to": 99, "always_fails_from": 50}},
            "Automatic success",
        ),
    ],
)
def test_an_error_names_the_label_on_screen(question, inputs, label):
    lab = Workbook().lab(question, **inputs)
    assert words_of(lab.message.value).startswith(label)
    assert raw_keys(lab) == set()


@pytest.mark.parametrize("question", ["red-scene", "d100-scene", "red-encounter"])
def test_an_error_in_a_row_counts_from_one(question):
    lab = Workbook().lab(question, tab={"Set-up": {}}, **FEW.get(question, {}))
    lab.form.controls["people"].forms[1].controls["name"].widget.value = ""
    assert words_of(lab.message.value).startswith("Person 2, Name: ")
    assert raw_keys(lab) == set()


@pytest.mark.parametrize("values", ["-5..5", "x", "", "1..9 by 0", "1..999999"])
def test_a_bad_sweep_names_no_key(values):
    lab = Workbook().lab("ram", **WALL, tab={"Sweep": {"vary": {"target_hp": "5..9"}}})
    lab.details.current.axes[0].values.value = values
    assert re.search("vrw-refusal|not allowed", "".join(e.value for e in htmls(lab)))
    assert raw_keys(lab) == set()


def htmls(part):
    return [each for each in visible(part) if isinstance(each, w.HTML)]


def test_a_sweep_of_a_ruling_shows_labels_and_its_csv_keeps_keys():
    vary = {"ram_armor": "all", "target_hp": "5..6"}
    lab = Workbook().lab("ram", **WALL, tab={"Sweep": {"vary": vary}})
    sent = downloads(lab)
    assert "Armor counts in a ram" in text_of(lab)
    assert raw_keys(lab) == set()
    click(lab, "Download CSV")
    assert sent[0].startswith("\ufeffram_armor,target_hp,")


def test_the_banner_gives_a_tables_rules_in_words():
    banner = repr(Workbook(Table().with_settings({"ram_armor": False}, {"jump_dv": 20})))
    assert "Armor counts in a ram: no" in banner
    assert "DV of a jump: 20" in banner
    assert not RAW_KEY.search(banner)


def downloads(lab):
    sent = []
    lab.plot.feed.send = lambda _, buffers=(b"",): sent.append(buffers[0].decode())
    return sent


@pytest.mark.parametrize(
    ("tab", "button"),
    [
        *[("Share", button) for button in ("Save", "Export", "Save picture", "Copy for a forum")],
        *[("Sweep", button) for button in ("Download CSV", "Markdown")],
        *[("Markdown", button) for button in ("Download", "Copy")],
    ],
)
def test_an_answer_that_is_out_of_date_is_not_handed_over(tab, button):
    lab = Workbook().lab("collision-draft", tab={tab: {}})
    sent = downloads(lab)
    click(lab, button)
    assert len(sent) == 1
    lab.set(speed=-1)
    click(lab, button)
    assert len(sent) == 1
    assert "out of date" in text_of(lab.details.widget)
    assert "downloads" not in text_of(lab.details.widget)


def test_a_sweep_that_was_refused_does_not_download_the_last_one():
    lab = Workbook().lab("ram", **WALL, tab={"Sweep": {"vary": {"target_hp": "5..9"}}})
    sent = downloads(lab)
    lab.details.current.axes[0].values.value = "x"
    click(lab, "Download CSV")
    assert sent == []
    assert "no sweep to download" in text_of(lab)


def test_a_sweep_that_is_still_running_says_so():
    async def hurry():
        vary = {"base": "1..100", "range_m": "1..100"}
        lab = Workbook().lab("weapons-compared", tab={"Sweep": {"vary": vary}})
        sent = downloads(lab)
        click(lab, "Download CSV")
        said = text_of(lab)
        lab.dispose()
        return sent, "isn't done" in said

    assert as_in_a_kernel(hurry()) == ([], True)


def test_the_table_editor_saves_nothing_while_it_shows_a_refused_value(tmp_path):
    editor = Workbook(path=tmp_path / "table.toml").table_editor()
    editor.settings.controls["ram_dice"].box.value = -3
    editor.save.click()
    assert "-3 is not allowed" in text_of(editor)
    assert not (tmp_path / "table.toml").exists()
