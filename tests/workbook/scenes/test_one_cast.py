"""A cast is typed once: for a scene, for its odds, after a reload, and in another scene."""

import shutil
from pathlib import Path

import pytest
from helpers import FEW, as_in_a_kernel, click, text_of, visible, words_of

from rules_lib import InputError, Workbook, ask, load
from rules_lib._workbook.files.scenario import from_toml, to_text
from rules_lib._workbook.labs.scenes.examples import EXAMPLES
from rules_lib._workbook.scenes.cast import LISTS
from rules_lib._workbook.topics import question_named

CHASE = question_named("red-encounter").example
BEGIN = {"action": "roll-initiative", "dice": [9, 5, 2, 2]}
END = {"action": "end-turn"}
CASTS = ["red-scene", "red-encounter", "d100-scene"]


def opened(question="red-scene", **inputs):
    return Workbook().lab(question, tab={"Set-up": {}}, **FEW.get(question, {}) | inputs)


def card(lab, rows, index):
    return lab.form.controls[rows].forms[index]


def add(lab, rows, example=None):
    click(lab.form.controls[rows].widget, example or f"Add {LISTS[rows]}")


def use_again(lab, rows, label):
    lab.form.controls[rows].kept.value = label
    click(lab.form.controls[rows].widget, "Use again")


def names(lab, rows):
    return [row["name"] for row in lab.form.value[rows]]


def below(lab):
    (other,) = lab.lab_slot.widget.children
    return other


def odds_of(scene):
    click(scene, "What are the odds?")
    below(scene).set(fights=40)
    return below(scene)


def test_the_odds_of_a_set_up_are_those_of_the_same_cast_asked_outright():
    people = [{"aims_at": "vehicle"} | person for person in CHASE["people"]]
    cast = {"vehicles": CHASE["vehicles"], "escape_m": 120, "rounds": 7}
    odds = odds_of(opened(**cast, people=[*CHASE["people"][:2], people[2]]))
    assert odds.answer.results == ask("red-encounter", **cast, people=people, fights=40).results


def test_a_bystander_doesnt_stand_in_the_way_of_the_odds():
    assert "Guard (" in text_of(odds_of(opened())).partition("Not firing:")[2]


def test_the_odds_from_where_it_stands_count_wounds_places_and_whose_turn_it_is():
    # Only Vex can fire. She can't miss, and any hit wrecks the Cruiser, which is in reach.
    vex = {"name": "Vex", "aboard": "Getaway", "ref": 8, "weapon": "assault-rifle", "base": 99}
    idle = {"ref": 6, "skill": 6, "aims_at": "nothing"}
    people = [idle | {"name": "Jolt", "aboard": "Getaway"}, vex]
    people.append(idle | {"name": "Sarge", "aboard": "Cruiser"})
    steps = [{"action": "roll-initiative", "dice": [9, 5, 2]}, END, END]
    steps.append({"action": "set-hp", "target": "Cruiser", "hp": 1})
    cast = {"vehicles": CHASE["vehicles"], "people": people, "rounds": 1}
    odds = odds_of(opened(**cast, steps=steps))
    assert "Round 1. Vex has an Action" in text_of(odds)
    shared = from_toml(to_text(odds.answer), "shared")
    assert shared.results["p_beaten"] == odds.answer.results["p_beaten"] == 1
    odds.open_tab("Set-up")
    assert "people" not in odds.form.shown
    click(odds, "From its set-up")
    assert odds.answer.results["p_beaten"] == 0  # 5d6 can't take 50 HP in one round.
    assert "people" in odds.form.shown


def test_rounds_count_from_the_scenes_first():
    parked = [row | {"plan": "hold"} for row in CHASE["vehicles"]]
    people = [row | {"aims_at": "nothing", "skill": 9} for row in CHASE["people"]]
    steps = [{"action": "roll-initiative", "dice": [9, 5, 2]}, *[END] * 6]
    case = {"vehicles": parked, "people": people, "steps": steps, "fights": 1}
    assert ask("red-encounter", **case, rounds=5).results["mean_rounds"] == 5


