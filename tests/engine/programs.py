"""Random rules that are small enough to play down every path, and always end without an error.

Each function has numbers a, b and c, lists xs and ys, a dict d, cars p and q, sets s and marks,
and a frozen object m.
"""

import re
from random import Random
from textwrap import indent

OPENING = """\
from dataclasses import dataclass, field, replace

G, SEEN, TABLE = 0, [0], {0: 1, 1: True, 2: 3}

@dataclass
class Car:
    hp: int
    log: list = field(default_factory=list)

    def hit(self, dice, by):
        self.hp -= by + dice.roll("d2")
        self.log.append(by)
        return self.hp

    @property
    def worn(self):
        self.hp -= 1
        return self.hp

    @worn.setter
    def worn(self, by):
        self.log.append(by)

@dataclass(frozen=True)
class Mark:
    n: int = 0
    kinds: frozenset = frozenset()

class Stall(Exception):
    pass

def stalls(dice, p):
    if p.hit(dice, 0) < 1:
        raise Stall
    return p.hp

def plain(xs, n):
    xs[0] += n
    return len(xs)

def deep(dice, n, xs):
    if n <= 0 or dice.roll("d2") == 1:
        return n
    xs[-1] += 1
    return deep(dice, n - 1, xs) + xs[-1]

def tail(dice, n, so_far=0):
    if n <= 0:
        return so_far
    return tail(dice, n - 1, so_far + dice.roll("d2"))
"""
START = """\
b, c, d, q = 1, 0, {0: 0}, Car(2)
ys, lists = [1, 2], {}
s, m, marks = {8}, Mark(), frozenset()
bag = []
def bump(by):
    nonlocal c
    c += by
    return c
"""

