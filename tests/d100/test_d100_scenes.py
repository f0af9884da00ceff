"""Each action of a d100 scene, from the example set-up.

Mara (Target 65) drives the Truck in band 2 at 250 m, with Osk (50) aboard, in mud at −15. The Bike
is at 100 m. The Helicopter is in band 3, 150 m up, with a Pilot and a Spotter.
"""

import pytest

from rules_lib import InputError, ask, d100
from rules_lib._workbook.scenes.d100 import casting, crew_actions
from rules_lib._workbook.scenes.d100.move import D100Move
from rules_lib._workbook.topics import question_named

EXAMPLE = question_named("d100-scene").example
ROUND = {"action": "end-round"}


def do(action, target="", **details):
    return {"action": action, **({"target": target} if target else {}), **details}


def scene(*steps):
    return ask("d100-scene", **EXAMPLE, steps=steps)


def stage(*steps):
    return scene(*steps).working.stage


def craft(name, *steps):
    return next(craft for craft in stage(*steps).crafts if craft.name == name)


def told(*steps):
    return " ".join(step.text for step in scene(*steps).steps)


SKID = do("test", "Truck", dice=[100, 1])
FAILED_TRY = do("regain-control", "Truck", dice=[100, 1])
NO_LIFT = do("lose-lift", "Helicopter")
NO_PILOT = do("take-out", "Pilot")
FALLING = [NO_LIFT, do("regain-control", "Helicopter", dice=[1, 1])]
CRASHED = [NO_LIFT, ROUND, do("it-crashes")]
STUCK = do(
    "change-vehicle",
    "Truck",
    vehicle={"traits": [{"name": "Slicks", "problem": "traction", "impassable": True}]},
)


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([*FALLING, do("change-speed", "Helicopter", band=2)], "has no lift, and is falling"),
        ([SKID, FAILED_TRY, FAILED_TRY], "There has been a try this round"),
        ([*CRASHED, do("test", "Helicopter")], "has crashed"),
        ([STUCK, SKID], "can't get through Mud"),
        ([NO_LIFT, NO_LIFT], "has no lift left"),
        ([NO_PILOT, NO_PILOT], "is out already"),
        ([NO_PILOT, do("lose-operator", "Helicopter")], "no operator to lose"),
        ([NO_PILOT, do("change-position", "Pilot", position="gunner")], "can't act"),
        ([do("change-position", "Osk", position="passenger")], "is there already"),
        ([do("revive", "Mara")], "can act already"),
        ([do("set-gap", "Bike", other="Bike")], "two ends"),
        ([do("set-height", "Truck", metres=5)], "isn't an aircraft"),
        ([do("set-height", "Helicopter", metres=-1)], "below the ground"),
        ([do("add-person", person={"name": "Ida", "aboard": "Truck"})], "has an operator"),
        ([do("add-person", person={"name": "Osk", "aboard": "Bike", "position": "gunner"})], "Osk"),
        ([do("add-vehicle", vehicle={"name": "Bike", "vehicle": "dirt-bike"})], "Bike"),
        ([do("change-vehicle", "Truck", vehicle={"name": "Bike"})], "Bike"),
        ([do("change-person", "Osk", person={"name": "Mara"})], "Mara"),
        ([do("remove", name) for name in ("Truck", "Bike", "Helicopter")], "no vehicle"),
    ],
)
def test_a_step_that_is_refused(steps, message):
    scene(*steps[:-1])
    with pytest.raises(InputError, match=message):
        scene(*steps)


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ([SKID | {"modifier": 5}], "With modifiers, the Target is 65 − 15 + 5 = 55."),
        ([SKID], "With modifiers, the Target is 65 − 15 = 50."),
        ([SKID, do("regain-control", "Truck", dice=[40, 1])], "In band 2, that becomes 40."),
        ([SKID, do("regain-control", "Truck", dice=[40, 1])], "Truck is under control."),
        ([do("take-out", "Spotter"), SKID | {"target": "Helicopter"}], "With no navigator"),
        ([STUCK, do("change-speed", "Truck", band=2)], "Truck stays in band 2 (Very Slow)."),
        ([do("change-speed", "Truck", band=3)], "Truck goes from band 2 to band 3 (Slow)."),
        ([do("set-gap", "Bike", other="Truck", metres=-1)], "Bike 1 m behind Truck"),
        ([do("set-gap", "Bike", other="Truck", metres=0)], "Bike 0 m ahead of Truck"),
        ([do("remove", "Truck")], "Truck leaves the scene, with Mara and Osk."),
        ([NO_PILOT, NO_LIFT], "Uncontrolled fall: the target is band 5"),
        ([STUCK, ROUND], "GM: Truck can't get through Mud."),
        ([do("set-band", "Truck", band=6), ROUND], "Truck brakes to band 5"),
        (CRASHED, "The GM rules that Helicopter crashes."),
        ([NO_LIFT, ROUND, do("it-lands")], "The GM rules that Helicopter lands."),
    ],
)
def test_what_the_log_says(steps, words):
    assert words in told(*steps)


