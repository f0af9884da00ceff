"""Every control of every lab, driven to its ends."""

import gc
import html
import json
import re
import tracemalloc

import ipywidgets as w
import pytest
from helpers import visible

from rules_lib import InputError, Table, Workbook, ask
from rules_lib._workbook.labs.controls.form import Form, RowList
from rules_lib._workbook.labs.controls.single import Menu, Plain, Revealing, Slider
from rules_lib._workbook.topics import QUESTIONS, question_named

SCENES = "red-scene|d100-scene|red-encounter"


def on_screen(control):
    """What a control shows, read from its widgets and not from the lab's own records."""
    if isinstance(control, Form):
        shown = control.widget.children
        return {name: on_screen(c) for name, c in control.controls.items() if c.widget in shown}
    if isinstance(control, RowList):
        return [on_screen(c) for c, row in control._rows if row in control._list.children]
    if isinstance(control, Revealing):
        if len(control.widget.children) == 1:
            position = on_screen(control._gate)
            return None if position is False else position
        return on_screen(control._inner)
    if isinstance(control, Slider):
        return control.box.value
    assert isinstance(control, Menu | Plain)
    return control.widget.value


def check(lab):
    lab.basis.value = lab.more.value = True
    rulings = {name: on_screen(control) for name, control in lab.rulings.controls.items()}
    try:
        settings = {"rulings": rulings, "house_rules": lab.house_rules.chosen}
        expected = ask(lab.answer.question, **on_screen(lab.form), **settings)
    except InputError as error:
        assert error.problem.replace("0000.0 ", "0000 ") in html.unescape(lab.message.value)
        assert not re.search(r"[a-z]_[a-z]|\w\.\d+\.", lab.message.value)
        assert "vrw-stale" in lab._dom_classes
        return
    assert lab.message.value == ""
    assert "vrw-stale" not in lab._dom_classes
    assert expected.sentence in html.unescape(lab.sentence.value)
    assert json.loads(lab.plot.feed.figure) == json.loads(
        json.dumps(expected.chart(lab.roller.sample))
    )
    assert lab.details.built["Table"].widget.value.endswith(expected.table.html())


def ends(widget):
    if isinstance(widget, w.IntSlider | w.FloatSlider):
        return [widget.min, widget.max]
    if isinstance(widget, w.FloatText):
        return [-1e7, 1e7]
    if isinstance(widget, w.Dropdown):
        return [value for _, value in widget.options]
    if isinstance(widget, w.Checkbox):
        return [not widget.value]
    return ["", "<i>x</i>"] if isinstance(widget, w.Text) else []


def drive(lab, driven):
    """Drive each visible control, and under each setting any control that it reveals."""
    parts = (lab.form.widget, lab.rulings.widget, lab.roller.widget)
    fresh = [widget for part in parts for widget in visible(part) if widget not in driven]
    driven.update(fresh)
    for widget in fresh:
        if isinstance(widget, w.Button) and not widget.disabled:
            widget.click()
            check(lab)
            if widget.description.startswith("Add"):
                drive(lab, driven)
        elif ends(widget) and any(widget in visible(part) for part in parts):
            start = widget.value
            for value in ends(widget):
                widget.value = value
                check(lab)
                drive(lab, driven)
            widget.value = start


@pytest.mark.parametrize("question", [name for name in QUESTIONS if not re.match(SCENES, name)])
def test_every_control_at_its_ends(question):
    lab = Workbook().lab(question, seed=1)
    check(lab)
    drive(lab, driven := set())
    if any(field.under for field in question_named(question).fields().values()):
        lab.set(
            house_rules={"ram_dealt": "(metres / 40)d6 + move / 50 + max_hp / target_max_hp / 9"}
        )
        drive(lab, driven)
    assert set(lab.form.controls) == set(question_named(question).fields())


@pytest.mark.parametrize("method", ["work_out", "play"], ids=["slider", "button"])
def test_an_exception_in_a_callback_fails_that_test(method, monkeypatch):
    lab = Workbook().lab("vehicle-test")
    check(lab)
    monkeypatch.setattr(question_named("vehicle-test"), method, lambda *_: 1 / 0)
    with pytest.raises((AssertionError, ZeroDivisionError)):
        drive(lab, set())
    assert "ZeroDivisionError" in lab.message.value


