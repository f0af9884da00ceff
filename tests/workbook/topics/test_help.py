"""`help()` on the functions that ask and study questions."""

import doctest
import inspect
import re

import pytest

import rules_lib
from rules_lib import questions

FUNCTIONS = [
    *("ask", "question", "sweep", "solve", "compare", "rank_rulings", "what_matters"),
    *("best_move", "exercise", "closing_band", "damage_table", "save_page", "Table"),
]


@pytest.mark.parametrize(
    "function",
    [
        *(getattr(rules_lib, name) for name in FUNCTIONS),
        *(getattr(questions, name) for name in dir(questions)),
    ],
    ids=lambda function: function.__name__,
)
def test_help_explains_every_argument_and_prints_no_long_default(function):
    for name, parameter in inspect.signature(function).parameters.items():
        assert re.search(rf"^ +\**(\w+, )*{name}(, \w+)*: ", function.__doc__, re.MULTILINE), name
        assert len(repr(parameter.default)) <= 40, name


@pytest.mark.parametrize("name", dir(questions))
def test_the_example_in_a_questions_help_runs(name):
    """pytest doesn't collect these doctests, since the functions are made on first use."""
    text = getattr(questions, name).__doc__
    example = doctest.DocTestParser().get_doctest(text, {}, name, None, 0)
    assert tuple(doctest.DocTestRunner().run(example)) == (0, 2)
