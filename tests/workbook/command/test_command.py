import json
import os
import shutil
import subprocess
import sys
import tarfile
import zipfile

import pytest
from helpers import RAM, ROOT, command, words_of, written

from rules_lib import ask, load, save, solve
from rules_lib._workbook.files import chapters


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
        (RAM.replace("format = 1", "format = 99\nnew = 1"), "format: 99 is newer"),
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


def test_init_on_a_full_disk_leaves_no_chapter_cut_short(tmp_path):
    resource = pytest.importorskip("resource")
    done = subprocess.run(
        [sys.executable, "-B", "-m", "rules_lib", "init", tmp_path],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (25_000, 25_000)),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 2 and "can't be written" in done.stderr
    command("init", tmp_path)
    for path in tmp_path.rglob("*.*"):
        assert path.read_bytes() == (ROOT / "notebooks" / path.relative_to(tmp_path)).read_bytes()


def test_init_in_a_clone_says_how_to_get_back_a_chapter_that_was_moved(tmp_path, monkeypatch):
    command("init", tmp_path)
    (tmp_path / "06_ramming.ipynb").unlink()
    monkeypatch.setattr(chapters, "originals", lambda: tmp_path)
    done = command("init", tmp_path)
    assert done.exit_code == 2 and "06_ramming.ipynb: is missing" in done.stderr
    assert "git restore" in done.stderr


@pytest.mark.parametrize("place", [".", "vehicle-workbook"])
def test_a_sheet_follows_the_table_that_the_chapters_would(tmp_path, monkeypatch, place):
    def sheet(*options):
        done = command("sheet", "RED", "-o", "sheet.html", "--force", *options)
        return done.stdout, words_of((tmp_path / "sheet.html").read_text("utf-8"))

    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("VEHICLE_WORKBOOK_TABLE")
    command("init", place)
    table = written(tmp_path / place, "format = 2\n[house_rules]\nram_dice = 8", "table.toml")
    other = written(tmp_path, "format = 2\n[house_rules]\nram_dice = 9", "other.toml")
    said, page = sheet()
    assert f"Following {table}." in said and "8d6" in page and "9d6" not in page
    assert "9d6" in sheet("--table", other)[1]
    said, page = sheet("--no-table")
    assert "no table.toml" in said and "6d6" in page and "9d6" not in page
    monkeypatch.setenv("VEHICLE_WORKBOOK_TABLE", str(other))
    assert "9d6" in sheet()[1]
    assert command("sheet", "RED", "-o", "x", "--table", other, "--no-table").exit_code == 2


def test_the_wheel_carries_only_our_chapters_and_works_alone(tmp_path):
    clone = tmp_path / "clone"
    for folder in ("rules_lib", "notebooks"):
        shutil.copytree(ROOT / folder, clone / folder, ignore=shutil.ignore_patterns("__*e__"))
    for file in ("pyproject.toml", "hatch_build.py", "README.md", "LICENSE"):
        shutil.copy(ROOT / file, clone)
    theirs = ["table.toml", "scenes/mine.toml", "examples/07-mine.toml", "13_mine.ipynb"]
    for path in (folder / name for name in theirs for folder in (clone, clone / "notebooks")):
        path.parent.mkdir(exist_ok=True)
        path.write_text("GM secret")
    build = [sys.executable, "-m", "build", "--wheel", "--sdist", "--no-isolation", "-o", tmp_path]
    subprocess.run([*build, clone], check=True, capture_output=True)
    wheel = zipfile.ZipFile(next(tmp_path.glob("*.whl")))
    with tarfile.open(next(tmp_path.glob("*.tar.gz"))) as source:
        packed = source.getnames()
    assert [name for name in packed + wheel.namelist() if name.endswith(tuple(theirs))] == []
    assert any(name.endswith("/notebooks/06_ramming.ipynb") for name in packed)
    wheel.extractall(tmp_path / "site")
    script = (
        "import pathlib, rules_lib._workbook.files.chapters as c; c.copy_to(pathlib.Path('book'));"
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


def test_json_gives_a_solution_and_what_was_left_out(tmp_path):
    goal = {"result": "p_target_down", "at_least": 0.5}
    save(solve(load(written(tmp_path, RAM)), "target_hp", **goal), tmp_path / "solved.toml")
    save(
        ask("shoot-occupant", weapon="smg", base=12, range_m=10, hp=40, turns=1),
        tmp_path / "shot.toml",
    )
    printed = command("run", tmp_path / "solved.toml", tmp_path / "shot.toml", "--json").stdout
    solved, shot = map(json.loads, printed.splitlines())
    assert solved["solve"]["ranges"][0][1] == 21  # 6d6 is symmetric about 21.
    assert "death saves" in shot["left_out"]