# A word in angle brackets is replaced by one of its forms. Forms that roll are listed apart.
FORMS = {
    "v": ["a", "b", "c", "a", "b"],
    "k": ["0", "1", "2", "3"],
    "list": ["xs", "ys"],
    "car": ["p", "q"],
    "leaf": [
        *("<v>", "<v>", "<v>", "<k>", "True", "G", "SEEN[-1]", "<list>[0]", "<list>[-1]"),
        *("len(<list>)", "<car>.hp", "len(<car>.log)", "d.get(<k>, 0)", "next(iter(d))"),
        *("sum(bag)", "bag.count(<k>)", "max(bag, default=0)", "TABLE[<v> % 3]"),
        *("<car>.worn", "len(s)", "sum(s)", "m.n", "len(marks)", "len(m.kinds)", "<member>"),
    ],
    "member": ["max(s)", "max(s)", "next(iter(s))", "[*s][-1]"],
    "n": [
        *("<leaf>", "<leaf>", "<leaf>", "<roll>", "<roll>", "<roll>", "(<n> + <n>)", "(<n> - <n>)"),
        *("(<n> * <n>)", "(<n> % 3)", "(<n> if <test> else <n>)", "(<n> or <n>)", "(<n> and <n>)"),
        *("(<test>)", "max(<n>, <n>)", "(<v> := <n>)", "plain(<list>, <n>)", "bump(<n>)"),
        *("[<n>, <n>][<n> % 2]", "len(f'{<list>}{<item>}')", "{1: <n>, 2: <n>}[<n> % 2 + 1]"),
    ],
    "roll": [
        *('dice.roll("d2")', 'dice.roll("d2")', 'dice.roll("d3")', 'dice.roll("2d2")'),
        *("dice.pick([1, True])", "dice.pick({0: 1, 2: 3})", "dice.pick([<leaf>, <leaf>])"),
        *('dice.pool("2d2")[0]', 'sum(f > <leaf> for f in dice.pool("2d3"))'),
        *('max(f - 1 for f in dice.pool("2d2"))', "<car>.hit(dice, <n>)", "deep(dice, 2, <list>)"),
        *(
            "tail(dice, <v> % 3)",
            "<helper>",
            "<helper>",
            "<reduce>(<items>)",
            "<reduce>([<items>])",
        ),
        *("sorted(<items>)[0]", "len({<items>})", "[<items>][-1]"),
    ],
    "reduce": ["sum", "max", "min", "any", "all"],
    "items": [
        "<item> for _ in range(2)",
        "<item> + i for i in (0, 1)",
        "<item> * a for a in (b, 1)",
        'i for i in range(2) if not i or dice.roll("d2") > 1',
    ],
    "item": [
        *('dice.roll("d2")', 'dice.roll("d2") > 1', "dice.pick([1, True])"),
        *("p.hit(dice, 0)", 'bump(dice.roll("d2"))', '(c := dice.roll("d2"))'),
    ],
    "test": [
        *("<n> > <n>", "<n> == <n>", "<roll> > 1", "<v> > 1", "<n> < <n> <= <n>", "(not <n>)"),
        *("(<test> and <test>)", "(<test> or <test>)", "xs is ys", "p is q", "<v> is True"),
        *("<n> in <list>", "<n> in bag", "<n> in d"),
        *("<n> in s", "Mark(<k>) in marks", "m == Mark(<k>)", "m in marks", "s <= {0, 1, 8}"),
        "dice.pick({True: 1, False: 9999})",
    ],
    "do": [
        *("<v> = <n>", "<v> = <roll>", "<v> += <n>", "<v> += <roll>", "<v> -= <n>", "<v> *= <n>"),
        *("a, b = <n>, <n>", "a = b = <n>", "G = <n>", "G += <n>", "SEEN.append(<n>)"),
        *("<list>.append(<n>)", "<list>[0] = <n>", "<list>[-1] += <n>", "<list> += [<n>]"),
        *("<list>[<n> % len(<list>) * 0] -= <n>", "xs = ys", "xs, ys = ys, xs", "ys = [*xs]"),
        *("<list> = [<items>]", "ys = [<items>]\nys.sort()", "<list>.reverse()", "xs = SEEN"),
        *("<list> = dice.pick([xs, ys])", "<car> = dice.pick([p, q])", "p = q", "q = Car(<n>)"),
        "deep(dice, 1, lists.setdefault(0, [0]))\n<v> = lists[0][0]",
        *("<car>.hp -= <n>", "<car>.log = <list>", "d[<n>] = <n>", "d[0] += <n>"),
        *("d[0] = d.pop(0)", "bag.append(<n>)", "bag.append(<roll>)", "<n>"),
        *("print(a, <n>)", "print(f'{b} {xs}', <v> < <n> < <n>)"),
        *("if <test>:\n<block>", "if <test>:\n<block>", "if <test>:\n<block>\nelse:\n<block>"),
        *("if <test>:\n    return <result>", "<leave>", "<leave>", "<leave>"),
        *("for _ in range(2):\n<body>", "for <v> in range(<n> % 3):\n<body>"),
        *("for <v> in <over>:\n<body>", "for <v> in <over>:\n<body>\nelse:\n<block>"),
        *("for i in range(<n> % 3):\n    <v> += i\n<body>", "for i in range(2, 0, -1):\n<body>"),
        "for i in range(2): pass\nfor i in range(<n> % 3):\n<body>\nelse: <v> -= i\n<v> += i",
        "for j in range(1, 3):\n    for i in range(j):\n<case>\n    <v> += i * j\n<body>\n<v> += j",
        *("for a, b in <pairs>:\n<body>", "for <car> in [p, q]:\n<body>"),
        "<fresh> = 0\nwhile <same> < 2 and <test>:\n    <same> += 1\n<body>",
        "for <v> in (<fresh> := [1, 2]):\n    <same>[-1] += <n>\n<body>",
        "match <n>:\n    case True:\n<case>\n    case 1 if <test>:\n<case>\n    case b:\n<case>",
        "try:\n    <v> = 6 // (<n> - 1)\nexcept ZeroDivisionError:\n    <v> += <n>",
        *("s.add(<n>)", "s |= {<n>, 16}", "s = s - {<n>} or {0}", "<car>.worn = <n>"),
        *("m = replace(m, n=<n>)", "m = Mark(<n>, m.kinds | {<k>})", "marks |= {Mark(<n>)}"),
        *("marks |= {m}", "m = dice.pick([m, Mark(1)])", "<car>.worn += <roll>"),
        "if dice.pick({True: 1, False: 9999}):\n<block>",
        "try:\n    <v> = stalls(dice, <car>)\n<block>\nexcept Stall:\n<block>",
        "later = lambda: <v> + <list>[0]\n<do>\n<v> = later()",
        'def inner():\n    nonlocal b\n    b += dice.roll("d2")\n    return b\n<v> += inner()',
    ],
    "over": [
        "(1, 2)",
        "<list>[:2]",
        "[*d][:2]",
        "{1: 0, 0: 1}",
        'dice.pool("2d2")',
        "reversed([1, 2])",
    ],
    "pairs": ["enumerate(<list>[:2])", "zip(<list>, (0, 1))", "{1: a, 2: b}.items()"],
    "result": [
        "<part>, <part>",
        "a, b, <part>",
        "a, b, c, xs, ys, d, p, q, G, SEEN, sum(bag), m.n",
    ],
    "part": ["<n>", "<v>", "<list>", "<car>", "d", "G", "SEEN"],
}
_WORD = re.compile(r"<([a-z]+)>")
_SHALLOW = {"n": "<leaf>", "test": "<v> > <k>", "do": "<v> += <n>", "roll": 'dice.roll("d2")'}


