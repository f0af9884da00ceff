"""A roll of a rule that holds a choice, and a reader's own play of it."""

from html import unescape

import pytest
from helpers import visible

from rules_lib import InputError, SeededDice, Workbook, ask, question


@question
def keep_the_last(dice, tries=3):
    for left in range(tries - 1, -1, -1):
        face = dice.roll("d6")
        print(f"{left} left.")
        if not left or dice.choose(["stop", "roll"], "it") == "stop":
            return face


@question
def every_kind(dice):
    deck = [1, 1, 2, 3]
    hand = sum(dice.draw(deck, 2)) + sum(dice.draw(deck, 0)) + dice.roll("1")
    hand += dice.pool("2d4")[0] + dice.pick({0: 1, 2: 3})
    call = dice.choose(["high", "low"], "her call", most="right")
    swap = dice.choose([False, True], "his swap", least="right") if hand == 8 else False
    return {"right": (hand > 7) == (call == "high") and not swap, "hand": hand}


def texts(steps):
    return [step.text for step in steps]


def test_a_typed_roll_plays_best_and_gives_each_worth():
    # With two rolls left, going on is worth (4 + 5 + 6 + 3 × 3.5) / 6 = 4.25, and with one, 3.5.
    assert texts(ask(keep_the_last, dice="4 4").roll) == [
        "1d6 shows 4.",
        "2 left.",
        "The choice for it is roll. The average of “result” is 4.25 with roll and 4 with stop.",
        "1d6 shows 4.",
        "1 left.",
        "The choice for it is stop. The average of “result” is 4 with stop and 3.5 with roll.",
        "Result: 4.",
    ]


def test_a_choice_knows_every_kind_of_roll_before_it():
    answer = ask(every_kind)
    plays = [dict(answer.play(SeededDice(seed)).marks) for seed in range(200)]
    assert all(play["right"] == (play["hand"] != 8) for play in plays)
    assert {7, 8, 9} <= {play["hand"] for play in plays}


@pytest.mark.parametrize("rule", [keep_the_last, keep_the_last.__wrapped__])
def test_a_direct_call_never_guesses(rule):
    with pytest.raises(InputError, match="best play must be worked out"):
        rule(SeededDice(1))


@question
def duel(dice, sides=6):
    need = dice.choose([3, 5], "her bid", most="won")
    die = dice.choose([f"d{sides}", "d4"], "his die", least="won")
    return {"won": dice.roll(die) >= need}


def opened(rule, **options):
    game = (lab := Workbook().lab(rule, **options)).play_it
    game.opener.value = True
    return lab, game


def press(game, label):
    (button,) = [each for each in game.moves.children if each.description == label]
    button.click()


def test_a_reader_with_typed_dice_learns_what_each_choice_cost():
    _, game = opened(keep_the_last)
    game.own_dice.value = True
    game.typed.value = "5"
    assert "Now face is 5 and round is 1." in game.prompt.value and "4.25" not in game.steps.value
    press(game, "roll")
    assert "Your choice for it is roll, which costs 0.75 on average." in game.steps.value
    for bad, why in ("9", "can't be 9"), ("x", "aren't dice"), ("1 2", "can't be 1+2"):
        game.typed.value = bad
        assert why in unescape(game.prompt.value) and "To go on" in game.prompt.value
    game.typed.value = "2"
    assert "Now face is 2 and round is 2." in game.prompt.value
    press(game, "roll")
    assert "Your choice for it is roll, and none is better." in game.steps.value
    game.typed.value = "6"
    assert "Result: 6. You made 2 choices, and 1 fell short" in game.prompt.value
    assert "That cost 0.75 on average" in game.prompt.value
    press(game, "Play again")
    assert "To go on" in game.prompt.value and "shows" not in game.steps.value


def test_a_reader_plays_either_side_against_best_play_or_both():
    _, game = opened(duel, seed=1)
    press(game, "5")
    assert "is 5, which costs 50 percentage points." in game.steps.value
    assert "The choice for his die is d4." in game.steps.value
    game.side.value = "Lower “won”: his die"
    assert "The choice for her bid is 3." in game.steps.value
    press(game, "d6")
    assert "which costs 16.7 percentage points" in game.steps.value
    game.side.value = "Both sides"
    press(game, "3")
    press(game, "d4")
    assert "You made 2 choices, and gave nothing away." in game.prompt.value


def test_rolled_dice_stay_as_they_fell_and_a_new_case_starts_a_new_game():
    lab, game = opened(keep_the_last, seed=1, tries=4)
    first = game.steps.value.partition("1d6 shows ")[2][0]
    press(game, "roll")
    assert game.steps.value.partition("1d6 shows ")[2][0] == first
    lab.set(tries=3)
    assert "Your choice" not in game.steps.value and game.opener in visible(lab)
    lab.set(tries="many")
    assert all(button.disabled for button in game.moves.children)
    lab.set(tries=1)
    assert game.opener not in visible(lab)


def test_many_options_are_a_menu():
    @question
    def guess(dice):
        return dice.choose(range(2, 20)) == dice.roll("2d6")

    _, game = opened(guess)
    game.menu.label = "2"
    press(game, "Choose")
    assert "which costs 13.9 percentage points" in game.steps.value
