"""Dice as a table calls them out: a d10's 0, and faces with only spaces between."""

import re

import pytest
from helpers import click, text_of

from rules_lib import InputError, Workbook, ask, d100, load, question, red, save
from rules_lib._workbook.topics import QUESTIONS
from rules_lib.dice.replay import example_for, played, replay
from rules_lib.dice.rolling import DesignerDice
from rules_lib.dice.throws import Throw
from rules_lib.dice.typed import TypedDice

WALL = {"vehicle": "compact-groundcar", "target": "cover", "target_hp": 25}
RIFLE = {"vehicle": "compact-groundcar", "weapon": "assault-rifle", "base": 18, "range_m": 30}
RAM_FILE = """format = {}
question = "ram"
dice = {}
[inputs]
vehicle = "compact-groundcar"
target = "cover"
target_hp = 25
"""


def rolled(notation, typed):
    return played(lambda dice: DesignerDice(dice).roll(notation), typed)


def lab_with(typed, name="ram", **inputs):
    lab = Workbook().lab(name, **inputs or WALL)
    lab.roller.typed.value = typed
    return lab


@pytest.mark.parametrize(
    ("notation", "typed", "total"),
    [
        ("d10", "0", 10),
        ("d10", [0], 10),
        ("d100", "00", 100),
        ("d100", [0], 100),
        ("3d10", "0+4+0", 24),
        ("3d10", "0 4 0", 24),
        ("3d10kh2", "0 4 9", 19),
        ("1d10!", "0 3", 13),
        ("4dF", "0", 0),
        ("4dF", "0 1 1 0", 2),
        ("6d6", "6 6 5 4 3 2", 26),
        ("6d6", "6, 6, 5, 4, 3, 2", 26),
        ("6d6", [1, 2, 3, 4, 5, 6], 21),
        ("6d6", "6", 6),
        ("6d6", "9+12", 21),
        ("4d6kh3", "6 5 3 1", 14),
        ("3d6!", "6 4 2 5", 17),
        ("d10 + 6d6 + d10", "0 6 6 5 4 3 2 7", 43),
        ("6d6 + 2d6", "6 6 5 4 3 2 4 3", 33),
        ("2d6 x 10 + 2d6", "4 3", 43),
    ],
)
def test_what_is_read(notation, typed, total):
    assert rolled(notation, typed) == total


def test_a_pick_among_ten_has_a_real_zero():
    assert DesignerDice(TypedDice("0")).pick(range(10)) == 0
    with pytest.raises(InputError, match="can't be 0"):
        DesignerDice(TypedDice("0")).pick("abcdefghij")


@pytest.mark.parametrize(
    ("notation", "typed"),
    [
        ("6d6", "7+7+7+1+1+1"),
        ("6d6", "7+7+7+1+1"),
        ("6d6", "0+26"),
        ("6d6", "27-1"),
        ("6d6", "6 6 5 4 3 7"),
        ("6d6", "6 6 5 4 3 0"),
        ("d6", "0"),
        ("d20", "0"),
        ("2d10", "0"),
        ("2d10", "11+1"),
        ("4d6kh3", "7+1+1+1"),
        ("4dF", "1 1 2 0"),
    ],
)
def test_a_face_that_cannot_be_is_refused(notation, typed):
    with pytest.raises(InputError, match="roll 1 can't be"):
        rolled(notation, typed)


def test_too_few_faces_ask_for_the_rest():
    assert "To go on, add 1 more face of the 6d6" in text_of(lab_with("6 6 5 4 3"))
    with pytest.raises(InputError, match="Add 3 more faces of the 6d6"):
        ask("ram", **WALL, dice=[6, 6, 5])


def test_a_lab_reads_faces_and_offers_the_total():
    lab = lab_with("6 6 5 4 3 2")
    assert "comes up 26" in text_of(lab)
    click(lab, "The 6 was a total")
    assert lab.roller.typed.value == "=6 6 5 4 3 2"
    assert "comes up 6" in text_of(lab)
    assert "Dice not needed: 6, 5, 4, 3 and 2" in text_of(lab)


def test_faces_between_other_throws_play_as_far_as_they_go():
    spaced = lab_with("7 6 5 4 3 2 7", "shooting", **RIFLE)
    assert "30 HP" in text_of(spaced.roller.widget)
    assert "To go on, add 5d6" in text_of(spaced.roller.widget)


@question
def doubled(dice):
    first = dice.roll("2d6")
    return {"total": first + (dice.roll("d6") if first < 5 else 0) * 10}


def test_totals_are_kept_where_both_readings_fit():
    lab = lab_with("4 3", doubled, seed=1)
    assert "Total: 34" in text_of(lab)
    click(lab, "4 3 were one throw")
    assert "Total: 7" in text_of(lab)


BURST = RIFLE | {"autofire": True, "range_m": 20, "sp": 0}


@pytest.mark.parametrize("turns", [2, 5])
def test_a_face_is_not_silently_taken_for_the_next_attack(turns):
    """18 + 8 beats the DV by more than the rifle's 4, so 50 HP lose 6 × 4 or 11 × 4."""
    lab = lab_with("8 6 5", "shooting", **BURST, turns=turns)
    assert "6 is read as the total of the 2d6" in text_of(lab) and "26 HP" in text_of(lab)
    click(lab, "6 5 were one throw")
    assert lab.roller.typed.value == "8 6+5"
    assert " 6 HP" in text_of(lab.roller.widget) and "is read as" not in text_of(lab)


