"""Lowering expressions to instructions, in the order in which Python evaluates them."""

import ast
import builtins
import operator
from collections.abc import Collection, Iterable, Sequence
from itertools import count
from types import CodeType
from typing import Any

from rules_lib._common import scopes
from rules_lib._engine.compiler import primitives as p
from rules_lib._engine.compiler.instructions import (
    TEMPORARY,
    Constant,
    Instruction,
    Label,
    LoopSpan,
    Operand,
    Snippet,
)
from rules_lib._engine.compiler.source import Definition
from rules_lib._engine.limits import CannotMerge

_SIGNS = {
    **{"Mult": "mul", "Div": "truediv", "MatMult": "matmul", "BitOr": "or", "BitAnd": "and"},
    **{"BitXor": "xor", "USub": "neg", "UAdd": "pos", "NotEq": "ne", "LtE": "le", "GtE": "ge"},
}
_DISPLAYS = {ast.Tuple: p.tuple_of, ast.List: p.list_of, ast.Set: p.set_of}


def function_of(sign: ast.AST, prefix: str = "") -> Any:
    """The function in `operator`. The prefix "i" gives the one that works in place."""
    name = prefix + _SIGNS.get(type(sign).__name__, type(sign).__name__.lower())
    return getattr(operator, name, None) or getattr(operator, f"{name}_")


def arguments(parameters: Iterable[str]) -> ast.arguments:
    return ast.arguments([], [ast.arg(name) for name in parameters], None, [], [], None, [])


