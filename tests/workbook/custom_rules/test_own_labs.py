"""A designer's rule in labs, files and pages."""

import asyncio
import time
import tomllib
from html import unescape

import pytest
from browser import jupyterlab
from helpers import NASTY, as_in_a_kernel, command
from IPython.core.interactiveshell import InteractiveShell
from playwright.sync_api import expect

from rules_lib import (
    InputError,
    Workbook,
    ask,
    compare,
    load,
    question,
    red,
    save,
    save_page,
    sweep,
)
from rules_lib._workbook.answers.registry import CUSTOM_QUESTIONS
from rules_lib._workbook.files.post import as_post
from rules_lib._workbook.labs.tabs.picture import picture


def define(body="dice.roll('d6') + bonus", inputs="bonus: int = 0", name="ram"):
    """As running a cell does."""
    names = {"question": question, "time": time, "NASTY": NASTY, "red": red}
    exec(f"@question\ndef {name}(dice, {inputs}):\n    return {{'total': {body}}}", names)
    return names[name]


def test_running_the_cell_again_replaces_it_everywhere(tmp_path):
    before, lab = ask(define(name="swing"), bonus=1), Workbook().lab("swing", bonus=1)
    save(before, tmp_path / "swing.toml")
    lab.open_tab("Sweep")
    define("dice.roll('d8') + bonus", name="swing")
    assert before.results == {"mean_total": 4.5}
    for now in (ask("swing", bonus=1), lab.answer, load(tmp_path / "swing.toml")):
        assert now.results == {"mean_total": 5.5}
    assert lab.details.current.study.cells[0].results == {"mean_total": 4.5}
    both = compare(before, lab.answer)
    assert both.sentence.startswith("Changed: the rule itself. Average total: 4.5 → 5.5")
    with pytest.raises(InputError, match="holds no code"):
        save(both, tmp_path / "both.toml")
    save_page(both, tmp_path / "both.html")
    define("other", "other: int = 4", "swing")
    assert lab.answer.results == {"mean_total": 4} and not lab.stale
    assert lab.details.open("Sweep").study.cells[1].results == {"mean_total": 1}
    lab.dispose()


def test_a_lab_keeps_only_what_was_set_when_its_rule_changes():
    def total(inputs):
        define("a + b + c", inputs, "kept")
        return lab.answer.results["mean_total"]

    lab = Workbook().lab(define("a + b + c", "a=1, b=10, c=100", "kept"), c=100)
    lab.form.controls["a"].box.value = 2
    assert total("a=3, b=30, c=300") == 2 + 30 + 100
    assert lab.form.controls["b"].box.value == 30
    assert "A is 2, where the code's default is 3" in unescape(lab.misfit.value)
    assert total("a=3, b=0, c=300") == 2 + 0 + 100 and lab.misfit.value == ""

    replaced = lab.form.controls["b"]
    define("a + d + c", "a=3, d=50, c=300", "kept")
    replaced.box.value = 9
    assert lab.answer.inputs == {"a": 2, "d": 50, "c": 100}
    lab.form.controls["d"].box.value = 60
    assert lab.answer.results == {"mean_total": 162} and lab.misfit.value == ""
    assert total("a=True, b=0, c=300") == 1 + 0 + 100
    assert "Not all of the case suits" in lab.misfit.value
    lab.dispose()


def test_a_case_holds_only_what_was_set_and_opens_as_far_as_it_suits():
    def opened(body, inputs, **opening):
        lab = Workbook().lab(define(body, inputs, "cased"), **opening)
        labs.append(lab)
        return lab

    labs = []
    first = opened(
        "dice.roll('d6') + a + b", "a: int, b=10, c=0, d=5, car: red.Vehicle='roadbike'", d=6
    )
    first.set(b=20, c=1)
    first.roller.typed.value = "6"
    first.open_tab("Sweep", vary={"c": [1, 2]})
    case = first.case_text()
    assert tomllib.loads(case)["inputs"] == {"b": 20, "c": 1}

    renamed = opened("dice.roll('d6') + a + b + d", "a=3, b=0, e=0, d=5", d=7).open_case(case)
    assert renamed.answer.inputs == {"a": 3, "b": 20, "e": 0, "d": 7}
    assert renamed.roller.typed.value == "6" and "Not all of the case" in renamed.misfit.value
    smaller = opened("dice.roll('d4') + b", "b=0, c=0").open_case(case)
    assert smaller.answer.results == {"mean_total": 22.5} and smaller.details.current.study
    failing = opened("1 // (b - 20)", "b=0, c=0").open_case(case)
    assert failing.stale and failing.form.value == {"b": 20, "c": 1}
    for lab in labs:
        lab.dispose()


