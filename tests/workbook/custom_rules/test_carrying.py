"""The code that a link carries: all that the rule uses, and nothing else."""

import json
import linecache
import subprocess
import sys
from itertools import count
from textwrap import dedent

import pytest
from helpers import ROOT, code_in_link

from rules_lib import InputError, ask
from rules_lib._workbook.answers.registry import CUSTOM_QUESTIONS
from rules_lib._workbook.custom_rules.standalone_code.refusals import ON_THE_SITE
from rules_lib._workbook.files.rule_link import rule_link

SITE, RUNS = "https://example.org/rules/", count()
START = "from rules_lib import question\nSECRET = 'the butler did it'"
RULE = "@question\ndef rule(dice):\n    return {{'n': dice.roll('d2') + {}}}"


def notebook(*cells):
    names = {"__name__": "__main__"}
    for cell in map(dedent, (START, *cells)):
        file = f"<test cell {next(RUNS)}>"
        linecache.cache[file] = (len(cell), None, cell.splitlines(True), file)
        exec(compile(cell, file, "exec"), names)
    return names


def code_of(names, rule="rule"):
    code = code_in_link(rule_link(SITE, ask(names[rule])).address).code
    assert "butler" not in code
    return code


ADDS_FIVE = {
    "a changed constant": (["HARM = {'car': 1}", "HARM['car'] = 5"], "HARM['car']"),
    "a default that has moved on": (["N = 5\ndef f(n=N): return n", "N = 9"], "f()"),
    "a redefined helper": (["def f(): return 1", "old = f", "def f(): return 4"], "f() + old()"),
    "a local that hides a global": (["def f():\n    SECRET = 5\n    return SECRET"], "f()"),
    "a comprehension": (["K = 2"], "sum([K + SECRET for SECRET in range(2)])"),
    "helpers that call each other": (
        ["def a(n): return b(n - 1) + 1 if n else 0", "def b(n): return a(n)"],
        "a(5)",
    ),
    "a table that its function reads": (
        ["def f(): return len(T) + 4", "T = {'f': f}"],
        "f() * T['f']() // 5",
    ),
    "a registry": (
        ["T = {}\ndef noted(f):\n    T[f.__name__] = f\n    return f", "@noted\ndef f(): return 5"],
        "T['f']()",
    ),
    "a decorator": (
        ["def more(f):\n    def g(): return f() + 1\n    return g", "@more\ndef f(): return 4"],
        "f()",
    ),
    "a cache": (["import functools\n@functools.cache\ndef f(): return 5"], "f()"),
    "closures": (["def by(n): return lambda: n", "a = by(2)\nb = by(3)"], "a() + b()"),
    "lambdas on one line": (
        ["T = [lambda n: n + 1, lambda n: 2 * n]\nU = [lambda n: SECRET, T[0], lambda n: n][1:]"],
        "T[0](T[1](U[1](2)))",
    ),
    "a subclass": (
        [
            "class A:\n    @property\n    def n(self): return K\n"
            "    @staticmethod\n    def m(): return 1",
            "class B(A):\n    @property\n    def n(self): return super().n + self.m()",
            "K = 4",
        ],
        "B().n",
    ),
    "postponed annotations": (
        [
            "from __future__ import annotations\nfrom typing import NamedTuple\n"
            "class P(NamedTuple):\n    x: int = 5\n    y: P | None = None\n"
            "def f(p: P) -> int: return p.x"
        ],
        "f(P())",
    ),
    "an icepool die": (["import icepool\nD = icepool.Die([5, 5])"], "dice.pick(D)"),
    "a partial": (
        ["from functools import partial\nfrom operator import add\nf = partial(add, 2)"],
        "f(3)",
    ),
    "an object that holds a function of itself": (
        ["class A: pass\na = A()\ndef f(): return a.n\na.n, a.f = 5, f"],
        "a.f()",
    ),
    "a name of Python's": (["def round(n): return 5"], "round(1)"),
    "the package by its name": (["import rules_lib"], "rules_lib.d100.band_after([5], 9)"),
    "a dataclass": (
        [
            "from dataclasses import dataclass\n@dataclass\nclass Car:\n    hp: int = 1",
            "@dataclass\nclass Car:\n    hp: int = 2",
            "van = Car()\nvan.hp = 3",
        ],
        "van.hp + Car().hp",
    ),
    "an enum": (
        ["import enum\nclass Road(enum.Enum):\n    WET = 5", "T = [Road.WET]"],
        "T[0].value",
    ),
    "a class that was changed": (
        [
            "class Car:\n    sp = 1\n    def __init__(self, n): self.hp = n - 1",
            "van = Car(3)\nCar.sp = 3",
        ],
        "van.hp + van.sp",
    ),
    "a namedtuple": (["import collections as c\nP = c.namedtuple('P', 'x')\np = P(5)"], "p.x"),
    "the standard library": (
        [
            "from collections import Counter\nfrom fractions import Fraction",
            "from math import floor",
            "T = (Counter('aab'), Fraction(7, 2), {1, 2}, float('inf'), frozenset())",
        ],
        "T[0]['a'] + floor(T[1])",
    ),
    "numpy": (["import numpy as np\nT = np.array([[2, 3]])"], "int(np.sum(T))"),
    "a global that it sets": (["n = 0\ndef f():\n    global n\n    n = 5\n    return n"], "f()"),
    "another rule": (["@question\ndef five(dice): return 5"], "five(dice)"),
    "a vehicle without its notes": (
        [
            "from rules_lib import red",
            "van = red.Vehicle.stock()[0].model_copy(update={'hp': 5, 'notes': SECRET})",
        ],
        "van.hp",
    ),
}


