"""What a designer gets in place of a wait: rough figures, samples on request, and early cells."""

import asyncio
import tomllib

import pytest
from helpers import as_in_a_kernel

from rules_lib import InputError, Workbook, ask, compare, load, question, save, solve, sweep
from rules_lib._engine import limits
from rules_lib._engine.engine import Engine
from rules_lib._workbook.answers.answer import answering, until_first_estimate
from rules_lib._workbook.answers.job import finish
from rules_lib._workbook.custom_rules import computation, working
from rules_lib._workbook.exports.export import export
from rules_lib._workbook.files.post import as_post
from rules_lib._workbook.files.rule_link import rule_link
from rules_lib._workbook.labs.widgets import progress_bar


@question
def two_throws(dice, bonus: int = 0):
    return {"total": dice.roll("d6") + dice.roll("d8") + bonus}


@question
def no_repeats(dice, rolls: int = 12, sides: int = 20):
    seen = []
    for _ in range(rolls):
        seen.append(dice.roll(f"d{sides}"))
    return {"all_differ": len(set(seen)) == rolls}


@pytest.fixture
def slow(monkeypatch):
    """Every rule is slow: the work pauses wherever it can, and a rough figure has all it needs."""
    monkeypatch.setattr(limits, "SLICE_SECONDS", -1)
    monkeypatch.setattr(progress_bar, "FIRST_SECONDS", 0)
    monkeypatch.setattr(progress_bar, "SLICE_SECONDS", 0)
    monkeypatch.setattr(computation, "QUICK_SECONDS", -1)
    monkeypatch.setattr(computation, "ROUGH_SECONDS", 100)


def test_a_slow_lab_is_rough_and_then_exact(slow):
    async def use():
        lab = Workbook().lab(two_throws)
        assert "rough" in lab.remark.value and "±" in lab.sentence.value and not lab.stale
        lab.case_text()
        assert lab.progress_bar.running
        lab.form.controls["bonus"].box.value = 2
        while lab.progress_bar.running:
            await asyncio.sleep(0.01)
        assert "averages 10." in lab.sentence.value and lab.remark.value == ""
        lab.dispose()

    as_in_a_kernel(use())


def test_best_play_is_never_rough_but_a_choice_that_is_switched_off_may_be(slow):
    @question
    def maybe_best(dice, best: bool = False):
        first = dice.roll("d6")
        return dice.roll("d6") if best and dice.choose([False, True]) else first

    def first_figure(**inputs):
        return finish(until_first_estimate(answering(ask(maybe_best, **inputs).case)))

    assert first_figure(best=False).is_rough
    assert first_figure(best=True).results == {"mean_result": pytest.approx(4.25)}


def test_nothing_that_leaves_a_lab_is_rough(slow):
    async def use():
        labs = [Workbook().lab(two_throws) for _ in range(4)]
        read, stopped, copied, pinned = labs
        assert all("rough" in lab.remark.value for lab in labs)
        assert read.answer.exact
        stopped.progress_bar.stop.click()
        assert stopped.stale and stopped.answer.exact
        sent = []
        copied.to_browser.copy = lambda text: sent.append(text) or ""
        copied.details.open("Markdown").found.children[0].children[1].click()
        assert "±" not in sent[0] and "averages 8." in sent[0]
        (tab := pinned.details.open("Compare")).pin.click()
        assert tab.pinned.exact
        for lab in labs:
            lab.dispose()

    as_in_a_kernel(use())


def test_a_chart_that_fails_on_a_small_sample_costs_only_the_rough_figure(slow):
    def chart(odds):
        import plotly.graph_objects as go

        return go.Figure(go.Bar(y=[odds["total"][60]]))

    rule = question(chart=chart)(rare_top)
    assert Workbook().lab(rule).answer.exact


def rare_top(dice):
    return {"total": dice.roll("10d6")}


def test_a_sweep_shows_its_cells_as_they_come(slow):
    async def use():
        lab = Workbook().lab(two_throws)
        assert lab.answer.exact
        lab.open_tab("Sweep", vary={"bonus": [100, 200]})
        tab = lab.details.current
        while "108" not in tab._table.value:
            await asyncio.sleep(0)
        assert tab.progress_bar.running and "208" not in tab._table.value and not tab.study
        tab.progress_bar.finish()
        assert "from 108" in tab.sentence.value and "Stopped" not in tab.sentence.value
        lab.dispose()

    as_in_a_kernel(use())


