"""The chapters in real JupyterLab. The `reader` fixture fails on any script error."""

import re
import urllib.error
import urllib.request

import pytest
from browser import PATIENCE_MS, PICTURE, TOOLS, Reader, jupyterlab, write_notebook
from helpers import NASTY, cells, each_chapter, excerpt, nasty_answer
from playwright.sync_api import expect

from rules_lib import load, save


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    (settings := home / "config" / "labconfig").mkdir(parents=True)
    (settings / "page_config.json").write_text('{"exposeAppInBrowser": true}')
    with jupyterlab(home) as running:
        yield running


@pytest.fixture(scope="module")
def shared_reader(browser, server):
    """The tests share one page, since JupyterLab is slow to load. Each has its own kernel."""
    reader = Reader(browser, server)
    yield reader
    reader.close()


@pytest.fixture
def reader(shared_reader):
    shared_reader.errors.clear()
    shared_reader.outside.clear()
    yield shared_reader
    problems = [*shared_reader.errors, *shared_reader.outside]
    shared_reader.close_notebooks()
    assert problems == []


def labs_in(cell):
    return cell.source.count("book.lab(") + cell.source.count("book.gallery(")


def picture(lab):
    return lab.locator(PICTURE).first


def move_a_control(lab):
    """Move the first slider or menu that changes the answer, and see sentence and chart follow."""
    lab.scroll_into_view_if_needed()
    sentence, drawn = lab.locator(".vrw-answer").text_content(), picture(lab).inner_html()
    for control in lab.locator(".vrw-inputs :is(.noUi-handle, select):visible").all():
        for key in ("ArrowDown", "End", "Home"):
            control.press(key)
            lab.page.wait_for_timeout(300)
            if (
                lab.locator(".vrw-answer").text_content() != sentence
                and picture(lab).inner_html() != drawn
            ):
                return
    pytest.fail(f"Nothing changed the answer: {sentence}")


def press(lab, *labels):
    for label in labels:
        lab.get_by_role("button", name=label, exact=True).click()


def play_a_step(lab):
    lab.scroll_into_view_if_needed()
    sentence, drawn = lab.locator(".vrw-answer").text_content(), picture(lab).inner_html()
    press(lab, "Roll it" if "Initiative" in sentence else "End round")
    expect(lab.locator(".vrw-answer")).not_to_have_text(sentence)
    expect(picture(lab)).not_to_have_js_property("innerHTML", drawn)
    press(lab, "Undo")
    expect(lab.locator(".vrw-answer")).to_have_text(sentence)


@each_chapter
def test_a_chapter_runs_and_responds(reader, path):
    reader.open(path.name)
    reader.run_all()
    reader.wait_for_charts(sum(labs_in(cell) for cell in cells(path, "code")))
    for lab in reader.labs.all():
        expect(lab.locator(".vrw-refusal")).to_have_count(0)
        (play_a_step if "vrw-scene" in lab.get_attribute("class") else move_a_control)(lab)
    complaints = reader.notebook.locator("[data-mime-type='application/vnd.jupyter.stderr']")
    lines = "".join(complaints.all_text_contents()).splitlines()
    assert [line for line in lines if "Interrupt to stop" not in line] == []  # A slow machine's.


def test_typing_rolling_and_guessing(reader):
    scratch_notebook(reader, *excerpt("02_speed_bands.ipynb", "book.lab(", "book.guess("))
    reader.wait_for_charts(1)
    ladder = reader.labs.first
    for typed, shown in (("20.5", "20.5 km/h (12.7 mph) is band 2"), ("-3", "-3 is not allowed")):
        ladder.locator("input[type=number]").fill(typed)
        ladder.locator("input[type=number]").press("Enter")
        reader.page.wait_for_timeout(500)  # Time for a snapping slider to spoil it.
        expect(ladder).to_contain_text(shown)
    guess = reader.notebook.locator(".vrw-quiz").first
    guess.get_by_label("The Dirt bike").check()
    expect(guess).to_contain_text("Right.")


