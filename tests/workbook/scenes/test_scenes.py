"""Scenes: set pieces with typed dice, then random play."""

import html
import re
from functools import partial

import pytest
from cases import moves, rulings, values
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from rules_lib import InputError, Table, Workbook, ask, load, save
from rules_lib._common.fields import Rows
from rules_lib._workbook.files.scenario import from_bytes, to_text
from rules_lib._workbook.labs.controls.single import NameMenu
from rules_lib._workbook.topics import question_named

# Sarge, who is driving, then Jolt, Vex and the Guard.
BEGIN = {"action": "roll-initiative", "dice": [9, 5, 2, 2]}
END = {"action": "end-turn"}
JOLTS_TURN = [BEGIN, END]
STARTED = [*JOLTS_TURN, {"action": "start"}]
ROUND = {"action": "end-round"}


def scene(game, *steps, **changes):
    question = f"{game}-scene"
    return ask(question, **(question_named(question).example | changes), steps=steps)


def do(action, target="", **details):
    return {"action": action, **({"target": target} if target else {}), **details}


def test_a_driver_leads_the_queue_and_starting_takes_the_lead():
    assert scene("red", BEGIN).table.frame().iloc[:, 1].tolist()[:4] == [
        "Sarge",
        "Jolt",
        "Vex",
        "Guard",
    ]
    assert "Round 1. Vex" in scene("red", *STARTED, END).sentence
    assert "Round 2. Jolt" in scene("red", *STARTED, END, END, END).sentence


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([do("drive")], "Roll Initiative"),
        ([BEGIN, do("drive", metres=41)], r"only 40 m is left.*MOVE and rounds \(core\)"),
        ([BEGIN, do("drive", metres=1), do("maneuver")], "R7"),
        ([BEGIN, do("maneuver", dice=[9]), do("shoot", "Getaway")], "one Action.*R7"),
        ([BEGIN, do("maneuver", maneuver="landing")], "for aircraft"),
        ([BEGIN, do("maneuver", dice=[2]), END], "GM: Cruiser is out of control"),
        ([BEGIN, do("walk")], "can't Run.*R3"),
        ([BEGIN, do("shut-off"), do("start")], "one Action.*R2"),
        ([BEGIN, do("jack-in")], "no Interface Plugs"),
        ([BEGIN, do("set-hp", "Cruiser"), do("drive")], "A wreck doesn't run.*R13"),
        ([BEGIN, do("shoot", "Getawy")], "steps.1.target: .*Did you mean Getaway"),
        ([BEGIN, do("shoot", "Getaway")], "steps.1.dice: roll 1 is missing"),
        ([BEGIN, do("drive", "Getaway")], "means nothing to drive"),
        ([BEGIN, do("ram-cover", cover="thin-plaster")], "isn't a ram"),
        ([*JOLTS_TURN, do("drive")], "isn't at the wheel.*R3"),
        ([*JOLTS_TURN, do("get-out"), do("board", "Getaway"), do("start")], "one Action.*R1"),
        ([*JOLTS_TURN, END, do("start"), do("drive")], "until next turn"),
    ],
)
def test_an_illegal_red_step_names_its_rule(steps, message):
    with pytest.raises(InputError, match=message):
        scene("red", *steps)


def test_letting_go_loses_control_next_turn_unless_jacked_in():
    rest = [do("let-go"), END, END]
    assert "out of control" not in scene("red", *STARTED, *rest).sentence
    assert "Getaway is out of control" in scene("red", *STARTED, *rest, END).sentence
    assert "Round 2. Jolt" in scene("red", *JOLTS_TURN, do("jack-in"), *rest, END).sentence


def test_a_novice_spends_the_action_on_driving():
    ready = [*JOLTS_TURN, END, do("start"), END, END]
    assert (
        "no Action and 70 metres" in scene("red", *ready, do("drive", metres=10, dice=[2])).sentence
    )
    assert "out of control" in scene("red", *ready, do("drive", metres=10, dice=[1, 1])).sentence


def test_running_down_a_pedestrian():
    struck = [*STARTED, do("ram", "Guard"), do("dodge", dice=[5, 22])]
    answer = scene("red", *struck)
    assert answer.results["people_hp"] == [30, 30, 35, 10]
    assert answer.results["vehicle_hp"] == [28, 50]
    again = scene("red", *struck, do("grab-on"), do("drive", metres=10))
    assert again.table.rows[3][1:3] == ["Guard", "clinging to Getaway"]
    dodged = scene("red", *STARTED, do("ram", "Guard"), do("dodge", dice=[6]))
    assert dodged.results["vehicle_hp"] == [50, 50]


