"""Starting a workbook for a game of one's own."""

import subprocess
import sys
import tomllib
import zipfile

import nbformat
import pytest
from helpers import ROOT, command

from rules_lib._workbook.files import chapters


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    folder = tmp_path_factory.mktemp("new") / "my game"
    assert command("new", folder).exit_code == 0
    return folder


def test_it_never_overwrites_nor_adds_a_chapter_to_those_that_are_there(tmp_path):
    mine = [tmp_path / "03_duels.ipynb", tmp_path / ".gitignore"]
    for path in mine:
        path.write_text("mine")
    said = command("new", tmp_path).stdout
    assert (said.count("Wrote"), said.count("Left alone")) == (2, 2)
    assert "Wrote" not in command("new", tmp_path).stdout
    assert [path.read_text() for path in mine] == ["mine", "mine"]
    assert chapters.chapter_names(tmp_path) == ["03_duels.ipynb"]
    assert command("new", mine[0]).exit_code == 2


def test_the_command_opens_it_but_not_other_numbered_notebooks(started, tmp_path):
    assert chapters.workbook_folder(started) == started
    assert chapters.first_chapter(started) == "01_first_chapter.ipynb"
    nbformat.validate(nbformat.read(started / "01_first_chapter.ipynb", 4))
    nbformat.write(nbformat.v4.new_notebook(), tmp_path / "01_taxes.ipynb")
    assert chapters.workbook_folder(tmp_path) == tmp_path / "vehicle-workbook"


def test_its_workflow_installs_all_of_this_package(started, tmp_path):
    workflow = (started / ".github/workflows/pages.yml").read_text()
    (wheel,) = started.glob(workflow.partition("pip install ")[2].split()[0])
    pip = [sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--no-compile"]
    subprocess.run([*pip, "--no-user", "--target", tmp_path, wheel], check=True)
    assert (tmp_path / "bin" / "vehicle-workbook").exists() or sys.platform == "win32"
    assert (tmp_path / "rules_lib/notebooks/06_ramming.ipynb").is_file()

    (metadata,) = tmp_path.glob("*.dist-info/METADATA")
    needed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    assert metadata.read_text("utf-8").count("Requires-Dist: ") == len(needed)

    listed = subprocess.run(["git", "ls-files", "rules_lib"], cwd=ROOT, capture_output=True)
    if not (tracked := {*listed.stdout.decode().split()}):
        pytest.skip("This isn't a clone.")
    names = zipfile.ZipFile(wheel).namelist()
    assert {n for n in names if "/notebooks/" not in n and "dist-info" not in n} == tracked