def test_bad_input_is_shown_in_place_until_it_is_mended():
    lab = Workbook().lab("vehicle-test")
    before = lab.sentence.value
    lab.form.controls["handling"].box.value = 6
    assert "Handling: 6 is not allowed" in lab.message.value
    shown = lab.form.widget.children
    assert "6 is not allowed" in shown[shown.index(lab.form.controls["handling"].widget) + 1].value
    assert "out of date" in lab.message.value
    assert lab.sentence.value == before
    assert lab.roller.buttons[0].disabled
    lab.form.controls["handling"].slider.value = 1
    check(lab)
    assert lab.answer.inputs["handling"] == 1


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"hp": -3}, "Its current HP: -3"),
        ({"vehicle": "tank"}, "no vehicle"),
        ({"dodge_base": 8}, "only a pedestrian"),
    ],
)
def test_a_lab_opened_on_bad_input_says_so(inputs, message):
    assert message in Workbook().lab("ram", **inputs).message.value


def test_controls_that_do_not_apply_are_hidden_and_left_out():
    lab = Workbook().lab("ram", target="pedestrian", dodge_base=8)
    assert lab.answer.results["p_dodged"] == 0.5
    lab.form.controls["target"].widget.value = "cover"
    assert "dodge_base" not in on_screen(lab.form)
    check(lab)


def test_the_browser_snapping_a_slider_changes_nothing():
    lab = Workbook().lab("speed-band", speed=20.5)
    slider = lab.form.controls["speed"].slider
    slider.value += 1e-12
    assert lab.answer.inputs["speed"] == 20.5


def test_rolls_lie_over_the_odds_until_the_case_changes():
    lab = Workbook().lab("ram", seed=1)
    lab.roller.buttons[0].click()
    lab.roller.buttons[1].click()
    assert "Your rolls (101)" in lab.plot.feed.figure
    assert "The 6d6 comes up" in lab.roller.steps.value
    lab.set(target_hp=30)
    assert "Your rolls" not in lab.plot.feed.figure


def test_typed_dice_are_replayed_as_the_case_changes():
    lab = Workbook().lab("vehicle-test")
    lab.roller.typed.value = "50"
    assert "To go on, add 1d8 for the Handling die" in lab.roller.steps.value
    lab.roller.typed.value = "60"
    assert "a failure" in lab.roller.steps.value
    lab.roller.typed.value = "60, 8"
    assert "a failure" in lab.roller.steps.value
    lab.set(skill=25)
    assert "succeeds with 3 Hits" in lab.roller.steps.value


def test_a_changed_core_ruling_shows_as_a_house_rule():
    lab = Workbook().lab("driving")
    lab.basis.value = True
    lab.rulings.controls["ties"].widget.value = "meet"
    assert "(house rule)" in lab._statements.value
    assert lab.basis.description == "Rests on 1 assumption and 1 house rule"


def test_a_lab_starts_from_its_tables_rulings():
    lab = Workbook(Table().with_rulings({"hits": "flat"})).lab("vehicle-test")
    lab.basis.value = True
    assert on_screen(lab.rulings.controls["hits"]) == lab.answer.rulings["hits"] == "flat"


@pytest.mark.parametrize("question", ["maneuvers", "conditions"])
def test_a_thousand_changes_leave_widgets_and_memory_flat(question):
    lab = Workbook().lab(question)
    rows = lab.form.controls[question].widget
    slider = next(widget for widget in visible(lab) if isinstance(widget, w.IntSlider))

    def use(times):
        for turn in range(times):
            slider.value = slider.min + slider.step * (turn % 8)
            if turn % 10 == 0:
                rows.children[-1].click()
                rows.children[1].children[-1].children[-1].click()
        gc.collect()
        return len(w.widgets.widget._instances), tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        (widgets, memory), (widgets_after, memory_after) = use(100), use(1000)
    finally:
        tracemalloc.stop()
    assert widgets_after == widgets
    assert memory_after - memory < 100_000
    check(lab)
