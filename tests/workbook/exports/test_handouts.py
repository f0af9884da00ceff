"""Handouts, the choice of controls, and the values that a slider keeps."""

import base64
import gzip
import html
import json
import re

import pytest
from helpers import RAM, command, words_of, written

from rules_lib import InputError, Table, ask, compare, load, save, save_page, sweep
from rules_lib._workbook.exports.dials import named_dials
from rules_lib._workbook.exports.explorer import explore
from rules_lib._workbook.exports.export import export, handout
from rules_lib._workbook.files.examples import examples
from rules_lib._workbook.topics import QUESTIONS, question_named

CAR = {"vehicle": "compact-groundcar"}
WALL = {**CAR, "target": "cover", "target_hp": 22}
SHOT = {**CAR, "weapon": "assault-rifle", "base": 12, "range_m": 30, "turns": 2}
DRIVING = 'format = 2\nquestion = "driving"\ntitle = "Learner"\n[inputs]\nref = 5\nskill = 2\n'


@pytest.fixture(autouse=True)
def few_states(monkeypatch):
    monkeypatch.setattr("rules_lib._workbook.exports.export.MOST_STATES", 8)


def labels(page):
    """Each example's controls."""
    return [
        [html.unescape(label).strip(" :\n") for label in re.findall(r"<label>([^<]*)", section)]
        for section in page.split("<section")[1:]
    ]


def thinnest(answer, *names):
    return explore(answer, most=1, chosen=named_dials(answer, names)[0])


def test_a_handout_gives_back_every_example(tmp_path):
    files = [written(tmp_path, RAM, "a.toml"), written(tmp_path, DRIVING, "b.toml")]
    page, again = tmp_path / "handout.html", tmp_path / "again.html"
    assert command("export", *files, "-o", page).exit_code == 0
    assert page.read_text("utf-8").count('id="plotly"') == 1
    assert command("run", page).stdout == command("run", *files).stdout
    lines = [json.loads(line) for line in command("run", page, "--json").stdout.splitlines()]
    assert [(line["question"], line["example"]) for line in lines] == [("ram", 1), ("driving", 2)]
    assert command("export", page, files[0], "-o", again).exit_code == 0
    assert command("run", again).stdout == command("run", *files, files[0]).stdout
    with pytest.raises(InputError, match=r"handout of 2 examples.*download the scenario file"):
        load(page)
    page.write_text(page.read_text("utf-8").replace("skill = 2", "skill = []"), "utf-8")
    assert "handout.html, example 2: skill" in command("run", page).stderr


def test_a_page_from_before_handouts_still_opens(tmp_path):
    script = f'<script type="application/json" id="scenario">{json.dumps(RAM)}</script>'
    old = written(tmp_path, f"<!DOCTYPE html>\n<html><head>{script}</head></html>", "old.html")
    assert load(old).title == "Coupé"


def test_the_fullest_handout_fits(tmp_path):
    save_page((list(examples().values()) * 2)[:20], tmp_path / "all.html")
    assert (tmp_path / "all.html").stat().st_size <= 6e6


@pytest.mark.parametrize(
    ("things", "problem"),
    [([], "1 to 20"), ([ask("ram", **WALL)] * 21, "1 to 20"), (["a.toml"], "is not an answer")],
)
def test_a_bad_list_is_refused(tmp_path, things, problem):
    with pytest.raises(InputError, match=problem):
        save_page(things, tmp_path / "page.html")


def test_each_example_takes_the_named_controls_that_it_has(tmp_path):
    ram, driving = ask("ram", **WALL), ask("driving", ref=5, skill=2)
    things = [ram, driving, ask("vehicle-table", **CAR), sweep(ram, {"sp": [0, 13]})]
    save_page(things, tmp_path / "page.html", controls=["Ram-Dice", "REF", "ties", "ref"])
    assert labels((tmp_path / "page.html").read_text("utf-8")) == [
        ["d6 in a ram (house rule)"],
        ["REF", "A check must (house rule)"],
        ["Vehicle"],
        [],
    ]


def test_one_control_can_bring_another_into_play():
    (shown,) = labels(handout([(ask("ram", **WALL), None)], "combat plow, frontal"))
    assert shown == ["Combat plow", "It hits plow first"]


@pytest.mark.parametrize(
    ("names", "controls", "problem"),
    [
        (["ram"], "target-hq", "Did you mean target_hp?"),
        (["ram"], "dodge_base", "doesn't apply to this case"),
        (["ram"], "hits", "doesn't apply to this case"),
        (["ram"], "vehicle.name", "isn't a number, a choice or a switch"),
        (["crew"], "people", "people holds several values"),
        (["ram"], "hp,sp,vehicle,target_hp", "that is 4, and an example has at most 3"),
        (["ram"], " , ", "name at least one"),
        (["red-scene"], "ties", "a scene, a sweep or a comparison has none"),
        (["driving", "ram"], "sp,dodge_base", "no example can have that one: dodge_base doesn't"),
    ],
)
def test_bad_controls_are_refused(tmp_path, names, controls, problem):
    for name in names:
        save(ask(name, **question_named(name).example), tmp_path / name)
    page = tmp_path / "page.html"
    done = command("export", *(tmp_path / n for n in names), "-o", page, "--controls", controls)
    assert (done.exit_code, page.exists()) == (2, False)
    assert problem in done.stderr


