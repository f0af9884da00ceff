"""A lab, a sweep's cell, an exported page and a saved file give one case one answer."""

import html

import pytest
from cases import answers
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from rules_lib import InputError, Table, Workbook, ask, d100, sweep
from rules_lib._workbook.exports.dials import named_dials
from rules_lib._workbook.exports.explorer import explore
from rules_lib._workbook.exports.export import export
from rules_lib._workbook.files.scenario import from_bytes, to_text
from rules_lib._workbook.labs.controls.form import RowList
from rules_lib._workbook.labs.controls.single import Revealing, Slider
from rules_lib._workbook.studies.knobs import read_values, usual_knobs
from rules_lib._workbook.topics import QUESTIONS
from rules_lib.red.tables.vehicles import Vehicle

LIMO = Vehicle.read(
    {"name": "Limo", "type": "land", "hp": 70, "seats": 6, "move": 30, "mph": 140, "sp": 13}
)
TABLE = Table().with_vehicles([LIMO])
CAR = {"vehicle": "compact-groundcar"}


def turn(lab, path, value):
    """Move a control's own widget, as a reader does."""
    if path[0] in lab.form.value:
        control = lab.form
        for name in path:
            control = (
                control._rows[int(name)][0]
                if isinstance(control, RowList)
                else control.controls[name]
            )
    else:
        panel = lab.rulings if path[0] in lab.answer.rulings else lab.house_rules
        panel.show(lab.answer)
        control = panel.controls[path[0]]
    if isinstance(control, Revealing):
        named = value in control._closed
        control._gate.widget.value = control._position(value)
        control = None if named else control._inner
    if control:
        (control.box if isinstance(control, Slider) else control.widget).value = value


def cell(answer, name, value):
    (only,) = sweep(answer, {name: [value]}).cells
    return only


def plain_knobs(answer):
    """A pursuit's lab, on purpose, also makes someone start firing when they get a new weapon."""
    people = answer.asked.people if answer.question == "red-encounter" else ()
    arming = [f"people.{n}.weapon" for n, p in enumerate(people) if p.aims_at == "nothing"]
    return [knob for knob in usual_knobs(answer) if knob.name not in arming]


def reopened(answer):
    return from_bytes(to_text(answer).encode(), "saved")


def single(answer):
    return {name: v for name, v in answer.results.items() if not isinstance(v, list)}


@pytest.mark.parametrize("question", QUESTIONS)
@settings(max_examples=8)
@given(data=st.data())
def test_every_input_and_value_agrees_everywhere(question, data):
    lab = Workbook(TABLE).lab(question)
    lab.open_answer(data.draw(answers(question, {"turns": 5})))
    if "scene" in question:  # Once it is under way, a change is a step, and a sweep starts over.
        lab.restart()
    lab.form.offer(lab.form.value.keys() - {"steps"})
    for _ in range(4):  # Several turns, so that some inputs are hidden and come back.
        before = lab.answer
        knobs = [k for k in plain_knobs(before) if k.path[0] in lab.form.value or not k.path[1:]]
        assume(knobs)
        knob = data.draw(st.sampled_from(knobs))
        value = data.draw(st.sampled_from(read_values(knob, "all", before)))
        swept = cell(before, knob.name, value)
        assert cell(reopened(before), knob.name, value)[1:] == swept[1:]
        turn(lab, knob.path, value)
        if swept.reason:
            assert swept.why in html.unescape(lab.message.value)
            return
        assert (lab.message.value, single(lab.answer)) == ("", swept.results)
        assert repr(reopened(lab.answer)) == repr(lab.answer)


