"""On the site, what was undone or removed outlasts a reload, and Resume stays the reader's own."""

from playwright.sync_api import expect
from visitor import open_tab, press, type_in

from rules_lib._workbook.files.examples import examples
from rules_lib._workbook.files.link import to_link
from rules_lib._workbook.files.scenario import to_text

CHAPTER = "08_at_the_table.html"


def earlier_scenes(visitor):
    return visitor.labs.first.get_by_label("Earlier scenes")


def another_tab(visitor, address):
    return visitor.in_another_tab(address).page.locator(".vrw-scene").first


def test_a_removed_person_and_an_undone_step_come_back_after_a_reload(visitor):
    visitor.open(CHAPTER)
    scene = visitor.labs.first
    open_tab(scene, "Set-up")
    people = scene.locator(".vrw-list").last
    type_in(people, "Name", "Mags")
    expect(scene.locator(".vrw-board")).to_contain_text("Mags")
    press(people, "Remove this person")
    press(scene, "Roll it", "End turn")
    expect(scene.locator(".vrw-answer")).to_contain_text("Round 1")
    expect(scene.locator(".vrw-answer")).not_to_contain_text("Sarge")
    board = scene.locator(".vrw-board").inner_text()
    assert "Mags" not in board
    press(scene, "Undo")
    expect(scene.locator(".vrw-answer")).to_contain_text("Sarge")
    visitor.reload()
    expect(earlier_scenes(visitor)).to_contain_text("1 step, 1 undone")
    press(scene, "Resume", "Redo")
    expect(scene.locator(".vrw-board")).to_have_text(board, use_inner_text=True)
    open_tab(scene, "Set-up")
    press(people, "Bring back")
    expect(scene.locator(".vrw-answer")).to_contain_text("Roll Initiative for Mags")


def test_other_tabs_scenes_are_listed_at_once_and_a_linked_one_isnt_picked(visitor):
    visitor.open(CHAPTER)
    picked = earlier_scenes(visitor).locator("option:checked")
    press(another_tab(visitor, visitor.url + CHAPTER), "Roll it")
    expect(picked).to_contain_text("1 step ·")
    ramp = examples()["08-the-ramp"]
    press(another_tab(visitor, to_link(visitor.url, to_text(ramp))), "Restart", "Roll it")
    for _ in ("at once", "after a reload"):
        expect(earlier_scenes(visitor).locator("option").last).to_contain_text(ramp.title)
        expect(picked).to_contain_text("Getaway, Cruiser")
        visitor.reload()
