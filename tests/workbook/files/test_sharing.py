"""Saving, opening, posting and exporting."""

import contextlib
import os
import re
from types import SimpleNamespace

import mistune
import pytest
from bs4 import BeautifulSoup
from cases import answers
from helpers import NASTY, RAM, command, nasty_answer, written
from hypothesis import given, settings
from hypothesis import strategies as st

from rules_lib import InputError, Workbook, ask, compare, save, sweep
from rules_lib._workbook.exports import explorer
from rules_lib._workbook.exports.dials import usual_dials
from rules_lib._workbook.exports.export import export
from rules_lib._workbook.files.examples import examples
from rules_lib._workbook.files.post import as_post
from rules_lib._workbook.files.scenario import from_bytes, shareable, study_of, to_text
from rules_lib._workbook.topics import QUESTIONS, question_named


def test_the_examples_are_complete_and_cover_every_rules_chapter():
    assert len(examples()) >= 12
    assert {int(name[:2]) for name in examples()} >= set(range(1, 9))
    for answer in examples().values():
        assert answer.title
        assert len(answer.notes.split()) >= 20


@pytest.mark.parametrize("question", QUESTIONS)
@settings(max_examples=3)
@given(data=st.data())
def test_a_page_and_a_post_open_as_the_same_case(question, data):
    answer = data.draw(answers(question))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("rules_lib._workbook.exports.export.MOST_STATES", 8)
        page = export(answer)
    assert repr(from_bytes(page.encode(), "page")) == repr(answer)
    post = as_post(answer)
    assert len(post) <= 1900
    if "```toml" in post:
        assert from_bytes(post.encode(), "post").results == answer.results


@pytest.mark.parametrize("question", [name for name in QUESTIONS if "scene" not in name])
def test_each_question_names_controls_that_exist_and_start_on_the_saved_case(question):
    answer = ask(question, **question_named(question).example)
    explored = explorer.explore(answer, most=30)
    assert explored.dials
    assert min(2, len(answer.inputs)) <= len(usual_dials(answer)) <= 3
    assert explored.dials[0].name in answer.asked.dials
    assert explored.saved["sentence"] == answer.sentence
    assert len({state.get("sentence") for state in explored.states}) > 1


def test_the_biggest_pages_stay_within_their_limits(monkeypatch):
    monkeypatch.setattr(explorer, "MOST_SECONDS", 100)
    assert 1000 < len(explorer.explore(examples()["01-the-borrowed-racer"]).states) <= 2000
    steps = [{"action": "end-round"}] * 1000
    assert (
        len(export(ask("d100-scene", **question_named("d100-scene").example, steps=steps)).encode())
        < 6e6
    )


def test_users_text_stays_text_in_a_page_and_a_post():
    answer = nasty_answer()
    page, post = export(answer), as_post(answer)
    assert "<img" not in page
    assert "{{7*7}} $5 and $6 é🚗" in page
    assert from_bytes(page.encode(), "page").notes == answer.notes
    rendered = mistune.create_markdown(escape=False, plugins=["math"])(post)
    assert "<img" not in rendered
    assert 'class="math"' not in rendered
    assert rendered.count("<pre>") == 2
    assert "@all" not in re.sub(r"(?s)```.*?```\n", "", post.split("```toml\nformat = ")[0])
    assert from_bytes(post.encode(), "post").title == NASTY


def test_a_post_has_the_answer_a_table_and_the_rulings():
    answer = examples()["06-through-the-barrier"]
    post = as_post(answer)
    for part in (
        answer.sentence,
        "```\nDamage to the target  Chance",
        "Assumed rulings: Ram damage",
        "```toml",
    ):
        assert part in post
    wordy = ask(
        "red-scene", **question_named("red-scene").example, title="🚗" * 200, notes="*" * 9000
    )
    assert len(as_post(wordy).encode("utf-16-le")) <= 3800