def test_a_second_whiplash_adds_nothing_and_armor_wears():
    crash = do("ram-cover", cover="thick-steel", dice=[20])
    answer = scene("red", BEGIN, crash, END, END, END, END, crash)
    assert answer.results["people_hp"][2] == 30
    assert answer.results["vehicle_hp"][1] == 50 - 7 - 8
    assert "0 metres" in answer.sentence


def test_a_shot_takes_its_range_from_the_gap():
    vex = [*JOLTS_TURN, END]
    assert "against DV 15" in repr(scene("red", *vex, do("shoot", "Cruiser", dice=[5, 20])).caveats)
    closer = do("set-gap", "Getaway", other="Cruiser", metres=50)
    answer = scene("red", *vex, closer, do("shoot", "Sarge", dice=[5, 20]))
    assert "against DV 13" in repr(answer.caveats)
    assert "It breaks" in repr(answer.caveats)
    assert answer.results["people_hp"][2] == 35


def test_only_ref_eight_is_asked_about_dodging():
    assert "Vex has the REF to dodge" in scene("red", BEGIN, do("shoot", "Vex")).sentence
    assert "Sarge has no Action" in scene("red", BEGIN, do("shoot", "Jolt", dice=[2, 2])).sentence


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([do("change-speed", "Truck", band=4)], "get to band 3.*D8"),
        ([do("change-speed", "Truck", band=0)], "get to band 1.*Braking"),
        ([do("change-speed", "Truck", band=3)] * 2, "changed speed this round"),
        ([do("lose-operator", "Truck"), do("regain-control", "Truck")], "Nobody able.*D12"),
        ([do("test", "Truck", dice=[99, 1]), do("change-speed", "Truck")], "Regain control first"),
        ([do("change-position", "Osk")], "Mara is using the controls"),
        ([do("lose-lift", "Truck")], "isn't in the air"),
    ],
)
def test_an_illegal_d100_step_names_its_rule(steps, message):
    with pytest.raises(InputError, match=message):
        scene("d100", *steps)


def test_a_test_counts_conditions_and_traits():
    assert "Target of 50" in repr(scene("d100", do("test", "Truck", dice=[1, 1])).caveats)
    assert "Target of 55" in repr(scene("d100", do("test", "Bike", dice=[1, 1])).caveats)


def test_gaps_widen_as_a_range_until_the_gm_sets_one():
    # Each covers 35 to 83.3 m in band 2.
    assert scene("d100", ROUND).table.rows[1][2] == "102 to 198 m behind"
    assert (
        scene("d100", ROUND, do("set-gap", "Truck", other="Bike", metres=30)).table.rows[1][2]
        == "30 m behind"
    )


@pytest.mark.parametrize("loss", ["lose-operator", "lose-lift"])
def test_a_scenes_descent_is_the_labs_descent(loss):
    case = {"aircraft": "rotorcraft", "listed_speed": 5, "current": 3, "altitude_m": 150}
    lab = ask("descent", **case, lift_intact=loss == "lose-operator")
    for rounds, band, height, *_ in lab.table.rows:
        played = scene("d100", do(loss, "Helicopter"), *[ROUND] * rounds)
        assert (played.results["current_bands"][2], played.results["heights_m"][2]) == (
            band,
            height,
        )
    assert "land or crash?" in played.sentence


def test_coasting_and_regaining_control():
    lost = [do("lose-operator", "Truck"), ROUND]
    assert scene("d100", *lost).results["current_bands"][0] == 1
    assert scene("d100", *lost, ROUND).results["uncontrolled"] == 0
    # 20 + 20 + 10, less 15 for mud and 5 for band 1.
    seat = [*lost, do("change-position", "Osk")]
    assert (
        scene("d100", *seat, do("regain-control", "Truck", dice=[30, 1])).results["uncontrolled"]
        == 0
    )
    assert (
        scene("d100", *seat, do("regain-control", "Truck", dice=[31, 1])).results["uncontrolled"]
        == 1
    )


def test_a_saved_scene_holds_its_dice(tmp_path):
    example = question_named("red-scene").example
    played = ask("red-scene", **example, steps=[do("roll-initiative"), do("maneuver")], seed=4)
    save(played, tmp_path / "scene.toml")
    text = (tmp_path / "scene.toml").read_text("utf-8")
    (tmp_path / "scene.toml").write_text(text.replace("seed = 4", "seed = 5"), "utf-8")
    assert repr(load(tmp_path / "scene.toml").steps) == repr(played.steps)