def test_a_file_names_the_rule_and_says_when_it_is_not_defined(tmp_path, monkeypatch):
    path = tmp_path / "mine.toml"
    save(sweep(ask(define()), {"bonus": [1, 2]}), path)
    assert 'question = "own:ram"' in path.read_text() and "dice.roll" not in path.read_text()
    assert load(path).results == {"mean_total": 3.5}
    assert ask("ram", vehicle="roadbike", target="cover", target_hp=5).game == "RED"
    monkeypatch.delitem(CUSTOM_QUESTIONS, "ram")
    done = command("run", path)
    assert done.exit_code == 2 and "'ram' is a designer's own rule, and it isn't" in done.output


def test_it_is_marked_wherever_it_appears():
    answer = ask(define())
    swept = sweep(answer, {"bonus": [1, 2]})
    drawn = picture(answer, answer.sentence, answer.chart())["layout"]["title"]["text"]
    for shown in (answer, swept):
        for text in (repr(shown), shown.html(), shown.markdown(), as_post(answer), drawn):
            assert text.count("own rule") == 0 and text.count("s own") == 1


def test_every_tab_opens():
    lab = Workbook().lab(define(name="tabs"))
    for title in lab.details.titles.options:
        tab = lab.details.open(title)
        assert "refusal" not in getattr(getattr(tab, "message", None), "value", "")
    lab.roller.roll(50)
    assert sum(lab.roller.sample.counts["total", face] for face in range(1, 7)) == 50
    assert not lab.stale


def test_a_slow_rule_shows_progress_and_can_be_stopped():
    rule = define("time.sleep(bonus / 100) or dice.roll('d100')", name="slow")

    async def use():
        lab = Workbook().lab(rule)
        lab.form.controls["bonus"].box.value = 5
        assert lab.stale and "Working out slow" in lab.progress_bar.estimate.value
        lab.progress_bar.stop.click()
        await asyncio.sleep(0.1)
        assert "Stopped" in lab.message.value and lab.answer.inputs == {"bonus": 0}
        lab.form.controls["bonus"].box.value = 1
        while lab.stale:
            await asyncio.sleep(0.05)
        assert lab.answer.inputs == {"bonus": 1}
        lab.open_tab("Sweep", vary={"bonus": [9, 10]})
        lab.details.current.progress_bar.stop.click()
        assert "before there was anything" in lab.details.current.message.value
        lab.dispose()

    as_in_a_kernel(use())


def test_its_page_works_with_no_python_and_keeps_text_as_text(browser, tmp_path):
    rule = define("NASTY if dice.roll('d10') <= bonus else 'no'", "bonus: int = 2", "page")
    save_page(ask(rule), tmp_path / "page.html")
    page = browser.new_page()
    page.on("dialog", lambda _: pytest.fail("A designer's text ran as code."))
    page.goto((tmp_path / "page.html").as_uri())
    expect(page.locator("h1")).to_contain_text("Designer's own")
    expect(page.locator(".vrw-sentence")).to_contain_text(f"{NASTY} 20% and no 80%")
    page.locator("input[type=range]").fill("7")
    expect(page.locator(".vrw-sentence")).to_contain_text("70% and no 30%")
    expect(page.locator(".chart .bars .point")).to_have_count(2)
    assert page.locator("img").count() == 0
    page.close()


def test_read_shows_the_chapters_rule_and_its_live_lab(browser, tmp_path):
    with jupyterlab(tmp_path, "read") as server:
        page = browser.new_page()
        page.goto(f"{server.url}/voila/render/10_collision_workshop.ipynb?token={server.token}")
        expect(page.locator("pre", has_text="def crash(dice").first).to_be_visible(timeout=60_000)
        lab = page.locator(".vrw-lab").first
        lab.locator(".noUi-handle").first.press("Home", timeout=60_000)
        expect(lab.locator(".vrw-answer")).to_contain_text("Damage is 0.")
        assert page.locator(".cm-content[contenteditable=true]:visible").count() == 0
        page.close()


def test_a_lab_follows_a_helper_that_another_cell_changes():
    shell = InteractiveShell.instance()
    try:
        shell.run_cell(
            "import rules_lib\ndef bonus(): return 1\n@rules_lib.question\n"
            "def helped(dice, k: int = 0): return dice.roll('d6') + bonus()\n"
            "lab, before = rules_lib.Workbook().lab(helped), rules_lib.ask(helped)"
        ).raise_error()
        lab, before = shell.user_ns["lab"], shell.user_ns["before"]
        shell.run_cell("def bonus(): return 5")
        assert (before.results, lab.answer.results) == ({"mean_result": 4.5}, {"mean_result": 8.5})
        assert "the rule itself" in compare(before, lab.answer).sentence
        with pytest.raises(InputError, match="Ask it again"):
            sweep(before, {"k": [1]})
        lab.dispose()
    finally:
        InteractiveShell.clear_instance()