def test_scenes_keep_their_pursuits_limits_wherever_they_go():
    odds = opened("red-encounter", escape_m=90, rounds=6)
    click(odds, "Step through it")
    assert (below(odds).answer.asked.escape_m, below(odds).answer.asked.rounds) == (90, 6)
    click(odds, "Play it")
    scene = below(odds)
    scene.panel.go.click()
    scene.set(rounds=8)
    odds.set(escape_m=300)
    assert below(odds) is scene and len(scene.played) == 1
    later = opened()
    click(later, "Resume")
    assert (later.answer.asked.escape_m, later.answer.asked.rounds) == (90, 8)
    assert names(later, "people") == ["Jolt", "Sarge", "Gunner"]


def test_a_cast_balanced_under_a_scene_is_played_in_that_scene():
    scene = opened()
    odds = odds_of(scene)
    odds.dials[next(iter(odds.dials))].box.value = 9
    click(odds, "Play it")
    assert (scene.answer.inputs["vehicles"][0]["sp"], scene.lab_slot.widget.children) == (9, ())
    assert scene.form.value["people"][3]["aims_at"] == "vehicle"


def test_the_next_step_closes_the_odds_and_stops_their_fights():
    async def use():
        scene = opened()
        odds = odds_of(scene)
        odds.set(fights=100_000)
        assert odds.progress_bar.running
        scene.panel.go.click()
        assert (scene.lab_slot.widget.children, odds.progress_bar.running) == ((), False)

    as_in_a_kernel(use())


def test_a_scene_with_one_side_says_why_it_has_no_odds():
    scene = opened()
    scene.start_new()
    card(scene, "vehicles", 1).controls["side"].widget.value = "quarry"
    card(scene, "vehicles", 0).controls["side"].widget.value = "quarry"
    click(scene, "What are the odds?")
    assert "There are no odds yet" in text_of(scene) and not scene.stale


def test_d100_has_no_odds_and_none_of_reds_people():
    card(opened(), "people", 0).controls["name"].widget.value = "Mags"
    lab = opened("d100-scene")
    assert lab.odds_button not in visible(lab)
    assert lab.form.controls["people"].kept.options == ()


def test_the_odds_labs_cast_outlasts_a_reload_and_a_linked_one(scenes_folder):
    lab = opened("red-encounter")
    assert not scenes_folder.exists()
    card(lab, "people", 0).controls["name"].widget.value = "Mags"
    mine = to_text(lab.answer)
    lab.open_answer(ask("red-encounter", **CHASE, fights=20, title="Theirs"))
    lab.set(escape_m=50)
    later = opened("red-encounter")
    click(later, "Resume")
    assert to_text(later.answer) == mine
    assert sorted(load(file).title for file in scenes_folder.iterdir()) == ["", "Theirs"]


def test_kept_people_and_vehicles_can_be_used_again():
    first = opened("red-encounter")
    card(first, "people", 1).controls["name"].widget.value = "Mags"
    card(first, "people", 1).controls["dodge_base"].box.value = 15
    lab = opened()
    use_again(lab, "vehicles", "Cruiser, with Mags and Gunner")
    use_again(lab, "people", "Mags")
    vehicles, people = (lab.answer.inputs[rows] for rows in ("vehicles", "people"))
    assert (vehicles[2]["name"], vehicles[2]["driver"]) == ("Cruiser 2", "Mags")
    assert [(p["name"], p["aboard"], p["dodge_base"]) for p in people[4:]] == [
        ("Mags", "Cruiser 2", 15),
        ("Gunner", "Cruiser 2", 8),
        ("Mags 2", "Cruiser", 15),
    ]


