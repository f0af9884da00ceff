"""The manual's examples run, and its generated pages are current."""

import doctest
import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

import rules_lib
from rules_lib import Table, Workbook, ask, load
from rules_lib._workbook.command.cli import main
from rules_lib._workbook.files.table_file import load_table

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.DOTALL | re.MULTILINE)
    return [block for page in PAGES for block in pattern.findall(page.read_text("utf-8"))]


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "notebooks" / "examples", tmp_path / "notebooks" / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if ">>>" in p.read_text("utf-8")], ids=lambda p: p.name
)
def test_python_examples(page):
    outcome = doctest.testfile(
        str(page), module_relative=False, encoding="utf-8", optionflags=doctest.ELLIPSIS
    )
    assert (outcome.failed, outcome.attempted > 0) == (0, True)


@pytest.mark.parametrize("block", blocks("console"), ids=lambda block: block.split()[2])
def test_command_examples(block):
    line, expected = block.split("\n", 1)
    result = CliRunner().invoke(main, shlex.split(line)[2:])
    assert doctest.OutputChecker().check_output(expected, result.output, doctest.ELLIPSIS), (
        result.output
    )


@pytest.mark.parametrize("block", blocks("toml"), ids=lambda block: block.split("\n")[1])
def test_file_examples(block):
    path = Path("example.toml")
    path.write_text(block, "utf-8")
    assert load(path).results if "question =" in block else load_table(path) != Table()


def anchors(page):
    """The anchor that GitHub gives to each heading of a page."""
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """Each file of this repository that a page links to or shows, with the link's anchor."""
    for link in re.findall(r'(?:\]\(|src=")([^)"]+)', page.read_text("utf-8")):
        if not link.startswith("https://"):
            path, _, anchor = link.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda p: p.name)
def test_links_lead_somewhere(page):
    for target, anchor in links(page):
        assert target.exists()
        if anchor and target.suffix == ".md":
            assert anchor in anchors(target), target.name


def test_the_readme_lists_every_page():
    assert set(PAGES[1:]) <= {target for target, _ in links(PAGES[0])}


def test_every_public_name_is_in_the_manual():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    in_code = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", manual))))
    for package in (rules_lib, rules_lib.dice, rules_lib.d100, rules_lib.red):
        assert set(package.__all__) <= in_code


def test_generated_pages_are_current():
    for path, text in runpy.run_path(str(ROOT / "scripts" / "write_reference.py"))[
        "pages"
    ]().items():
        assert path.read_text("utf-8") == text, "Run scripts/write_reference.py"


def test_ci_runs_the_readmes_test_command():
    (command,) = [block for block in blocks("sh") if ".venv/bin/pytest" in block]
    assert command in (ROOT / ".ci" / "run").read_text()


def test_the_question_in_the_developers_page_works():
    (source,) = [block for block in blocks("python") if "(Question):" in block]
    exec(source, names := {})
    answer = ask(names["ChanceToSucceed"], target=40, dice=[40])
    assert list(answer.roll.marks) == ["success"]
    assert answer.results == {"p_success": 0.4}
    assert list(answer.figure().data[0].y) == [0.4]
    assert Workbook().lab(names["ChanceToSucceed"]).answer.results == {"p_success": 0.55}