@pytest.mark.parametrize(("cells", "five"), ADDS_FIVE.values(), ids=ADDS_FIVE)
def test_it_stands_alone(cells, five):
    code = code_of(notebook(*cells, RULE.format(five)))
    assert ask(notebook(code)["rule"]).odds("n") == {6: 0.5, 7: 0.5}


def test_modules_go_in_part_and_their_names_dont_clash(tmp_path, monkeypatch):
    (tmp_path / "my_tables.py").write_text(
        "BONUS = 2\nPLOT = 'the butler'\ndef harm():\n    return BONUS\ndef unused(): return PLOT\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    cells = "import my_tables\nBONUS = 3", "def harm():\n    return my_tables.harm() + BONUS"
    code = code_of(notebook(*cells, RULE.format("harm()")))
    del sys.modules["my_tables"]
    (tmp_path / "my_tables.py").unlink()
    (tmp_path / "sent.py").write_text(
        f"{code}import rules_lib\nprint(rules_lib.ask(rule).odds('n'))"
    )
    ran = subprocess.run([sys.executable, tmp_path / "sent.py"], capture_output=True, text=True)
    assert ran.stdout == "{6: 0.5, 7: 0.5}\n", ran.stderr


def test_it_reads_as_it_was_written_and_replaces_no_rule():
    helper = "def harm(kind):\n    # By the book.\n    return HARM[kind]"
    names = notebook("HARM = {'car': 1}", helper, "HARM['car'] = 5", RULE.format("harm('car')"))
    parts = "from rules_lib import question", "HARM = {'car': 5}", helper
    assert code_of(names) == "\n\n\n".join([*parts, RULE.format("harm('car')")]) + "\n"
    assert CUSTOM_QUESTIONS["rule"] is names["rule"].model


def test_a_chart_an_alias_and_a_sampled_rule_go():
    cells = (
        "import plotly.graph_objects as go\nfrom typing import Annotated, Literal",
        "Road = Literal['dry', 'wet']\nMany = Annotated[int, 'Rolls', range(1, 20)]",
        "def bars(odds): return go.Figure(go.Bar(y=[*odds['differ'].values()]))",
        """
        @question(chart=bars)
        def rule(dice, road: Road = 'wet', many: Many = 9):
            rolls = [dice.roll('d20') for _ in range(many)]
            return {'differ': len(set(rolls)) == many}
        """,
    )
    code = code_of(notebook(*cells))
    assert "Many = Annotated[int, 'Rolls', range(1, 20)]" in code and "def bars" in code


def test_a_rule_made_by_a_call_keeps_its_sentence():
    plain = "def rule(dice): return {'hit': dice.roll('d4') == 1}"
    names = notebook(plain, "rule = question(sentence='Hit {p_hit}.')(rule)")
    assert ask(notebook(code_of(names))["rule"]).sentence == "Hit 25%."


@pytest.mark.parametrize(
    ("cell", "use", "words"),
    [
        ("import pandas\nT = pandas.DataFrame({'a': [5]})", "len(T)", "“T”.*DataFrame.*to_dict"),
        ("import pandas as pd", "int(pd.isna(1))", "“pd”.*needs pandas"),
        ("exec('def f(): return 5')", "f()", "“f”.*source can't be found"),
        ("def f():\n    import yaml\n    return 1", "f()", "“f”.*needs yaml"),
        ("def f(n): return n or open('x')", "f(1)", "“f”.*calls open"),
        ("from rules_lib import Workbook\nbook = Workbook()", "bool(book)", "“book”.*`rules`"),
        ("T = []\nT.append(T)", "len(T)", "“T”.*holds itself"),
        ("def f(): return 1\nf.bonus = 4", "getattr(f, 'bonus', 0)", "gives other odds"),
        ("def f(): return 1\nf.bonus = 4", "f.bonus", "Run by itself.*fails.*bonus"),
    ],
)
def test_what_cant_go_is_named(cell, use, words):
    with pytest.raises(InputError, match=words):
        code_of(notebook(cell, RULE.format(use)))


def test_the_packages_that_may_be_used_are_the_sites():
    pinned = (ROOT / "rules_lib/_workbook/site/assets/requirements.txt").read_text()
    assert {*ON_THE_SITE} - {line.split("==")[0] for line in pinned.split()} == {"rules_lib"}


@pytest.mark.parametrize(("chapter", "rule"), [("10", "crash"), ("10", "mended"), ("11", "chase")])
def test_the_chapters_rules_travel(chapter, rule):
    (path,) = ROOT.glob(f"notebooks/{chapter}_*.ipynb")
    cells = ["".join(c["source"]) for c in json.loads(path.read_bytes())["cells"] if "outputs" in c]
    names = notebook(
        *(cell for cell in cells if any(w in cell for w in ("def ", "class ", "Annotated")))
    )
    code = code_of(names, rule)
    assert code.count("@question") == 1 and "solve" not in code
    assert ask(notebook(code)[rule]).results == ask(names[rule]).results