class ExpressionLowering:
    def __init__(
        self, node: Definition, code: CodeType, known: dict[str, Any], whole: Collection[ast.stmt]
    ) -> None:
        """`known` are its globals. Expressions in the `whole` statements aren't split."""
        self.code, self.known, self.whole = code, known, whole
        self.body: list[ast.stmt] = (
            node.body
            if isinstance(node, ast.FunctionDef)
            else [ast.copy_location(ast.Return(node.body), node)]
        )
        self.parameters = scopes.parameters(node.args)
        self.variables = scopes.locals_of(node.args, self.body) | {*code.co_freevars}
        captured = {m.name for m in scopes.mentions(self.body) if m.where is scopes.Where.CLOSURE}
        self.cells = captured & self.variables | {*code.co_freevars}
        """The variables that a closure shares. Each holds a cell, and the cell holds the value."""
        walruses = (n for n in scopes.own_scope(self.body) if isinstance(n, ast.NamedExpr))
        self._set_midway = {each.target.id for each in walruses}
        self.instructions: list[Instruction] = []
        self.described: dict[str, ast.AST] = {}
        self.statement, self.spans = self.body[0], tuple[LoopSpan, ...]()
        self.handler: Label | None = None
        self._numbers = count()

    def temporary(self, stands_for: ast.AST | None = None) -> str:
        self.variables.add(made := f"{TEMPORARY}{next(self._numbers)}")
        self.described[made] = stands_for or self.statement
        return made

    def emit(
        self,
        action: str,
        *operands: Operand,
        target: str = "",
        detail: Any = None,
        to: Label | None = None,
    ) -> str:
        made = Instruction(
            action, target, operands, detail, to, self.statement, self.spans, self.handler
        )
        self.instructions.append(made)
        return target

    def place(self, label: Label) -> None:
        label.place = len(self.instructions)

    def do(self, function: Any, *operands: Operand, node: ast.AST | None = None) -> str:
        return self.emit("do", *operands, target=self.temporary(node), detail=function)

    def call_of(self, function: Any, *given: ast.expr) -> ast.Call:
        """Syntax that calls the function, whatever the rule means by its name."""
        held = self.emit("move", Constant(function), target=self.temporary())
        return ast.Call(ast.Name(held, ast.Load()), [*given], [])

    def builtin(self, node: ast.expr) -> str:
        """The name of the built-in that the node names, or "" if it isn't one or is shadowed."""
        name = getattr(node, "id", "")
        hidden = name in self.variables or name in self.known
        return name if name in vars(builtins) and not hidden else ""

    def load(self, name: str) -> Operand:
        if name in self.cells:
            return self.do(getattr, name, Constant("cell_contents"), node=ast.Name(name))
        if name not in self.variables:
            return self.emit("load", target=self.temporary(), detail=name)
        if name in self._set_midway:  # A := later in the expression mustn't change what was read.
            return self.emit("move", name, target=self.temporary(ast.Name(name)))
        return name

    def store(self, name: str, value: Operand, updates: bool = False) -> None:
        """`updates` says that the new value was made from the old one, as hit points are."""
        if name in self.cells:
            self.do(setattr, name, Constant("cell_contents"), value)
        elif name in self.variables:
            self.emit("move", value, target=name, detail=updates)
        else:
            self.emit("store", value, detail=name)

    def snippet(self, node: Definition) -> tuple[Snippet, list[str]]:
        """The definition as a Snippet, and the closure cells that it needs."""
        cells = sorted(scopes.reads(node) & self.cells)
        return Snippet(ast.copy_location(node, self.statement), cells, self.code), cells

    def as_function(self, node: ast.expr, first: Sequence[str] = ()) -> tuple[str, list[str]]:
        """A function that gives the expression, and the variables to call it with."""
        if any(isinstance(part, ast.NamedExpr) for part in ast.walk(node)):
            raise CannotMerge(f"line {self.statement.lineno} has a := that can't be taken apart")
        free = sorted(scopes.reads(node) & self.variables - self.cells - {*first})
        return self.function(ast.Lambda(arguments([*first, *free]), node)), [*first, *free]

    def function(self, node: Definition) -> str:
        defaults = self.do(p.tuple_of, *map(self.value, node.args.defaults))
        pairs = zip(node.args.kwonlyargs, node.args.kw_defaults, strict=True)
        named = [x for a, value in pairs if value for x in (Constant(a.arg), self.value(value))]
        snippet, cells = self.snippet(node)
        return self.emit(
            "closure", defaults, *cells, *named, target=self.temporary(), detail=snippet
        )

    def unsplit(self, node: ast.expr, order_blind: Collection[str] = ()) -> str:
        """The expression as one operation, which ignores the order of the `order_blind` variables'
        items.
        """
        function, free = self.as_function(node)
        detail = {place for place, name in enumerate(free) if name in order_blind}
        return self.emit("unsplit", function, *free, target=self.temporary(node), detail=detail)

    def value(self, node: ast.expr) -> Operand:
        match node:
            case ast.Constant(value):
                return Constant(value)
            case ast.Name(name):
                return self.load(name)
            case ast.NamedExpr(ast.Name(name), inner):
                self.store(name, made := self.value(inner))
                return made
            case _ if self.statement in self.whole and not isinstance(node, ast.Slice):
                return self.unsplit(node)
            case ast.BinOp(left, sign, right):
                return self.do(function_of(sign), self.value(left), self.value(right), node=node)
            case ast.UnaryOp(sign, inner):
                return self.do(function_of(sign), self.value(inner), node=node)
            case ast.Compare(left, [sign], [right]):
                return self._compared(self.value(left), sign, self.value(right))
            case ast.Compare() | ast.BoolOp() | ast.IfExp():
                return self._conditional(node)
            case ast.Attribute(owner, name):
                return self.do(getattr, self.value(owner), Constant(name), node=node)
            case ast.Subscript(owner, key):
                return self.do(operator.getitem, self.value(owner), self.value(key), node=node)
            case ast.Slice():
                ends = (node.lower, node.upper, node.step)
                return self.do(slice, *(self.value(each or ast.Constant(None)) for each in ends))
            case ast.Tuple(items) | ast.List(items) | ast.Set(items):
                return self.called(Constant(_DISPLAYS[type(node)]), items, [], node)
            case ast.Dict(keys, values) if None not in keys:
                parts: Any = (part for pair in zip(keys, values, strict=True) for part in pair)
                return self.do(p.dict_of, *map(self.value, parts))
            case ast.JoinedStr(texts):
                return self.do(p.concatenated, *map(self.value, texts), node=node)
            case ast.FormattedValue(inner, conversion, layout):
                shown, how = self.value(inner), self.value(layout or ast.Constant(""))
                return self.do(p.formatted, shown, Constant(conversion), how)
            case ast.Lambda():
                return self.function(node)
            case ast.Call():
                return self.call(node)
        return self.unsplit(node)

    def _compared(self, left: Operand, sign: ast.cmpop, right: Operand) -> str:
        if isinstance(sign, ast.In | ast.NotIn):
            made = self.do(operator.contains, right, left)
        elif isinstance(sign, ast.Is | ast.IsNot):
            made = self.do(p.same, left, right)
        else:
            return self.do(function_of(sign), left, right)
        return self.do(operator.not_, made) if isinstance(sign, ast.NotIn | ast.IsNot) else made

    def _conditional(self, node: ast.Compare | ast.BoolOp | ast.IfExp) -> str:
        made, end = self.temporary(node), Label()
        if isinstance(node, ast.IfExp):
            self.jump_if(False, node.test, otherwise := Label())
            self.emit("move", self.value(node.body), target=made)
            self.emit("jump", to=end)
            self.place(otherwise)
            self.emit("move", self.value(node.orelse), target=made)
        elif isinstance(node, ast.BoolOp):
            for part in node.values:
                self.emit("move", self.value(part), target=made)
                if part is not node.values[-1]:
                    self.emit("branch", made, detail=isinstance(node.op, ast.Or), to=end)
        else:
            left = self.value(node.left)
            for sign, part in zip(node.ops, node.comparators, strict=True):
                self.emit("move", self._compared(left, sign, left := self.value(part)), target=made)
                if part is not node.comparators[-1]:
                    self.emit("branch", made, detail=False, to=end)
        self.place(end)
        return made

    def jump_if(self, truth: bool, test: ast.expr, label: Label) -> None:
        match None if self.statement in self.whole else test:
            case ast.UnaryOp(ast.Not(), inner):
                self.jump_if(not truth, inner, label)
            case ast.BoolOp(sign, [*parts, last]):
                settles, past = isinstance(sign, ast.Or), Label()
                for part in parts:
                    self.jump_if(settles, part, label if settles is truth else past)
                self.jump_if(truth, last, label)
                self.place(past)
            case _:
                self.emit("branch", self.value(test), detail=truth, to=label)

    def call(self, node: ast.Call) -> Operand:
        given, named = node.args, node.keywords
        match node.func:
            case ast.Attribute(ast.Call(parent, [], []), name) if self.builtin(parent) == "super":
                me = self.load(self.parameters[0])
                owner = self.load("__class__")
                found = self.emit("inherit", owner, me, target=self.temporary(), detail=name)
                return self.called(found, given, named, node)
            case ast.Attribute(owner, name):
                return self.called(self.value(owner), given, named, node, name)
            case _ if self.builtin(node.func) == "print" and "file" not in (k.arg for k in named):
                # A print changes no odds, but would keep all that it shows in the state.
                for each in (*given, *(keyword.value for keyword in named)):
                    self.value(each.value if isinstance(each, ast.Starred) else each)
                return Constant(None)
        return self.called(self.value(node.func), given, named, node)

    def called(
        self,
        callee: Operand,
        given: Sequence[ast.expr],
        named: Sequence[ast.keyword],
        node: ast.expr,
        method: str = "",
    ) -> str:
        arg_kinds = ["*" if isinstance(each, ast.Starred) else "" for each in given]
        arg_kinds += [keyword.arg or "**" for keyword in named]
        values = [
            # What is spread is read now, before a later argument can change it.
            self.value(self.call_of(tuple, each.value))
            if isinstance(each, ast.Starred)
            else self.value(each)
            for each in (*given, *(keyword.value for keyword in named))
        ]
        if isinstance(callee, Constant) and not any(arg_kinds) and not method:
            return self.do(callee.value, *values, node=node)
        target = self.temporary(node)
        return self.emit("call", callee, *values, target=target, detail=(method, tuple(arg_kinds)))
