"""Comparing answers to different questions, in code and in labs."""

import csv
import io
from itertools import combinations

import pytest
from helpers import FEW

from rules_lib import InputError, Workbook, ask, compare, question, save
from rules_lib._workbook.exports.export import export
from rules_lib._workbook.files.post import as_post
from rules_lib._workbook.files.scenario import shareable
from rules_lib._workbook.studies.compare import comparable
from rules_lib._workbook.topics import QUESTIONS, question_named

WALL = {"vehicle": "roadbike", "target": "cover", "target_hp": 7}
RED, OWN = "A ram (RED)", "Bump (Designer's own)"


@question
def bump(dice, target_hp: int = 7):
    damage = dice.roll("d8")
    return {"damage": damage, "target_down": damage >= target_hp}


def example(name):
    return ask(name, **question_named(name).example, **FEW.get(name, {}))


def test_a_designers_rule_stands_beside_the_books():
    both = compare(ask("ram", **WALL), ask(bump))
    assert both.labelled.headings == ["Result", RED, OWN, "Difference"]
    # Only six ones fall short of 7, and a d8 reaches it on two faces.
    rows = {row["result"]: row for row in csv.DictReader(io.StringIO(both.csv()))}
    assert float(rows["p_target_down"]["difference"]) == pytest.approx(2 / 8 - (1 - 6**-6))
    assert ["Damage to the target or Damage: mean", "21", "4.5", "−16.5"] in both.table.rows
    assert ["The rammer is wrecked", "0.015%", None, "–"] in both.table.rows
    assert [trace.name for trace in both.figure().data] == [RED, OWN]
    assert both.html().count('class="vrw-game"') == 2


def test_each_side_keeps_its_own_inputs_and_rules(tmp_path):
    both = compare(ask("ram", **WALL, house_rules={"ram_dice": 2}), ask(bump, target_hp=3))
    assert both.provenance.remarks == [f"{RED}. House rules: d6 in a ram: 2."]
    for text in (both.markdown(), as_post(shareable(both), both)):
        assert "A ram against Bump" in text and "(RED and Designer's own)" in text
        assert f"Target's HP = 7; {OWN}: Target hp = 3." in text
    assert f"{RED}. d6 in a ram: 2" in export(shareable(both), both)
    with pytest.raises(InputError, match="Export a page"):
        save(both, tmp_path / "both.toml")


def test_a_rule_that_is_named_as_the_books_is_still_another(monkeypatch):
    monkeypatch.setattr("rules_lib._workbook.answers.registry.CUSTOM_QUESTIONS", {})

    @question
    def ram(dice):
        return dice.roll("d8")

    both = compare(ask(ram), ask("ram", **WALL))
    assert both.names == ("Ram (Designer's own)", RED) and "4.5 for" in both.sentence


def test_what_shares_nothing_is_refused():
    with pytest.raises(InputError, match=r"shares no result.*bump has mean_damage.*p_success"):
        compare(ask(bump), example("vehicle-test"))
    with pytest.raises(InputError, match="is not an answer"):
        compare(bump, ask(bump))


def test_any_two_built_in_questions_that_share_a_result_compare():
    pairs = [pair for pair in combinations(map(example, QUESTIONS), 2) if comparable(*pair)]
    assert len(pairs) > 10
    for old, new in pairs:
        both = compare(old, new)
        assert both.names[0].endswith(f"({old.game})") and both.names[1].endswith(f"({new.game})")
        assert both.figure().data and both.csv() and both.markdown() and both.html()
        assert ("two games" in both.sentence) == (old.game.split()[0] != new.game.split()[0])


def test_a_case_that_is_pinned_in_one_lab_is_offered_in_the_others():
    book = Workbook()
    labs = [book.lab("ram", **WALL, sp=3), book.lab(bump), book.lab("coasting")]
    ram, own, unrelated = (lab.details.open("Compare") for lab in labs)
    before = len(own.elsewhere.options), len(unrelated.elsewhere.options)
    ram.pin.click()
    assert (len(own.elsewhere.options) - 1, len(unrelated.elsewhere.options)) == before
    own.elsewhere.index = len(own.elsewhere.options) - 1
    labs[1].set(target_hp=5)
    assert own.study.pinned.inputs["sp"] == 3 and f"50% for “{OWN}”" in own.study.sentence
    own.pin.click()
    assert own.study.names == ("Pinned", "Now") and own.elsewhere.index == 0
    for lab in labs:
        lab.dispose()


def test_a_lab_opens_with_another_questions_answer_pinned():
    lab = Workbook().lab(bump, tab={"Compare": {"pinned": ask("ram", **WALL)}})
    assert lab.details.current.study.names == (RED, OWN)
    lab.open_tab("Compare", pinned=example("coasting"))
    assert "shares no result" in lab.details.current.message.value and not lab.stale
    lab.dispose()