@settings(max_examples=300)
@given(st.data())
def test_a_damaged_scenario_gives_an_answer_or_an_input_error(data):
    lines = to_text(data.draw(st.sampled_from(list(examples().values())))).splitlines()
    at = data.draw(st.integers(0, len(lines) - 1))
    junk = st.sampled_from(
        ["[]", "{}", "nan", "-1", "true", '""', "[[1]]", "{a = 1}", "1e99", "2020-01-01", '"..x"']
    )
    lines[at] = data.draw(
        st.text(max_size=6) | junk.map(lambda value: f"{lines[at].split('=')[0]}= {value}")
    )
    with contextlib.suppress(InputError):
        answer = from_bytes("\n".join(lines).encode(errors="replace"), "damaged")
        assert repr(study_of(answer) or answer)


def test_export_never_silently_replaces_and_run_reads_the_page(tmp_path):
    scenario = written(tmp_path, 'format = 1\nquestion = "coasting"\n[inputs]\ncurrent = 2')
    page = written(tmp_path, "mine", "page.html")
    assert command("export", scenario, "-o", page).exit_code == 2
    assert page.read_text() == "mine"
    assert command("export", scenario, "-o", page, "--force").exit_code == 0
    assert command("run", page, "--json").stdout == command("run", scenario, "--json").stdout
    assert (
        "no readable scenario"
        in command("run", written(tmp_path, "<!DOCTYPE html>", "x.html")).stderr
    )


def test_an_interrupted_save_leaves_the_old_file_whole(tmp_path, monkeypatch):
    path = written(tmp_path, RAM)

    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        save(nasty_answer(), path, replace=True)
    assert (path.read_text("utf-8"), list(tmp_path.iterdir())) == (RAM, [path])


def sent_by(lab, monkeypatch):
    sent = []
    monkeypatch.setattr(
        lab.plot.feed,
        "send",
        lambda errand, buffers=None: sent.append(buffers[0] if buffers else errand),
    )
    return sent


@pytest.mark.parametrize("name", examples())
def test_an_example_opens_in_a_lab_and_shares_from_it(name, monkeypatch):
    example, book = examples()[name], Workbook()
    book.use(book.table.with_settings({"ties": "meet", "hits": "flat"}, {"ram_dice": 2}))
    gallery = book.gallery()
    gallery.menu.value = name
    (lab,) = gallery.lab_slot.widget.children
    assert (lab.message.value, lab.answer.results) == ("", example.results)
    sent, share = sent_by(lab, monkeypatch), lab.details.open("Share")
    for label in ("Save", "Save picture", "Copy for a forum"):
        share.buttons[label].click()
    saved, picture, post = sent
    reopened = from_bytes(saved, "saved")
    assert (repr(reopened), repr(study_of(reopened))) == (repr(example), repr(study_of(example)))
    assert example.title in picture["picture"]["layout"]["title"]["text"]
    assert example.title in post["copy"]


def test_a_lab_opens_pasted_text_of_its_own_or_another_question():
    lab = Workbook().lab("ram", controls=["target_hp"])
    opener = lab.details.open("Share").opener
    for pasted in (
        as_post(examples()["06-through-the-barrier"]),
        to_text(nasty_answer()),
        "format = 99",
    ):
        opener.pasted.value = pasted
        opener.open.click()
    assert lab.answer.inputs["vehicle"] == "roadbike"
    assert lab.details.current._others.widget.children[0].told.title == NASTY
    assert "pasted text: format: 99 is newer" in opener.message.value


def test_a_stale_lab_refuses_to_share(monkeypatch):
    lab = Workbook().lab("ram")
    sent, share = sent_by(lab, monkeypatch), lab.details.open("Share")
    lab.set(hp=-3)
    share.buttons["Save"].click()
    assert (sent, "out of date" in share.message.value) == ([], True)


@pytest.mark.parametrize(("hp", "wrecked"), [(None, [1, 0]), (6, [1, 1])])
def test_full_hp_follows_the_vehicle_through_a_file_and_a_lab(hp, wrecked):
    toy = {"name": "Toy", "type": "land", "hp": 6, "seats": 1, "move": 1, "mph": 1}
    saved = to_text(ask("ram", vehicle=toy, hp=hp, target="cover", target_hp=5)).encode()
    lab = Workbook().lab("ram")
    lab.open_answer(from_bytes(saved, "saved"))
    for answer in (from_bytes(saved, "saved"), lab.answer):
        assert sweep(answer, {"vehicle": [toy, "av-4"]}).frame()["p_wrecked"].tolist() == wrecked


