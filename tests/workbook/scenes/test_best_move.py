"""The best move: held to exact odds, and to a search of the scene's own actions played in full."""

import random
from copy import deepcopy
from itertools import product

import pytest

from rules_lib import InputError, Workbook, ask, best_move
from rules_lib._workbook.scenes.red import ACTIONS, RedStep
from rules_lib._workbook.scenes.red.options import options
from rules_lib._workbook.scenes.red.pursuit import Pursuit
from rules_lib._workbook.studies.race import Race, lead_upper_bound
from rules_lib._workbook.topics.at_the_table.red_scene import rounds_left
from rules_lib.dice.rolling import SeededDice

CAR = "compact-groundcar"
RIFLE = {"weapon": "assault-rifle", "base": 12}
END = {"action": "end-turn"}
TWO_PURSUERS = {
    "vehicles": [
        {"name": "Van", "vehicle": CAR, "driver": "Rook", "position_m": 60},
        {"name": "Patrol", "vehicle": CAR, "driver": "Dunn", "position_m": 20, "sp": 13},
        {"name": "Moto", "vehicle": "roadbike", "driver": "Kite", "position_m": 15, "hp": 10},
    ],
    "people": [
        {"name": "Rook", "aboard": "Van", "ref": 7, "skill": 6, "base": 12, "hp": 40, "sp": 11},
        {"name": "Mox", "aboard": "Van", "ref": 8, "dodge_base": 14, "sp": 7}
        | RIFLE
        | {"base": 14},
        {"name": "Dunn", "aboard": "Patrol", "ref": 6, "skill": 5, "sp": 7},
        {"name": "Pike", "aboard": "Moto", "ref": 6, "sp": 7} | RIFLE,
        {"name": "Kite", "aboard": "Moto", "ref": 5, "skill": 5, "weapon": "smg"}
        | {"hp": 30, "sp": 4},
    ],
    "steps": [
        {"action": "roll-initiative", "dice": [9, 6, 7, 3, 2]},
        *[{"action": "drive", "metres": 40}, END] * 3,
    ],
}


def duel(a=(), b=(), ann=(), bob=(), cy=None, steps=(), **limits):
    """Bob acts first, 20 m behind Ann, who holds still and doesn't fire. Cy acts last."""
    car, person = {"vehicle": CAR, "plan": "hold"}, {"ref": 6, "skill": 6}
    people = [
        person | {"name": "Ann", "aboard": "A", "aims_at": "nothing"} | dict(ann),
        person | {"name": "Bob", "aboard": "B"} | dict(bob),
        *([person | {"name": "Cy"} | cy] if cy is not None else []),
    ]
    vehicles = [
        car | {"name": "A", "driver": "Ann", "side": "quarry", "position_m": 20} | dict(a),
        car | {"name": "B", "driver": "Bob", "side": "pursuers"} | dict(b),
    ]
    begin = {"action": "roll-initiative", "dice": [3, 9, 2][: len(people)]}
    return {"vehicles": vehicles, "people": people, "steps": [begin, *steps], **limits}


def advice(case, fights=100, **limits):
    return best_move(ask("red-scene", **case), fights=fights, **limits)


def first(found):
    return next(iter(found.chances))


def near(sampled, exact):
    return abs(sampled - exact) <= sampled.margin * 1.5


def test_it_looks_past_the_nearest_enemy():
    found = advice(TWO_PURSUERS, 1000)
    assert first(found) == "Attack Moto from 45 m" and not found.too_close
    assert found.chances[first(found)] == pytest.approx(0.88, abs=0.04)
    assert "Of 14 moves, none is better by more than 2 points" in found.sentence
    assert list(found.chances.values()) == sorted(found.chances.values(), reverse=True)


