"""A collection is kept sorted only if its order can't matter."""

from math import comb

import pytest
from proving import close_to, every_path, worked_out, written

GUARDS = """
    from collections import defaultdict
    from functools import cached_property
    from types import SimpleNamespace

    HIGH = (9, 8)

    class Guard:
        def __init__(self):
            self.left, self.cards = 4, [1, 2, 3]
        @property
        def tiring(self):
            self.left -= 1
            return self.left
        @property
        def still_tiring(self):
            return self.tiring
        @property
        def card(self):
            return self.cards.pop()
        @cached_property
        def at_first(self):
            return self.left
        def get(self, face):
            return face > self.tiring
        def __str__(self):
            return str(self.tiring)

    class Late(Guard):
        def __getattr__(self, name):
            return self.tiring if name == "late" else object.__getattribute__(self, name)

    class Lower(Guard):
        def __lt__(self, face):
            return self.tiring < face

    class AtLeast2:
        def __eq__(self, face):
            return face >= 2

    def leads(*hands):
        return [hand[0] for hand in sorted(hands)]

    class Equal(Guard):
        def __eq__(self, face):
            return self.tiring == face
"""
# Each is the lines that set things up, and an expression whose value depends on the order of faces.
IN_ORDER = {
    "property": ("guard = Guard()", "sum(face > guard.tiring for face in faces)"),
    "property in turn": ("guard = Guard()", "sum(face > guard.still_tiring for face in faces)"),
    "property that pops": ("guard = Guard()", "sum(face == guard.card for face in faces)"),
    "method": ("guard = Guard()", "any(guard.get(face) for face in faces)"),
    "text": ("guard = Guard()", 'any(f"{guard}" == f"{face}" for face in faces)'),
    "__getattr__": ("guard = Late()", "sum(face > guard.late for face in faces)"),
    "operator": ("guard = Lower()", "sum(guard < face for face in faces)"),
    "in": ("guard = Equal()", "guard in faces"),
    "count": ("guard = Equal()", "faces.count(guard)"),
    "defaultdict": ("seen = defaultdict(int)", "any(seen[f] + f > 2 for f in faces), len(seen)"),
    "walrus": ("last = 0", "any((last := face) > 2 for face in faces), last"),
    "iterator": ("ladder = iter((3, 2, 1))", "sum(face in ladder for face in faces)"),
    "generator": ("ladder = (n for n in (3, 2, 1))", "sum(face in ladder for face in faces)"),
    "field": ("deck = SimpleNamespace(get=[1, 2, 3].pop)", "any(deck.get() == f for f in faces)"),
    "0 and False": ("pass", "max(0 if face == 3 else face == 2 for face in faces)"),
    "2 and 2.0": ("pass", "sorted(set(min(face, 2.0) for face in faces))"),
    "remove": ("faces.append(3); faces.remove(AtLeast2())", "sum(faces)"),
    "*args": ("pass", "leads(faces, [2])"),
    "skipped items": (
        "guard = Guard()",
        "any(guard.get(n) for _ in zip(faces) for n in HIGH), guard.left",
    ),
    "shadowed built-in": ("max = lambda faces: faces[0]", "max(faces)"),
}
# The result is used only once in 60 plays, so that the judge is unlikely to catch a wrong merge.
RULE = """
    def helper(faces):
        {set_up}
        for _ in range(1):
            return {expression}

    def rule(dice):
        faces = []
        while len(faces) < 3:
            faces.append(dice.roll("d3"))
            if dice.roll("d2") == 1:
                break
        {use}
        return found if dice.roll("d60") == 1 else 0
"""


@pytest.mark.parametrize("use", ["{set_up}; found = {expression}", "found = helper(faces)"])
@pytest.mark.parametrize("name", IN_ORDER)
def test_a_list_keeps_an_order_that_matters(name, use):
    parts = dict(zip(("set_up", "expression"), IN_ORDER[name], strict=True))
    rule = written(GUARDS + RULE.format(use=use.format(**parts), **parts))["rule"]
    found, doubt = worked_out(rule)
    assert found.weights == close_to(every_path(rule))
    assert "its steps" not in doubt


def test_a_pool_that_is_scored_against_a_changing_property_is_still_merged():
    names = written(f"""{GUARDS}
    def rule(dice):
        guard = Guard()
        return sum(face > guard.tiring for face in dice.pool("2d4"))
    """)
    # The higher die must beat 3 and the lower 2. Both do on 4-4, 4-3 and 3-4. Only the higher does
    # on 4 with 1 or 2, and only the lower on 3-3.
    found, doubt = worked_out(names["rule"])
    assert (found.weights, doubt) == (close_to({"2": 3 / 16, "1": 5 / 16, "0": 8 / 16}), "")


def test_a_cached_property_is_read_only_if_the_order_reaches_it():
    expression = "any(f == 1 or guard.at_first == f for f in faces), guard.tiring, guard.at_first"
    use = f"guard = Guard(); found = {expression}"
    rule = written(GUARDS + RULE.format(use=use, set_up="pass", expression="0"))["rule"]
    assert worked_out(rule)[0].weights == close_to(every_path(rule))