def test_a_scenes_sweep_is_shared_with_its_dice_and_stays_chosen(monkeypatch):
    lab = Workbook().lab("red-scene")
    lab.panel.go.click()
    lab.open_tab("Sweep", vary={"people.0.ref": "5..7"})
    sent, share = sent_by(lab, monkeypatch), lab.details.open("Share")
    lab.set(rulings={"ties": "meet"})
    share.buttons["Copy for a forum"].click()
    assert "Round: always 1." in sent[0]["copy"]


def test_a_comparison_keeps_its_mode_and_invents_no_change():
    ship = {"aircraft": "lighter-than-air", "listed_speed": 2, "current": 2, "altitude_m": 90}
    sides = (
        ask("descent", **ship, lift_intact=whole, rulings={"sink_buoyant_mps": 0.5})
        for whole in (True, False)
    )
    both = compare(*sides, "at-least")
    reopened = study_of(from_bytes(to_text(shareable(both)).encode(), "saved"))
    assert (reopened.mode, reopened.sentence) == ("at-least", both.sentence)


def test_the_table_still_reaches_a_lab_that_opened_a_file():
    book = Workbook()
    lab = book.lab("ram")
    lab.open_answer(examples()["06-through-the-barrier"])
    book.use(book.table.with_house_rules({"ram_dice": 8}))
    assert lab.answer.house_rules == {"ram_dice": 8}


@pytest.mark.parametrize("name", ["06-through-the-barrier", "03-a-filthy-night"])
@pytest.mark.parametrize("below", ["", "\n\nReply\nLike, 3 others\n"])
def test_a_post_copied_from_a_rendered_forum_opens(name, below):
    example = examples()[name]
    page = BeautifulSoup(mistune.html(as_post(example)), "html.parser")
    copied = page.get_text().replace("  ", "\xa0\xa0").replace("\n", "\r\n") + below
    assert "```" not in copied
    assert repr(from_bytes(copied.encode(), "pasted")) == repr(example)


def test_a_broken_file_is_not_mistaken_for_a_post():
    with pytest.raises(InputError, match="isn't valid TOML"):
        from_bytes(b"seed = four\n" + RAM.encode(), "typed")


def test_a_post_too_long_for_its_scenario_says_so(monkeypatch):
    lab = Workbook().lab("red-scene")
    lab.open_answer(examples()["08-the-ramp"])
    sent, share = sent_by(lab, monkeypatch), lab.details.open("Share")
    share.buttons["Copy for a forum"].click()
    assert "too long" in share.message.value
    assert sent[0]["copy"].endswith("so ask for its file.")
    with pytest.raises(InputError, match="too long to hold its scenario"):
        from_bytes(sent[0]["copy"].encode(), "pasted")


@pytest.mark.parametrize("tab", ["Compare", "Sweep"])
def test_a_second_example_is_never_shared_with_the_firsts_study(tab, monkeypatch):
    gallery = Workbook().gallery()
    gallery.menu.value = "06-the-last-crash"
    (lab,) = gallery.lab_slot.widget.children
    lab.details.open(tab)
    sent, share = sent_by(lab, monkeypatch), lab.details.open("Share")
    gallery.menu.value = "06-through-the-barrier"
    share.buttons["Save"].click()
    shared = from_bytes(sent[0], "saved")
    assert (shared.title, study_of(shared)) == ("Through the barrier", None)


def test_a_slow_export_keeps_to_its_time(monkeypatch):
    asked, answer_to = [], explorer.answer_to
    monkeypatch.setattr(explorer, "answer_to", lambda case: asked.append(case) or answer_to(case))
    tenth_of_a_second_each = SimpleNamespace(process_time=lambda: len(asked) / 10)
    monkeypatch.setattr(explorer, "time", tenth_of_a_second_each)
    slow = ask("ram", vehicle="roadbike", target="pedestrian", target_hp=30, dodge_base=8)
    explored = explorer.explore(slow)
    assert len(explored.states) >= 8 and len(asked) <= 51
    assert explored.saved["sentence"] == slow.sentence
