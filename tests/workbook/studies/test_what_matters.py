"""Ranking inputs and rulings by one step of each."""

from typing import Annotated, Literal

from pytest import approx

from rules_lib import Workbook, ask, question, rank_rulings, what_matters


@question
def leap(
    dice,
    skill: Annotated[int, range(6)] = 0,
    gap: Annotated[int, range(2, 21, 2)] = 10,
    wet: bool = False,
    load: Literal["none", "light", "heavy", "vast"] = "light",
    paint: Literal["red", "blue"] = "red",
):
    burden = {"none": 0, "light": 1, "heavy": 3, "vast": 15}[load]
    return {"clears": dice.roll("d20") + skill - 6 * wet - burden > gap}


def test_inputs_are_ranked_by_one_step_of_each():
    ranking = what_matters(ask(leap))
    # As it stands, 12 to 20 clear it: nine faces. Skill can't step below its slider.
    assert ranking.table.rows == [
        ["Wet", "Input", approx(3 / 20), "yes", approx(9 / 20), "no"],
        ["Gap", "Input", approx(7 / 20), "12", approx(11 / 20), "8"],
        ["Load", "Input", approx(7 / 20), "heavy", approx(10 / 20), "none"],
        ["Skill", "Input", approx(9 / 20), "0", approx(10 / 20), "1"],
        ["Paint", "Input", approx(9 / 20), "red", approx(9 / 20), "red"],
    ]
    assert ranking.sentence == (
        "One step of “Wet” moves “Chance: clears” most: from 15% (yes) to 45% (no). "
        "No effect: Paint."
    )
    assert "no assumed ruling" in rank_rulings(ask(leap)).sentence


def test_inputs_and_rulings_share_one_chart():
    case = {"vehicle": "compact-groundcar", "hp": 22, "target": "vehicle", "target_hp": 20}
    ranking = what_matters(ask("ram", **case), "p_keeps_going")
    inputs, rulings = ranking.figure().data
    assert (inputs.name, rulings.name) == ("Input", "Assumed ruling")
    sizes = dict(zip((*inputs.y, *rulings.y), (*inputs.x, *rulings.x), strict=True))
    assert [sizes[row] for row in range(len(sizes))] == sorted(sizes.values(), reverse=True)
    # It keeps going on 20 or 21. With wrecks that don't stop, it does on 20 or more.
    exactly_20, exactly_21, at_least_20 = 4221 / 6**6, 4332 / 6**6, 29715 / 6**6
    assert rulings.base[0] == approx(exactly_20 + exactly_21)
    assert rulings.base[0] + rulings.x[0] == approx(at_least_20)


def test_a_step_that_the_rule_refuses_is_skipped():
    @question
    def share(dice, among: int = 1):
        return {"each": dice.roll("d2") * 4 / among}

    assert what_matters(ask(share)).table.rows == [["Among", "Input", 3, "2", 6, "1"]]


def test_the_tab_ranks_inputs_and_an_older_chapters_tab_still_ranks_rulings():
    lab = Workbook().lab(leap)
    assert "Do rulings matter?" not in lab.details.titles.options
    tab = lab.details.open("What matters most?")
    lab.set(wet=True, gap=4)
    assert "from 45% (yes) to 75% (no)" in tab.study.sentence
    lab.dispose()
    lab = Workbook().lab("descent", tab={"Do rulings matter?": {}})
    assert lab.details.current.study.table.rows == rank_rulings(lab.answer).table.rows
