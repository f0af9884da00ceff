"""A share holds all that its numbers rest on, says so, and holds nothing else of the sender's."""

import base64
import csv
import gzip
import io
import json
import re
from itertools import product

import pytest
from helpers import click, command, text_of, words_of, written

from rules_lib import (
    InputError,
    Table,
    Workbook,
    ask,
    compare,
    d100,
    load,
    red,
    save,
    save_page,
    solve,
    sweep,
)
from rules_lib._workbook.files.link import in_link
from rules_lib._workbook.files.scenario import from_bytes, study_of
from rules_lib._workbook.topics import question_named

SITE, SECRET = "https://example.org/rules/", "GM secret: it is stolen"
BIKE = {"name": "Superbike", "type": "land", "seats": 2, "move": 20, "mph": 300}
WALL = {"target": "cover", "target_hp": 20}
BUTTONS = ("Copy link", "Save", "Export", "Save picture", "Copy for a forum")


def six_dice(at_least):
    return sum(sum(faces) >= at_least for faces in product(range(1, 7), repeat=6)) / 6**6


def book_with(*vehicles, **house_rules):
    return Workbook(Table(site=SITE).with_vehicles(vehicles).with_house_rules(house_rules))


def states(page):
    (packed,) = re.findall(r'data-states="([^"]*)"', page)
    lines = gzip.decompress(base64.b64decode(packed)).decode().split("\n")
    return [json.loads(line) for line in lines]


def shares(lab, tab=None):
    """What each button hands to the browser."""
    messages, sent = [], {}
    lab.to_browser.carrier.send = lambda message, buffers=(): messages.append((message, buffers))

    def press(*labels):
        for label in labels:
            click(lab, label)
            assert messages, text_of(lab)
            message, buffers = messages.pop()
            picture = json.dumps(message.get("picture"), ensure_ascii=False).replace("<br>", " ")
            sent[label] = buffers[0].decode() if buffers else message.get("copy", picture)

    if tab:
        lab.open_tab(tab)
        press("Download CSV", "Markdown")
    lab.open_tab("Share")
    press(*BUTTONS)
    return sent


def read_by_people(sent):
    (state, *_) = states(sent["Export"])
    page = words_of(" ".join(state[part] for part in ("situation", "caveats", "rules")))
    post = sent["Copy for a forum"].partition("```toml")[0]
    return [page, sent["Save picture"], post, sent["Markdown"]]


def received(book, text, question="ram"):
    lab = book.lab(question)
    lab.open_tab("Share")
    opener = lab.details.current.opener
    opener.pasted.value = text
    opener.open.click()
    assert opener.message.value == ""
    return lab.details.current


@pytest.mark.parametrize(("theirs", "mine"), [(24, None), (None, 24), (24, 30)])
def test_a_sweep_keeps_the_senders_vehicles(theirs, mine):
    sender, reader = (
        book_with(*([red.Vehicle(**BIKE, hp=hp)] if hp else [])) for hp in (theirs, mine)
    )
    plan = {"vary": {"vehicle": "superbike, roadbike"}, "result": "p_wrecked"}
    sent = shares(sender.lab("ram", **WALL, tab={"Sweep": plan}), "Sweep")
    expected = [six_dice(theirs or 35), six_dice(35)]
    for way in ("Copy link", "Save", "Export"):
        tab = received(reader, sent[way])
        assert tab.study.frame()["p_wrecked"].tolist() == pytest.approx(expected)
    tab.axes[0].values.value = "Superbike, AV-4"
    assert tab.study.frame()["p_wrecked"].tolist() == pytest.approx([expected[0], 0])
    assert all(("HP: 24" in text) == bool(theirs) for text in read_by_people(sent))


def vans(**hp):
    names = {"van": "Van", "truck": "Truck, armored"}
    return book_with(*(red.Vehicle(**BIKE | {"name": names[key]}, hp=hp[key]) for key in hp))


def wrecks(tab):
    return {cell.values[-1].name: cell.results["p_wrecked"] for cell in tab.study.cells}