@pytest.mark.parametrize("in_play", [False, True])
@pytest.mark.parametrize("question", CASTS)
def test_every_example_and_every_copy_can_be_added(question, in_play):
    lab = opened(question)
    if in_play and lab.answer.scene:
        lab.panel.go.click()
    for words, party in EXAMPLES[lab.answer.game].items():
        add(lab, "vehicles" if party.vehicles else "people", words)
        assert (text_of(lab.fault.widget), lab.stale) == ("", False)
    for rows in ("vehicles", "people"):
        for index in (0, 1):
            card(lab, rows, index).copy.click()
            assert (text_of(lab.fault.widget), lab.stale) == ("", False)
    crewed = sum(bool(party.vehicles) for party in EXAMPLES[lab.answer.game].values())
    assert (
        len(names(lab, "vehicles"))
        == len(question_named(question).example["vehicles"]) + crewed + 2
    )


def edited_in_play():
    """The Cruiser is shot at, and has driven 40 m. The Guard leaves, and a bike joins."""
    shot = {"action": "shoot", "target": "Cruiser", "dice": [5, 20]}
    lab = opened(steps=[BEGIN, {"action": "drive", "metres": 40}, END, END, shot])
    card(lab, "people", 0).controls["name"].widget.value = "Mags"
    card(lab, "people", 0).controls["skill"].box.value = 9
    lab.form.controls["people"]._remove(3)
    add(lab, "vehicles", "Bike and rider")
    card(lab, "vehicles", 2).controls["position_m"].box.value = 300
    lab.panel.go.click()
    card(lab, "vehicles", 2).controls["name"].widget.value = "Hog"
    card(lab, "people", 3).controls["name"].widget.value = "Guard"
    card(lab, "people", 3).controls["sp"].box.value = 11
    lab.set(rulings={"ties": "meet"})
    return lab


def test_use_again_has_the_edits_that_were_made_in_play_and_none_of_the_damage():
    edited_in_play()
    lab = opened()
    lab.start_new()
    for label in ("Getaway, with Mags and Vex", "Cruiser, with Sarge", "Hog, with Guard"):
        use_again(lab, "vehicles", label)
    use_again(lab, "people", "Guard 2")
    assert lab.answer.results["vehicle_hp"][3] == 50
    vehicles, people = (lab.answer.inputs[rows][2:] for rows in LISTS)
    assert (vehicles[1]["sp"], vehicles[2]["driver"]) == (13, "Guard")
    assert (people[0]["skill"], people[3]["sp"], people[4]["weapon"]) == (9, 11, "shotgun")


def test_use_again_has_a_d100_scenes_edits():
    first = opened("d100-scene")
    first.panel.close.click()
    card(first, "vehicles", 1).controls["name"].widget.value = "Hog"
    card(first, "people", 2).controls["skill"].box.value = 45
    lab = opened("d100-scene")
    use_again(lab, "vehicles", "Hog, with Raider")
    assert [lab.answer.inputs["people"][-1][key] for key in ("aboard", "skill")] == ["Hog", 45]


def test_from_its_set_up_keeps_every_edit_and_drops_the_play():
    odds = odds_of(edited_in_play())
    click(odds, "From its set-up")
    vehicles, people, steps = (odds.answer.inputs[key] for key in (*LISTS, "steps"))
    # The Hog joined 260 m ahead of the last vehicle.
    assert [(v["name"], v["position_m"], v["side"], v["sp"], v["driver"]) for v in vehicles] == [
        ("Getaway", 100, "quarry", 0, ""),
        ("Cruiser", 0, "pursuers", 13, "Sarge"),
        ("Hog", 260, "pursuers", 0, "Guard"),
    ]
    assert [(p["name"], p["skill"], p["sp"]) for p in people[::3]] == [
        ("Mags", 9, 7),
        ("Guard", 4, 11),
    ]
    assert (odds.answer.in_force.ties, steps, odds.stale) == ("meet", [], False)