def test_its_chances_are_the_exact_odds():
    spent = [{"action": "drive", "metres": 40}]
    case = duel({"hp": 18, "position_m": 60}, {}, {"hp": 12}, RIFLE | {"plugs": True}, None, spent)
    found, shot = advice(case, 1000, rounds=1), RIFLE | {"range_m": 20, "turns": 1}
    car = ask("shooting", vehicle=CAR, hp=18, **shot).results["p_wrecked"]
    driver = ask("shoot-occupant", hp=12, **shot).results["p_down"]
    assert near(found.chances["Attack A from 20 m"], car)
    assert near(found.chances["Attack Ann from 20 m"], driver)
    assert found.chances["End the turn"] == 0
    assert not [move for move in found.chances if "rive" in move or "am A" in move]


def test_two_moves_can_be_too_close_to_call():
    case = duel({"hp": 1, "position_m": 50}, {}, {"hp": 1}, {"base": 19})
    found = advice(case, rounds=1)
    assert "Too close to call" in found.sentence
    assert "Drive 40 m, then attack Ann from 10 m" in found.too_close
    assert "End the turn" not in found.too_close


def test_moving_before_and_after_are_two_rows_only_where_the_dv_differs():
    # A rifle's DV is the same from 51 m to 100 m, and lower from 26 m to 50 m.
    def rows(position_m):
        moves = advice(duel({"position_m": position_m}, bob=RIFLE), 1).chances
        flat_out = [m for m in moves if "rive 40 m" in m or "more" in m]
        return {m for m in flat_out if "ttack A " in m and "back" not in m}

    assert rows(100) == {"Drive 40 m, then attack A from 60 m"}
    assert rows(80) == {
        "Drive 40 m, then attack A from 40 m",
        "Attack A from 80 m, then drive 40 m",
    }
    assert "Drive 10 m, then attack A from 50 m, then drive 30 m more" in rows(60)


def test_a_parked_driver_is_told_to_start_and_go():
    case = duel({"driver": "", "plan": "flee"}, {}, {"plugs": True}, {"aims_at": "nothing"})
    case["steps"].append(END)
    found = advice(case, escape_m=50, rounds=1)
    assert {m for m, p in found.chances.items() if p} == {
        "Jack in and drive 40 m",
        "Start A and drive 40 m",
    }


def test_a_passenger_whose_driver_is_down_takes_the_wheel():
    steps = [{"action": "take-out", "target": "Ann"}, END, {"action": "gm-steer"}, END]
    case = duel({}, {}, {}, {"aims_at": "nothing"}, {"aboard": "A"}, steps, escape_m=50, rounds=1)
    assert first(advice(case)) == "Take the wheel and drive 40 m"


def test_a_poor_driver_is_never_told_to_attack():
    found = advice(duel({"hp": 5}, bob={"ref": 3, "skill": 2}), 1000, rounds=1)
    assert first(found) == "Ram A (20 m ahead)"
    assert near(found.chances[first(found)], 0.5)  # 5 + d10 beats 10, and 6d6 always makes 5.
    assert "Drive 0 m, to stop" in found.chances and "End the turn" not in found.chances
    assert not [move for move in found.chances if "ttack" in move]


@pytest.mark.parametrize("side", ["pursuers", "none"])
def test_the_shots_of_someone_on_foot_count(side):
    cy = RIFLE | {"side": side, "move": 0}
    found = advice(duel({"hp": 18}, cy=cy, steps=[END, END]), 1000, rounds=1)
    exact = ask("shooting", vehicle=CAR, hp=18, range_m=20, turns=1, moving=False, **RIFLE)
    assert near(found.chances["Attack A from 20 m"], exact.results["p_wrecked"])
    assert "Get into B" in found.chances
    assert ("Cy has no side" in found.assumptions[0]) == (side == "none")


def test_a_prompt_is_ranked_for_whoever_must_answer_it():
    shot = [{"action": "shoot", "target": "Ann"}]
    ann = {"ref": 8, "dodge_base": 20, "hp": 1}
    case = duel({"plan": "flee"}, {}, ann, RIFLE, None, shot, escape_m=50, rounds=1)
    found = advice(case)
    assert list(found.chances) == ["Dodge the shot", "Don't dodge the shot"]
    assert found.sentence.startswith("Ann's best move")


def test_a_skid_is_left_to_the_gm():
    case = duel(bob={"ref": 3, "skill": 2}, steps=[{"action": "drive", "dice": [2]}])
    assert "A skid is the GM's call" in advice(case).sentence