def test_a_sample_on_request_goes_wherever_the_answer_does(tmp_path):
    answer = ask(two_throws, plays=200)
    assert not answer.exact and answer.distribution().plays == 200 and answer.advice == ""
    (cell,) = sweep(answer, {"bonus": [3]}).cells
    assert cell.results["mean_total"] == pytest.approx(answer.results["mean_total"] + 3)
    assert (
        "sampled" in solve(answer, "bonus", among="0..1", result="mean_total", at_least=5).sentence
    )
    assert "200 seeded plays" in export(answer)
    assert tomllib.loads(rule_link("https://example.org/", answer).case)["plays"] == 200
    save(compare(ask(two_throws, plays=300), answer), tmp_path / "both.toml")
    again = load(tmp_path / "both.toml")
    assert again.results == answer.results and again.pinned.distribution().plays == 300
    assert ask(two_throws).exact


def test_a_lab_offers_a_sample():
    lab = Workbook().lab(two_throws, plays=300)
    assert lab.answer.distribution().plays == 300
    case = lab.case_text()
    lab.plays_menu.widget.value = 0
    assert lab.answer.exact
    assert lab.open_case(case).answer.distribution().plays == 300
    lab.set(plays=-1)
    assert lab.stale and "Plays" in lab.message.value.title()
    lab.dispose()


@pytest.mark.parametrize("plays", [0, -5, 2.5, True, "many", 10**9])
def test_a_bad_number_of_plays(plays):
    with pytest.raises(InputError, match="plays"):
        ask(two_throws, plays=plays)


def test_an_input_named_plays_is_kept_and_a_game_takes_none():
    @question
    def hands(dice, plays: int = 1):
        return dice.roll("d6") * plays

    assert ask(hands, plays=20).results == {"mean_result": 70}
    with pytest.raises(InputError, match="plays"):
        ask("driving", ref=5, skill=3, plays=2000)


@pytest.fixture
def given_up(monkeypatch):
    """The reason each time that the engine tries for exact odds to the end, and fails."""
    reasons, odds = [], Engine.odds

    def noting(self, why="", plays=0):
        found = yield from odds(self, why, plays)
        reasons.extend([found.why_sampled] if found.sample and not why else [])
        return found

    monkeypatch.setattr(Engine, "odds", noting)
    monkeypatch.setattr(computation, "BRIEF_WORK", 0)
    monkeypatch.setattr(limits, "SLICE_SECONDS", -1)
    monkeypatch.setattr(limits, "MOST_WORK", 5_000_000)
    monkeypatch.setattr("rules_lib._engine.engine.SAMPLE", 500)
    return reasons


def test_a_sweep_learns_once_that_a_case_is_too_large(given_up):
    small = ask(no_repeats, rolls=2)
    cells = sweep(small, {"rolls": [10, 11, 12, 2]}).cells
    assert len(given_up) == 1
    assert cells[-1].results == {"p_all_differ": pytest.approx(19 / 20)}
    alone = ask(no_repeats, rolls=11)
    assert len(given_up) == 2 and alone.results == cells[1].results
    larger, smaller = sweep(alone, {"sides": [30, 2]}).cells
    assert len(given_up) == 2 and hasattr(larger.results["p_all_differ"], "margin")
    assert not hasattr(smaller.results["p_all_differ"], "margin")


def test_only_its_author_is_told_why_a_rule_was_sampled(given_up, monkeypatch):
    answer, lab = ask(no_repeats), Workbook().lab(no_repeats)
    for text in (answer.advice, repr(answer), answer.html(), lab.remark.value):
        assert "exact because" in text
    lab.dispose()
    monkeypatch.setattr("rules_lib._workbook.exports.explorer.MOST_SECONDS", 0)
    for text in (export(answer), answer.markdown(), as_post(answer)):
        assert "exact because" not in text
    monkeypatch.setattr(working, "FOR_READERS", True)
    assert "exact because" not in ask(no_repeats).html()


@pytest.mark.parametrize("sides", [500, 2000])
def test_a_long_wait_is_not_blamed(sides):
    @question
    def waiting(dice):
        tries = 1
        while dice.roll(f"d{sides}") != 1:
            tries += 1
        return tries

    answer = ask(waiting)
    mean = answer.results["mean_result"]
    assert "no limit" not in answer.advice and (answer.exact or sides > 500)
    assert mean == pytest.approx(sides, abs=1e-6 if answer.exact else 2 * mean.margin)


def test_a_prize_that_doubles_has_no_average():
    @question
    def prize(dice):
        pot = 1
        while dice.roll("d2") == 1:
            pot *= 2
        return pot + dice.roll("d100")

    assert "may have no limit" in ask(prize).advice
