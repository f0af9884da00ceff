"""A condition and a Trait, as the GM gives them."""

from typing import Annotated, Self

from pydantic import model_validator

from rules_lib._common.fields import Flag, Text, Whole
from rules_lib._common.record import Record
from rules_lib.errors import InputError


class Condition(Record):
    """Terrain or weather that the GM gives a `name` and a `modifier` (D9, written).

    `problem` is the difficulty that it causes, such as "visibility", in any words you like.
    """

    name: Annotated[str, Text("Condition")]
    problem: Annotated[str, Text("Its problem")]
    modifier: Annotated[int, Whole("Modifier", slider=(-50, 20), step=5)]


class Trait(Record):
    """A Trait, with a `name`, that acts on the conditions of one `problem` (D10, written).

    It can `ignore` the penalty, make the ground `impassable`, or add a `shift` to the penalty.
    """

    name: Annotated[str, Text("Trait")]
    problem: Annotated[str, Text("Acts on")]
    ignore: Annotated[bool, Flag("Ignores the penalty")] = False
    impassable: Annotated[bool, Flag("Can't get through", when=lambda v: not v["ignore"])] = False
    shift: Annotated[
        int,
        Whole(
            "Eases the penalty by",
            slider=(-30, 30),
            step=5,
            when=lambda v: not (v["ignore"] or v["impassable"]),
        ),
    ] = 0

    @model_validator(mode="after")
    def _does_something(self) -> Self:
        if not (self.ignore or self.impassable or "shift" in self.model_fields_set):
            raise InputError("shift", "is missing. Give a shift, or ignore or impassable = true.")
        return self
