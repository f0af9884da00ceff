"""Getting around the site with no mouse, and opening a link that takes long."""

import re

import pytest
from accessible import faults, make_dark_and_wide
from helpers import written
from playwright.sync_api import expect

from rules_lib import ask
from rules_lib._workbook.files.link import to_link
from rules_lib._workbook.files.scenario import to_text
from rules_lib._workbook.topics import question_named

IS_PLAIN_TO_SEE = """(el) => {
  const { outlineStyle, outlineWidth } = getComputedStyle(el);
  const [{ x, y, width, height }] = el.getClientRects();
  const uppermost = document.elementFromPoint(x + width / 2, y + Math.min(height / 2, 10));
  return outlineStyle !== "none" && parseFloat(outlineWidth) > 0 && el.contains(uppermost);
}"""
A_WALL = 'format = 3\nquestion = "ram"\ntitle = "A wall"\n[inputs]\nvehicle = "av-4"\n'


def tab_to(control, key="Tab"):
    """Every stop on the way must show where the focus is."""
    page = control.page
    control.wait_for(state="attached")
    for _ in range(60):
        page.keyboard.press(key)
        here = page.locator(":focus")
        assert here.evaluate(IS_PLAIN_TO_SEE), here.evaluate("el => el.outerHTML")
        if control.evaluate("el => el === document.activeElement"):
            return
    pytest.fail(f"{key} never reached {control}")


def button(part, name):
    return part.get_by_role("button", name=name, exact=True).first


def use(part, name, key="Tab"):
    tab_to(button(part, name), key)
    part.page.keyboard.press("Enter")


def test_a_chapter_works_by_keyboard_alone(visit, host, tmp_path):
    visitor = visit(host.url, width=390, height=800, service_workers="block")
    visitor.open("06_ramming.html")
    page, keys, lab = visitor.page, visitor.page.keyboard, visitor.labs.first
    body = page.locator("body")
    assert not [path for path, _ in host.requests if re.search("search|sections|snowball", path)]
    use(body, "Skip to the text")
    expect(page.get_by_role("main")).to_be_focused()

    tab_to(page.get_by_role("searchbox"), "Shift+Tab")
    keys.type("can I shoot out the tires?")
    found = page.locator("#site-found a").first
    expect(found).to_have_attribute("href", re.compile("^07_shooting_at_vehicles.html#"))
    keys.press("ArrowDown")
    expect(found).to_be_focused()
    assert faults(page) == []
    keys.press("Escape")
    expect(found).to_be_hidden()

    use(body, "Sections", "Shift+Tab")
    tab_to(page.get_by_role("link", name="Both sides pay", exact=True))
    keys.press("Enter")
    expect(page.locator("#site-sections")).to_be_hidden()
    expect(page.get_by_role("heading", name="Both sides pay")).to_be_in_viewport()

    slider = lab.get_by_role("slider", name="Target's HP")
    tab_to(slider)
    keys.press("ArrowLeft")
    # 6d6 is over 23 in 13,035 of its 46,656 ways.
    expect(lab.locator(".vrw-answer")).to_contain_text("27.9%")
    expect(slider).to_be_focused()
    use(lab, "Table, tools and sharing")
    expect(button(lab, "Table, tools and sharing")).to_have_attribute("aria-expanded", "true")
    tab_to(lab.locator(".vrw-scrolls"))
    keys.press("End")
    page.wait_for_function("document.activeElement.scrollTop > 0")
    use(lab, "Solve", "Shift+Tab")
    expect(button(lab, "Solve")).to_have_attribute("aria-pressed", "true")
    use(lab, "Add a goal")
    use(lab, "Remove the last")
    expect(button(lab, "Remove the last")).to_be_hidden()
    expect(lab.locator(".vrw-study :focus")).to_have_count(1)
    expect(lab.locator(".vrw-progress:visible")).to_have_count(0)
    assert faults(page) == []

    use(lab, "Share", "Shift+Tab")
    with page.expect_file_chooser() as chooser:
        tab_to(button(lab, "Open a file"))
        keys.press("Space")
    chooser.value.set_files(written(tmp_path, A_WALL + 'target = "cover"\ntarget_hp = 30\n'))
    expect(lab.locator(".vrw-heading")).to_contain_text("A wall")
    expect(lab.locator(":focus")).to_have_count(1)
    expect(page.locator("[rel=prev]")).to_have_attribute("href", "05_driving.html")
    expect(page.locator("[rel=next]")).to_have_attribute("href", "07_shooting_at_vehicles.html")


def test_a_long_pursuits_link_shows_a_rough_figure_and_progress(visitor):
    short = ask("red-encounter", **question_named("red-encounter").example, fights=100)
    visitor.open(to_link(visitor.url, to_text(short).replace("fights = 100", "fights = 100000")))
    lab = visitor.labs.first
    expect(lab.locator(".vrw-answer")).to_contain_text("±")
    expect(lab).to_contain_text("of 100,000 fights")
    expect(lab.get_by_role("progressbar")).to_be_visible()
    assert faults(visitor.page) == []
    button(lab, "Stop").press("Enter")
    expect(lab.get_by_role("progressbar")).to_be_hidden()
    expect(lab.locator(":focus")).to_have_count(1)
    button(lab, "Change the cast").press("Enter")
    button(lab, "Step through it").press("Enter")
    expect(lab.locator(".vrw-board")).to_be_visible()
    make_dark_and_wide(visitor.page)
    assert faults(visitor.page) == []


# As Chromium behaves with cookies blocked, or in the frame of a site that may keep nothing.
NO_STORAGE = """const deny = () => { throw new DOMException("Denied.", "SecurityError"); };
for (const name of ["sessionStorage", "localStorage", "caches"]) {
  Object.defineProperty(globalThis, name, { get: deny });
}
Object.defineProperty(navigator, "serviceWorker", { get: deny });
IDBFactory.prototype.open = deny;"""


def test_with_no_storage_the_labs_start_and_searching_doesnt_scroll_the_page(visit, host):
    visitor = visit(host.url)
    page = visitor.page
    page.add_init_script(NO_STORAGE)
    visitor.open("05_driving.html")
    expect(page.locator(".still")).to_have_count(0)
    expect(visitor.labs.first.locator(".main-svg").first).to_be_visible()

    page.evaluate("scrollTo(0, 600)")
    box = page.locator("#site-search input").bounding_box()
    page.mouse.click(box["x"] + 20, box["y"] + 10)  # A locator's own click would scroll first.
    page.keyboard.type("ramming", delay=50)
    expect(page.locator("#site-found a").first).to_be_visible()
    assert page.evaluate("scrollY") == 600
