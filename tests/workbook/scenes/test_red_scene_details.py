"""What each step of a RED scene refuses and leaves behind."""

from copy import deepcopy

import pytest

from rules_lib import InputError, red
from rules_lib._workbook.scenes.red import ACTIONS, RedStep, casting
from rules_lib._workbook.scenes.red.pursuit import Pursuit
from rules_lib._workbook.scenes.red.sheets import Character, SceneVehicle
from rules_lib.dice.typed import TypedDice

CAR = {"vehicle": "compact-groundcar"}
VEHICLES = [CAR | {"name": "Car", "driver": "Ann"}, CAR | {"name": "Van", "position_m": 10}]
PEOPLE = [
    {"name": "Ann", "aboard": "Car", "ref": 8, "skill": 4},
    {"name": "Bob", "aboard": "Car", "ref": 7, "skill": 4},
    {"name": "Cy", "position_m": 12, "ref": 6},
]


def staged(vehicles=VEHICLES, people=PEOPLE):
    sheets = [*map(SceneVehicle.read, vehicles)], [*map(Character.read, people)]
    return casting.set_stage(*sheets, red.DEFAULT)


def do(action, target="", **details):
    return RedStep.model_construct(action=action, target=target, **details)


def take(stage, move):
    return ACTIONS[move.action].do(stage, move, TypedDice(move.dice or ()))


def after(*moves, people=PEOPLE):
    """Ann drives, and acts first. Then come Bob, beside her, and Cy, on foot."""
    stage = staged(people=people)
    for move in (do("roll-initiative", dice=(5, 5, 5)), *moves):
        take(stage, move)
    return stage


END = do("end-turn")
THROUGH = do("ram-cover", cover="thin-wood", metres=1, dice=(20,))
STOPPED = do("ram-cover", cover="thick-concrete", metres=1, dice=(20,))


@pytest.mark.parametrize(
    ("moves", "message"),
    [
        ([END, END, do("start")], "must get in first"),
        ([END, END, do("get-out")], "isn't in a vehicle"),
        ([END, END, do("walk", metres=12), do("walk", metres=1)], "Only 0 m"),
        ([END, do("take-wheel"), do("shut-off")], "one Action"),
        ([THROUGH, THROUGH], "second ram"),
        ([STOPPED, do("drive", metres=1)], "movement is over"),
        ([do("let-go"), END, END, END, do("gm-steer"), do("drive")], "movement is over"),
        ([do("shut-off"), do("drive")], "isn't at the wheel"),
        ([do("bring-back", "Cy")], "Only someone who is out"),
        (
            [do("add-person", person={"name": name, "ref": 5, "aboard": "Car"}) for name in "XYZ"],
            "no free seat",
        ),
    ],
)
def test_the_last_step_is_refused(moves, message):
    stage = after(*moves[:-1])
    with pytest.raises(InputError, match=message):
        take(stage, moves[-1])


def test_someone_clinging_on_can_get_in():
    jumps_on = do("ram", "Cy"), do("dodge-aboard", dice=(9,))
    assert not after(*jumps_on, END, END, do("board", "Car")).people[2].clinging


def test_a_ram_takes_hp_from_the_other_vehicle():
    assert [ride.hp for ride in after(do("ram", "Van", dice=(20,))).rides] == [30, 30]


@pytest.mark.parametrize(("maneuver", "moving"), [("swerve", True), ("emergency-stop", False)])
def test_whether_a_maneuver_ends_still(maneuver, moving):
    assert after(do("maneuver", maneuver=maneuver, metres=5, dice=(9,))).rides[0].moving is moving


def test_driving_says_which_way_and_stops_being_offered():
    stage = after()
    assert take(stage, do("drive", metres=30))[0].text == "Car goes 30 m forward."
    assert take(stage, do("drive", metres=-10))[0].text == "Car goes 10 m back."
    with pytest.raises(InputError, match="No movement is left"):
        ACTIONS["drive"].suggest(stage, "")


def test_the_odds_of_a_ram_name_what_comes_first():
    stage = after(people=[PEOPLE[0] | {"skill": 1}, *PEOPLE[1:]])
    odds = ACTIONS["ram"].odds(stage, do("ram", "Cy"))
    assert odds.startswith("The driving check takes the Action, and passes 90%")
    assert odds.endswith("if they don't dodge.")
    stage.lose_control(stage.rides[0])
    assert ACTIONS["gm-crash"].odds(stage, do("gm-crash", "Van")).startswith("Target at 0 HP")


def test_leaving_and_coming_back():
    assert not after(do("take-out", "Cy"), do("bring-back", "Cy")).people[2].out
    assert [ride.name for ride in after(do("remove", "Van")).rides] == ["Car"]


def test_the_vehicle_in_front_is_the_quarry_unless_one_is_named():
    assert [ride.side for ride in staged().rides] == ["pursuers", "quarry"]
    named = staged([VEHICLES[0] | {"side": "quarry"}, VEHICLES[1]])
    assert [ride.side for ride in named.rides] == ["quarry", "pursuers"]


def test_a_scene_as_it_stands():
    now = casting.as_it_stands(after(do("set-hp", "Van", hp=7)))
    assert [vehicle["hp"] for vehicle in now["vehicles"]] == [None, 7]
    assert [person["aboard"] for person in now["people"]] == ["Car", "Car", ""]


def test_changing_a_vehicle():
    def changed(*changes):
        van = after(*(do("change-vehicle", "Van", vehicle=each) for each in changes)).rides[1]
        return van.hp, van.sp, van.position

    assert changed({"heavy_chassis": True, "position_m": 4}) == (70, 0, 4)
    assert changed({"hp": 9, "sp": 13}) == (9, 13, 10)
    assert changed({"hp": 9, "sp": 13}, {"hp": None, "sp": None}) == (50, 0, 10)


def test_a_copy_has_windows_of_its_own():
    stage = after()
    stage.rides[0].windows[stage.people[0]] = 3
    twin = deepcopy(stage)
    assert twin.rides[0].windows == {twin.people[0]: 3}


def fight(car, van, driver):
    """Three rounds in which nobody shoots. Cy is in the Van, which is the quarry and parked."""
    people = [PEOPLE[0] | driver, PEOPLE[2] | {"aboard": "Van"}]
    vehicles = [VEHICLES[0] | car, VEHICLES[1] | {"plan": "hold"} | van]
    pursuit = Pursuit(staged(vehicles, [p | {"aims_at": "nothing"} for p in people]), 500, 3)
    assert (pursuit.play(0), pursuit.rounds) == ("undecided", 3)
    return pursuit


def test_a_pursuer_closes_the_gap_and_a_holder_never_starts():
    car, van = fight({"position_m": 20}, {"position_m": 70}, {}).stage.rides
    assert (car.position, van.position, van.running) == (70, 70, False)


def test_a_poor_driver_who_holds_still_makes_the_check():
    played = fight({"plan": "hold"}, {}, {"skill": 1}).played()
    assert "drive" in [move.action for move in played]


def test_someone_on_foot_takes_no_part_in_a_pursuit():
    people = [PEOPLE[0], PEOPLE[1] | {"aboard": "Van"}, PEOPLE[2]]
    pursuit = Pursuit(staged(people=[p | {"aims_at": "nothing"} for p in people]), 500, 1)
    assert pursuit.play(0) == "undecided"