def test_reading_a_total_as_two_sixes_is_one_click(reader):
    scratch_notebook(
        reader, *excerpt("07_shooting_at_vehicles.ipynb", "ganger =", "**ganger, turns=6")
    )
    reader.wait_for_charts(1)
    lab = reader.labs.filter(has_text="45.8%")
    expect(lab).to_contain_text("Left out: the effects of Critical Injuries")
    lab.get_by_label("Or your own dice").fill("7 19")
    lab.get_by_label("Or your own dice").press("Enter")
    lab.get_by_role("button", name="The 19 had two sixes").click()
    expect(lab).to_contain_text("They are at 27 HP")
    expect(lab.get_by_label("Or your own dice")).to_have_value("7 6+6+3+2+2")


def test_the_charts_come_back(reader):
    reader.load("00_start_here.ipynb")
    count = sum(
        labs_in(cell) for cell in cells(reader.server.folder / "00_start_here.ipynb", "code")
    )

    def works():
        reader.wait_for_charts(count)
        reader.labs.first.get_by_role("button", name="Roll ×100").click()
        expect(reader.labs.first.locator(".legend")).to_contain_text("Your rolls")
        expect(reader.notebook.locator(".vrw-cut-off")).to_have_count(0)

    reader.run_all()
    works()
    reader.menu("File", "Save Notebook")
    expect(reader.page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)
    reader.load("00_start_here.ipynb")
    works()
    for again in ("Run Selected Cell and Do not Advance", "Run All Cells"):
        reader.notebook.locator(".cm-content", has_text="book.lab(").first.click()
        reader.menu("Run", again)
        expect(reader.notebook.locator(".legend", has_text="Your rolls")).to_have_count(0)
        works()
    reader.menu("Edit", "Clear Outputs of All Cells")
    reader.wait_for_charts(0)
    reader.run_all()
    works()
    reader.menu("Kernel", "Restart Kernel and Run All Cells…")
    reader.page.get_by_role("button", name="Confirm Kernel Restart").click()
    expect(reader.notebook.locator(".legend", has_text="Your rolls")).to_have_count(0)
    works()
    reader.notebook.get_by_role("link", name="1. Handling").first.click()
    expect(reader.page).to_have_title(re.compile("01_handling"))
    reader.wait_for_kernel("01_handling.ipynb")
    reader.run_all()
    reader.wait_for_charts(3)
    assert reader.page.locator("script[src^='blob:']").count() == 1


def expect_to_land_on(chapter, rule):
    marked = chapter.locator(".vrw-rule[style*=outline]")
    expect(marked).to_contain_text(rule, timeout=PATIENCE_MS)
    expect(marked).to_be_in_viewport()


def test_a_search_result_lands_on_its_rule(reader):
    reader.open("12_reference.ipynb")
    reader.run_all()
    search = reader.notebook.locator(".vrw-search")
    search.get_by_role("textbox").fill("can I shoot out the tires?")
    expect(search.locator(".vrw-rule").first).to_contain_text("Weak spots")
    search.get_by_role("link").first.click()
    expect(reader.page).to_have_title(re.compile("07_shooting"))
    expect_to_land_on(reader.notebook, "Weak spots")


def test_a_search_result_lands_on_its_rule_in_read(browser, tmp_path):
    with jupyterlab(tmp_path, "read") as server:
        reader = Reader(browser, server, width=390)
        page = reader.page
        page.goto(f"{server.url}/voila/render/12_reference.ipynb?token={server.token}")
        search = page.locator(".vrw-search")
        search.get_by_role("textbox").fill("can I shoot out the tires?")
        expect(search.locator(".vrw-rule").first).to_contain_text("Weak spots")
        with reader.context.expect_page() as opened:
            search.get_by_role("link").first.click()
        page = opened.value
        page.set_default_timeout(PATIENCE_MS)
        page.locator(".vrw-quiz").last.wait_for()
        page.locator(PICTURE).last.wait_for()  # The labs above it have taken their room.
        expect_to_land_on(page, "Weak spots")
        reader.context.close()