def test_a_linked_sweep_keeps_its_vehicles_whatever_is_varied_meanwhile():
    plan = {"vary": {"vehicle": "Van, Truck, armored"}}
    link = shares(vans(van=24, truck=30).lab("ram", **WALL, tab={"Sweep": plan}), "Sweep")
    theirs = {"Van": six_dice(24), "Truck, armored": six_dice(30)}
    lab = vans(van=10, truck=11).lab("ram")
    lab.open_answer(load(link["Copy link"]))
    tab = lab.details.current
    first, second = tab.axes
    first.menu.value = "target_hp"
    first.values.value = "20"
    first.menu.value = "vehicle"
    assert wrecks(tab) == pytest.approx(theirs)
    reply = load(shares(lab, "Sweep")["Copy link"])
    assert [vehicle.hp for vehicle in reply.sweep["vary"]["vehicle"]] == [24, 30]

    first.values.value += ", roadbike"
    assert wrecks(tab) == pytest.approx(theirs | {"Roadbike": six_dice(35)})
    first.menu.value, second.menu.value = "target_hp", "vehicle"
    assert (first.values.value, second.values.value) == ("20", "all")
    assert {name: wrecks(tab)[name] for name in theirs} == pytest.approx(theirs)


@pytest.mark.parametrize("title", ["Sweep", "Solve"])
def test_a_new_study_of_a_linked_case_means_the_links_vehicle(title):
    lab = vans(van=10).lab("ram")
    lab.open_answer(load(shares(vans(van=24).lab("ram", vehicle="van", **WALL))["Copy link"]))
    lab.open_tab(title)
    tab = lab.details.current
    (tab.axes[0] if title == "Sweep" else tab.axis).menu.value = "vehicle"
    assert wrecks(tab)["Van"] == pytest.approx(six_dice(24))


@pytest.mark.parametrize("name", ["Roadbike, armored", "A,b,c", "Wait... what", "X−1"])
def test_a_name_in_a_list_may_hold_what_a_list_is_written_with(name):
    book = book_with(red.Vehicle(**BIKE | {"name": name}, hp=24))
    swept = sweep(book.ask("ram", vehicle="av-4", **WALL), {"vehicle": f"roadbike,{name}, av-4"})
    assert [vehicle.hp for vehicle in swept.axes[0]] == [35, 24, 100]


def rows_in(markup):
    """The cells of each row of the last table."""
    rows = re.findall(r"(?s)<tr.*?</tr>", markup.rpartition("<table")[2])
    return [[*map(words_of, re.findall(r"(?s)<t[dh]\b.*?</t[dh]>", row))] for row in rows]


@pytest.mark.parametrize(
    ("title", "plan", "firsts"),
    [
        ("Solve", {"find": "skill", "at_least": 0.75}, range(11)),
        ("Sweep", {"vary": {"skill": "3..5"}}, [3, 4, 5]),
        ("Compare", {"pinned": {"skill": 3}}, None),
    ],
)
def test_every_download_has_the_rows_on_screen(title, plan, firsts):
    jump = {"vehicle": "roadbike", "ref": 7, "skill": 5, "maneuvers": ["jump"]}
    lab = book_with().lab("maneuvers", **jump, tab={title: plan})
    screen = rows_in(lab.details.current.found.children[-1].value)
    sent = shares(lab, title)
    assert rows_in(states(sent["Export"])[0]["table"]) == screen
    head, _, *rows = re.findall(r"(?m)^\| (.*) \|$", sent["Markdown"].replace("\\", ""))
    assert [row.split(" | ") for row in (head, *rows)] == screen
    saved = [*csv.reader(io.StringIO(sent["Download CSV"]))]
    says_what_changed = title == "Compare"
    assert [len(row) - says_what_changed for row in saved] == [*map(len, screen)]
    if firsts:
        assert [r[0] for r in saved[1:]] == [r[0] for r in screen[1:]] == [*map(str, firsts)]


def test_a_post_has_the_table_of_the_view_that_is_chosen():
    lab = book_with().lab("maneuvers", tab={"Table": {}})
    lab.views.widget.value = "at-least"
    screen = rows_in(lab.details.current.widget.value)
    table = shares(lab)["Copy for a forum"].split("```\n")[1]
    assert [re.split(r"  +", line) for line in table.splitlines()] == screen


def test_an_older_sweep_means_the_books_vehicles():
    old = 'format = 1\nquestion = "ram"\ninputs = {vehicle = "av-4", target = "cover", '
    old += 'target_hp = 9}\nsweep = {vary = {vehicle = ["superbike"]}}'
    tab = received(book_with(red.Vehicle(**BIKE, hp=24)), old)
    assert tab.study.frame()["p_wrecked"].tolist() == pytest.approx([six_dice(35)])


