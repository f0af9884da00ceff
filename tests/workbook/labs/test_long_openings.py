"""Whatever a link or a file opens shows something at once, however long the whole of it takes."""

import pytest
from helpers import as_in_a_kernel, until

from rules_lib import Workbook, ask, compare, sweep
from rules_lib._workbook.answers.job import Progress
from rules_lib._workbook.files.link import to_link
from rules_lib._workbook.files.scenario import opening, opening_link, shareable, to_text
from rules_lib._workbook.labs.study_aids.gallery import ScenarioBox
from rules_lib._workbook.topics import question_named

EXAMPLE = question_named("red-encounter").example


def pursuit(fights, study=lambda answer: answer):
    """Written with few fights, so that making the file takes no time."""
    text = to_text(shareable(study(ask("red-encounter", **EXAMPLE, fights=100))))
    assert "fights = 100\n" in text
    return text.replace("fights = 100\n", f"fights = {fights}\n")


def against_a_longer_escape(answer):
    return compare(ask("red-encounter", **EXAMPLE, fights=100, escape_m=400), answer)


async def opened(text):
    box = ScenarioBox(Workbook())
    box.opener.load(opening_link(to_link("https://example.org/", text).partition("#")[2]))
    await until(lambda: not box.opener.progress_bar.running)
    (lab,) = box.lab_slot.widget.children
    return lab


@pytest.mark.parametrize(
    ("study", "tab"),
    [
        (lambda answer: answer, None),
        (lambda answer: sweep(answer, {"escape_m": [100, 200]}), "Sweep"),
        (against_a_longer_escape, "Compare"),
    ],
)
def test_a_long_pursuit_opens_on_a_rough_figure(study, tab):
    text = pursuit(100_000, study)
    assert list(opening(text.encode(), "file")) == []  # Done at its first batch of fights.

    async def use():
        lab = await opened(text)
        assert "±" in lab.sentence.value
        assert "of 100,000 fights" in lab.progress_bar.estimate.value
        assert lab.details.titles.value == tab
        assert not tab or lab.details.current.progress_bar.running

    as_in_a_kernel(use())


@pytest.mark.parametrize("sent_early", [False, True])
def test_a_comparison_ends_with_all_the_fights_of_both_sides(sent_early):
    whole = ask("red-encounter", **EXAMPLE, fights=400, escape_m=400)

    async def use():
        lab = await opened(pursuit(400, against_a_longer_escape))
        tab = lab.details.current
        if sent_early:
            assert tab.planned(lab._shown).pinned.results == whole.results
        await until(lambda: not (lab.progress_bar.running or tab.progress_bar.running))
        assert tab.study.pinned.results == whole.results
        assert tab.study.answer.results == ask("red-encounter", **EXAMPLE, fights=400).results

    as_in_a_kernel(use())


def test_work_with_no_rough_figure_shows_progress_and_can_be_stopped():
    def endless():
        while True:
            yield Progress(0.5, "Halfway.")

    async def use():
        box = ScenarioBox(Workbook())
        box.opener.load(endless())
        assert "Halfway." in box.opener.progress_bar.estimate.value
        box.opener.progress_bar.stop.click()
        assert "Stopped" in box.opener.message.value and not box.opener.progress_bar.running

    as_in_a_kernel(use())