def test_a_saved_chapter_reopens_without_errors_once_its_kernel_is_gone(browser, tmp_path):
    chapter = "01_handling.ipynb"
    with jupyterlab(tmp_path) as server:
        reader = Reader(browser, server)
        reader.open(chapter)
        reader.run_all()
        reader.wait_for_charts(3)
        reader.menu("File", "Save Notebook")
        expect(reader.page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)
        reader.context.close()
    saved = (server.folder / chapter).read_text("utf-8").count("jupyter.widget-view")
    assert saved >= 3
    with jupyterlab(tmp_path) as server:
        reader = Reader(browser, server)
        reader.open(chapter)
        expect(reader.notebook.get_by_text("This lab is asleep")).to_have_count(saved)
        expect(reader.notebook).not_to_contain_text("model not found")
        reader.run_all()
        reader.wait_for_charts(3)
        expect(reader.notebook).not_to_contain_text("asleep")
        assert reader.errors == []
        reader.close()


def test_the_server_wants_its_token(server):
    assert len(server.token) >= 32
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
            f"{server.url}/api/contents"
        )


def scratch_notebook(reader, *sources):
    sources = ["from rules_lib import Workbook\nbook = Workbook()", *sources]
    write_notebook(reader.server.folder / "scratch.ipynb", *sources)
    reader.open("scratch.ipynb")
    reader.run_all()


def test_sharing_reaches_the_browser(reader, tmp_path):
    reader.context.grant_permissions(["clipboard-read", "clipboard-write"])
    save(nasty_answer(), tmp_path / "theirs.toml")
    scratch_notebook(
        reader, "book.lab('vehicle-card')", f"book.ask('coasting', current=1, title={NASTY!r})"
    )
    reader.wait_for_charts(1)
    lab, page = reader.labs.first, reader.page
    press(lab, TOOLS, "Share")
    with page.expect_file_chooser() as chooser:
        lab.get_by_role("button", name="Open a file").click()
    chooser.value.set_files(tmp_path / "theirs.toml")
    for place in (".vrw-heading", ".vrw-answer", ".vrw-notes"):
        expect(lab.locator(place)).to_contain_text(NASTY)
    expect(picture(lab)).to_contain_text(NASTY[:13])  # The rest wraps.
    expect(reader.notebook.locator(".vrw-heading").last).to_contain_text(NASTY)
    expect(reader.notebook.locator(".jp-OutputArea :is(img, mjx-container)")).to_have_count(0)
    files = {}
    for label in ("Save", "Export", "Save picture"):
        with page.expect_download() as download:
            press(lab, label)
        files[label] = download.value.path()
    assert load(files["Save"]).title == load(files["Export"]).title == NASTY
    assert files["Save picture"].read_bytes().startswith(b"\x89PNG")
    press(lab, "Copy for a forum")
    page.wait_for_function(
        "navigator.clipboard.readText().then(text => text.includes('question = '))"
    )


def test_a_double_click_plays_one_step(reader):
    begun = [{"action": "roll-initiative", "dice": [9, 5, 2, 2]}]
    scratch_notebook(reader, f"book.lab('red-scene', steps={begun})")
    lab = reader.labs.first
    lab.get_by_role("button", name="End turn").dblclick()
    press(lab, "Log")  # The kernel answers in order, so a second step would come before this.
    expect(lab.locator(".vrw-tabs .vrw-steps")).to_contain_text("Initiative")
    expect(lab.locator(".vrw-answer")).to_contain_text("Round 1. Jolt")
    press(lab, "End turn")
    expect(lab.locator(".vrw-answer")).to_contain_text("Round 1. Vex")