@pytest.mark.parametrize(
    ("setting_up", "bonus", "change"),
    [
        ("HARM = {'car': 1}", "HARM['car']", "HARM['car'] = 5"),
        ("HARM = ([0, [1]],)", "HARM[0][1][0]", "HARM[0][1][0] = 5"),
        ("class Car: harm = 1", "Car.harm", "Car.harm = 5"),
        ("class Car: pass\ncar = Car(); car.harm = 1", "car.harm", "car.harm = 5"),
        ("N = 1\nclass Car:\n @property\n def harm(s): return N", "Car().harm", "N = 5"),
        ("import numpy; HARM = numpy.array([1])", "HARM[0]", "HARM[0] = 5"),
        ("import pandas; T = pandas.DataFrame({'a': [1]})", "T.a[0]", "T.loc[0, 'a'] = 5"),
        ("import types; N = types.SimpleNamespace(a=1)", "N.a", "N.a = 5"),
        ("import types; m = types.ModuleType('mine'); m.a = 1", "m.a", "m.a = 5"),
        ("box = [1]; harm = (lambda b: lambda: b[0])(box)", "harm()", "box[0] = 5"),
        ("N = 1; HARM = {'car': lambda: N}", "HARM['car']()", "N = 5"),
    ],
)
def test_a_lab_follows_a_value_that_is_changed_in_place(setting_up, bonus, change):
    shell = InteractiveShell.instance()
    try:
        shell.run_cell(
            f"import rules_lib\n{setting_up}\n@rules_lib.question\n"
            f"def harmed(dice, k: int = 0): return dice.roll('d6') + {bonus}\n"
            "lab = rules_lib.Workbook().lab(harmed)"
        ).raise_error()
        lab = shell.user_ns["lab"]
        first = lab.answer
        shell.run_cell("unrelated = 1")
        assert lab.answer is first and first.results == {"mean_result": 4.5}
        shell.run_cell(change).raise_error()
        assert lab.answer.results == {"mean_result": 8.5}
        lab.dispose()
    finally:
        InteractiveShell.clear_instance()


def test_what_a_rule_caches_for_itself_is_no_change():
    squares = {}

    @question
    def squared(dice, k: int = 0):
        face = dice.roll("d2") + k
        return squares.setdefault(face, face**2)

    first = ask(squared)
    ask(squared, k=7)
    assert sweep(first, {"k": [1]}).cells[0].results == {"mean_result": 6.5}


def test_a_lab_offers_no_empty_tab():
    @question
    def coin(dice):
        return {"heads": dice.roll("d2") == 1}

    @question
    def bump(dice, rules, hard: bool = False):
        return {"damage": rules.ram_dice if hard else dice.roll("d2")}

    bare = Workbook().lab(coin)
    assert bare.details.titles.options == ("Table", "Working", "Markdown", "Compare", "Share")
    lab = Workbook().lab(bump, tab={"Working": {}})
    for hard in (False, True, False):
        lab.set(hard=hard)
        assert ("House rules" in lab.details.titles.options) == hard
        assert ("vrw-hidden" not in lab.basis._dom_classes) == hard
        assert "Sweep" in lab.details.titles.options and lab.details.titles.value == "Working"


def test_a_kept_case_holds_only_the_rules_that_someone_set():
    def opened(**settings):
        labs.append(Workbook().lab(rule, **settings))
        return labs[-1]

    @question
    def rule(dice, rules):
        return {"total": rules.round_seconds + rules.ram_dice}

    labs = []
    untouched = opened().case_text()
    first = opened(rulings={"round_seconds": 5}, house_rules={"ram_dice": 2})
    for case in (untouched, first.case_text()):
        edited = opened(rulings={"round_seconds": 10}, house_rules={"ram_dice": 3})
        assert edited.open_case(case).answer.results == {"mean_total": 13}
        assert opened().open_case(case).answer.results == {"mean_total": 12}

    first.set(house_rules={"ram_dice": 6})  # Putting it back to the book's is a choice too.
    edited = opened(rulings={"round_seconds": 10}, house_rules={"ram_dice": 3})
    assert edited.open_case(first.case_text()).answer.results == {"mean_total": 16}
    for lab in labs:
        lab.dispose()