def test_from_its_set_up_finds_a_place_for_someone_whose_seat_was_freed_in_play():
    crew = [{"name": name, "ref": 5, "aboard": "Bike"} for name in ("Ana", "Bo")]
    bike = {"name": "Bike", "vehicle": "roadbike", "position_m": 50}
    cy = {"action": "add-person", "person": crew[0] | {"name": "Cy"}}
    steps = [{"action": "roll-initiative", "dice": [9, 5, 2]}, END, {"action": "get-out"}, cy]
    cast = {"vehicles": [bike, CHASE["vehicles"][1]], "people": [*crew, CHASE["people"][1]]}
    odds = opened("red-encounter", **cast, steps=steps)
    click(odds, "From its set-up")
    cy = odds.answer.inputs["people"][-1]
    assert (cy["name"], cy["aboard"], cy["position_m"], cy["side"]) == ("Cy", "", 50, "quarry")


def test_a_copy_in_play_has_the_figures_that_were_typed_and_no_damage():
    lab = edited_in_play()
    assert lab.form.value["vehicles"][1]["sp"] == 12
    lab.take(lab.answer.asked.step_type.read({"action": "set-hp", "target": "Cruiser", "hp": 0}))
    card(lab, "vehicles", 1).copy.click()
    copy = lab.form.value["vehicles"][3]
    assert (copy["sp"], copy["driver"], copy["position_m"]) == (13, "Sarge 2", 40)
    assert lab.answer.results["vehicle_hp"][1::2] == [0, 50]
    card(lab, "people", 3).copy.click()
    assert lab.form.value["people"][-1]["sp"] == 11


def test_a_copy_of_a_d100_vehicle_has_one_operator():
    seat = {"action": "change-position", "target": "Spotter", "position": "operator"}
    lab = opened("d100-scene", steps=[{"action": "lose-operator", "target": "Helicopter"}, seat])
    card(lab, "vehicles", 2).copy.click()
    assert lab.answer.table.rows[3][-1] == "Pilot 2 (operator), Spotter 2 (navigator)"


def test_a_copy_has_the_next_free_name_and_a_crew_of_its_own():
    lab = opened()
    card(lab, "vehicles", 1).copy.click()
    card(lab, "vehicles", 2).copy.click()
    last = lab.answer.inputs["vehicles"][3]
    assert (last["name"], last["driver"], last["glass"]) == ("Cruiser 3", "Sarge 3", "bulletproof")


def test_what_is_folded_is_named_unless_it_is_as_usual():
    lab = opened()
    jolt, sarge = card(lab, "people", 0), card(lab, "people", 2)
    assert (jolt.more.description, sarge.more.description) == ("More (Interface Plugs)", "More")
    assert jolt.controls["plugs"].widget not in visible(lab)
    jolt.more.value = True
    assert jolt.controls["plugs"].widget in visible(lab)
    bike = card(opened("d100-scene"), "vehicles", 1)
    assert bike.more.description == "More (Traits: Knobbly tires)"
    sarge.controls["move"].box.value = -1
    assert sarge.controls["move"].widget in visible(lab)


@pytest.mark.parametrize("question", ["red-scene", "d100-scene"])
def test_a_latecomer_with_a_vehicle_is_one_step_however_they_are_filled_in(question):
    lab = opened(question)
    lab.panel.go.click()
    before = to_text(lab.answer)
    add(lab, "vehicles", "Bike and rider")
    card(lab, "vehicles", -1).controls["name"].widget.value = "Hog"
    card(lab, "vehicles", -1).controls["position_m"].box.value = 75
    card(lab, "people", -1).controls["name"].widget.value = "Kite"
    card(lab, "people", -1).controls["skill"].box.value = 7
    add(lab, "people")
    _, arrival = from_toml(to_text(lab.answer), "saved").inputs["steps"]
    assert (arrival["vehicle"]["name"], arrival["vehicle"]["position_m"]) == ("Hog", 75)
    assert [(p["name"], p["skill"]) for p in arrival["crew"][:-1]] == [("Kite", 7)]
    assert arrival["vehicle"].get("driver", "Kite") == "Kite"
    lab.undo_button.click()
    assert to_text(lab.answer) == before


