"""Simulated pursuits, held to the exact questions and to sums done by hand."""

import gc
import tracemalloc
from collections import Counter
from functools import partial

import pytest
from helpers import as_in_a_kernel, until

from rules_lib import InputError, Workbook, ask, compare, solve, sweep
from rules_lib._workbook.topics import question_named

CAR = "compact-groundcar"
ENDINGS = ("p_escaped", "p_caught", "p_beaten", "p_undecided")
EXAMPLE = question_named("red-encounter").example


def cast(quarry=(), pursuer=(), ann=(), bob=(), *others):
    """Ann's car is 20 m ahead of Bob's. Both are parked, with drivers who need no check."""
    car, person = {"vehicle": CAR, "plan": "hold"}, {"ref": 6, "skill": 6}
    return {
        "vehicles": [
            car | {"name": "A", "driver": "Ann", "side": "quarry", "position_m": 20} | dict(quarry),
            car | {"name": "B", "driver": "Bob", "side": "pursuers"} | dict(pursuer),
        ],
        "people": [
            person | {"name": "Ann", "aboard": "A"} | dict(ann),
            person | {"name": "Bob", "aboard": "B"} | dict(bob),
            *(person | other for other in others),
        ],
    }


def fights(*sides, **more):
    return ask("red-encounter", **cast(*sides), **more).results


def near(sampled, exact):
    """Within half as much again as its own margin, which is three standard errors."""
    return abs(sampled - exact) <= sampled.margin * 1.5


@pytest.mark.parametrize(
    ("gun", "aim"),
    [
        ({"weapon": "assault-rifle", "base": 12}, {}),
        ({"weapon": "very-heavy-pistol", "base": 18}, {}),
        ({"weapon": "assault-rifle", "base": 18}, {"weak_spot": True}),
        ({"weapon": "assault-rifle", "base": 14, "autofire": True}, {}),
    ],
)
def test_gunfire_agrees_with_shooting(gun, aim):
    bob = gun | {"plugs": True, "aims_at": "weak-spot" if aim else "vehicle"}
    exact = ask("shooting", vehicle=CAR, sp=7, range_m=20, turns=6, **gun, **aim)
    assert 0.1 < exact.results["p_wrecked"] < 0.9
    assert near(fights({"sp": 7}, {}, {}, bob, rounds=6)["p_caught"], exact.results["p_wrecked"])


@pytest.mark.parametrize(
    ("gun", "glass", "dodge"),
    [
        ({"weapon": "heavy-smg", "base": 12}, "ordinary", None),
        ({"weapon": "assault-rifle", "base": 13}, "bulletproof", None),
        ({"weapon": "assault-rifle", "base": 16}, "ordinary", 16),
        ({"weapon": "assault-rifle", "base": 16, "autofire": True}, "bulletproof", 16),
        ({"weapon": "grenade-launcher", "base": 8}, "double-bulletproof", None),
    ],
)
def test_shooting_the_driver_agrees_with_shoot_occupant(gun, glass, dodge):
    ann = {"hp": 25, "sp": 4} | ({"ref": 8, "dodge_base": dodge} if dodge else {})
    bob = gun | {"plugs": True, "aims_at": "driver"}
    case = {"glass": glass, "dodge_base": dodge, "hp": 25, "sp": 4, "range_m": 20, "turns": 5}
    exact = ask("shoot-occupant", **gun, **case).results["p_down"]
    assert 0.1 < exact < 0.9
    assert near(fights({"glass": glass}, {}, ann, bob, rounds=5)["p_caught"], exact)


def test_an_occupant_drops_when_the_damage_adds_up():
    # A 13 always beats DV 13 on a plain d10, and 2d6 less SP 8 is 3 or more on 11 or 12.
    case = {"weapon": "smg", "base": 13, "range_m": 10, "rulings": {"criticals": False}}
    odds = ask("shoot-occupant", **case, hp=3, sp=8, turns=2).results["p_down_by_turn"]
    # Else a 10 or a 9 leaves SP 7, and 1 HP (needs 8 or more) or 2 HP (needs 9 or more).
    second = (3 * 15 + 4 * 10 + 26 * 3) / 36**2
    assert odds == pytest.approx([3 / 36, 3 / 36 + second])


def test_a_ram_that_wrecks_both_catches_the_quarry():
    results = fights({"hp": 25}, {"hp": 18, "plan": "ram"}, rounds=1)
    # Of the 46,656 ways to roll 6d6, 9,604 make 25 or more, and 9,604 make 17 or less.
    assert near(results["p_caught"], 9604 / 46656)
    assert near(results["p_undecided"], 9604 / 46656)
    assert near(results["p_beaten"], 1 - 2 * 9604 / 46656)
    assert results["mean_people_damage"] == [5, 5]


