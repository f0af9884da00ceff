"""One cast on the site: balanced, reloaded, played and asked about."""

import re

from accessible import faults
from playwright.sync_api import expect
from visitor import open_tab, press, type_in

CUT_OFF = """(tab) => [...tab.querySelectorAll(".vrw-card select")].filter((menu) => {
  const natural = Object.assign(menu.cloneNode(), { textContent: "" });
  natural.append(menu.selectedOptions[0].cloneNode(true));
  natural.style.cssText = "width: auto; min-width: 0; position: absolute";
  menu.after(natural);
  const wanted = natural.offsetWidth;
  natural.remove();
  return wanted > menu.offsetWidth + 1;
}).map((menu) => menu.value)"""


def test_a_cast_outlasts_a_reload_and_is_played(visitor):
    visitor.open("08_at_the_table.html")
    odds = visitor.labs.nth(1)
    press(odds, "Change the cast")
    type_in(odds.locator(".vrw-list").first, "Name", "Van")
    press(odds, "Bike and rider")
    expect(odds.locator(".vrw-answer")).to_contain_text("The pursuers (Cruiser and Bike) win")
    expect(odds).to_contain_text("Kept in")
    visitor.reload()
    press(odds, "Resume")
    expect(odds.locator(".vrw-answer")).to_contain_text("the quarry (Van) wins")
    expect(odds.get_by_role("button", name="Resume")).to_be_hidden()
    press(odds, "Play it")
    scene = odds.locator(".vrw-scene")
    press(scene, "Roll it")
    expect(scene.locator(".vrw-board")).to_contain_text("Rider")
    press(scene, "What are the odds?")
    expect(scene).to_contain_text("From where a scene stands. Round 1.")
    expect(scene.get_by_role("button", name="Stop")).to_be_hidden(timeout=120_000)
    assert faults(visitor.page) == []


def test_on_a_phone_the_ranking_opens_in_view_and_so_does_resume_after_a_reload(visit, host):
    visitor = visit(host.url, width=390, height=800, service_workers="block")
    visitor.open("08_at_the_table.html")
    scene = visitor.labs.first
    press(scene, "Roll it")
    ask = scene.get_by_role("button", name="Best move?")
    ask.evaluate("(button) => button.scrollIntoView({ block: 'end' })")
    ask.click()
    expect(scene.locator(".vrw-move").first).to_be_in_viewport()
    open_tab(scene, "Set-up")
    scene.get_by_role("button", name="Add person").scroll_into_view_if_needed()
    visitor.reload()
    resume = scene.get_by_role("button", name="Resume")
    expect(resume).to_be_in_viewport()
    scene.get_by_role("button", name="Restart").evaluate("(button) => button.scrollIntoView()")
    expect(resume).to_be_in_viewport()


def test_no_menu_in_a_set_up_is_cut_off(visitor):
    visitor.open("08_at_the_table.html")
    for scene in visitor.page.locator(".vrw-scene").all():
        open_tab(scene, "Set-up")
        scene.get_by_role("button", name="More").first.click()
        expect(scene.locator(".vrw-card").first).to_contain_text(re.compile("Windows|Traits"))
        for width in (1366, 390):
            visitor.page.set_viewport_size({"width": width, "height": 900})
            assert scene.evaluate(CUT_OFF) == []
    assert faults(visitor.page) == []