def test_it_uses_the_scenes_own_limits():
    def escapes(**limits):
        steps = [END, {"action": "drive", "metres": 40}, END, END]
        case = duel({"plan": "flee"}, bob={"aims_at": "nothing"}, steps=steps, **limits)
        return advice(case).chances["Drive 40 m"]

    # It leads by 100 m as round 2 ends, and by 140 m as round 3 does.
    assert [escapes(escape_m=120, rounds=rounds) for rounds in (2, 3)] == [0, 1]
    assert escapes(escape_m=99, rounds=2) == 1


def test_a_rough_ranking_never_says_that_the_choice_hardly_matters():
    found = advice(TWO_PURSUERS, 2)
    assert found.margin > 0.5 and found.sentence.startswith("No move of Mox's stands out.")


def test_three_pursuers_take_at_most_twice_the_turns_of_one():
    def turns(pursuers):
        case = duel({"position_m": 40, "sp": 13, "plan": "flee"}, {"plan": "chase"}, steps=[END])
        for n in range(1, pursuers):
            car = {"name": f"B{n}", "driver": f"Bob{n}", "position_m": -10 * n}
            case["vehicles"].append(case["vehicles"][1] | car)
            case["people"].append(case["people"][1] | {"name": f"Bob{n}", "aboard": f"B{n}"})
        case["steps"][0]["dice"] = [8, 9, 3, 2][: pursuers + 1]
        return advice(case, 300).turns_played

    assert turns(3) <= 2 * turns(1)


def test_it_warns_of_a_plan_that_lets_go_of_the_wheel():
    warning = "Bob fires with both hands, and so keeps losing control."
    assert warning in advice(duel(bob=RIFLE), 1).assumptions
    assert warning not in advice(duel(bob=RIFLE | {"plugs": True}), 1).assumptions


def test_a_driver_who_is_too_busy_to_fire_isnt_said_to_let_go():
    case = duel(b={"plan": "chase"}, bob=RIFLE | {"skill": 1})
    assert "both hands" not in " ".join(advice(case, 1).assumptions)


def test_it_warns_when_the_best_move_itself_puts_a_rifle_at_the_wheel():
    # Parked, Bob's rifle has no DV at 810 m. He acts second, and any hit wrecks A.
    parked, far = {"driver": "", "plan": "chase"}, {"position_m": 810, "hp": 1}
    case = duel(far, parked, bob=RIFLE | {"base": 99}, steps=[END], escape_m=1000, rounds=2)
    found = advice(case, 20)
    best, said = next(iter(found.moves)), " ".join(found.assumptions)
    assert best.startswith("Start B")
    assert f"After “{best}”, Bob fires with both hands" in said and "skid hits nothing" in said


def test_an_attack_is_offered_first_at_an_enemy_who_is_still_in_the_fight():
    def first_target(**changes):
        stage = ask("red-scene", **TWO_PURSUERS | changes).scene.stage
        return stage.actor.name, ACTIONS["shoot"].names(stage)[0].name

    begin, *_ = steps = TWO_PURSUERS["steps"]
    wreck = {"action": "set-hp", "target": "Patrol", "hp": 0}
    assert first_target(steps=[*steps, wreck]) == ("Mox", "Moto")
    assert first_target(vehicles=TWO_PURSUERS["vehicles"][::-1], steps=[begin, END]) == (
        "Dunn",
        "Van",
    )


def test_the_odds_name_those_who_sit_in_a_wreck():
    steps = [*TWO_PURSUERS["steps"], {"action": "set-hp", "target": "Moto", "hp": 0}]
    odds = ask("red-encounter", **TWO_PURSUERS | {"steps": steps}, fights=1)
    assert "Pike and Kite (in a wreck)" in " ".join(map(str, odds.working.caveats))


def test_a_pursuit_that_is_over_says_so():
    with pytest.raises(InputError, match="This pursuit is over"):
        advice(duel(steps=[{"action": "set-hp", "target": "A", "hp": 0}]))