def test_only_a_plane_in_the_air_is_asked_about_stopping():
    def stops(**figures):
        change = do("change-vehicle", "Helicopter", vehicle={"current": 1, **figures})
        return told(change, do("change-speed", "Helicopter", band=0))

    assert "at a standstill?" in stops(aircraft="fixed-wing")
    assert "at a standstill?" not in stops() + stops(aircraft="fixed-wing", altitude_m=0)


def test_a_new_round_allows_another_try_and_another_change_of_speed():
    assert not craft("Truck", SKID, FAILED_TRY, ROUND, FAILED_TRY | {"dice": [1, 1]}).uncontrolled
    faster = [do("change-speed", "Bike", band=3), ROUND, do("change-speed", "Bike", band=4)]
    assert craft("Bike", *faster).band == 4


def test_the_odds_on_offer():
    def offer(name, *steps):
        move = D100Move.model_construct(action="regain-control", target=name)
        return crew_actions.odds_of_test(stage(*steps), move)

    assert offer("Truck", SKID).startswith("Target 40: 40%")
    assert "GM" not in offer("Truck", SKID)
    assert "further try is your gift" in offer("Truck", SKID, FAILED_TRY)
    assert "short of crew" in offer("Helicopter", do("take-out", "Spotter"), NO_LIFT)
    move = D100Move.model_construct(action="change-position", target="Osk", cost="test")
    assert crew_actions.odds_of_moving(stage(), move) == "Target 50: 50%."
    assert crew_actions.odds_of_moving(stage(), move.model_copy(update={"cost": "action"})) == ""


@pytest.mark.parametrize(("roll", "position"), [(50, "gunner"), (51, "passenger")])
def test_a_change_of_position_that_costs_a_test(roll, position):
    move = do("change-position", "Osk", position="gunner", cost="test", dice=[roll])
    assert craft("Truck", move).hands[1].position == position


def test_the_seat_that_is_first_offered():
    def offer(name, *steps):
        return crew_actions.ACTIONS["change-position"].suggest(stage(*steps), name)["position"]

    assert [offer("Osk"), offer("Spotter")] == ["navigator", "passenger"]
    assert offer("Spotter", NO_PILOT) == "operator"


def test_a_revived_operator_gives_way_to_a_new_one():
    takes_over = do("change-position", "Spotter", position="operator")
    for steps, position in (([], "operator"), ([takes_over], "passenger")):
        pilot = craft("Helicopter", NO_PILOT, *steps, do("revive", "Pilot")).hands[0]
        assert (pilot.position, pilot.able) == (position, True)


def test_conditions_come_and_go():
    def conditions(*steps):
        return [(each.name, each.modifier) for each in stage(*steps).conditions]

    fog = do("set-condition", name="Fog", problem="sight", modifier=-20)
    assert conditions(fog, fog | {"modifier": -5}) == [("Mud", -15), ("Fog", -5)]
    assert conditions(fog, do("clear-condition", "Mud")) == [("Fog", -20)]
    assert stage(do("set-weather", weather={"wind": 2})).wind == 2


def test_a_gap_is_set_from_the_middle_of_the_others_range():
    # A round in band 2 is 35 to 83⅓ m, so the Truck's middle is 309⅙ m.
    bike = craft("Bike", ROUND, do("set-gap", "Bike", other="Truck", metres=-9))
    assert (bike.least_m * 6, bike.most_m * 6) == (1801, 1801)
    assert casting.as_it_stands(stage(ROUND))["vehicles"][0]["position_m"] == 309


def test_the_gm_sets_a_band():
    assert not craft("Truck", SKID, do("set-band", "Truck", band=0)).uncontrolled
    assert not craft("Helicopter", *CRASHED, do("set-band", "Helicopter", band=0)).crashed
    rotor = craft("Helicopter", NO_PILOT, ROUND, do("set-band", "Helicopter", band=5))
    assert (rotor.descent.bands, rotor.rounds_descending) == ([5, 4, 3], 0)