@pytest.mark.parametrize("game", ["red", "d100"])
def test_every_button_shows_odds_or_a_rule(game):
    lab = Workbook().lab(f"{game}-scene", seed=1, steps=[BEGIN] * (game == "red"))
    panel, start = lab.panel, lab.answer.inputs
    assert panel.barred.value.count("<li>") == panel.barred.value.count(" See ") > 0
    offered = [(False, action) for _, action in panel.actions.options]
    panel.gm.value = True
    for gm, action in offered + [(True, action) for _, action in panel.actions.options]:
        panel.gm.value = gm
        panel.actions.value = action
        assert panel.go.description == "Do it" or "%" in panel.odds.value
        panel.go.click()
        assert lab.answer.inputs["steps"][-1]["action"] == action
        assert lab.answer.sentence in html.unescape(lab.sentence.value)
        lab.undo_button.click()
        assert (lab.message.value, lab.answer.inputs) == ("", start)


def test_a_ram_is_first_offered_at_something_ahead():
    panel = Workbook().lab("red-scene", steps=STARTED).panel
    panel.actions.value = "ram"
    assert panel.controls["target"].widget.value == "Guard"


def test_typed_dice_and_changing_the_set_up():
    lab = Workbook().lab("red-scene")
    lab.panel.dice.value = "9 5 2"
    lab.panel.go.click()
    assert "Guard&#39;s Initiative" in lab.panel.odds.value
    lab.panel.dice.value = "9 5 2 2"
    lab.panel.go.click()
    assert lab.answer.inputs["steps"] == [BEGIN]
    lab.undo_button.click()
    lab.details.open("Set-up")
    lab.form.controls["vehicles"].forms[0].controls["name"].widget.value = "Van"
    assert (lab.message.value, lab.answer.inputs["people"][0]["aboard"]) == ("", "Van")


# Counted here from the steps alone, apart from the scene's own books.
TAKES_THE_ACTION = {"board", "start", "jack-in", "take-wheel", "shut-off", "maneuver", "shoot"}


class RandomPlay(RuleBasedStateMachine):
    question = "red-scene"

    @initialize(rulings=rulings(), seed=st.integers(0, 99))
    def begin(self, rulings, seed):
        self.lab = Workbook(Table().with_rulings(rulings)).lab(self.question, seed=seed)
        self.history = [self.seen()]

    def seen(self):
        answer = self.lab.answer
        return repr(answer), answer.table.rows, answer.inputs, repr(answer.steps)

    @rule(data=st.data())
    def play(self, data):
        for _ in range(4):
            before = self.lab.answer
            move = data.draw(moves(before))
            try:
                self.lab.take(before.asked.step_type.read(move))
            except InputError:
                assert self.seen() == self.history[-1]
            else:
                self.history.append(self.seen())
                self.check_step(before, move)

    @precondition(lambda self: self.lab.played)
    @rule(data=st.data())
    def edit(self, data):
        """In the Set-up and Rulings tabs, with no regard for what makes sense."""
        lab, how = self.lab, data.draw(st.sampled_from(["add", "remove", "change", "rule"]))
        lab.details.open("Set-up")
        rows = lab.form.controls[data.draw(st.sampled_from(["vehicles", "people"]))]
        before, played = len(lab.played), lab.played
        if how == "rule":
            lab.set(rulings=data.draw(rulings()))
        elif how == "add" or not rows.forms:
            rows.widget.children[-1].click()
        elif how == "remove":
            data.draw(st.sampled_from(rows._list.children)).children[-1].click()
        else:
            form = data.draw(st.sampled_from(rows.forms))
            name = data.draw(st.sampled_from(form.shown))
            control, field = form.controls[name], form._model.fields()[name]
            if isinstance(control, NameMenu):
                control.widget.value = data.draw(st.sampled_from(control.widget.options))[1]
            elif not isinstance(field, Rows):
                lab._widgets.run(partial(form._entered, name, data.draw(values(field))))
        assert len(lab.played) - before in (0, 1)
        if len(lab.played) > before:
            self.history.append(self.seen())
        elif lab.played != played:  # Filling in a newcomer is part of their joining.
            assert lab.played[:-1] == played[:-1] and played[-1].action.startswith("add-")
            self.history[-1] = self.seen()
        lab.undo(0)  # Gives up a change that was refused.

    @invariant()
    def the_past_stays_put(self):
        log = repr(self.lab.answer.steps)
        assert all(log.startswith(earlier) for *_, earlier in self.history)

    @invariant()
    def its_file_replays_the_same(self):
        opened = from_bytes(to_text(self.lab.answer).encode(), "saved")
        assert (repr(opened), opened.table.rows) == self.seen()[:2]

    def check_step(self, before, move):
        after = self.lab.answer.results
        for hp, was, now in zip(
            before.results["vehicle_hp"],
            before.results["positions_m"],
            after["positions_m"],
            strict=True,
        ):
            assert hp > 0 or was == now or move["action"] == "set-gap", "a wreck moved"

    @precondition(lambda self: len(self.history) > 1)
    @rule(redo=st.booleans())
    def undo(self, redo):
        self.lab.undo_button.click()
        assert self.seen() == self.history[-2]
        if redo:
            self.lab.redo_button.click()
            assert self.seen() == self.history[-1]
        else:
            self.history.pop()

    @invariant()
    def replay_equals_play(self):
        answer = self.lab.answer
        assert self.lab.message.value == ""
        assert repr(ask(self.question, **answer.inputs, table=Table(answer.in_force))) == repr(
            answer
        )

    @invariant()
    def nobody_gets_two_actions(self):
        spent = 0
        for step in self.lab.answer.inputs["steps"]:
            checked = step["action"] == "drive" and "dice" in step
            spent = (
                0
                if step["action"] == "end-turn"
                else spent + (checked or step["action"] in TAKES_THE_ACTION)
            )
            assert spent <= 1


