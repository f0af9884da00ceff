"""Inputs that are annotated through a `type` statement."""

from typing import Annotated, Literal, TypeVar

import pytest
from typing_extensions import TypeAliasType

from rules_lib import InputError, ask, question
from rules_lib._workbook.custom_rules.standalone_code.code import defined_by
from rules_lib._workbook.custom_rules.standalone_code.gathering import gathered

# These are what the statement makes, which Python 3.11 has no syntax for.
T = TypeVar("T")
Skill = TypeAliasType("Skill", Annotated[int, "Driving skill", range(6)])
Talent = TypeAliasType("Talent", Skill)
Road = TypeAliasType("Road", Literal["dry", "wet"])
Small = TypeAliasType("Small", Annotated[T, (0, 2)], type_params=(T,))
Listed = TypeAliasType("Listed", list[int])


@question
def skid(dice, skill: Talent = 2, help: Annotated[Skill, "Helper"] = 1, road: Road = "wet"):
    return dice.roll("d4") + skill + help - (road == "wet")


def inputs_of(model):
    return [(field.label, field.allowed) for field in model.fields().values()]


def test_an_alias_gives_its_label_range_and_choices():
    whole = "a whole number from 0 to 5"
    assert inputs_of(skid.model) == [
        ("Driving skill", whole),
        ("Helper", whole),
        ("Road", "dry or wet"),
    ]
    assert ask(skid).results == {"mean_result": 4.5}


def test_a_link_carries_what_an_alias_stands_for():
    assert inputs_of(defined_by(gathered(skid.model), "skid")) == inputs_of(skid.model)


def test_an_alias_may_take_a_type():
    @question
    def slide(dice, grip: Small[float] = 0.5):
        return grip

    assert inputs_of(slide.model) == [("Grip", "a number from 0 to 2")]


def test_an_alias_of_something_with_no_control_is_refused():
    with pytest.raises(InputError, match="has no control"):

        @question
        def many(dice, faces: Listed):
            return 1
