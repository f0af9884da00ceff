"""A roll of a rule that holds a choice."""

import pytest

from rules_lib import InputError, SeededDice, ask, question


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
