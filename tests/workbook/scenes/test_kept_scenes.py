"""A scene is on disk after every step, and nothing overwrites it."""

import shutil
from pathlib import Path

import pytest
from browser import Reader, jupyterlab, write_notebook
from helpers import click, excerpt, text_of, visible
from playwright.sync_api import expect

from rules_lib import Workbook, load
from rules_lib._workbook.files import kept_scenes
from rules_lib._workbook.files.examples import examples
from rules_lib._workbook.files.scenario import to_text

FORMAT_2 = Path(__file__).parents[2] / "format_2"
SPY = {"name": "Spy", "ref": 9}


def steps_kept(folder):
    return sorted(len(load(file).inputs["steps"]) for file in folder.glob("*.toml"))


def play(lab, steps):
    for _ in range(steps):
        (lab.panel.close if lab.answer.results["round"] else lab.panel.go).click()


def new_lab(question="red-scene"):
    return Workbook().lab(question, seed=1)


def listed(lab):
    return [label.split(" · ")[-2] for label, file in lab.keeper.menu.options if file]


def resumed(question="red-scene", steps=None):
    """A new lab, as after a reload, that has resumed the latest scene or the one of `steps`."""
    lab = new_lab(question)
    if steps:
        lab.keeper.versions.value = True
        (lab.keeper.menu.label,) = (s for s, _ in lab.keeper.menu.options if f"· {steps} ·" in s)
    lab.keeper.resume.click()
    return lab


@pytest.mark.parametrize("question", ["red-scene", "d100-scene"])
def test_a_scene_is_kept_at_every_step_and_can_be_resumed(question, scenes_folder):
    lab = Workbook().lab(question, rulings={"ties": "meet", "hits": "flat"})
    assert not scenes_folder.exists()
    for steps in (1, 2, 3):
        play(lab, 1)
        assert steps_kept(scenes_folder) == [steps]
    later = Workbook().lab(question)
    assert "3 steps" in later.keeper.menu.label
    later.keeper.resume.click()
    assert repr(later.answer) == repr(lab.answer)


def test_a_step_is_kept_before_it_is_shown(scenes_folder):
    lab, kept = new_lab(), []
    lab.sentence.observe(lambda _: kept.append(steps_kept(scenes_folder)), "value")
    play(lab, 2)
    lab.undo(1)
    assert kept == [[1], [2], [1]]


def test_two_tabs_never_overwrite_each_other(scenes_folder):
    first = Workbook().lab("red-scene")
    play(first, 2)
    second = Workbook().lab("red-scene")
    second.keeper.resume.click()
    play(second, 3)
    play(first, 1)
    assert steps_kept(scenes_folder) == [3, 5]


def test_restarting_or_opening_another_keeps_the_earlier_scene(scenes_folder):
    lab = Workbook().lab("red-scene")
    play(lab, 4)
    lab.restart_button.click()
    play(lab, 2)
    lab.open_answer(examples()["08-the-ramp"])
    assert steps_kept(scenes_folder) == [2, 4]
    assert [label.split(" · ")[1] for label, _ in lab.keeper.menu.options] == ["2 steps", "4 steps"]


def test_a_set_up_and_its_title_are_kept_before_any_step(scenes_folder):
    lab = Workbook().lab("d100-scene")
    lab.set(wind=3)
    lab.details.open("Share").title.value = "Saturday"
    (kept,) = map(load, scenes_folder.iterdir())
    assert (kept.inputs["wind"], kept.title) == (3, "Saturday")


def test_play_goes_on_with_a_warning_if_the_scene_cant_be_kept(scenes_folder):
    scenes_folder.write_text("not a folder")
    lab = Workbook().lab("red-scene")
    play(lab, 2)
    assert len(lab.answer.inputs["steps"]) == 2
    assert "being kept" in lab.keeper.message.value


def test_a_damaged_file_is_reported_and_left_alone(scenes_folder):
    scenes_folder.mkdir()
    (scenes_folder / "red-scene-x.toml").write_text("[[")
    lab = Workbook().lab("red-scene")
    lab.keeper.resume.click()
    assert "valid TOML" in lab.keeper.message.value
    play(lab, 1)
    assert (scenes_folder / "red-scene-x.toml").read_text() == "[["


