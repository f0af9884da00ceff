"""The chapters' labs. Opening them is slow, so these checks share one run of each chapter."""

from functools import cache
from typing import NamedTuple

import pytest
from helpers import CHAPTERS, cells, each_chapter, run_cells, text_of, visible
from house_table import HOUSE_TABLE

from rules_lib import Workbook
from rules_lib._workbook.answers.answer import Answer
from rules_lib._workbook.catalogue import CATALOGUE
from rules_lib._workbook.files.table_file import table_from_text
from rules_lib._workbook.labs.editors.table_keeper import RELOAD
from rules_lib._workbook.labs.widgets.live_output import LiveOutput


class ChapterRun(NamedTuple):
    book: Workbook
    labs: list
    live_outputs: list
    rules_used: set[str]


def run_chapter(path, table=None):
    book, labs, live_outputs, answers = Workbook(table), [], [], []
    open_lab, frame, make_answer = Workbook.lab, LiveOutput.frame, Answer.__init__
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(path.parent)
        patch.setattr(Workbook, "open", lambda: book)
        patch.setattr(Workbook, "lab", lambda *a, **k: labs.append(open_lab(*a, **k)) or labs[-1])
        patch.setattr(LiveOutput, "frame", lambda *a: live_outputs.append(a[0]) or frame(*a))
        patch.setattr(
            Answer, "__init__", lambda *a, **k: answers.append(a[0]) or make_answer(*a, **k)
        )
        run_cells(cells(path, "code"))
    return ChapterRun(
        book, labs, live_outputs, {rule.id for each in answers for rule in each.rules}
    )


@pytest.fixture(scope="module")
def shared_run():
    return cache(run_chapter)


def reach_every_input(lab):
    """Only what is in view is built at first, and opening the rest changes nothing."""
    if "Set-up" in lab.details.builders:
        return
    form, before = lab.form, (lab.answer, dict(lab.form.value), list(lab.form.shown))
    if form.shown != [*form.applying]:
        assert form.applying.keys() - form.controls.keys()
        assert lab.all_inputs.widget in visible(lab)
        lab.all_inputs.widget.value = True
        assert {form.controls[name].widget for name in form.applying} <= {*visible(lab)}
        assert not lab._fixed.value.strip()
        lab.all_inputs.widget.value = False
    assert (lab.answer, form.value, form.shown) == before


def words(run):
    """Without the line about reloading, which only Voilà shows."""
    return [text_of(output).replace(RELOAD, "").split() for output in run.live_outputs]


@each_chapter
def test_every_lab_opens_on_a_good_case_and_after_a_change_equals_a_reload(
    path, shared_run, monkeypatch
):
    monkeypatch.chdir(path.parent)
    run = shared_run(path)
    assert [lab.message.value for lab in run.labs] == [""] * len(run.labs)
    assert run.labs or "reference" in path.name

    table = table_from_text(HOUSE_TABLE, "")
    run.book.use(table)
    assert words(run) == words(run_chapter(path, table))
    for lab in run.labs:
        reach_every_input(lab)


def test_every_rule_is_exercised_by_a_chapter(shared_run):
    """Stating it isn't enough: an answer that some cell works out must rely on it."""
    used = {rule for path in CHAPTERS for rule in shared_run(path).rules_used}
    assert set(CATALOGUE) - used == set(), "Give a chapter a lab or an answer that cites it"