def test_a_chapters_text_follows_a_ruling_that_is_made_the_tables(reader):
    lab_with_armor = "lab = book.lab('ram', sp=13); lab.basis.value = True; lab"
    scratch_notebook(
        reader, "book", "book.card('ramming')", lab_with_armor, "book.recap('ramming')"
    )
    reader.wait_for_charts(1)
    lab, texts = reader.labs.first, reader.notebook.locator(".jp-RenderedHTML")
    expect(texts).to_contain_text(["default rulings", *["subtracts its SP"] * 2])
    lab.get_by_label("Armor counts in a ram").uncheck()
    press(lab, "Make it the table's")
    try:
        expect(texts).to_contain_text(["in a ram: no", *["armor is ignored"] * 2])
        expect(texts.first).not_to_contain_text("Not saved")
    finally:
        (reader.server.folder / "table.toml").unlink(missing_ok=True)


def test_ctrl_s_saves_from_a_labs_control_and_other_keys_stay_the_labs(reader):
    scratch_notebook(reader, "book.lab('speed-band', speed=0)")
    reader.wait_for_charts(1)
    handle = reader.labs.first.locator(".noUi-handle")
    handle.press("ArrowRight")
    box = reader.labs.first.locator("input[type=number]:visible").first
    box.press("End")
    with reader.page.expect_response(
        lambda reply: reply.request.method == "PUT" and "contents/scratch.ipynb" in reply.url
    ) as saving:
        box.press("ControlOrMeta+s")
    assert saving.value.ok
    for key in ("b", "ControlOrMeta+Enter", "ArrowUp"):
        handle.press(key)
    expect(reader.labs.first.locator(".legend")).to_contain_text("2 km/h")
    expect(reader.notebook.locator(".jp-InputPrompt")).to_have_text(["[1]:", "[2]:"])


def test_a_long_sweep_shows_progress_and_can_be_stopped(reader):
    vary = {"vary": {"base": "1..100", "range_m": "1..100"}}
    scratch_notebook(reader, f"book.lab('weapons-compared', tab={{'Sweep': {vary}}})")
    lab = reader.labs.first
    expect(lab.locator(".vrw-progress")).to_be_visible()
    press(lab, "Stop")
    expect(lab).to_contain_text(re.compile(r"Stopped after [\d,]+ of 10,000 cells"))
    with reader.page.expect_download() as download:
        press(lab, "Download CSV")
    assert download.value.path().read_text("utf-8-sig").startswith("base,range_m,weapons_that_can")


# In bursts of ten, with a frame after each. Playwright would wait for the page after every press.
A_THOUSAND_PRESSES = """async (handle) => {
  for (let press = 1; press <= 1000; press++) {
    for (const kind of ["keydown", "keyup"]) {
      handle.dispatchEvent(new KeyboardEvent(kind, { key: "ArrowRight", bubbles: true }));
    }
    if (press % 10 === 0) await new Promise(requestAnimationFrame);
  }
}"""


def test_a_thousand_changes_end_on_the_last_and_leave_nothing_behind(reader):
    scratch_notebook(reader, "book.lab('speed-band', speed=0)")
    reader.wait_for_charts(1)
    lab, page = reader.labs.first, reader.page
    handle = lab.locator(".noUi-handle")
    handle.press("ArrowRight")
    expect(lab.locator(".legend")).to_contain_text("1 km/h")
    nodes = lab.locator("*").count()
    handle.evaluate(A_THOUSAND_PRESSES)
    expect(lab.locator(".vrw-answer")).to_contain_text("1,001 km/h")
    expect(lab.locator(".legend")).to_contain_text("1,001 km/h")
    assert lab.locator("*").count() <= nodes + 10
    track = lab.locator(".noUi-base").bounding_box()
    handle.hover()
    page.mouse.down()
    for share in (0.1, 0.9, 0.2, 0.8, 0.37):
        page.mouse.move(track["x"] + track["width"] * share, track["y"], steps=30)
    page.mouse.up()
    last = int(float(handle.get_attribute("aria-valuenow")))
    assert 400 < last < 490
    page.wait_for_timeout(1000)  # Time for a late answer to spoil it.
    expect(lab.locator(".vrw-answer")).to_contain_text(f"{last} km/h")
    expect(lab.locator("input[type=number]")).to_have_value(str(last))


