"""The workbook from a user's own script."""

import inspect
import pydoc
import re
import subprocess
import sys

import jedi
import numpy as np
import pandas as pd
import pytest
from helpers import ROOT

import rules_lib
from rules_lib import InputError, ask, questions, read_vehicles, solve, sweep
from rules_lib._workbook.topics import QUESTIONS, question_named

RAM = {"vehicle": "roadbike", "target": "cover", "target_hp": 25}


@pytest.mark.parametrize("name", QUESTIONS)
def test_each_question_is_a_function_that_names_its_inputs(name):
    model, function = question_named(name), getattr(questions, name.replace("-", "_"))
    assert function(**model.example).question == name
    inspect.signature(function).bind(**model.example, seed=1)
    assert all(f"{n}: {field.label}" in function.__doc__ for n, field in model.fields().items())


def test_help_lists_the_questions_and_their_inputs():
    text = pydoc.render_doc(questions, renderer=pydoc.plaintext)
    assert "weak_spot_map(*, vehicle" in text
    assert "target_hp: Target's HP. Give a whole number from 1 to 10,000." in text


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("questions.shoot_", "shoot_occupant"), ("questions.ram(dodge_", "dodge_base=")],
)
def test_tab_completion(typed, offered):
    (only,) = jedi.Interpreter(typed, [{"questions": questions}]).complete()
    assert only.name == offered