def test_the_bound_on_a_lead_holds_however_often_it_is_read():
    luck, misses = random.Random(1), 0
    for _ in range(200):
        ahead = behind = 0
        bounds = []
        for fights in range(1, 201):
            draw = luck.random()
            ahead, behind = ahead + (draw < 0.2), behind + (draw > 0.9)
            bounds += [lead_upper_bound(ahead, behind, fights)] if fights % 20 == 0 else []
        misses += min(bounds) < 0.1
    assert misses <= 4
    assert lead_upper_bound(40, 20, 200) < 0.25


def test_clear_losers_are_dropped_after_a_few_fights():
    def wins(chance, fight):
        return random.Random(fight).random() < chance

    race = Race([*(n / 1000 for n in range(50)), 0.9], wins, 1000)
    list(race.run(lambda: 0))
    assert (race.ranked[0].entry, race.ranked[0].fights) == (0.9, 1000)
    assert sum(rival.fights > 30 for rival in race.ranked) <= 4


def generated(seed):
    """One to three pursuers, mixed weapons and drivers, at the start of anyone's turn."""
    luck, vehicles, people = random.Random(seed), [], []
    for n in range(luck.randint(2, 4)):
        vehicles.append(
            {"name": f"V{n}", "vehicle": luck.choice([CAR, "roadbike"]), "driver": f"D{n}"}
            | {"position_m": luck.randrange(0, 60, 10) if n else 70, "sp": luck.choice([0, 7])}
            | {"hp": luck.randint(8, 25) if n else 35, "plan": "by-side" if n != 2 else "ram"}
        )
        for name in [f"D{n}", f"G{n}"][: luck.randint(1, 2) if n else 2]:
            weapon = luck.choice(["assault-rifle", "heavy-pistol", "shotgun", "heavy-smg"])
            people.append(
                {"name": name, "aboard": f"V{n}", "ref": luck.randint(5, 8), "weapon": weapon}
                | {"skill": luck.randint(3, 7), "base": luck.randint(10, 16)}
                | {"hp": luck.randint(15, 35), "plugs": luck.random() < 0.3}
            )
    case = {"vehicles": vehicles, "people": people, "escape_m": 80, "rounds": 4}
    steps = [{"action": "roll-initiative"}]
    for _ in range(luck.randrange(len(people))):
        stage = ask("red-scene", **case, steps=steps, seed=seed).scene.stage
        steps += [{"action": "drive", "metres": 40}] * bool(stage.actor.drives)
        skids = ask("red-scene", **case, steps=steps, seed=seed).scene.stage.prompt
        steps += [*[{"action": "gm-steer"}] * bool(skids), END]
    return ask("red-scene", **case, steps=steps, seed=seed)


def after(stage, step, seed):
    """The stage after a step and any prompts, or None if the scene refuses it."""
    stage, dice = deepcopy(stage), SeededDice(seed)
    try:
        ACTIONS[step.action].do(stage, step, dice)
    except InputError:
        return None
    while stage.prompt:
        answer = RedStep.read({"action": stage.prompt.answers[0]})
        ACTIONS[answer.action].do(stage, answer, dice)
    return stage


def every_turn(stage, steps=()):
    """Each order of the actions on offer, at everything that they name, friend or foe."""
    if after(stage, RedStep.read(END), 0):
        yield steps
    values = {
        "metres": (-40, -20, 0, 20, 40),
        "weak_spot": (False, True),
        "autofire": (False, True),
    }
    moved = any(step.action in ("drive", "maneuver") for step in steps)
    for name in stage.offered():
        action = ACTIONS[name]
        skipped = ("end-turn", "get-out", "ram-cover", "let-go", *(["drive"] if moved else []))
        if action.kind != "play" or name in skipped:
            continue
        values["target"] = [piece.name for piece in action.names(stage)] if action.names else []
        needs = [need for need in action.needs if need in values]
        for chosen in product(*(values[need] for need in needs)):
            step = RedStep.read({"action": name, **dict(zip(needs, chosen, strict=True))})
            if name == "drive" and not (step.metres or stage.owes_check):
                continue
            if following := after(stage, step, 3):
                yield from every_turn(following, (*steps, step)) if not steps else [(*steps, step)]