def test_controls_that_cant_all_fit_are_refused():
    chase = ask("red-encounter", **question_named("red-encounter").example | {"fights": 100})
    with pytest.raises(InputError, match=r"those take [\d,]+ states, and there is room for"):
        handout([(chase, None)], [f"people.{n}.weapon" for n in range(3)])


@pytest.mark.parametrize(
    ("question", "inputs", "name", "kept"),
    [
        ("shooting", SHOT, "sp", "own 0 7 11 13 20"),
        ("shooting", {**SHOT, "sp": 4}, "sp", "0 4 7 11 13 20"),
        ("shooting", SHOT, "range_m", "0 6 12 25 30 50 100 200 250 400 800"),
        ("ram", WALL, "target_hp", "1 5 10 15 20 22 25 30 35 40 50 60 100"),
        ("ram", WALL, "hp", "1 35 full"),
        ("ram", {**WALL, "heavy_chassis": True}, "hp", "1 35 50 60 full"),
        ("ram", {**WALL, "hp": 80}, "hp", "1 35 80 full"),
        ("ram", {**WALL, "house_rules": {"ram_dice": 3}}, "ram_dice", "1 3 6 12"),
        ("driving", {"ref": 3, "skill": 2}, "skill", "0 2 6 7 10"),
        ("driving", {"ref": 3, "skill": 2}, "ref", "1 3 7 8 10"),
        ("driving", {"ref": 3, "skill": 2}, "driving_threshold", "0 4 5 9 20"),
        ("driving", {"ref": 3, "skill": 2, "modifier": 2}, "modifier", "−8 0 2 8"),
    ],
)
def test_the_thinnest_slider_keeps_what_matters(question, inputs, name, kept):
    (dial,) = thinnest(ask(question, **inputs), name).dials
    assert dial.options == kept.split()


def test_landmarks_follow_the_table():
    table = Table().with_house_rules({"driving_threshold": 11})
    (dial,) = thinnest(ask("driving", ref=3, skill=2, table=table), "skill").dials
    assert dial.options == ["0", "2", "8", "9", "10"]
    # 50 km/h is 31.07 mph, and 100 km/h is 62.14.
    (dial,) = thinnest(ask("speed-band", speed=40, unit="mph"), "speed").dials
    assert {"31", "32", "62", "63"} <= set(dial.options)


def test_a_page_short_of_room_loses_a_control_and_no_landmark():
    dials = explore(ask("shooting", **SHOT), most=20).dials
    assert [dial.name for dial in dials] == ["base", "sp"]
    assert "13" in dials[1].options


def test_hp_is_never_offered_above_full_and_is_what_the_state_uses():
    full = {"Roadbike": 35, "Compact groundcar": 50, "Helicopter": 60, "AV-4": 100}
    page = thinnest(ask("ram", **WALL, hp=45), "vehicle", "heavy_chassis", "hp")
    vehicles, _, hp = (dial.options for dial in page.dials)
    for name, listed in full.items():
        for heavy in (0, 1):
            top = listed + 20 * (heavy and name != "Roadbike")
            start = (vehicles.index(name) * 2 + heavy) * len(hp)
            offered = page.states[start]["offers"]["2"]
            below = [str(n) for n in (1, 35, 45, 50, 60, 100) if n < top]
            assert [hp[place] for place in offered] == [*below, "full"]
            for place, words in enumerate(hp):
                used = words if words in below else top
                assert f"has {used} HP" in page.states[start + place]["steps"]


def raw_keys(page):
    packed = re.findall(r'data-states="([^"]*)"', page)
    states = [
        json.loads(s) for p in packed for s in gzip.decompress(base64.b64decode(p)).splitlines()
    ]
    shown = words_of(re.sub(r"(?s)<script.*?</script>", "", page))
    return re.findall(r"\w*[a-z]_[a-z]\w*", " ".join([shown, *map(words_of, strings(states))]))


def strings(value):
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)
    elif isinstance(value, str):
        yield value


@pytest.mark.parametrize("question", QUESTIONS)
def test_a_page_shows_no_raw_keys(question):
    fights = {"fights": 100} if question == "red-encounter" else {}
    assert raw_keys(export(ask(question, **question_named(question).example | fights))) == []


def test_a_study_or_a_refusal_shows_no_raw_keys():
    ram = ask("ram", **WALL)
    studies = [
        sweep(ram, {"target_hp": [0, 5, 30]}),
        sweep(ram, {"target_hp": [5, 30], "ram_dice": [4, 6]}),
        sweep(ram, {"target_hp": [5, 30], "ram_armor": "all", "heavy_chassis": "all"}),
        compare(ram, ask("ram", **WALL | {"target_hp": 30}, rulings={"ram_rolls": "separate"})),
    ]
    assert raw_keys(handout([(study.answer, study) for study in studies])) == []
    refused = handout([(ask("shooting", **SHOT), None)], "weapon, weak_spot, autofire")
    assert raw_keys(refused) == []