@pytest.mark.parametrize(
    ("test", "error"),
    [
        ("{1: True, 2: False}[face]", KeyError),
        ("6 // (3 - face) == 3", ZeroDivisionError),
        ("{1: 5, 2: 0}.get(face) > 2", TypeError),
    ],
)
def test_an_error_that_only_some_orders_reach_is_reported(test, error):
    names = written(f"""
    def rule(dice):
        faces = [dice.roll("d2") for _ in range(dice.roll("d3"))]
        if dice.roll("d60") > 1:
            return False
        faces.append(dice.roll("d3"))
        faces.append(dice.roll("d1"))
        return any({test} for face in faces)
    """)
    with pytest.raises(error):
        worked_out(names["rule"])


def test_an_operator_may_change_its_object():
    use = "guard = Lower(); guard < faces[0]; found = guard.left"
    rule = written(GUARDS + RULE.format(use=use, set_up="pass", expression="0"))["rule"]
    found, doubt = worked_out(rule)
    assert (found.weights, doubt) == (close_to({"3": 1 / 60, "0": 59 / 60}), "")


CARDS = """
    from collections import Counter
    from dataclasses import dataclass, field
    from typing import NamedTuple

    @dataclass(frozen=True, order=True)
    class Card:
        rank: int
        suit: int = field(compare=False)

    class Trick(NamedTuple):
        rank: int
        suit: int
        def __gt__(self, other):
            return self.rank > other.rank

    WEIGHT = {1: 0.1, 2: 0.2, 3: 0.7}
"""


@pytest.mark.parametrize("use", ["{expression}", "helper(held)"])
@pytest.mark.parametrize(
    ("empty", "step", "expression"),
    [
        ("{}", "held[face] = Card(face % 2, face)", "max(held.values()).suit"),
        ("{}", "held[face] = Card(face % 2, face)", "sorted(held.values())[0].suit"),
        ("{}", "held[face] = Trick(face % 2, face)", "max(held.values()).suit"),
        ("{}", "held[face] = 2.0 if face == 1 else 2", "min(held.values())"),
        ("{}", "held[face] = WEIGHT[face]", "sum(held.values())"),
        ("{}", "held[face] = WEIGHT[face]", "sum(each for each in held.values())"),
        ("Counter()", "held[face] = WEIGHT[face]", "held.total()"),
        ("Counter()", "held[face] += 1", "held.subtract(WEIGHT), held.total()"),
        ("set()", "held.add(WEIGHT[face])", "sum(held)"),
    ],
)
def test_values_that_tie_or_round_keep_their_order(empty, step, expression, use):
    rule = written(f"""{CARDS}
    def helper(held):
        for _ in range(1):
            return {expression}

    def rule(dice):
        held = {empty}
        for _ in range(3):
            face = dice.roll("d3")
            {step}
        found = {use.format(expression=expression)}
        return found if dice.roll("d60") == 1 else 0
    """)["rule"]
    found, doubt = worked_out(rule)
    assert found.weights == close_to(every_path(rule))
    assert "its steps" not in doubt


def test_a_failed_check_costs_only_the_order():
    names = written("""
    LOAD = {"pack": 0.1, "axe": 0.3}
    strain = lambda load: sum(load.values())

    def fight(dice, weight):
        return sum(dice.roll("d4") for _ in range(12)) == 12 and weight < 1

    def rule(dice):
        return fight(dice, sum(LOAD.values()) + strain(LOAD))
    """)
    found, doubt = worked_out(names["rule"])
    assert (found.weights["True"], found.sample, doubt) == (pytest.approx(4**-12), 0, "")


HERO = """
    from dataclasses import dataclass

    @dataclass
    class Hero:
        wounds: int
        @property
        def penalty(self):
            return max(0, self.wounds - 1)
        @property
        def target(self):
            least = 6
            least += self.penalty
            return least
        def __eq__(self, other):
            return isinstance(other, Hero) and self.wounds == other.wounds

    def hits(faces, hero):
        return sum(face >= hero.target for face in faces)

    def rule(dice):
        hero, faces = Hero(2), []
"""


ROLLED = """for _ in range(30):
            if dice.roll("d2") == 1:
                faces.append(dice.pick([6, 7]))
        return """


@pytest.mark.parametrize(
    ("lines", "chance"),
    [
        ('return sum(face >= hero.target for face in dice.pool("30d10"))', 0.4),
        (ROLLED + "sum(face >= hero.target for face in faces)", 0.25),
        (ROLLED + "hits(faces, hero)", 0.25),
    ],
    ids=["pool", "list", "helper"],
)
def test_a_property_that_only_reads_leaves_the_order_out(lines, chance):
    found, doubt = worked_out(written(f"{HERO}        {lines}")["rule"])
    odds = {
        str(hits): comb(30, hits) * chance**hits * (1 - chance) ** (30 - hits) for hits in range(31)
    }
    assert (found.weights, found.sample, doubt) == (close_to(odds), 0, "")
