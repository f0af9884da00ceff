import re

import pytest
from helpers import CHAPTERS, cells, each_chapter

from rules_lib import Table, Workbook
from rules_lib.workbook.asking.answer import Answer
from rules_lib.workbook.catalogue import CATALOGUE
from rules_lib.workbook.reference.index import entries
from rules_lib.workbook.reference.search import search


def test_every_rule_is_in_the_index():
    assert [entry.rule.id for entry in entries() if entry.heading] == list(CATALOGUE)
    assert all(rule.asked_as for rule in CATALOGUE.values())


def test_every_rule_is_exercised_by_a_chapter(monkeypatch):
    """Stating it isn't enough: an answer that some cell works out must rely on it."""
    answers, build = [], Answer.__init__
    monkeypatch.setattr(
        Answer, "__init__", lambda self, *a, **k: answers.append(self) or build(self, *a, **k)
    )
    for path in CHAPTERS:
        monkeypatch.chdir(path.parent)
        exec("\n".join(cell.source for cell in cells(path, "code")), {})
    assert set(CATALOGUE) - {rule.id for answer in answers for rule in answer.rules} == set()


@each_chapter
def test_links_lead_to_the_heading_that_they_name(path):
    prose = "\n".join(cell.source for cell in cells(path, "markdown"))
    links = re.findall(r"\[([^]]+)\]\((\S+#[^)]+)\)", prose)
    for heading, link in links + [(e.heading, e.link) for e in entries() if e.chapter == path.name]:
        chapter, cell_id = link.split("#cell-id=")
        sources = {cell.id: cell.source for cell in cells(path.parent / chapter, "markdown")}
        assert sources[cell_id].splitlines()[0] == f"## {heading}"


@pytest.mark.parametrize(
    ("words", "rule"),
    [
        ("do passengers take the 6d6?", "whiplash"),
        ("can i shoot and drive at the same time", "R5"),
        ("shooting tires", "R16"),
        ("what's the DV of a drift", "R7"),
        ("my pilot is knocked out", "D14"),
        ("does fog stack with darkness", "D9"),
        ("ARMOUR", "armor"),
        ("dodging a car", "R12"),
        ("R11", "R11"),
        ("what happens if the driver dies?", "D14"),
        ("how do I fix my car?", "R13"),
    ],
)
def test_search_finds_it_first(words, rule):
    assert search(words, Table().rules)[0].rule.id == rule


def test_search_can_find_nothing_and_keep_to_one_game():
    assert search("xyzzy", Table().rules) == search("", Table().rules) == []
    assert {entry.rule.game for entry in search("crash", Table().rules, "d100")} == {"d100"}


def test_every_open_question_gives_its_reason():
    shown = "".join(Workbook().open_questions(game).html() for game in ("d100", "RED"))
    assert shown.count("Why the default") == sum(r.origin == "assumed" for r in CATALOGUE.values())