@pytest.mark.parametrize("question", ["red-scene", "d100-scene"])
@pytest.mark.parametrize("undone", [1, 3, 4])
def test_undone_steps_can_be_redone_after_a_reload(question, undone):
    lab = new_lab(question)
    play(lab, 4)
    whole = to_text(lab.answer)
    for _ in range(undone):
        lab.undo_button.click()
    later = resumed(question)
    assert len(later.played) == 4 - undone
    for _ in range(undone):
        later.redo_button.click()
    assert (to_text(later.answer), later.redo_button.disabled) == (whole, True)
    assert to_text(resumed(question).answer) == whole


@pytest.mark.parametrize("reloaded", [False, True])
@pytest.mark.parametrize("instead", ["a step", "a change to the cast", "other steps from code"])
def test_going_another_way_after_undo_keeps_the_first_way(instead, reloaded):
    lab = new_lab()
    play(lab, 4)
    whole = to_text(lab.answer)
    lab.undo(3)
    lab = resumed() if reloaded else lab
    if instead == "a step":
        lab.take(lab.answer.asked.step_type.read({"action": "take-out", "target": "Vex"}))
    elif instead == "a change to the cast":
        lab.open_tab("Set-up")
        lab.form.controls["people"]._rows[0][1].children[-1].click()
    else:
        lab.set(steps=[{"action": "roll-initiative", "dice": [1, 2, 3, 4]}])
    assert to_text(resumed().answer) == to_text(lab.answer)
    first_way = resumed(steps="1 step, 3 undone")
    for _ in range(3):
        first_way.redo_button.click()
    assert to_text(first_way.answer) == whole


@pytest.mark.parametrize("example", ["08-the-ramp", "08-the-muddy-track"])
def test_a_whole_game_is_redone_with_the_same_dice(example):
    game = examples()[example]
    lab = new_lab(game.question)
    lab.set(**game.inputs)
    whole = to_text(lab.answer)
    lab.undo(len(lab.played) - 1)
    later = resumed(game.question)
    for _ in game.inputs["steps"][1:]:
        later.redo_button.click()
    assert to_text(later.answer) == whole


def test_undo_and_redo_alone_make_no_more_scenes(scenes_folder):
    lab = new_lab()
    play(lab, 3)
    lab.undo(2)
    lab.redo()
    lab.redo()
    play(lab, 1)
    assert listed(new_lab()) == ["4 steps"]
    assert resumed().redo_button.disabled


@pytest.mark.parametrize("question", ["red-scene", "d100-scene"])
def test_one_game_is_listed_once_and_its_earlier_versions_on_request(question):
    play(new_lab(question), 2)
    play(resumed(question), 2)
    lab = resumed(question)
    lab.undo(1)
    lab.open_tab("Set-up")
    lab.form.controls["people"].forms[0].controls["skill"].box.value = 9
    assert listed(lab) == []
    lab.restart()
    lab.redo_all()
    play(lab, 1)
    later = new_lab(question)
    assert listed(later) == ["6 steps"]
    later.keeper.versions.value = True
    assert listed(later) == [
        "6 steps",
        "4 steps, 1 undone",
        "3 steps, 1 undone",
        "4 steps",
        "2 steps",
    ]
    lab.restart()
    play(lab, 1)
    assert listed(new_lab(question)) == ["1 step", "6 steps"]


def test_a_game_that_comes_back_from_its_odds_is_the_same_game():
    lab = new_lab()
    play(lab, 2)
    click(lab, "What are the odds?")
    lab.lab_slot.widget.children[0]._play_above.click()
    play(lab, 1)
    assert listed(new_lab()) == ["3 steps"]


def test_neither_a_share_nor_the_kept_file_holds_an_undone_step():
    lab = new_lab()
    play(lab, 1)
    seen = to_text(lab.answer)
    lab.take(lab.answer.asked.step_type.read({"action": "add-person", "person": SPY}))
    lab.undo(1)
    assert to_text(resumed().answer) == seen
    assert lab.keeper.file.read_text() == f"# Round 1\n{seen}"


@pytest.mark.parametrize("damage", ["[[", "format = 2", "format = 2\nsteps = [7]"])
def test_damaged_undone_steps_are_reported_and_the_scene_still_opens(damage):
    lab = new_lab()
    lab.set(steps=[{"action": "roll-initiative"}])
    lab.undo(1)
    lab.keeper.file.with_suffix(".undone").write_text(damage)
    later = resumed()
    assert "can't be brought back" in text_of(later.keeper.widget)
    assert to_text(later.answer) == to_text(lab.answer)


