import pytest
from cases import rulings
from hypothesis import given, settings
from hypothesis import strategies as st

from rules_lib import Table, Workbook
from rules_lib._workbook.topics.handling import exercises as handling
from rules_lib._workbook.topics.problem import pose
from rules_lib._workbook.topics.quizzes import QUIZZES

EVERY = [exercise for topic in QUIZZES.values() for exercise in (topic.guess, *topic.exercises)]


@pytest.mark.parametrize("exercise", EVERY, ids=lambda exercise: exercise.__name__)
@settings(max_examples=15)
@given(variant=st.integers(0, 1000), rulings=rulings())
def test_one_reply_is_right_and_each_wrong_one_is_explained(exercise, variant, rulings):
    problem = pose(exercise, variant, Table().with_rulings(rulings))
    assert problem.solution
    assert list(problem.steps)
    if problem.choices:
        marks = [problem.mark(choice) for choice in problem.choices]
        wrong = [why for right, why in marks if not right]
        assert len(set(wrong)) == len(marks) - 1
        assert all(wrong)
    else:
        assert problem.mark(f"{round(problem.right)} %")[0]
        assert not problem.mark(str(round(problem.right) + 2))[0]
        assert problem.mark("lots") == (False, "Type one number, such as 12 or 12.5.")


@pytest.mark.parametrize("topic", QUIZZES)
def test_each_chapter_has_enough_and_half_are_decisions(topic):
    cards = Workbook().exercises(topic).cards
    assert len(cards) >= 4
    assert sum(bool(card.problem.choices) for card in cards) * 2 >= len(cards)
    for card in cards:
        right = card.problem.right
        card.reply.value = right if card.problem.choices else str(round(right))
        assert "✓ Right" in card.verdict.value
        before = card.prompt.value
        card.renew.click()
        assert (card.prompt.value != before, card.verdict.value) == (True, "")


def test_the_answer_follows_the_rulings():
    usual = pose(handling.chance_of_success, 0, Table())
    under = pose(handling.chance_of_success, 0, Table().with_rulings({"d100_success": "under"}))
    assert under.right == pytest.approx(usual.right - 1)


def test_a_wrong_guess_is_told_why():
    (card,) = Workbook().guess("handling").cards
    card.reply.value = "The racer"
    assert "only after the d100 succeeds" in card.verdict.value


@pytest.mark.parametrize("topic", QUIZZES)
def test_every_exercise_has_ten_variants(topic):
    for exercise in QUIZZES[topic].exercises:
        assert len({pose(exercise, seed, Table()).prompt for seed in range(60)}) >= 10, exercise
