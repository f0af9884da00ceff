"""Hypothesis strategies made from each question's own description of its inputs."""

from hypothesis import assume
from hypothesis import strategies as st

from rules_lib import InputError, Table
from rules_lib.fields import Choice, Flag, Number, Rows, Text, Whole, Wholes
from rules_lib.questions import answer_case, question_named
from rules_lib.questions.vehicle_input import VehicleInput
from rules_lib.table import RULINGS


def values(field, wild=False):
    """Values within a lab's sliders or, if wild, anywhere within the limits."""
    if isinstance(field, Number):
        low, high = (field.low, field.high) if wild or not field.slider else field.slider
        if isinstance(field, Whole):
            return st.integers(int(low), int(high))
        return st.floats(low, high, exclude_min=field.above and low == field.low)
    if isinstance(field, Wholes):
        size = {"min_size": field.length or 0, "max_size": field.length or 5}
        items = st.lists(st.integers(field.low, field.high), unique=field.rising, **size)
        return items.map(sorted) if field.rising else items
    if isinstance(field, Choice):
        named = st.sampled_from(list(field.options))
        return named | values(field.other, wild) if field.other else named
    if isinstance(field, VehicleInput):
        return st.sampled_from(field.kind.stock())
    if isinstance(field, Rows):
        item = values(field.item) if isinstance(field.item, Choice) else inputs(field.item, wild)
        return st.lists(item, max_size=4)
    if isinstance(field, Text):
        return st.sampled_from(["Fog", "mud", "Mud ", "grip", "é <b>&"])
    assert isinstance(field, Flag)
    return st.booleans()


@st.composite
def inputs(draw, model, wild=False):
    chosen = {}
    for name, field in model.fields().items():
        if field.when is None or field.when(model.defaults() | chosen):
            some = values(field, wild)
            chosen[name] = draw(st.none() | some | some if field.switch else some)
    return chosen


def rulings(wild=False):
    return st.fixed_dictionaries({}, optional={n: values(f, wild) for n, f in RULINGS.items()})


@st.composite
def answers(draw, question, most=None):
    """Answers to legal cases. `most` caps the inputs that make brute force slow."""
    chosen = draw(inputs(question_named(question)))
    for name, cap in (most or {}).items():
        if chosen.get(name) is not None:
            chosen[name] = (
                chosen[name][:cap] if isinstance(chosen[name], list) else min(chosen[name], cap)
            )
    try:
        return answer_case(question, chosen, Table().with_rulings(draw(rulings())))
    except InputError:
        assume(False)
