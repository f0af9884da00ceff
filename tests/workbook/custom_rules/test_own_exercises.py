"""A designer's guess and exercises. The expected figures are counts of the 36 ways of 2d6."""

import pytest

from rules_lib import InputError, Workbook, exercise, question

CRASHES = {0: 15, 1: 10, 2: 6, 3: 3}


@pytest.fixture
def stunt():
    @question
    def stunt(dice, skill: int = 1):
        total = dice.roll("2d6") + skill
        outcome = "clean" if total >= 10 else "costly" if total >= 7 else "crash"
        return {"outcome": outcome, "harm": dice.roll("d6") if total < 7 else 0}

    return stunt


def is_right(card, reply):
    card.reply.value = reply
    return "vrw-right" in card.verdict.value


def test_new_numbers_get_the_rules_own_answer(stunt):
    posed = exercise(stunt, "Skill {skill}", "p_outcome_crash", skill=range(4))
    (card,), seen = Workbook().exercises(posed).cards, set()
    for _ in range(12):
        seen.add(skill := int(card.problem.prompt[-1]))
        percent = round(100 * CRASHES[skill] / 36)
        assert is_right(card, str(percent)) and not is_right(card, str(percent + 2))
        card.renew.click()
    assert len(seen) > 2


@pytest.mark.parametrize(
    ("result", "skill", "right", "wrong"),
    [
        ("p_outcome_crash", 0, "40% to under 60%", "Under 20%"),
        ("p_outcome_crash", 9, "Under 20%", "80% or more"),
        ("outcome", 1, "Costly", "It is a tie"),
        ("outcome", 2, "It is a tie", "Clean"),
        ("mean_harm", 0, "1.3", "1"),
    ],
)
def test_a_guess_is_rough(stunt, result, skill, right, wrong):
    (card,) = Workbook().guess(exercise(stunt, "Well?", result, skill=skill)).cards
    assert is_right(card, right) and not is_right(card, wrong)


def test_several_exercises_are_numbered_together(stunt):
    harm = exercise(stunt, "Harm?", "mean_harm", skill=0)
    first, _ = Workbook().exercises(harm, exercise(stunt, "Which?", "outcome")).cards
    assert is_right(first, "1.5") and not is_right(first, "1.4")  # 3.5 × 15/36 is 1.458.


@pytest.mark.parametrize(
    ("prompt", "result", "inputs", "words"),
    [
        ("{skil}", "mean_harm", {}, "no input of stunt"),
        ("Well?", "mean_harm", {"skill": [1, 2]}, "must say which skill"),
        ("{skill}", "mean_harm", {"skill": []}, "nothing to pick"),
        ("{", "mean_harm", {}, "must be text"),
        ("Well?", "p_outcome_crahs", {}, "p_outcome_crash"),
    ],
)
def test_a_mistake_is_named(stunt, prompt, result, inputs, words):
    with pytest.raises(InputError, match=words):
        Workbook().exercises(exercise(stunt, prompt, result, **inputs))