def shortfall(scene, found):
    """How much better the best turn is than the advice, on dice that the advice never saw."""
    stage = scene.scene.stage
    pursuit = Pursuit(stage, scene.asked.escape_m, rounds_left(scene.asked.rounds, stage))
    winning = ["caught"] if stage.actor.side == "pursuers" else ["escaped", "beaten"]

    def share(steps, fights):
        return sum(pursuit.play_after(n, steps) in winning for n in fights) / len(fights)

    turns = sorted(every_turn(stage), key=lambda steps: -share(steps, range(2000, 2100)))
    # The first look flatters the luckiest, so the leaders are played again.
    again = range(3000, 4500)
    best = max(share(steps, again) for steps in turns[:4])
    return best - share(found.moves[first(found)].steps, again)


@pytest.mark.parametrize("seed", [0, 2, 7, 9, 13, 14])
def test_its_choice_is_within_its_margin_of_the_best_of_every_turn(seed):
    scene = generated(seed)
    found = best_move(scene)
    assert found.margin <= 0.1
    assert shortfall(scene, found) <= found.margin


@pytest.mark.parametrize("seed", range(6))
def test_every_row_is_legal_and_a_move_of_its_own(seed):
    scene = generated(seed)
    moves = best_move(scene, fights=1).moves.values()
    assert len({tuple(map(repr, move.steps)) for move in moves}) == len(moves)
    for move in moves:

        def is_played(dice, move=move):
            stage = scene.scene.stage
            for step in [*move.steps, RedStep.read(END)]:
                stage = stage and after(stage, step, dice)
            return stage

        is_sure = "if you still can" not in move.label
        assert not is_sure or any(map(is_played, range(30))), move.label
        if is_sure and not scene.scene.stage.must_check:
            assert is_played(0) and is_played(1), move.label


def test_fights_that_are_played_once_for_several_moves_end_as_they_would_have():
    scene = generated(1)
    stage, moves = scene.scene.stage, best_move(scene, fights=1).moves.values()
    shared = Pursuit(stage, 80, 4)
    for move, fight in product(moves, range(15)):
        alone = Pursuit(stage, 80, 4).play_after(fight, move.steps)
        assert shared.play_after(fight, move.steps) == alone


def test_a_click_sets_a_move_up_step_by_step_and_rolls_nothing(scenes_folder):
    lab = Workbook().lab("red-scene", **duel({"position_m": 80}, bob=RIFLE, rounds=1))
    lab.best_button.click()
    lab.best_move.buttons[0].click()
    assert len(lab.played) == 1
    lab.best_move.others.value = "Drive 40 m, then fire a burst at Ann from 40 m"
    assert "Step 1 of 2" in lab.guide.widget.value and lab.panel.actions.value == "drive"
    lab.panel.go.click()
    assert "Step 2 of 2" in lab.guide.widget.value and len(lab.played) == 2
    lab.panel.go.click()
    _, drive, shot = lab.played
    assert (drive.metres, shot.target, shot.autofire) == (40, "Ann", True)
    assert "Now end the turn" in lab.guide.widget.value
    lab.undo(1)
    assert "Step 2 of 2" in lab.guide.widget.value
    lab.panel.close.click()
    assert not lab.guide.widget.value


def test_a_lab_can_put_someone_on_foot_on_the_other_side(scenes_folder):
    lab = Workbook().lab("red-scene", **duel(cy={}, steps=[END, END], rounds=1))
    lab.best_button.click()
    lab.best_move.change_sides.click()
    lab.best_button.click()
    assert "Attack B from 0 m" in lab.best_move.study.chances


@pytest.mark.parametrize(("position", "frontal"), [(20, True), (-20, False)])
def test_only_a_ram_ahead_is_plow_first(position, frontal):
    stage = ask("red-scene", **duel({"position_m": position}, {"combat_plow": True})).scene.stage
    rams = [step for each in options(stage) for step in each.steps if step.action == "ram"]
    assert {step.frontal for step in rams} == {frontal}