def test_a_crew_comes_in_its_own_vehicle():
    crew = [{"name": "Kite", "ref": 5, "aboard": "Cruiser"}]
    late = {"action": "add-vehicle", "vehicle": {"name": "Hog", "vehicle": "roadbike"}}
    with pytest.raises(InputError, match=r"steps.0.crew.0.aboard: must be 'Hog'"):
        ask("red-scene", **CHASE, steps=[late | {"crew": crew}])


def test_in_a_lab_armed_people_fire_and_the_rest_are_named():
    lab = opened("red-encounter")
    assert "Not firing: Jolt and Sarge (set to aim at nothing)" in text_of(lab)
    add(lab, "people")
    card(lab, "people", 1).controls["weapon"]._gate.widget.value = "smg"
    card(lab, "people", 2).controls["aims_at"].widget.value = "nothing"
    card(lab, "people", 2).controls["weapon"]._gate.widget.value = "shotgun"
    aims = [(p["aboard"], p["aims_at"]) for p in lab.answer.inputs["people"][1:]]
    assert aims == [("Cruiser", "vehicle"), ("Cruiser", "nothing"), ("Cruiser", "vehicle")]
    card(lab, "people", 0).controls["aims_at"].widget.value = "vehicle"
    assert "Jolt (the Action goes on driving checks)" in text_of(lab)


def test_the_answer_leads_with_the_side_that_wins():
    lost = ask("red-encounter", **CHASE, fights=200)
    assert lost.sentence.startswith("The pursuers (Cruiser) win ")
    jolt, *others = CHASE["people"]
    won = ask("red-encounter", **CHASE | {"people": [jolt | {"skill": 5}, *others]}, fights=200)
    assert won.sentence.startswith("The quarry (Getaway) wins ")
    assert won.results["p_quarry_wins"] == won.results["p_escaped"] + won.results["p_beaten"]


def test_a_fight_jumps_to_its_end_and_says_how_it_ended():
    lab = opened("red-encounter")
    lab.ending.value = "The quarry is caught"
    click(lab, "Step through it")
    scene = below(lab)
    click(scene, "To the end")
    last_round = scene.answer.results["round"]
    assert scene.answer.results["vehicle_hp"][0] == 0
    assert f"ends in round {last_round}: the quarry is caught" in words_of(scene.sentence.value)
    scene.undo(1)
    assert "ends in" not in scene.sentence.value


def test_earlier_scenes_show_their_round_and_cast_and_then_fold_away():
    opened(steps=[BEGIN, *[END] * 3]).panel.close.click()
    lab = opened()
    assert "Round 2: Getaway, Cruiser; Jolt, Vex, Sarge, Guard" in text_of(lab.keeper.widget)
    lab.panel.go.click()
    assert lab.keeper.resume not in visible(lab)
    lab.keeper.others.value = True
    click(lab, "Resume")
    assert len(lab.played) == 5 and lab.keeper.resume not in visible(lab)


def test_a_scene_that_the_release_kept_shows_its_round(scenes_folder):
    scenes_folder.mkdir()
    old = Path(__file__).parents[2] / "format_2" / "migrated-scene.toml"
    shutil.copy(old, scenes_folder / "red-scene-2026-03-01-1900-0a1b2c3d.toml")
    assert f"Round {load(old).results['round']}: " in opened().keeper.menu.label


def test_no_button_drops_typed_dice():
    lab = opened(steps=[BEGIN])
    panel = lab.panel
    panel.actions.value, panel.dice.value = "maneuver", "9"
    panel.close.click()
    assert "End turn rolls none" in panel.odds.value
    panel.actions.value = "drive"
    panel.go.click()
    assert "Drive rolls none" in panel.odds.value and len(lab.played) == 1
    for label in ("Undo", "Redo", "Restart", "Redo"):
        click(lab, label)
        assert panel.dice.value == "9" and panel.dice in visible(lab)
    panel.actions.value = "maneuver"
    panel.go.click()
    assert (lab.played[-1].dice, panel.dice.value) == ((9,), "")
