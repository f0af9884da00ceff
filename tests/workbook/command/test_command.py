import json
import os
import subprocess
import sys
import zipfile

import pytest
from helpers import RAM, ROOT, command, written

from rules_lib.workbook.files import chapters


def test_run_prints_a_line_of_json_for_each_file(tmp_path):
    coast = written(tmp_path, 'format = 1\nquestion = "coasting"\ninputs = {current = 1}', "b.toml")
    first, second = map(
        json.loads, command("run", written(tmp_path, RAM), coast, "--json").stdout.splitlines()
    )
    assert first["results"]["p_target_down"] == 9604 / 46656
    assert first["inputs"]["hp"] == 35
    assert first["rulings"] == {"ram_rolls": "shared", "wreck_stops": True}
    assert (second["question"], second["results"]["bands"]) == ("coasting", [1, 0])


def test_a_file_from_notepad_reads_like_a_clean_one(tmp_path):
    notepad = written(tmp_path, RAM.replace("\n", "\r\n").encode("utf-8-sig"), "notepad.toml")
    clean = command("run", written(tmp_path, RAM)).stdout
    assert "Coupé" in clean
    assert "20.6%" in clean
    assert command("run", notepad).stdout == clean


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (RAM + "hp = -3", "hp: -3 is not allowed"),
        (RAM + "hp = nan", "hp: nan is not allowed"),
        (RAM + "hp = 1979-05-27", "hp: datetime.date(1979, 5, 27) is not allowed"),
        (RAM + "seed = 3", "seed: there is no key"),
        (RAM + "hp = ", "isn't valid TOML"),
        (RAM.replace("format = 1", "format = 3\nnew = 1"), "format: 3 is newer"),
        (RAM.replace("format = 1", "format = true"), "format: true is not allowed"),
        (RAM.replace("format = 1", ""), "format: is missing"),
        (RAM.replace("title", "titel"), "Did you mean title?"),
        ('format = 1\nquestion = "ram"\ninputs = 3', "inputs: must be a table"),
        ("format = 1", "question: is missing"),
        (RAM.encode("utf-16"), "isn't UTF-8"),
        ("a = " + "[" * 5000, "TOML"),
        (RAM + "#" * 1_000_000, "limit of 1 MB"),
    ],
    ids=lambda value: value if len(value) < 50 else "",
)
def test_a_bad_file_exits_with_2_and_is_named(tmp_path, content, message):
    result = command(
        "run", written(tmp_path, RAM, "good.toml"), written(tmp_path, content), "--json"
    )
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.startswith(str(tmp_path / "case.toml"))
    assert message in result.stderr


def test_a_missing_file(tmp_path):
    result = command("run", tmp_path / "none.toml")
    assert result.exit_code == 2
    assert "none.toml: can't be read" in result.stderr


def test_run_needs_no_pandas_plotly_or_widgets_and_ignores_table_toml(tmp_path):
    written(tmp_path, 'format = 1\n[rulings]\nram_rolls = "separate"', "table.toml")
    words = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "rules_lib",
        "run",
        written(tmp_path, RAM),
        "--json",
    ]
    environment = {k: v for k, v in os.environ.items() if k != "VEHICLE_WORKBOOK_TABLE"}
    done = subprocess.run(words, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert json.loads(done.stdout)["rulings"]["ram_rolls"] == "shared"
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "pydantic" in loaded
    assert not loaded & {"pandas", "plotly", "ipywidgets", "jinja2"}


def test_init_never_overwrites(tmp_path):
    mine = written(tmp_path, "my notes", chapters.FIRST_CHAPTER)
    assert "1 already there" in command("init", tmp_path).stdout
    assert mine.read_text() == "my notes"
    assert (tmp_path / "06_ramming.ipynb").is_file()
    assert list(tmp_path.glob("examples/*.toml"))
    assert command("init", mine).exit_code == 2


def test_which_folder_opens(tmp_path):
    assert chapters.workbook_folder(ROOT / "tests") == ROOT / "notebooks"
    home = chapters.workbook_folder(tmp_path)
    assert home == tmp_path / "vehicle-workbook"
    assert chapters.workbook_folder(home) == home


def test_the_wheel_carries_the_chapters_and_works_alone(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    script = (
        "import pathlib, rules_lib.workbook.files.chapters as c; c.copy_to(pathlib.Path('book'));"
        "import rules_lib; rules_lib.Workbook().lab('ram'); print(c.originals())"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path / "site", capture_output=True, text=True
    )
    assert done.stdout.strip() == str(tmp_path / "site" / "rules_lib" / "notebooks"), done.stderr
    copied = {path.name for path in (tmp_path / "site" / "book").glob("*.ipynb")}
    assert copied == {path.name for path in (ROOT / "notebooks").glob("[0-9][0-9]_*.ipynb")}


def test_redirected_output_is_utf8_whatever_the_code_page(tmp_path):
    def run(name):
        words = [sys.executable, "-m", "rules_lib", "run", tmp_path / name]
        environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
        return subprocess.run(words, env=environment, capture_output=True, encoding="utf-8")

    written(tmp_path, RAM.replace("Coupé", "Żuk −5"))
    assert "Żuk −5" in run("case.toml").stdout
    assert "Żuk −5.toml: can't be read" in run("Żuk −5.toml").stderr


def test_returns_in_a_title_and_notes_are_shown_not_obeyed(tmp_path):
    told = RAM.replace('"Coupé"', r'"Safe\rWrecked"' + "\n" + r'notes = "One\r\nTwo\rThree"')
    printed = command("run", written(tmp_path, told)).stdout_bytes.decode()
    assert r"Safe\rWrecked" in printed
    assert "\r" not in printed.replace(os.linesep, "")


@pytest.mark.skipif(sys.platform == "win32", reason="Its file names can't hold these")
@pytest.mark.parametrize("control", "\r\b\x1b\x7f\x9b\u202e", ids=ascii)
def test_no_control_character_reaches_the_terminal(tmp_path, control):
    odd = f"odd{control}one"
    garage = written(
        tmp_path, f'name,type,hp,seats,move,mph,by\n"{odd}",land,9,1,9,9,"{odd}"', "a.csv"
    )
    for words in (
        ["run", tmp_path / odd],
        ["run", written(tmp_path, f"{RAM}{json.dumps(odd)} = 1", "key.toml")],
        ["sweep", written(tmp_path, RAM), "--vary", f"vehicle={odd},roadbike"],
        ["sweep", written(tmp_path, RAM), "--vary", f"vehicle={odd},roadbike", "--csv"],
        ["garage", garage],
        ["sheet", "RED", "-o", tmp_path / f"{odd}.html"],
        ["init", tmp_path / odd],
        ["init", tmp_path, odd],
        [f"--{odd}"],
    ):
        printed = command(*words).output_bytes.decode()
        assert printed, words
        assert control not in printed, words


def test_a_file_name_cannot_add_a_line(tmp_path):
    assert command("run", tmp_path / "one\ntwo").stderr.count("\n") == 1
