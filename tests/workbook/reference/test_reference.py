import re

import nbformat
from helpers import cells, each_chapter

from rules_lib import Workbook
from rules_lib._workbook.catalogue import CATALOGUE
from rules_lib._workbook.reference.index import entries


def test_every_rule_is_in_the_index():
    assert [entry.rule.id for entry in entries() if entry.heading] == list(CATALOGUE), (
        "State it in a chapter with book.rules, and run scripts/refresh_chapters.py"
    )
    assert all(rule.asked_as for rule in CATALOGUE.values())


@each_chapter
def test_links_lead_to_the_heading_that_they_name(path):
    prose = "\n".join(cell.source for cell in cells(path, "markdown"))
    for heading, link in re.findall(r"\[([^]]+)\]\((\S+#[^)]+)\)", prose):
        chapter, cell_id = link.split("#cell-id=")
        sources = {cell.id: cell.source for cell in cells(path.parent / chapter, "markdown")}
        assert sources[cell_id].splitlines()[0] == f"## {heading}"


@each_chapter
def test_the_index_leads_to_the_cell_that_states_each_rule(path):
    stored, heading = {}, ""
    for cell in nbformat.read(path, as_version=4).cells:
        if cell.cell_type == "markdown" and cell.source.startswith("## "):
            heading = cell.source.splitlines()[0].removeprefix("## ")
        shown = "".join(o.get("data", {}).get("text/html", "") for o in cell.get("outputs", ()))
        stored[f"{path.name}#cell-id={cell.id}"] = heading, re.findall(r"vrw-is-(\S+)", shown)
    for entry in entries():
        if entry.chapter == path.name:
            heading, stated = stored[entry.link]
            assert (entry.heading, entry.rule.id in stated) == (heading, True)


def test_every_open_question_gives_its_reason():
    shown = "".join(Workbook().open_questions(game).html() for game in ("d100", "RED"))
    assert shown.count("Why the default") == sum(r.origin == "assumed" for r in CATALOGUE.values())