def test_a_poor_driver_escapes_only_by_passing_every_check():
    results = fights({"plan": "flee"}, {}, {"ref": 3, "skill": 2}, escape_m=100, rounds=3)
    # 20 m and three moves of 40 m are needed, and 5 + d10 beats 10 half of the time.
    assert near(results["p_escaped"], 0.5**3)
    assert sum(results[name] for name in ENDINGS) == pytest.approx(1)
    assert results["margin"] == pytest.approx(1.96 * (0.125 * 0.875 / 2000) ** 0.5, abs=0.002)


@pytest.mark.parametrize(("escape_m", "rounds"), [(139, 3), (140, 4)])
def test_escape_takes_more_than_the_distance_as_a_round_ends(escape_m, rounds):
    fast = {"vehicle": "high-performance-groundcar", "plan": "flee", "position_m": 100}
    results = fights(fast, {"plan": "chase"}, escape_m=escape_m + 80, fights=20)
    assert (results["p_escaped"], results["mean_rounds"]) == (1, rounds)


def test_a_chaser_never_passes_and_a_parked_car_is_started():
    case = cast({}, {"plan": "chase", "driver": ""})
    fight = ask("red-encounter", **case, rounds=3).fight(1)
    assert fight.results["positions_m"] == [20, 20]
    assert "Bob spends the Action to start B" in repr(fight.steps)


def test_a_passenger_takes_over_from_a_driver_who_is_out():
    sniper = {"plugs": True, "weapon": "rocket-launcher", "base": 40, "aims_at": "driver"}
    case = cast({"plan": "flee"}, {}, {"hp": 1}, sniper, {"name": "Cy", "aboard": "A", "hp": 999})
    answer = ask("red-encounter", **case, fights=50)
    assert (answer.results["p_escaped"], answer.results["p_down_each"]) == (1, [1, 0, 0])
    assert "Cy spends the Action to take the wheel" in repr(answer.fight(1).steps)


def test_every_fight_replays_as_a_scene_to_the_same_end():
    rifle = {"weapon": "assault-rifle", "base": 14, "aims_at": "driver"}
    crew = [{"name": "Cy", "aboard": "A", "ref": 8} | rifle, {"name": "Di", "aboard": "B"} | rifle]
    driver = {"ref": 4, "skill": 2, "aims_at": "vehicle"}
    case = cast({"plan": "flee"}, {"plan": "ram"}, driver, {"aims_at": "vehicle"}, *crew)
    answer = ask("red-encounter", **case, fights=60)
    lost, actions = Counter(), set()
    for number in range(1, 61):
        scene = answer.fight(number)
        assert "not needed" not in repr(scene.steps)
        lost.update(dict(enumerate(35 - hp for hp in scene.results["people_hp"])))
        actions |= {step["action"] for step in scene.inputs["steps"]}
    assert [lost[n] / 60 for n in range(4)] == pytest.approx(answer.results["mean_people_damage"])
    assert {"ram", "gm-steer", "take-out", "take-wheel"} <= actions


def test_two_versions_of_a_pursuit_get_the_same_dice():
    def attack_rolls(**ann):
        bob = {"plugs": True, "weapon": "assault-rifle", "base": 5, "aims_at": "vehicle"}
        case = cast({"plan": "flee", "vehicle": "av-4"}, {}, ann, bob)
        steps = ask("red-encounter", **case, rounds=4, escape_m=999).fight(7).inputs["steps"]
        return [step["dice"][0] for step in steps if step["action"] == "shoot"]

    assert len(attack_rolls()) == 4
    assert attack_rolls(ref=2, skill=0) == attack_rolls()


def test_the_bench_works_on_it():
    answer = ask("red-encounter", **EXAMPLE, fights=200)
    assert not answer.exact and "sampled" in repr(answer) and "Plans in a pursuit" in repr(answer)
    assert ask("red-encounter", **EXAMPLE, fights=200).results == answer.results
    plain, armored = sweep(answer, {"vehicles.0.sp": [0, 13]}).frame()["p_escaped"]
    assert plain == answer.results["p_escaped"] < armored
    assert solve(answer, "people.0.skill", "p_escaped", at_least=0.6, among="4..5").values == [5]
    assert "points" in compare(answer, ask("red-encounter", **EXAMPLE, escape_m=100)).sentence


def test_memory_doesnt_grow_with_the_fights(request):
    # The suite collects garbage seldom, for speed, and a finished fight is garbage with cycles.
    request.addfinalizer(partial(gc.set_threshold, *gc.get_threshold()))
    gc.set_threshold(700)

    def peak(number):
        tracemalloc.start()
        ask("red-encounter", **EXAMPLE, fights=number)
        held = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return held

    ask("red-encounter", **EXAMPLE, fights=1000)  # Fills the caches, which are bounded.
    # Python's own free lists add a little. A fight that was kept would add kilobytes.
    assert peak(1000) - peak(100) < 900 * 100


