"""Lowering a function's statements to three-address code."""

import ast
import operator
from collections.abc import Collection
from inspect import CO_ASYNC_GENERATOR, CO_COROUTINE, CO_GENERATOR
from types import CodeType
from typing import Any

from rules_lib._common import scopes
from rules_lib._engine.compiler import primitives as p
from rules_lib._engine.compiler.expressions import arguments, function_of
from rules_lib._engine.compiler.instructions import (
    RAISED,
    RESULT,
    TEMPORARY,
    Body,
    Constant,
    Label,
    LoopSpan,
    Operand,
)
from rules_lib._engine.compiler.loops import LoopLowering
from rules_lib._engine.compiler.source import Definition
from rules_lib._engine.limits import CannotMerge
from rules_lib._engine.state.kinds import UNBOUND

_SEES_ITS_FRAME = {"dir", "locals", "_getframe", "currentframe"}


def lowered(
    node: Definition, code: CodeType, known: dict[str, Any], whole: Collection[ast.stmt]
) -> Body:
    """Lowers a function, or raises CannotMerge if it must be run in one piece."""
    if code.co_flags & (CO_GENERATOR | CO_COROUTINE | CO_ASYNC_GENERATOR):
        raise CannotMerge(f"“{code.co_name}” is a generator")
    for part in ast.walk(node):
        word = getattr(part, "id", None) or getattr(part, "attr", "")
        private = word.startswith("__") and not word.endswith("__")
        if private or (word in _SEES_ITS_FRAME and word not in code.co_varnames):
            raise CannotMerge(f"line {part.lineno} uses “{word}”")  # type: ignore[attr-defined]
        if isinstance(part, ast.ClassDef | ast.AsyncFunctionDef):
            raise CannotMerge(f"line {part.lineno} defines “{part.name}” inside the rule")
    lowering = _StatementLowering(node, code, known, whole)
    span = lowering.everything()
    return Body(node, known, lowering.instructions, span, lowering.described)


def _jumps(node: ast.AST, in_a_loop: bool = False) -> bool:
    """Whether a `return`, `break` or `continue` can leave the node."""
    if isinstance(node, ast.Return | ast.Break | ast.Continue):
        return isinstance(node, ast.Return) or not in_a_loop
    if isinstance(node, ast.For | ast.While):
        inside = any(_jumps(each, True) for each in node.body)
        return inside or any(_jumps(each, in_a_loop) for each in node.orelse)
    if isinstance(node, ast.FunctionDef | ast.expr):
        return False
    return any(_jumps(child, in_a_loop) for child in ast.iter_child_nodes(node))


