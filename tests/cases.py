"""Hypothesis strategies made from each question's own description of its inputs."""

import contextlib
from functools import cache

from hypothesis import assume
from hypothesis import strategies as st

from rules_lib import InputError, Table, ask
from rules_lib._common.fields import (
    Changes,
    Choice,
    Figures,
    Flag,
    Number,
    Rows,
    Text,
    Whole,
    Wholes,
)
from rules_lib._workbook.answers.vehicle_input import VehicleInput
from rules_lib._workbook.scenes.red.sheets import Character, SceneVehicle
from rules_lib._workbook.table import NUMBERS, RULINGS
from rules_lib._workbook.topics import question_named
from rules_lib._workbook.topics.collisions.workshop.formulas import Formulas
from rules_lib.red.formulas import RamFormula

_STRATEGIES = {}


def values(field, wild=False):
    """Values within a lab's sliders or, if wild, anywhere within the limits.

    Making a strategy takes longer than drawing from it, so each is kept. A field may not be
    hashable, so the key is its id, and the field is kept too, so that its id isn't used again.
    """
    if (key := (id(field), wild)) not in _STRATEGIES:
        _STRATEGIES[key] = _new_strategy(field, wild), field
    return _STRATEGIES[key][0]


def _new_strategy(field, wild):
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
    if isinstance(field, Figures):
        dvs = st.lists(st.integers(5, 30), max_size=8)
        weapon = {"name": st.just("é <b>&"), "d6": st.integers(1, 4), "dvs": dvs}
        return st.fixed_dictionaries(weapon, optional={"attacks": st.integers(1, 2)})
    if isinstance(field, VehicleInput):
        return st.sampled_from(field.kind.stock())
    if isinstance(field, Rows):
        item = values(field.item) if isinstance(field.item, Choice) else inputs(field.item, wild)
        return st.lists(item, max_size=4)
    if isinstance(field, Formulas):
        return st.lists(st.sampled_from(["0", "7", "d4 - 2", "2d6 x 3"]), min_size=9, max_size=9)
    if isinstance(field, Changes):
        some = {name: values(part, wild) for name, part in field.model.fields().items()}
        return st.none() | st.fixed_dictionaries({}, optional=some)
    if isinstance(field, RamFormula):
        named = ["(metres / 40)d4 + max_hp / 10", "(move / 20)d6 - 3", "d8 + target_max_hp / 5"]
        return st.sampled_from(["", "12", *named])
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


@cache
def rulings(wild=False):
    return st.fixed_dictionaries({}, optional={n: values(f, wild) for n, f in RULINGS.items()})


@cache
def house_rules(wild=False):
    some = st.lists(st.sampled_from(list(NUMBERS)), max_size=4, unique=True)
    return some.flatmap(
        lambda names: st.fixed_dictionaries({n: values(NUMBERS[n], wild) for n in names})
    )


@st.composite
def moves(draw, answer):
    """A step that the scene is offering. It may still be forbidden."""
    stage, step_type = answer.working.stage, answer.asked.step_type
    played = [name for name in stage.offered() if step_type.actions[name].kind != "edit"]
    name = draw(st.sampled_from(played))
    action, move = step_type.actions[name], {"action": name}
    for need in action.needs:
        if need in ("target", "other"):
            move[need] = draw(
                st.sampled_from([piece.name for piece in action.names(stage)] or ["x"])
            )
        elif need == "metres":
            move[need] = draw(st.integers(-10, 45))
        else:
            move[need] = draw(values(step_type.fields()[need]))
    return move


def after(answer, move, seed):
    steps = [*answer.asked.moves, move]
    inputs = dict(answer.asked) | {"steps": steps}
    return ask(answer.question, table=Table(answer.in_force), seed=seed, **inputs)


@st.composite
def scenes(draw, question):
    table = Table().with_rulings(draw(rulings()))
    answer = ask(question, table=table, **question_named(question).example)
    for seed in range(draw(st.integers(0, 12))):
        with contextlib.suppress(InputError):
            answer = after(answer, draw(moves(answer)), seed)
    return answer


@st.composite
def encounters(draw):
    example = question_named("red-encounter").example
    vehicles, people = (
        [
            row
            | draw(
                st.fixed_dictionaries({}, optional={n: values(model.fields()[n]) for n in names})
            )
            for row in example[key]
        ]
        for key, model, names in (
            ("vehicles", SceneVehicle, ("vehicle", "plan", "sp", "glass", "position_m")),
            ("people", Character, ("ref", "skill", "aims_at", "base", "plugs")),
        )
    )
    return {"vehicles": vehicles, "people": people, "fights": 5, "rounds": draw(st.integers(1, 6))}


@st.composite
def answers(draw, question, most=None):
    """Answers to legal cases. `most` caps the inputs that make brute force slow."""
    if question.endswith("scene"):
        return draw(scenes(question))
    chosen = draw(encounters() if "encounter" in question else inputs(question_named(question)))
    for name, cap in (most or {}).items():
        if chosen.get(name) is not None:
            chosen[name] = (
                chosen[name][:cap] if isinstance(chosen[name], list) else min(chosen[name], cap)
            )
    try:
        table = Table().with_settings(draw(rulings()), draw(house_rules()))
        return ask(question, table=table, **chosen)
    except InputError:
        assume(False)