def test_mypy_catches_a_misspelt_input(tmp_path):
    pytest.importorskip("mypy", reason="It comes with the lint extra.")
    good = 'rules_lib.questions.ram(vehicle="roadbike", target="cover", target_hp=25, sp=3, seed=1)'
    lines = [f"print({good}.steps[0].text)", good.replace("sp=", "spp="), good.replace("25", '"x"')]
    (tmp_path / "mine.py").write_text("\n".join(["import rules_lib", *lines]))
    done = subprocess.run(
        [sys.executable, "-m", "mypy", tmp_path / "mine.py"],
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    errors = [line.split("mine.py:")[1] for line in done.stdout.splitlines() if ": error" in line]
    assert [error[0] for error in errors] == ["3", "4"]
    assert 'Unexpected keyword argument "spp"' in errors[0]


def test_steps_are_a_sequence():
    answer = ask("ram", **RAM, dice=[30])
    assert answer.steps[0].text.startswith("The Roadbike has 35 HP")
    assert answer.roll[-1].text == answer.roll.steps[-1].text
    assert repr(answer.steps[1:2]).startswith("  1. The damage is 6d6")
    assert len(answer.roll) == 5


@pytest.mark.parametrize(
    ("name", "given", "values"),
    [
        ("current", np.arange(1, 4), [1, 2, 3]),
        ("current", np.linspace(2, 6, 3), [2, 4, 6]),
        ("round_seconds", np.arange(0.1, 0.35, 0.1), [0.1, 0.2, 0.3]),
        ("surface", np.array(["water"]), ["water"]),
        ("current", pd.Series([5, 7], index=[3, 9]), [5, 7]),
    ],
)
def test_a_sweep_takes_numpy_ranges(name, given, values, tmp_path):
    swept = sweep(ask("coasting", current=np.int64(3)), {name: given})
    assert swept.frame()[name].tolist() == values
    assert "reason" not in swept.frame()
    rules_lib.save(swept, tmp_path / "swept.toml")


def test_solve_takes_a_numpy_range():
    assert solve(ask("ram", **RAM), "target_hp", at_least=1, among=np.arange(5, 9)).values == [5, 6]


@pytest.mark.parametrize("index", [None, "Vehicle"])
def test_vehicles_from_a_dataframe(index):
    frame = pd.DataFrame(
        {"Vehicle": ["Tug, old", "Kite"], "type": ["sea", "air"], "SDP": [90, 5], "seats": [6, 1]}
        | {"move": [10, 30], "mph": [1.125, 140], "sp": [13, None]}
    )
    vehicles = read_vehicles(frame.set_index(index) if index else frame)
    assert [(v.name, v.hp, v.mph, v.sp) for v in vehicles] == [
        ("Tug, old", 90, 1.125, 13),
        ("Kite", 5, 140, 0),
    ]
    with pytest.raises(InputError, match="DataFrame: row 3, column SDP"):
        read_vehicles(frame.assign(SDP=[90, -1]))


@pytest.mark.parametrize("game", ["d100", "red"])
def test_a_game_loads_nothing_but_rules(game):
    script = f"import sys, rules_lib.{game}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    rooms = {name.split(".")[1] for name in loaded if name.startswith("rules_lib.")}
    assert rooms == {"errors", "_common", "dice", "_engine", game}
    assert not {"numpy", "pandas", "plotly", "ipywidgets", "jinja2"} & set(loaded)


@pytest.mark.parametrize("game", [rules_lib.d100, rules_lib.red], ids=["d100", "red"])
def test_each_public_function_states_its_origin_and_needs_no_rules(game):
    functions = [f for name in game.__all__ if inspect.isroutine(f := getattr(game, name))]
    manual = (ROOT / "docs" / f"{game.__name__.split('.')[1]}.md").read_text("utf-8")
    assert len(functions) >= 15
    for function in functions:
        assert any(origin in function.__doc__ for origin in ("written", "core", "assumed")), (
            function
        )
        rules = inspect.signature(function).parameters.get("rules")
        assert rules is None or rules.default is game.DEFAULT, function
        assert f"`{function.__name__}" in manual


def public_callables():
    """Each function and class in a package's `__all__`, and each public method of such a class."""
    for package in (rules_lib, rules_lib.d100, rules_lib.red, rules_lib.dice, questions):
        for name in package.__all__:
            thing = getattr(package, name)
            if callable(thing):
                yield f"{package.__name__}.{name}", thing
            for method, value in inspect.getmembers(thing) if inspect.isclass(thing) else ():
                is_ours = inspect.isroutine(value) and "rules_lib" in str(inspect.getmodule(value))
                if is_ours and not method.startswith("_"):
                    yield f"{package.__name__}.{name}.{method}", value


def faults_in_help(thing):
    text = inspect.getdoc(thing) or ""
    if not text or text.startswith(f"{thing.__name__}("):  # A dataclass makes up one like that.
        yield "has no docstring"
    parameters = {} if thing is rules_lib.dice.Dice else inspect.signature(thing).parameters
    for name, parameter in parameters.items():
        if len(re.sub(r"\w+\.", "", str(parameter))) > 120:
            yield f"has a long default or type for {name}"
    if inspect.isclass(thing):
        return
    words, _, example = text.partition(">>>")
    if not example:
        yield "has no example"
    for name in parameters.keys() - {"self"}:
        if not re.search(rf"`\**{name}[`=]|^ *\**(\w+, )*{name}(, \w+)*:", words, re.MULTILINE):
            yield f"doesn't explain {name}"


def test_help_on_anything_public_is_short_and_has_its_arguments_and_an_example():
    public = dict(public_callables())
    assert {"rules_lib.red.check_chance", "rules_lib.dice.SeededDice.choose"} <= public.keys()
    faults = [f"{name} {fault}" for name, f in public.items() for fault in faults_in_help(f)]
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("game", [rules_lib.d100, rules_lib.red], ids=["d100", "red"])
def test_help_on_a_game_leaves_out_pydantic_and_the_default_rules(game):
    game.Rules()  # Pydantic gives a class its signature on first use.
    text = pydoc.render_doc(game, renderer=pydoc.plaintext)
    assert "Rules = Rules())" in text
    assert "model_dump" not in text and "Annotated[" not in text


def test_rules_print_only_what_differs_from_the_defaults():
    assert repr(rules_lib.red.Rules(ties="meet", ram_dice=6)) == "Rules(ties='meet')"
