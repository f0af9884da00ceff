"""A GM's own weapon, and the d100 game's one-band-a-round numbers."""

import pytest

from rules_lib import InputError, Workbook, ask, load, save, sweep
from rules_lib._workbook.answers.small_print import small_print
from rules_lib._workbook.topics import question_named

RIFLE = {
    "name": "Mine",
    "d6": 5,
    "dvs": [17, 16, 15, 13, 15, 20, 25, 30],
    "hands": 2,
    "autofire_dvs": [22, 20, 17, 20, 25],
    "autofire_multiplier": 4,
}


def test_coasting_and_descent_take_house_rules():
    coasting = ask("coasting", current=5, house_rules={"coast_loss": 2})
    assert (coasting.results["bands"], coasting.house_rules) == ([5, 3, 1, 0], {"coast_loss": 2})
    assert "loses 2 bands" in repr(coasting.steps) and "(house rule)" in repr(coasting.steps)
    plane = {"aircraft": "fixed-wing", "listed_speed": 5, "current": 8}
    assert ask("descent", **plane, house_rules={"descent_step": 2}).results["bands"] == [8, 6, 4, 3]


@pytest.mark.parametrize("autofire", [False, True])
@pytest.mark.parametrize("name", ["shooting", "shoot-occupant", "vehicle-card", "weak-spot-map"])
def test_a_weapon_with_the_rifles_figures_is_the_rifle_but_marked(name, autofire, tmp_path):
    case = dict(question_named(name).example) | {"autofire": autofire}
    mine, stock = (ask(name, **case | {"weapon": w}) for w in (RIFLE, "assault-rifle"))
    assert mine.results == stock.results
    assert "House rules: The GM's own weapon." in small_print(mine)
    save(mine, tmp_path / "mine.toml")
    assert load(tmp_path / "mine.toml").inputs["weapon"]["dvs"] == RIFLE["dvs"]


def test_a_weapons_own_dice_are_rolled():
    club = {"vehicle": "roadbike", "weapon": {"name": "Club", "d6": 6}, "moving": False}
    answer = ask("shooting", **club, base=0, turns=1)
    assert answer.results["p_wrecked"] == pytest.approx(7 / 6**6)  # 35 or 36 on 6d6.
    cells = sweep(answer, {"weapon.d6": [5, 35, 6]}, "p_wrecked").cells
    assert [cell.results.get("p_wrecked") for cell in cells] == [0, None, pytest.approx(7 / 6**6)]
    with pytest.raises(InputError, match=r"^weapon\.d6: is missing"):
        ask("shooting", **club | {"weapon": {"name": "Club"}}, base=0, turns=1)


def test_a_lab_and_a_scene_take_a_weapons_figures():
    lab = Workbook().lab("shooting", weapon=RIFLE)
    form = lab.form.controls["weapon"]._inner
    form.controls["d6"].box.value = 7
    assert lab.answer.inputs["weapon"]["d6"] == 7 and not lab.stale
    form.controls["dvs"].widget.value = "ten"
    assert "Weapon, DVs" in lab.message.value
    form.controls["dvs"].widget.value = "10, 11, 12, 13"
    assert lab.answer.inputs["weapon"]["dvs"] == [10, 11, 12, 13] and not lab.stale
    scene = ask(
        "red-scene",
        vehicles=[{"name": "Car", "vehicle": "roadbike", "position_m": 30}],
        people=[{"name": "Vex", "ref": 5, "weapon": RIFLE | {"d6": 9}}],
        steps=[
            {"action": "roll-initiative", "dice": [5]},
            {"action": "shoot", "target": "Car", "dice": [9, 9]},
        ],
    )
    assert scene.results["vehicle_hp"] == [35 - 9]