class _StatementLowering(LoopLowering):
    def everything(self) -> LoopSpan:
        self._loops: list[tuple[Label, Label]] = []
        with self.loop(LoopSpan()) as self._span:
            for name in sorted(self.cells - {*self.code.co_freevars}):
                self.emit("cell", *([name] if name in self.parameters else []), target=name)
            self._statements(self.body)
            self._return(ast.Constant(None))
        self.emit("leave", RESULT)
        return self._span

    def _statements(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            self.statement = statement
            self._statement(statement)

    def _statement(self, statement: ast.stmt) -> None:
        match statement:
            case ast.Assign(targets, value):
                made = self.value(value)
                if targets[1:] and isinstance(made, str):
                    made = self.emit("move", made, target=self.temporary(value))
                for target in targets:
                    self.assign(target, made, bool(scopes.sets(target) & scopes.reads(value)))
            case ast.AnnAssign(target, _, ast.expr() as value):
                self.assign(target, self.value(value))
            case ast.Pass() | ast.Global() | ast.Nonlocal() | ast.AnnAssign():
                pass
            case ast.AugAssign():
                self._update(statement)
            case ast.Expr(value):
                self.value(value)
            case ast.If(test, body, otherwise):
                self.jump_if(False, test, other := Label())
                self._statements(body)
                self.emit("jump", to=(end := Label()))
                self.place(other)
                self._statements(otherwise)
                self.place(end)
            case ast.While() | ast.For():
                self._repeat(statement)
            case ast.Break() | ast.Continue():
                self.emit("jump", to=self._loops[-1][isinstance(statement, ast.Continue)])
            case ast.Return(value):
                self._return(value or ast.Constant(None))
            case ast.Match():
                self._match(statement)
            case ast.FunctionDef(name, decorator_list=decorators):
                wrappers, made = [*map(self.value, decorators)], self.function(statement)
                for each in reversed(wrappers):
                    made = self.emit(
                        "call", each, made, target=self.temporary(), detail=("", ("",))
                    )
                self.store(name, made)
            case ast.Assert(test):
                self.jump_if(True, test, end := Label())
                self.emit("fail")
                self.place(end)
            case ast.Raise(ast.Call(error, given, []), None):
                raised = self.value(error)
                self.value(ast.Tuple(given, ast.Load()))
                self.emit("throw", raised)
            case ast.Raise(ast.Name() as error, None):
                self.emit("throw", self.value(error))
            case ast.Try(finalbody=[]) if _jumps(statement) or self._catches_its_own(statement):
                self._try(statement)
            case ast.Raise():
                self.emit("fail")
            case _ if _jumps(statement):
                word, line = type(statement).__name__.lower(), statement.lineno
                raise CannotMerge(
                    f"the “{word}” on line {line} has a return, break or continue in it"
                )
            case _:
                self._in_one_piece(statement)

    def assign(self, target: ast.expr, value: Operand, updates: bool = False) -> None:
        match target:
            case ast.Name(name):
                self.store(name, value, updates)
            case ast.Attribute(owner, name):
                self.do(setattr, self.value(owner), Constant(name), value)
            case ast.Subscript(owner, key):
                self.do(operator.setitem, self.value(owner), self.value(key), value)
            case ast.Starred(inner):
                self.assign(inner, value, updates)
            case ast.Tuple(items) | ast.List(items):
                starred = [n for n, each in enumerate(items) if isinstance(each, ast.Starred)]
                values = self.do(
                    p.unpacked, value, Constant(len(items)), Constant([*starred, -1][0])
                )
                for place, item in enumerate(items):
                    self.assign(item, self.do(operator.getitem, values, Constant(place)), updates)

    def _update(self, statement: ast.AugAssign) -> None:
        """Python reads the target before it works out what is to be added."""
        target, function = statement.target, function_of(statement.op, "i")
        if isinstance(target, ast.Name):
            made = self.do(function, self.load(target.id), self.value(statement.value))
            return self.store(target.id, made, True)
        owner, read, write = self.value(target.value), getattr, setattr
        if isinstance(target, ast.Subscript):
            key, read, write = self.value(target.slice), operator.getitem, operator.setitem  # type: ignore[assignment]
        else:
            key = Constant(target.attr)
        old = self.do(read, owner, key, node=target)
        self.do(write, owner, key, self.do(function, old, self.value(statement.value)))
        return None

    def _repeat(self, statement: ast.While | ast.For) -> None:
        end = Label()
        if isinstance(statement, ast.For):
            rounds = self.for_loop(statement.target, statement.iter)
        else:
            rounds = self.loop(LoopSpan())
        with rounds as span:
            if isinstance(statement, ast.While):
                self.jump_if(False, statement.test, span.done)
            self._loops.append((end, span.again))
            self._statements(statement.body)
            self._loops.pop()
        self._statements(statement.orelse)
        self.place(end)

    def _return(self, value: ast.expr) -> None:
        """A call that is returned sets RESULT itself, which is how a tail call is known."""
        if isinstance(value, ast.IfExp) and self.statement not in self.whole:
            self.jump_if(False, value.test, otherwise := Label())
            self._return(value.body)
            self.place(otherwise)
            return self._return(value.orelse)
        made = self.value(value)
        last = self.instructions[-1]
        if (
            last.action == "call"
            and not self.handler
            and last.target == made
            and made.startswith(TEMPORARY)
        ):
            last.target = RESULT
        else:
            self.emit("move", made, target=RESULT)
        self.emit("jump", to=self._span.done)
        return None

    def _catches_its_own(self, statement: ast.Try) -> bool:
        """Whether it catches only the designer's own exceptions. Python's come from inside an
        operation.
        """
        return all(h.type and not h.name and not self.builtin(h.type) for h in statement.handlers)

    def _try(self, statement: ast.Try) -> None:
        """Lowers a `try` for explicit `raise`s. Any other error makes the engine enumerate the
        paths.
        """
        outer, self.handler = self.handler, (handler := Label())
        self._statements(statement.body)
        self.handler = outer
        self._statements(statement.orelse)
        self.emit("jump", to=(end := Label()))
        self.place(handler)
        for each in statement.handlers:
            caught = self.value(each.type) if each.type else Constant(BaseException)
            self.emit(
                "branch", self.do(issubclass, RAISED, caught), detail=False, to=(other := Label())
            )
            if each.name:  # The error itself isn't kept, so a handler that reads it fails.
                self.store(each.name, Constant(UNBOUND))
            self._statements(each.body)
            self.emit("jump", to=end)
            self.place(other)
        self.emit("throw", RAISED)
        self.place(end)

    def _match(self, statement: ast.Match) -> None:
        """Python picks the case, and its body is then a branch like any other."""
        subject = self.emit("move", self.value(statement.subject), target=self.temporary())
        self.emit("move", Constant(-1), target=(which := self.temporary()))
        cases = [
            ast.match_case(case.pattern, case.guard, ast.parse(f"{which} = {number}").body)
            for number, case in enumerate(statement.cases)
        ]
        self._in_one_piece(ast.Match(ast.Name(subject, ast.Load()), cases))
        end = Label()
        for number, case in enumerate(statement.cases):
            is_this = self.do(operator.eq, which, Constant(number))
            self.emit("branch", is_this, detail=False, to=(other := Label()))
            self._statements(case.body)
            self.emit("jump", to=end)
            self.place(other)
        self.place(end)

    def _in_one_piece(self, statement: ast.stmt) -> None:
        """Has Python run the statement, in a function that takes and returns its variables."""
        changed, plain = scopes.sets(statement), self.variables - self.cells
        given, unbound = sorted((changed | scopes.reads(statement)) & plain), f"{TEMPORARY}unbound"
        lines = [f"if {name} is {unbound}: del {name}" for name in given]
        lines += [f"nonlocal {name}" for name in sorted(changed & self.cells)]
        lines += [f"global {name}" for name in sorted(changed - self.variables)]
        *start, end = ast.parse("\n".join([*lines, "return locals()"])).body
        node: Any = ast.parse("def statement(): pass").body[0]
        node.args, node.body = arguments([unbound, *given]), [*start, statement, end]
        wanted, after = sorted(changed & plain), Label()
        values = self.emit(
            "statement",
            self.function(node),
            *given,
            target=self.temporary(),
            detail=(wanted, after),
        )
        for place, name in enumerate(wanted):
            self.store(name, self.do(operator.getitem, values, Constant(place)))
        self.place(after)