@pytest.mark.parametrize("question", [name for name in QUESTIONS if "scene" not in name])
@settings(max_examples=3)
@given(data=st.data())
def test_every_dial_of_an_exported_page_agrees_with_the_lab(question, data):
    lab = Workbook(TABLE).lab(question)
    lab.open_answer(data.draw(answers(question, {"turns": 5})))
    saved = lab.answer
    lab.form.offer(lab.form.value)
    knobs = {k.name: k for k in plain_knobs(saved) if k.path[0] in lab.form.value}
    names = data.draw(st.permutations(list(knobs)))[: 2 if saved.exact else 1]
    assume(chosen := named_dials(saved, names)[0])
    page = explore(saved, most=24, chosen=chosen)
    stride = len(page.states)
    start = 0
    for dial in page.dials:
        start = start * len(dial.options) + dial.start
    for n, dial in enumerate(page.dials):
        knob, stride = knobs[dial.name], stride // len(dial.options)
        values = {knob.describe(v): v for v in read_values(knob, "all", saved)}
        for place in page.saved["offers"].get(str(n), range(len(dial.options))):
            words = dial.options[place]
            state = page.states[start + (place - dial.start) * stride]
            lab.open_answer(saved)
            if place != dial.start:
                typed = words.replace(",", "").replace("−", "-")
                turn(lab, knob.path, values[words] if words in values else knob.field.read(typed))
            shown = html.unescape(lab.message.value or lab.sentence.value)
            assert state.get("refusal", state.get("sentence")) in shown


def test_each_swept_vehicle_has_its_own_sp():
    lab = Workbook(TABLE).lab("shooting", turns=5)
    outright = ask(
        "shooting", vehicle=LIMO, sp=13, weapon="assault-rifle", base=13, range_m=20, turns=5
    )
    for answer in (lab.answer, reopened(lab.answer)):
        assert cell(answer, "vehicle", LIMO).results == single(outright)
    turn(lab, ["sp"], 4)
    turn(lab, ["vehicle"], LIMO)
    assert lab.answer.inputs["sp"] == lab.form.controls["sp"].box.value == 4


def test_a_swept_draft_uses_what_the_designer_entered():
    lab = Workbook().lab("collision-draft", draft="table", damage_table=["7"] * 9)
    turn(lab, ["draft"], "energy")
    turn(lab, ["mass"], 500)
    turn(lab, ["draft"], "flat")
    for answer in (lab.answer, reopened(lab.answer)):
        assert cell(answer, "draft", "table").results["mean_damage"] == 7
        # 375 kg at 150.5 km/h is 328 kJ, so 2d6 × 3.
        assert cell(answer, "draft", "energy").results["mean_damage"] == 21


def test_cover_has_no_sp():
    case = {**CAR, "target_hp": 25, "target_sp": 10}
    swept = cell(ask("ram", **case, target="vehicle"), "target", "cover")
    direct = ask("ram", **case, target="cover")
    assert swept.results["p_target_down"] == direct.results["p_target_down"] == 9604 / 46656
    assert "Not used in this case: Target's armor (SP)." in repr(direct)


def test_a_file_keeps_settings_that_its_case_doesnt_use_yet(monkeypatch):
    monkeypatch.setattr("rules_lib._workbook.exports.export.MOST_STATES", 8)
    settings = {"rulings": {"ram_armor": False, "hits": "flat"}, "house_rules": {"dodge_dv": 5}}
    answer = ask("ram", **CAR, hp=25, target="cover", target_hp=5, **settings)
    opened = from_bytes(export(answer).encode(), "page")
    assert cell(opened, "sp", 13).results["p_wrecked"] == 9604 / 46656
    assert (opened.in_force.dodge_dv, opened.in_force.hits) == (5, "margin")


@pytest.mark.parametrize(
    ("aside", "message"),
    [
        ("target_hp = 3", "always applies"),
        ("heavy_chassis = true", "applies to this case"),
        ("dodge_bass = 3", "Did you mean dodge_base"),
        ("dodge_base = 'x'", "set_aside.dodge_base: 'x' is not allowed"),
    ],
)
def test_what_is_set_aside_is_checked(aside, message):
    text = to_text(ask("ram", **CAR, target="cover", target_hp=5)) + f"[set_aside]\n{aside}"
    with pytest.raises(InputError, match=message):
        from_bytes(text.encode(), "typed")


def test_an_input_gets_a_control_when_it_starts_to_matter():
    lab = Workbook().lab("weak-spot-map", base=10, controls=["weapon", "base"])
    assert "Turns: 3" in lab._fixed.value
    turn(lab, ["weapon"], "very-heavy-melee")
    assert lab.answer.sentence.startswith("Don't aim against a moving vehicle")
    assert lab.form.controls["moving"].widget in lab.form.widget.children
    turn(lab, ["moving"], False)
    assert lab.answer.sentence.startswith("Aim against a parked vehicle")


