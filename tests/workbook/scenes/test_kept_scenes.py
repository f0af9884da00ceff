"""A scene is on disk after every step, and nothing overwrites it."""

import pytest
from browser import Reader, jupyterlab
from playwright.sync_api import expect

from rules_lib import Workbook, load
from rules_lib.workbook.files.examples import examples


def steps_kept(folder):
    return sorted(len(load(file).inputs["steps"]) for file in folder.glob("*.toml"))


def play(lab, steps):
    for _ in range(steps):
        (lab.panel.close if lab.answer.results["round"] else lab.panel.go).click()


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
    lab.take_on(examples()["08-the-ramp"])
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


@pytest.mark.browser
def test_a_scene_outlasts_the_server(browser, tmp_path):
    def sitting(server):
        reader = Reader(browser, server)
        reader.open("08_at_the_table.ipynb")
        reader.run_all()
        reader.wait_for_charts(3)
        return reader, reader.labs.first

    with jupyterlab(tmp_path) as server:
        reader, lab = sitting(server)
        lab.get_by_label("Your own dice, if").fill("9 5 2 2")
        lab.get_by_role("button", name="Roll it").click()
        lab.get_by_role("button", name="End turn").click()
        expect(lab.locator(".vrw-answer")).to_contain_text("Round 1. Jolt")
        expect(lab).to_contain_text("Kept in")
        reader.close()
    with jupyterlab(tmp_path) as server:
        reader, lab = sitting(server)
        lab.get_by_role("button", name="Resume").click()
        expect(lab.locator(".vrw-answer")).to_contain_text("Round 1. Jolt")
        assert reader.errors == []
        reader.close()