def test_the_gm_sets_a_height():
    def height(metres):
        return do("set-height", "Helicopter", metres=metres)

    assert "has reached the ground" in scene(NO_PILOT, height(0)).sentence
    level = craft("Helicopter", height(40))
    assert (level.height, level.descent) == (40, None)
    lifted = craft("Helicopter", *CRASHED, height(40))
    assert (lifted.crashed, lifted.descent.kind) == (False, "uncontrolled")


def test_a_vehicle_is_changed():
    def changed(**figures):
        return craft("Helicopter", do("change-vehicle", "Helicopter", vehicle=figures))

    moved = changed(position_m=70, altitude_m=20)
    assert (moved.least_m, moved.most_m, moved.height) == (70, 70, 20)
    car = changed(vehicle="family-car", altitude_m=0)
    assert (car.aircraft, car.height) == (None, 0)


def test_a_person_changes_vehicle_and_keeps_their_place_in_the_set_up():
    after = stage(do("change-person", "Osk", person={"aboard": "Bike", "position": "gunner"}))
    assert [len(craft.hands) for craft in after.crafts] == [1, 2, 2]
    osk = casting.as_it_stands(after)["people"][1]
    assert (osk["name"], osk["aboard"], osk["position"]) == ("Osk", "Bike", "gunner")


def test_a_descent_counts_its_own_rounds():
    # A rotor spends 0.3 of 75.5 km/h for 6 s, which is 37.75 m. A fall's first round is 176.4 m.
    high = do("set-height", "Helicopter", metres=1000)
    assert "It is down to 823.6 m." in told(high, NO_LIFT, ROUND)
    assert craft("Helicopter", high, NO_LIFT, ROUND).rounds_descending == 1
    height = craft("Helicopter", high, NO_PILOT, ROUND, NO_LIFT, ROUND).height
    assert float(height) == pytest.approx(1000 - 37.75 - 176.4)


def test_coming_down_stops_an_aircraft():
    assert stage(NO_LIFT, ROUND).offered() == ("it-lands", "it-crashes")
    down = craft("Helicopter", *CRASHED)
    assert (down.band, down.uncontrolled, down.descent, down.tries) == (0, False, None, 0)


def test_a_hover_a_metre_up_is_moving():
    hover = [do("set-band", "Helicopter", band=0), do("set-height", "Helicopter", metres=1)]
    lost = next(s for s in scene(*hover, NO_PILOT).steps if s.text == "Helicopter is Uncontrolled.")
    assert [rule.id for rule in lost.rules] == ["D14", "airborne"]


def test_gaps_in_words():
    # Each covers 35 to 83⅓ m, so two that began level may be 48 m apart either way.
    level = do("set-gap", "Bike", other="Truck", metres=0)
    gaps = [scene(*steps).table.rows[1][2] for steps in ([], [level], [level, ROUND], [ROUND])]
    assert gaps == ["150 m behind", "level", "48 m behind to 48 m ahead", "102 to 198 m behind"]


def test_a_sheet_says_how_it_flies_and_who_it_needs():
    def joins(**figures):
        return craft("New", do("add-vehicle", vehicle={"name": "New", **figures}))

    assert joins(vehicle="courier-jet").aircraft == "fixed-wing"
    assert joins(vehicle="courier-jet", aircraft="other").aircraft == "other"
    assert joins(vehicle="dirt-bike", required=["gunner"]).manning.empty == ["gunner"]
    with pytest.raises(InputError, match="can't fly"):
        joins(vehicle="dirt-bike", altitude_m=5)
    with pytest.raises(InputError, match="aircraft: is missing"):
        joins(vehicle=d100.EXAMPLES[7].model_copy(update={"design": None}))


def test_a_vehicle_that_has_just_joined_can_lose_its_operator():
    joins = do("add-vehicle", vehicle={"name": "New", "vehicle": "dirt-bike", "current": 2})
    rider = do("add-person", person={"name": "Ida", "aboard": "New"})
    assert craft("New", joins, rider, do("take-out", "Ida")).uncontrolled


def test_a_vehicle_that_is_ahead():
    ahead = scene(do("set-gap", "Bike", other="Truck", metres=30))
    assert ahead.table.rows[1][2] == "30 m ahead"