@pytest.mark.parametrize(("hp", "on_the_bike"), [(45, 35), (20, 20)])
def test_a_new_vehicle_never_keeps_more_hp_than_it_has(hp, on_the_bike):
    lab, scene = Workbook().lab("ram", hp=hp), Workbook().lab("red-scene", tab={"Set-up": {}})
    bike = next(vehicle for vehicle in TABLE.vehicles if vehicle.id == "roadbike")
    turn(lab, ["vehicle"], bike)
    turn(scene, ["vehicles", "0", "hp"], hp)
    turn(scene, ["vehicles", "0", "vehicle"], bike)
    assert lab.answer.inputs["hp"] == scene.answer.results["vehicle_hp"][0] == on_the_bike
    assert lab.form.controls["hp"]._gate.widget.value == (hp < 35)


def test_filling_in_from_a_vehicle_fills_all_that_applies():
    descent, coasting = Workbook().lab("descent"), Workbook().lab("coasting")
    assert [name for name, _ in descent.from_vehicle.widget.options] == [
        "Rescue helicopter",
        "Courier jet",
    ]
    descent.from_vehicle.widget.label = "Rescue helicopter"
    assert "autorotates" in descent.answer.sentence
    assert descent.answer.results["bands"] == [5, 4, 3]
    turn(descent, ["aircraft"], "other")
    assert descent.from_vehicle.widget.value is None
    assert "Courier jet" not in dict(coasting.from_vehicle.widget.options)
    coasting.from_vehicle.widget.label = "Patrol boat"
    assert coasting.answer.inputs == {"current": 3, "surface": "water"}


def test_inputs_asked_again_with_another_weapon_get_its_own_ammunition():
    case = {**CAR, "sp": 13, "base": 12, "range_m": 30, "turns": 5}
    rocket = ask("shooting", **case, weapon="rocket-launcher")
    for weapon in ("assault-rifle", "heavy-melee"):
        again = ask("shooting", **rocket.inputs | {"weapon": weapon})
        assert again.results == ask("shooting", **case, weapon=weapon, armor_piercing=False).results


def test_a_scenes_attack_keeps_its_ticks_and_follows_the_weapon():
    ana = {"name": "Ana", "ref": 6, "weapon": "assault-rifle", "base": 14}
    vans = [{"name": name, **CAR, "sp": 13, "position_m": 20} for name in "AB"]
    begin = [{"action": "roll-initiative", "dice": [5]}]
    lab = Workbook().lab("red-scene", vehicles=vans, people=[ana], steps=begin, tab={"Set-up": {}})
    panel = lab.panel
    panel.actions.value = "shoot"
    panel.controls["weak_spot"].widget.value = True
    panel.controls["target"].widget.value = "B"
    assert panel.controls["weak_spot"].widget.value
    panel.controls["weak_spot"].widget.value, panel.dice.value = False, "8 20"
    panel.go.click()
    assert "SP drops to 12" in repr(lab.answer.steps)
    turn(lab, ["people", "0", "weapon"], "grenade-launcher")
    assert "SP drops to 12" in repr(lab.answer.steps)
    panel.close.click()
    panel.actions.value, panel.dice.value = "shoot", "8 20"
    panel.go.click()
    assert "SP drops to 11" in repr(lab.answer.caveats)


def test_an_exported_page_keeps_whole_menus_and_has_no_dead_switch(monkeypatch):
    monkeypatch.setattr("rules_lib._workbook.exports.explorer.MOST_SECONDS", 100)
    walls = explore(ask("break-cover", **CAR, cover="thick-concrete"), most=700)
    assert [len(dial.options) for dial in walls.dials] == [12, 5, 11]
    burst = ask("shooting", **CAR, weapon="smg", base=12, turns=2, autofire=True)
    assert [dial.name for dial in explore(burst, most=40).dials] == ["base", "sp", "autofire"]


def test_a_draft_filled_in_from_a_helicopter_autorotates():
    figures = {"name": "Heli", "type": "aircraft", "handling": 3, "speed": 4, "acceleration": 1}
    heli = d100.Vehicle.read(figures | {"crew": 1, "toughness": 20, "design": "rotorcraft"})
    lab = Workbook(Table().with_vehicles([heli])).lab("collision-draft", collision="ground")
    lab.from_vehicle.widget.label = "Heli"
    # It sinks at 0.3 of band 3's 75.5 km/h.
    assert lab.answer.results["closing_kmh"] == pytest.approx(22.65)