def test_a_solution_goes_with_its_goals_and_their_vehicles(tmp_path):
    goals = [
        {"result": "p_wrecked", "at_most": 0.05, "when": {"vehicle": "superbike"}},
        {"result": "p_wrecked", "at_least": 0.001, "when": {"vehicle": "superbike"}},
    ]
    expected = [sp for sp in range(21) if 0.001 <= six_dice(24 + sp) <= 0.05]
    sender = book_with(red.Vehicle(**BIKE, hp=24))
    lab = sender.lab("ram", **WALL, tab={"Solve": {"find": "sp", "goals": goals}})
    sent, sentence = shares(lab, "Solve"), lab.details.built["Solve"].study.sentence
    for way in ("Copy link", "Save", "Export"):
        study = received(book_with(red.Vehicle(**BIKE, hp=30)), sent[way]).study
        assert (study.values, study.sentence) == (expected, sentence)
    answer = f"can be {expected[0]} to {expected[-1]}."
    assert all(answer in text for way, text in sent.items() if way in BUTTONS[2:])
    rows = {row["sp"]: row for row in csv.DictReader(io.StringIO(sent["Download CSV"][1:]))}
    assert float(rows["5"]["p_wrecked when vehicle = Superbike"]) == pytest.approx(six_dice(29))

    file, page = tmp_path / "solved.toml", tmp_path / "solved.html"
    save(solve(sender.ask("ram", vehicle="av-4", **WALL), "sp", goals=goals), file)
    assert study_of(load(file)).values == expected
    command("export", file, "-o", page)
    assert answer in command("run", file).stdout and answer in command("run", page).stdout


@pytest.mark.parametrize(
    ("section", "words"),
    [
        ("solve = 3", "Give a table"),
        ("solve = {find = 'sp'}", "at least one goal"),
        ("solve = {find = 4, goals = [{at_least = 1}]}", "solve"),
        ("solve = {find = 'sp', goals = 'x'}", "must be a list"),
        ("solve = {find = 'sp', goals = [{at_least = 2}]}", "from 0 to 1"),
        ("solve = {find = 'sp', among = 3, goals = [{at_least = 1}]}", "Give a list"),
        ("solve = {}\nsweep = {}", "one or the other"),
    ],
)
def test_a_bad_solve_section_says_why(section, words):
    head = 'format = 3\nquestion = "ram"\n'
    inputs = "inputs = {vehicle = 'av-4', target = 'cover', target_hp = 9}\n"
    with pytest.raises(InputError, match=words):
        from_bytes((head + inputs + section).encode(), "file")


def test_a_house_rule_that_only_some_rows_use_is_named():
    label = Table().rules.fields()["weak_spot_penalty"].label
    book = book_with(weak_spot_penalty=-3)
    lab = book.lab("shooting", weak_spot=False, tab={"Sweep": {"vary": {"weak_spot": "all"}}})
    assert lab.answer.house_rules == {}
    for text in (*read_by_people(shares(lab, "Sweep")), repr(lab.details.built["Sweep"].study)):
        assert re.search(rf"{re.escape(label)}: [-−]3", text), text


def test_what_any_row_leaves_out_is_named():
    lab = book_with().lab("shoot-occupant", tab={"Sweep": {"vary": {"turns": "1, 6"}}})
    rows = [ask("shoot-occupant", **lab.answer.inputs | {"turns": n}) for n in (1, 6)]
    left_out = {words for row in rows for words in row.left_out}
    assert left_out
    shown = read_by_people(shares(lab, "Sweep"))
    for text in (*shown, repr(lab.details.built["Sweep"].study)):
        assert all(words in text for words in left_out), text


def test_a_sweep_states_no_input_that_its_rows_dont_use():
    plan = {"vary": {"vehicle": "roadbike, av-4"}}
    lab = book_with().lab("ram", vehicle="compact-groundcar", **WALL, tab={"Sweep": plan})
    page, picture, _, markdown = read_by_people(shares(lab, "Sweep"))
    for text in (page, picture, markdown):
        assert re.search(r"Its current HP:? varies by row \(35 and 100\)", text)
        assert re.search("Target's HP:? 20", text) and "groundcar" not in text
    assert "groundcar" not in states(shares(lab, "Sweep")["Export"])[0]["steps"]
    parts = sweep(lab.answer, {"vehicle.sp": [3, 4]}).markdown()
    assert "Compact groundcar, but with “Vehicle: SP” as in each row" in parts


