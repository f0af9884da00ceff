"""How a typed reply is read, and what the usual mistakes are told."""

import re

import pytest

from rules_lib import Table, exercise, question
from rules_lib._workbook.topics.handling import exercises as handling
from rules_lib._workbook.topics.problem import CHANCE, Problem, pose
from rules_lib._workbook.topics.quizzes import QUIZZES
from rules_lib._workbook.topics.shooting import exercises as shooting
from rules_lib._workbook.topics.terrain_and_crew import exercises as terrain


@pytest.mark.parametrize(
    ("percent", "reply", "right"),
    [
        (50, "0.5", True),
        (50, ".5", True),
        (50, "0,5", True),
        (50, "0.5%", False),
        (12.5, "0.125", True),
        (0.5, "0.5", True),
        (0.5, "0.5%", True),
        (0.5, "0.005", True),
        (0, "0.4", False),
        (1, "1", True),
        (1, "0.9", False),
        (100, "1", True),
        (100, "1%", False),
    ],
)
def test_a_chance_may_be_out_of_one(percent, reply, right):
    assert Problem("", "", None, percent, unit=CHANCE, tolerance=0.5).mark(reply)[0] == right


def test_other_figures_are_as_typed():
    assert not Problem("", "", None, 50, unit="HP lost").mark("0.5")[0]
    assert not Problem("", "", None, 1, unit="HP lost").mark("1,000")[0]


def posed(which, variants=12):
    for variant in range(variants):
        problem = pose(which, variant, Table())
        yield problem, [int(n) for n in re.findall(r"-?\d+", problem.prompt.replace("−", "-"))]


def test_multiplying_before_the_armor():
    for problem, (_, sp, rolled) in posed(shooting.weak_spot_damage):
        assert "You multiplied first" in problem.mark(str(rolled * 2 - (sp + 1) // 2))[1]
        if rolled * 2 - sp != problem.right:
            assert "You multiplied first" in problem.mark(str(rolled * 2 - sp))[1]


def test_adding_every_condition():
    for problem, (fog, dark, mud, tires) in posed(terrain.add_them_up):
        assert "You kept adding" in problem.mark(str(fog + dark + min(0, mud + tires)))[1]


def test_adding_the_handling_die_to_the_target():
    for problem, (agility, instinct, skill, rating, rain) in posed(handling.chance_of_success):
        best = agility + instinct + skill + rain + {2: 6, 3: 8, 4: 10, 5: 12}[rating]
        if best < 100:
            assert "never closes the gap" in problem.mark(str(best))[1]


def test_counting_bonus_hits_on_a_failure():
    failures = [p for p, _ in posed(handling.count_the_hits) if not p.right]
    assert failures
    for problem in failures:
        face = int(re.search(r"(\d+) on the Handling", problem.prompt)[1])
        assert "never closes the gap" in problem.mark(str(face // 4))[1]


@question
def leap(dice, skill: int = 2):
    return {"clear": dice.roll("d10") + skill > 7}


@question
def leap_on_a_tie(dice, skill: int = 2):
    return {"clear": dice.roll("d10") + skill >= 7}


def test_a_designers_usual_mistakes():
    mistakes = {"A tie fails.": leap_on_a_tie, "Add the skill.": {"skill": 0}}
    (worked,) = exercise(leap, "How often?", "p_clear", usual_mistakes=mistakes).exercises
    problem = pose(worked, 0, Table())
    assert [problem.mark(reply) for reply in ("50", "60", "0.3")] == [
        (True, ""),
        (False, "A tie fails."),
        (False, "0.3 is read as 30%. Add the skill."),
    ]


def test_two_mistakes_that_give_one_number_are_both_named():
    # On a dry road the Target is 10 higher, and so it is with a d10's best face.
    dry, best = "Count the rain.", "best face"
    for problem, (*stats, rating, rain) in posed(handling.chance_of_success, 60):
        why = problem.mark(str(sum(stats)))[1]
        assert dry in why
        assert (best in why) == ({2: 6, 3: 8, 4: 10, 5: 12}[rating] == -rain)
        assert why.startswith("More than one") == (why.count("Target") > 0)


def test_a_designers_mistakes_that_give_one_number_are_both_named():
    mistakes = {"A tie fails.": leap_on_a_tie, "The skill is 2.": {"skill": 3}}
    (worked,) = exercise(leap, "How often?", "p_clear", usual_mistakes=mistakes).exercises
    assert pose(worked, 0, Table()).mark("60") == (
        False,
        "More than one mistake gives that number, so see which was yours. "
        "(1) A tie fails. (2) The skill is 2.",
    )


@pytest.mark.parametrize("topic", QUIZZES)
def test_no_mistake_hides_another(topic):
    for which in QUIZZES[topic].exercises:
        if not pose(which, 0, Table()).choices:
            for problem, _ in posed(which, 40):
                for slip, words in problem.mistakes:
                    right, why = problem.mark(f"{round(slip)} %")
                    assert right or words in why, problem.prompt
