"""A lab that opens with a few controls still reaches the rest."""

from helpers import text_of, visible

from rules_lib import Workbook, ask


def aiming_lab():
    return Workbook().lab("shooting", autofire=True, controls=["weak_spot"])


def test_what_was_changed_stays_when_it_is_folded_and_is_named():
    lab = Workbook().lab("shooting", controls=["base"])
    lab.all_inputs.widget.value = True
    lab.form.controls["weak_spot"].widget.value = True
    lab.all_inputs.widget.value = False
    assert lab.answer.inputs["weak_spot"]
    assert "Aim at a weak spot: yes" in text_of(lab)


def test_a_clash_is_explained_beside_an_input_that_had_no_control():
    lab = aiming_lab()
    lab.form.controls["weak_spot"].widget.value = True
    *_, before, fault = lab.form.widget.children
    assert before is lab.form.controls["autofire"].widget
    assert "A burst can't be aimed" in text_of(fault)
    before.value = False
    assert not lab.stale


def test_it_goes_once_everything_has_a_control():
    lab = aiming_lab()
    lab.open_answer(ask("shooting", **lab.answer.inputs))
    assert lab.all_inputs.widget not in visible(lab)
    assert "vehicle" in lab.form.shown