class _Writer:
    def __init__(self, seed):
        self.random, self.names, self.helpers = Random(seed), 0, []
        # A rule with every feature has few variables that can be dropped, or only added to.
        self.forms = {
            word: self.random.sample(forms, len(forms) // 2) if len(forms) > 12 else forms
            for word, forms in FORMS.items()
        }

    def filled(self, form, depth=0, in_a_loop=False):
        name = ""
        if "<fresh>" in form:
            self.names += 1
            name = f"n{self.names}"
        form = form.replace("<fresh>", name).replace("<same>", name)
        return _WORD.sub(lambda found: self.word(found[1], depth, in_a_loop), form)

    def word(self, word, depth, in_a_loop):
        if word in ("block", "body", "case"):
            lines = "\n".join(["<do>"] * self.random.randint(1, 2))
            text = self.filled(lines, depth, in_a_loop or word == "body")
            return indent(text, "    " * (2 if word == "case" else 1))
        if word == "leave":
            leave = self.random.choice(["break", "continue"]) if in_a_loop else "pass"
            form = f"if <test>:\n    {leave}"
        elif word == "helper":
            form = self.random.choice([*self.helpers, "tail(dice, 1)"])
        elif word in _SHALLOW and depth > self.random.randint(1, 3):
            form = _SHALLOW[word]
        else:
            form = self.random.choice(self.forms[word])
        return self.filled(form, depth + (word in _SHALLOW), in_a_loop)

    def function(self, heading, first, statements, last):
        body = self.filled("<do>\n" * statements + last)
        start = START if "bump" in body else START[: START.index("def")]
        return f"def {heading}:\n" + indent(f"global G\n{first}{start}{body}\n", "    ")


def program(seed):
    """Its `rule` sets the globals back before it uses them."""
    writer = _Writer(seed)
    results, writer.forms["result"] = writer.forms["result"], ["<n>"]
    helper = writer.function("helper(dice, a, xs, p)", "", 2, "return <result>")
    writer.forms["result"] = results
    writer.helpers = ["helper(dice, <n>, <list>, <car>)", "helper(dice, 1, p=<car>, xs=<list>)"]
    first = "G, SEEN[:] = 0, [0]\na, xs, p = dice.roll('d2'), [0], Car(3)\n"
    rule = writer.function("rule(dice)", first, writer.random.randint(3, 6), "return <result>")
    source = f"{OPENING}\n{helper}\n{rule}"
    if seed % 3:  # Nothing outside changes, which the engine goes about differently.
        source = source.replace("    global G\n", "").replace("    G, SEEN[:] = 0, [0]\n", "")
        source = source.replace("    bag = []\n", "    bag = []\n    G, SEEN = 0, [0]\n")
    return source
