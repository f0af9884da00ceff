"""What a build takes in, and what it says when it can't."""

import shutil
import subprocess
import sys

import pytest

from rules_lib import InputError, Table
from rules_lib._workbook.files import chapters
from rules_lib._workbook.files.table_file import table_from_bytes
from rules_lib._workbook.site import published, runtime
from rules_lib._workbook.site.source import installed

BUILDING = (
    *(
        "baking",
        "build",
        "cache",
        "frame",
        "markdown",
        "maths",
        "output",
        "packs",
        "pictures",
        "private_notes",
        "public_copy",
        "pages",
        "prose",
        "published",
    ),
    *("remedies", "runtime", "scripts", "source", "try_page"),
)
NOT_FOR_A_BROWSER = (
    *("__main__.py", "py.typed", "questions.pyi", "_workbook/command/", "_workbook/site/assets/"),
    *(f"_workbook/site/{name}.py" for name in BUILDING),
)
TABLE = b"""format = 2
site = "https://example.org/rules/"
rulings = { criticals = false }
house_rules = { ram_dice = 8 }
red_vehicles = [{ name = "Truck", hp = 88, seats = 3, move = 15, notes = "A bomb" }]
"""


def test_all_of_the_package_is_packed_and_no_stray_file(tmp_path):
    listed = subprocess.run(["git", "ls-files"], cwd=published.PACKAGE, capture_output=True)
    if not (tracked := listed.stdout.decode().split()):
        pytest.skip("This isn't a clone.")
    package = shutil.copytree(published.PACKAGE, tmp_path / "rules_lib")
    for stray in ("plot.txt", "plot.py", "red/plot.py", "_workbook/reference/table.toml"):
        (package / stray).write_text("The butler did it.")
    for stray in ("_workbook/topics/plot.py", "_workbook/topics/ramming/plot.py"):
        (package / stray).write_text("The butler did it.")
    packed = {path.as_posix() for path in published.package_files(package)}
    assert packed == {name for name in tracked if not name.startswith(NOT_FOR_A_BROWSER)}


def test_a_users_notebook_gets_no_page(tmp_path, monkeypatch):
    chapters.copy_to(tmp_path)
    shutil.copyfile(tmp_path / "06_ramming.ipynb", tmp_path / "06_ramming-Copy1.ipynb")
    monkeypatch.setattr(chapters, "originals", lambda: tmp_path)
    assert "06_ramming.ipynb" in installed().chapters
    assert "06_ramming-Copy1.ipynb" not in installed().chapters


def test_it_lists_what_it_publishes_of_the_users():
    assert published.of_the_users(Table()) == ["The site has none of your table."]
    assert published.of_the_users(table_from_bytes(TABLE, "table.toml")) == [
        "The site publishes these of yours:",
        "  House rules: criticals = false, ram_dice = 8",
        "  Vehicles: Truck",
        "  Site address: https://example.org/rules/",
        "Your vehicles' notes are left out.",
    ]


def test_pip_can_be_set_to_install_for_the_user(tmp_path, monkeypatch):
    monkeypatch.setenv("PIP_USER", "1")
    (tmp_path / "requirements.txt").touch()
    pip = [sys.executable, "-m", "pip", *runtime.PIP, "--no-index"]
    assert subprocess.run(pip, cwd=tmp_path).returncode == 0


@pytest.mark.parametrize(
    ("said", "blamed"), [("npm error code ENOTFOUND", True), ("No space left on device", False)]
)
def test_only_a_network_failure_is_blamed_on_the_network(tmp_path, said, blamed):
    with pytest.raises(InputError, match=said) as raised:
        runtime._run("It failed.", tmp_path, sys.executable, "-c", f"raise SystemExit({said!r})")
    assert ("network" in str(raised.value)) == blamed