def test_a_scene_that_the_release_kept_is_resumed(scenes_folder):
    scenes_folder.mkdir()
    old = FORMAT_2 / "migrated-scene.toml"
    shutil.copy(old, scenes_folder / "red-scene-2026-03-01-1900-0a1b2c3d.toml")
    lab = resumed()
    assert lab.played
    assert (repr(lab.answer.steps), lab.redo_button.disabled) == (repr(load(old).steps), True)


def test_play_on_an_opened_scene_is_kept_but_isnt_what_resume_offers():
    own, opened = new_lab(), new_lab()
    play(own, 2)
    opened.open_answer(examples()["08-the-ramp"])
    opened.take(own.answer.asked.step_type.read({"action": "add-person", "person": SPY}))
    assert to_text(resumed().answer) == to_text(own.answer)
    later = resumed(steps=f"{len(opened.played)} steps")
    assert to_text(later.answer) == to_text(opened.answer)
    later.undo(1)  # They chose it and played on, so now it is theirs.
    assert to_text(resumed().answer) == to_text(later.answer)


def test_resume_picks_nothing_for_a_reader_with_no_scene_of_their_own():
    opened = new_lab()
    opened.open_answer(examples()["08-the-ramp"])
    opened.restart()
    play(opened, 1)
    later = resumed()
    assert (later.played, listed(later)) == ((), ["1 step"])
    assert "Choose one of the Earlier scenes" in text_of(later)
    opened.start_new()
    opened.tell(opened.told.model_copy(update={"title": "Mine"}))
    assert resumed().told.title == "Mine"


def test_looking_at_a_scene_or_changing_the_table_keeps_nothing(scenes_folder):
    book = Workbook()
    book.lab("red-scene")
    opened = book.lab("red-scene")
    opened.open_answer(examples()["08-the-ramp"])
    opened.undo(2)
    opened.redo()
    book.use(book.table.with_rulings({"ties": "meet"}))
    assert not scenes_folder.exists()


def test_another_tabs_scenes_are_listed_as_they_arrive():
    here, there = new_lab(), new_lab()
    play(here, 1)
    assert here.keeper.resume not in visible(here)
    for steps in (2, 3):
        there.restart()
        play(there, steps)
    kept_scenes.arrived()
    assert listed(here) == ["3 steps", "2 steps"]
    here.keeper.menu.index = 1
    there.restart()
    play(there, 4)
    kept_scenes.arrived()
    here.keeper.others.value = True
    click(here, "Resume")
    assert len(here.played) == 2


def test_no_scene_is_too_old_to_be_listed(monkeypatch):
    monkeypatch.setattr(kept_scenes, "MOST_DESCRIBED", 1)
    lab = new_lab()
    for steps in (1, 2):
        play(lab, steps)
        lab.restart()
    lab.keeper.menu.index = 1
    lab.keeper.resume.click()
    assert len(lab.played) == 1


def test_a_scene_outlasts_the_server(browser, tmp_path):
    def sitting(server):
        reader = Reader(browser, server)
        write_notebook(
            server.folder / "scene.ipynb", *excerpt("08_at_the_table.ipynb", "book.lab(")
        )
        reader.open("scene.ipynb")
        reader.run_all()
        reader.wait_for_charts(1)
        return reader, reader.labs.first

    with jupyterlab(tmp_path) as server:
        reader, lab = sitting(server)
        lab.get_by_label("Your own dice, if").fill("9 5 2 2")
        lab.get_by_role("button", name="Roll it").click()
        lab.get_by_role("button", name="End turn").click()
        expect(lab.locator(".vrw-answer")).to_contain_text("Round 1. Jolt")
        lab.get_by_role("button", name="Undo").click()
        expect(lab.locator(".vrw-answer")).to_contain_text("Round 1. Sarge")
        expect(lab).to_contain_text("Kept in")
        reader.close()
    with jupyterlab(tmp_path) as server:
        reader, lab = sitting(server)
        lab.get_by_role("button", name="Resume").click()
        expect(lab.locator(".vrw-answer")).to_contain_text("Round 1. Sarge")
        lab.get_by_role("button", name="Redo").click()
        expect(lab.locator(".vrw-answer")).to_contain_text("Round 1. Jolt")
        assert reader.errors == []
        reader.close()