def test_a_comparison_states_both_sides():
    lab = book_with().lab("ram", **WALL, tab={"Compare": {"pinned": {"ram_dice": 8}}})
    sent = shares(lab, "Compare")
    for text in read_by_people(sent):
        assert "d6 in a ram: 8 (pinned) and 6 (now)" in text
    rows = {row["result"]: row for row in csv.DictReader(io.StringIO(sent["Download CSV"][1:]))}
    assert float(rows["p_target_down"]["now"]) == pytest.approx(six_dice(20))
    assert float(rows["Damage to the target: mean"]["difference"]) == 6 * 3.5 - 8 * 3.5


def test_a_wall_has_no_dodge_to_compare():
    wall = ask("ram", vehicle="roadbike", **WALL)
    walker = ask("ram", vehicle="roadbike", target="pedestrian", target_hp=20, dodge_base=8)
    walls = compare(wall, wall)
    assert "dodges" not in repr(walls) + walls.html() + walls.csv() + str(walls.chart())
    rows = compare(wall, walker).labelled.rows
    assert ["The pedestrian dodges", "0%", "50%", "+50 points"] in rows


def with_vehicle(question, vehicle):
    first, *others = question_named(question).example["vehicles"]
    return {"vehicles": [first | {"vehicle": vehicle}, *others]}


VAN = red.Vehicle(name="Our van", type="land", hp=60, seats=4, move=20, mph=80, notes=SECRET)
CAR = d100.EXAMPLES[0].model_copy(update={"name": "Our van", "notes": SECRET})
WHEN = [{"at_least": 0.5, "when": {"vehicle": "our van"}}]
PLACES = {
    "inputs": ("ram", {"vehicle": "our van"}, None),
    "set aside": ("ram", {"vehicle": "our van", "frontal": False}, None),
    "card": ("vehicle-card", {"vehicle": "our van"}, None),
    "table": ("vehicle-table", {"vehicle": "our van"}, None),
    "RED scene": ("red-scene", with_vehicle("red-scene", "our van"), None),
    "d100 scene": ("d100-scene", with_vehicle("d100-scene", "our van"), None),
    "pursuit": ("red-encounter", with_vehicle("red-encounter", "our van") | {"fights": 20}, None),
    "sweep": ("ram", {}, ("Sweep", {"vary": {"vehicle": "all"}})),
    "solved for": ("ram", {}, ("Solve", {"find": "vehicle", "at_least": 0.5})),
    "goal": ("ram", {}, ("Solve", {"find": "sp", "goals": WHEN})),
    "pinned": ("ram", {}, ("Compare", {"pinned": {"vehicle": VAN}})),
}


def unpacked(sent):
    return [*sent.values(), in_link(sent["Copy link"]).decode(), str(states(sent["Export"]))]


@pytest.mark.parametrize("place", PLACES)
def test_a_vehicles_notes_are_in_no_share(place, tmp_path, monkeypatch):
    monkeypatch.setattr("rules_lib._workbook.exports.explorer.MOST_STATES", 60)
    question, inputs, study = PLACES[place]
    lab = book_with(VAN, CAR).lab(question, **inputs, tab=dict([study] if study else []))
    sent = shares(lab, study and study[0])
    file = written(tmp_path, sent["Save"])
    printed = [command("run", file).stdout, command("run", "--json", file).stdout]
    assert "Our van" in sent["Save"]
    assert SECRET not in "".join([*unpacked(sent), *printed, lab.answer.markdown()])


def test_a_page_keeps_the_tables_other_vehicles_unless_its_menu_is_asked_for(tmp_path):
    lab = book_with(VAN).lab("vehicle-table", vehicle="roadbike")
    sent = shares(lab)
    assert "Superbike" in sent["Export"]
    assert not [text for text in unpacked(sent) if "Our van" in text]
    save_page(lab.answer, tmp_path / "menu.html", controls=["vehicle"])
    page = (tmp_path / "menu.html").read_text("utf-8")
    (van,) = (state for state in states(page) if state["dials"] == ["Our van"])
    assert "HP: 60" in van["situation"] and SECRET not in page + str(states(page))


def test_share_names_what_it_sends_that_the_case_doesnt_show():
    lab = book_with(jump_dv=15).lab("ram", target="pedestrian", dodge_base=9)
    lab.set(target="cover")
    lab.open_tab("Share")
    assert "doesn't use it: Their DEX + Evasion; DV of a jump: 15." in text_of(lab)
