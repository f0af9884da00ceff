"""The scope analysis, held to the symbol tables of Python's own compiler."""

import ast
import symtable

import pytest

from rules_lib._common import scopes

DEFINITIONS = [
    "def f(a, b=c, *d, e=g, **h): return a + b + i",
    "def f():\n  a = 1\n  def g():\n    global a\n    return a\n  return g",
    "def f():\n  a = 1\n  def g():\n    nonlocal a\n    a += b\n  return g",
    "def f():\n  global a\n  a += 1",
    "def f(): return [a + b for a in c if (d := a)], d",
    "def f(): return [a for a in a]",
    "def f(a): return sorted(a, key=lambda b: b + c)",
    "def f():\n  try: import a.b, c as d\n  except E as e: return a, d, e, g",
    "def f(a):\n  match a:\n    case [b, *c] | {1: b, **c}: return b, c, d",
    "class C(B, metaclass=M):\n  a = b\n  def f(self): return a, c",
    "class C:\n  a = 1\n  b = [a + c for c in d]",
    "@a\nasync def f(b): return await b(c)",
]


def globals_in(table):
    own = {s.get_name() for s in table.get_symbols() if s.is_global() and not s.is_local()}
    return own.union(*map(globals_in, table.get_children()))


@pytest.mark.parametrize("source", DEFINITIONS)
def test_a_definition_takes_from_outside_what_python_says(source):
    found = {m.name for m in scopes.mentions([ast.parse(source)]) if isinstance(m.node, ast.Name)}
    expected = globals_in(symtable.symtable(source, "source", "exec"))
    # From 3.12 a class's comprehension is inlined, and its table no longer shows that it skips `a`.
    expected |= {"a"} if "b = [a" in source else set()
    assert found == {name for name in expected if not name.startswith("__")}


def test_imports_are_named_in_full():
    source = "import a.b\ndef f():\n  try:\n    from ..c import d as e\n  finally: pass"
    assert [*scopes.imports(ast.parse(source))] == [
        ("a.b", "a.b", "a.b", 0, 1, False),
        ("c", "c.d", "e", 2, 4, True),
    ]