def test_everything_works_by_keyboard(reader):
    scratch_notebook(
        reader, "book.lab('ram', controls=['vehicle', 'hp', 'target_hp'])", "book.guess('ramming')"
    )
    reader.wait_for_charts(1)
    lab, keys = reader.labs.first, reader.page.keyboard
    lab.locator("select").first.focus()
    for presses, shown in (
        ("a", "Your AV-4"),
        ("Tab Tab ArrowRight", "destroyed 54.6%"),
        ("Tab " * 7 + "Enter", "1 roll so far"),
        ("Tab Space", "101 rolls so far"),
        ("Tab Tab 2 2 Enter", "comes up 22"),
        ("Tab Enter", "Rulings in play"),
        ("Tab Tab ArrowDown", "To go on, add 6d6"),
    ):
        for key in presses.split():
            keys.press(key)
        expect(lab).to_contain_text(shown)
    expect(lab.get_by_role("slider", name="Target's HP")).to_have_count(1)
    guess = reader.notebook.locator(".vrw-quiz")
    guess.get_by_role("radio").first.press("ArrowDown")
    expect(guess).to_contain_text("what you weigh")


# Holds up the page just as a chart's code starts to load, for longer than anywidget will wait.
BUSY_MOMENT = """() => {
  window.hurry = true;
  const makeUrl = URL.createObjectURL;
  URL.createObjectURL = (blob) => {
    URL.createObjectURL = makeUrl;
    for (const end = performance.now() + 2500; performance.now() < end; ) window.heldUp = true;
    return makeUrl(blob);
  };
}"""


@pytest.mark.parametrize("first_on_the_page", [True, False])
def test_a_chart_that_was_slow_to_load_still_follows_its_lab(reader, first_on_the_page):
    reader.page.goto("about:blank")  # The shared page has already loaded a chart's code.
    scratch_notebook(reader, "" if first_on_the_page else "book.lab('coasting')")
    reader.wait_for_charts(0 if first_on_the_page else 1)
    reader.page.evaluate(BUSY_MOMENT)
    reader.notebook.locator(".cm-content").last.fill("book.lab('speed-band', speed=50)")
    reader.run_all()
    lab = reader.labs.first
    expect(lab.locator(".legend")).to_contain_text("50 km/h")
    assert reader.page.evaluate("window.heldUp")
    lab.locator(".noUi-handle").press("ArrowRight")
    expect(lab.locator(".vrw-answer")).to_contain_text("51 km/h")
    expect(lab.locator(".legend")).to_contain_text("51 km/h")
    press(lab, TOOLS, "Share")
    with reader.page.expect_download() as download:
        press(lab, "Save")
    assert load(download.value.path()).inputs["speed"] == 51
    reader.errors[:] = [e for e in reader.errors if "[anywidget] Failed to initialize" not in e]
    reader.page.evaluate("window.hurry = false")


def test_running_a_chapter_again_leaves_no_widgets_behind(reader):
    count = "import ipywidgets\nprint(len(ipywidgets.widgets.widget._instances), 'widgets')"
    scratch_notebook(reader, "book.lab('ram', tab={'Sweep': {}})", "book.gallery()", count)
    printed = reader.notebook.locator(".jp-CodeCell").last
    counts = set()
    for run in (1, 2, 3):
        if run > 1:
            reader.run_all()
        expect(printed.locator(".jp-InputPrompt")).to_have_text(f"[{run * 4}]:")
        counts.add(printed.locator(".jp-OutputArea-output").inner_text())
    assert len(counts) == 1
    reader.wait_for_charts(2)
    move_a_control(reader.labs.first)