@pytest.mark.parametrize(
    ("case", "message"),
    [
        (cast({"side": "pursuers"}), "side of the quarry"),
        (cast({}, {}, {"weapon": "rocket-launcher", "aims_at": "weak-spot"}), "people.0.aims_at"),
        (cast({}, {}, {}, {}, {"name": "Cy", "aims_at": "vehicle"}), "on foot is on no side"),
    ],
)
def test_a_plan_that_cant_be_followed_is_refused(case, message):
    with pytest.raises(InputError, match=message):
        ask("red-encounter", **case)


SURE_SHOT = {"weapon": "rocket-launcher", "base": 40, "aims_at": "vehicle"}


def with_a_second_pursuer(**gunner):
    case = cast({}, {"hp": 1}, {}, {}, {"name": "Cy", "aboard": "A"} | SURE_SHOT | gunner)
    far = {"name": "C", "driver": "Di", "position_m": -30}
    case["vehicles"].append(case["vehicles"][1] | far)
    case["people"].append(case["people"][1] | {"name": "Di", "aboard": "C", "hp": 1})
    return case


@pytest.mark.parametrize(
    ("gunner", "order", "words"),
    [
        ({}, ["B", "C"], "Cy fires at the nearest enemy."),
        ({"target": "c"}, ["C", "B"], "Cy fires at C, and then the nearest enemy."),
        ({"target": "Di"}, ["Di", "B"], "Cy fires at Di, and then the nearest enemy."),
        ({"target": "C", "aims_at": "driver"}, ["Di", "Bob"], "Cy fires at the driver of C, and"),
    ],
)
def test_a_chosen_target_is_fired_at_until_it_is_out(gunner, order, words):
    answer = ask("red-encounter", **with_a_second_pursuer(**gunner), fights=1)
    shots = [s["target"] for s in answer.fight(1).inputs["steps"] if s["action"] == "shoot"]
    assert list(dict.fromkeys(shots)) == order
    assert words in " ".join(caveat.text for caveat in answer.working.caveats)


@pytest.mark.parametrize(("target", "message"), [("Ann", "own side"), ("Zed", "Zed")])
def test_a_target_must_be_an_enemy_in_the_cast(target, message):
    with pytest.raises(InputError, match=f"people.2.target.*{message}"):
        ask("red-encounter", **with_a_second_pursuer(target=target))


def test_a_target_follows_a_new_name_and_goes_when_it_leaves():
    def target_after(step):
        scene = ask("red-scene", **with_a_second_pursuer(target="C"), steps=[step])
        return scene.asked.as_it_stands(scene.scene.stage)["people"][2]["target"]

    renamed = {"action": "change-vehicle", "target": "C", "vehicle": {"name": "Van"}}
    assert target_after(renamed) == "Van"
    assert target_after({"action": "remove", "target": "C"}) == ""


@pytest.mark.parametrize("alone", [False, True])
def test_someone_on_foot_fires_for_their_side(alone):
    gun = {"weapon": "assault-rifle", "base": 12}
    case = cast(
        {"sp": 7}, {}, {}, {}, {"name": "Cy", "side": "pursuers", "aims_at": "vehicle"} | gun
    )
    if alone:
        del case["vehicles"][1], case["people"][1]
    exact = ask("shooting", vehicle=CAR, sp=7, range_m=20, turns=6, **gun).results["p_wrecked"]
    assert near(ask("red-encounter", **case, rounds=6).results["p_caught"], exact)


def test_a_lab_answers_roughly_at_once_and_drops_a_run_that_is_out_of_date():
    async def use():
        lab = Workbook().lab("red-encounter", fights=100_000)
        assert "±" in lab.sentence.value and lab.progress_bar.running
        rough = lab._shown.results["margin"]
        await until(lambda: lab._shown.results["margin"] < rough)
        lab.set(fights=100)
        await until(lambda: not lab.progress_bar.running)
        assert lab.answer.results == ask("red-encounter", **EXAMPLE, fights=100).results

    as_in_a_kernel(use())


def test_a_lab_opens_a_fight_to_step_through(scenes_folder):
    lab = Workbook().lab("red-encounter", fights=100)
    lab.ending.value = "The quarry escapes"
    lab.step_through.click()
    (scene,) = lab.lab_slot.widget.children
    assert scene.played == ()
    while not scene.redo_button.disabled:
        scene.redo_button.click()
    getaway, cruiser = scene.answer.results["positions_m"]
    assert getaway - cruiser > 200
    assert not scenes_folder.exists()
    scene.undo(len(scene.played) - 1)
    scene.best_button.click()
    assert "Sarge" in scene.best_move.sentence.value or "Jolt" in scene.best_move.message.value