class RandomD100Play(RandomPlay):
    question = "d100-scene"

    def check_step(self, before, move):
        after = self.lab.answer.results
        assert all(0 <= band <= 8 for band in after["current_bands"])
        for was, now in zip(before.results["heights_m"], after["heights_m"], strict=True):
            assert 0 <= now <= was or move["action"] == "set-height"


TestRandomRedPlay, TestRandomD100Play = RandomPlay.TestCase, RandomD100Play.TestCase
TestRandomRedPlay.settings = TestRandomD100Play.settings = settings(
    max_examples=25, stateful_step_count=25
)


def test_a_novice_under_way_cannot_skip_the_check():
    moving = [*JOLTS_TURN, END, do("start"), END, END, do("drive", metres=10, dice=[5]), *[END] * 4]
    for skip in (END, do("shoot", "Cruiser"), do("shut-off")):
        with pytest.raises(InputError, match=r"needs the Action to keep control.*R5"):
            scene("red", *moving, skip)
    assert scene("red", *moving, do("drive", dice=[5]), END).table.rows[4][5] == "running"


def test_a_vehicle_has_one_move_a_round_whoever_drives():
    people = [{"name": name, "aboard": "Car", "ref": 5, "skill": 5} for name in "AB"]
    cast = {"people": people, "vehicles": [{"name": "Car", "vehicle": "roadbike", "driver": "A"}]}
    swap = [do("roll-initiative", dice=[5, 5]), do("drive", metres=30), END, do("take-wheel")]
    assert "10 metres" in scene("red", *swap, **cast).sentence
    assert "12 metres" in scene("red", *swap[:2], do("get-out"), **cast).sentence


def test_control_saves_a_craft_that_still_has_its_lift():
    vehicles = question_named("d100-scene").example["vehicles"]
    quad = [*vehicles[:2], vehicles[2] | {"can_autorotate": False}]
    saved = [
        do("test", "Helicopter", dice=[99, 1]),
        do("regain-control", "Helicopter", dice=[1, 1]),
    ]
    assert scene("d100", *saved, ROUND, vehicles=quad).results["heights_m"][2] == 150
    doomed = scene("d100", do("lose-lift", "Helicopter"), saved[1], ROUND)
    assert doomed.results["heights_m"][2] == 0
    case = {"aircraft": "other", "listed_speed": 4, "current": 4, "altitude_m": 900}
    assert "won't stop" not in ask("descent", **case, test_target=50).sentence


def test_mud_does_not_trouble_the_helicopter():
    assert "Target of 70" in repr(scene("d100", do("test", "Helicopter", dice=[1, 1])).caveats)


def test_impassable_ground_stops_speeding_up_but_not_recovery():
    vehicles = question_named("d100-scene").example["vehicles"]
    stuck = {"traits": [{"name": "Low", "problem": "traction", "impassable": True}]}
    cast = {"vehicles": [vehicles[0] | stuck, *vehicles[1:]]}
    with pytest.raises(InputError, match="can't get through Mud"):
        scene("d100", do("change-speed", "Truck", band=3), **cast)
    assert "GM: Truck can't get through" in repr(scene("d100", ROUND, **cast).caveats)
    rescue = [do("lose-operator", "Truck"), do("change-position", "Osk")]
    saved = scene("d100", *rescue, do("regain-control", "Truck", dice=[1, 1]), **cast)
    assert saved.results["uncontrolled"] == 0


def test_a_d100_log_says_no_more_than_happened():
    log = repr(scene("d100", do("test", "Helicopter", dice=[100])).steps)
    assert not re.search(r"Target is (\d+) = \1", log) and "The Target is" in log


@pytest.mark.parametrize("stops", [True, False])
def test_a_wreck_that_keeps_going_is_left_to_the_gm(stops):
    steps = [BEGIN, do("set-hp", "Cruiser", hp=1), do("ram-cover", cover="thin-wood", dice=[30])]
    log = repr(scene("red", *steps, rulings={"wreck_stops": stops}).steps)
    assert ("say where the wreck rolls to" in log) is not stops