@question
def thrice(dice):
    return {"total": sum(dice.roll("2d6") for _ in range(3))}


@pytest.mark.parametrize(
    ("typed", "offers", "then"),
    [
        ("4 3 2", ["4 3 were one throw (roll 1)", "3 2 were one throw (roll 2)"], "=4 3+2"),
        ("9 3 2", ["3 2 were one throw"], "9 3+2"),
        ("4 3 9 2 1", ["The 4 was a total (roll 1)", "The 2 was a total (roll 4)"], "4+3 9 =2 1"),
    ],
)
def test_each_open_throw_is_offered_and_those_before_it_stay_as_they_were(typed, offers, then):
    lab = lab_with(typed, thrice, seed=1)
    assert [button.description for button in lab.roller.rereading.widget.children] == offers
    click(lab, offers[-1])
    assert lab.roller.typed.value == then


def test_a_reading_that_the_rule_would_refuse_is_not_offered():
    def play(dice):
        return DesignerDice(dice).roll("2d6 + d6 + d20")

    assert replay(play, "4 3 19").notes == []
    assert len(replay(play, "4 3 5").notes) == 1


def test_a_labs_own_roll_is_saved_so_that_it_reads_one_way():
    lab = Workbook().lab(thrice, seed=1)
    for _ in range(30):
        click(lab, "Roll ×1")
        assert "is read as" not in repr(lab.answer.replay(lab.roller.last_dice))


@pytest.mark.parametrize("name", [name for name in QUESTIONS if not name.endswith("-scene")])
def test_the_hint_can_be_typed_into_its_own_lab(name):
    lab = Workbook().lab(name)
    if lab.answer.working.odds:
        lab.roller.typed.value = re.match(r"Such as ([\d ]+)", lab.roller.typed.placeholder)[1]
        assert "With your dice" in text_of(lab.roller.widget) or lab.roller.unfinished
        assert "not needed" not in text_of(lab.roller.widget)


def test_the_hint_follows_the_case():
    lab = Workbook().lab("shooting", **RIFLE, turns=1)
    assert lab.roller.typed.placeholder == "Such as 7 17, then Enter"  # A d10, and then 5d6.
    lab.set(autofire=True)
    assert lab.roller.typed.placeholder == "Such as 7 7, then Enter"


def test_the_hint_has_a_die_that_may_be_left_out():
    def play(dice):
        return [d100.roll_test(50, handling=2, dice=dice) for _ in range(2)]

    assert example_for(play) == "70 5 70 …"  # Handling 2 is a d6.


def test_python_takes_text_and_faces():
    assert "comes up 26" in repr(ask("ram", **WALL).replay("6 6 5 4 3 2"))
    rifle = red.Attack("assault-rifle", 18, range_m=30)
    assert red.roll_attack(rifle, 50, 0, dice=[0, 1, 6, 5, 4, 3, 2])[0] == 30
    assert doubled([6, 6]) == {"total": 12}
    with pytest.raises(InputError, match="Those aren't dice"):
        ask(doubled).replay("six")
    assert TypedDice("1").roll(Throw(1, 6), "it") == 1


@pytest.mark.parametrize(
    ("number", "dice", "total"),
    [(2, [6, 6, 5, 4, 3, 2], 6), (1, [6, 6, 5], 6), (3, [6, 6, 5, 4, 3, 2], 26)],
)
def test_an_older_file_keeps_its_totals_even_when_saved_again(number, dice, total, tmp_path):
    (tmp_path / "old.toml").write_text(RAM_FILE.format(number, dice))
    save(old := load(tmp_path / "old.toml"), tmp_path / "new.toml")
    for answer in (old, load(tmp_path / "new.toml")):
        assert f"comes up {total}." in repr(answer.roll)


SCENE_FILE = """format = {}
question = "red-scene"
[inputs]
vehicles = [{{ name = "Van", vehicle = "compact-groundcar" }}]
people = [{{ name = "Vex", ref = 8, weapon = "assault-rifle", base = 18 }}]
steps = [
  {{ action = "roll-initiative", dice = [0, 2] }},
  {{ action = "shoot", target = "Van", dice = [7, 6, 5, 4, 3, 2] }},
]
"""


@pytest.mark.parametrize(("number", "hp"), [(3, 30), (2, 44)])
def test_a_scene_reads_them_alike(number, hp, tmp_path):
    (tmp_path / "scene.toml").write_text(SCENE_FILE.format(number))
    told = repr(load(tmp_path / "scene.toml").steps)
    assert "= 20" in told
    assert f"{hp} HP" in told


def test_spaced_faces_show_their_two_sixes():
    ganger = {"weapon": "assault-rifle", "base": 12, "range_m": 20, "hp": 40, "sp": 11, "turns": 6}
    assert "6+6+3+2+2 has two sixes" in text_of(lab_with("7 6 6 3 2 2", "shoot-occupant", **ganger))
