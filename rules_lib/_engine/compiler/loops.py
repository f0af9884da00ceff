"""Lowering loops, and the comprehensions and iterators that stand for them."""

import ast
import itertools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy, deepcopy
from typing import Any

from rules_lib._common import scopes
from rules_lib._common.scopes import Comprehension
from rules_lib._engine.compiler import folds, order
from rules_lib._engine.compiler import primitives as p
from rules_lib._engine.compiler.expressions import ExpressionLowering
from rules_lib._engine.compiler.instructions import TEMPORARY, Constant, Label, LoopSpan, Operand

_VIEWS = ("items", "keys", "values")
_ITERATORS = ("enumerate", "reversed", "zip")
_TAKE_ALL = ("Counter", "dict", "frozenset", "join", "list", "max", "min", "set", "sorted", "tuple")
_FOR_EVER = 10**8
Take = Callable[[ast.expr], None]


def _name(text: str) -> ast.Name:
    return ast.Name(text, ast.Load())


class LoopLowering(ExpressionLowering):
    def assign(self, target: ast.expr, value: Operand, updates: bool = False) -> None:
        raise NotImplementedError

    @contextmanager
    def loop(self, span: LoopSpan) -> Iterator[LoopSpan]:
        self.spans, statement = (*self.spans, span), self.statement
        self.place(span.head)
        self.emit("head", detail=span)
        yield span
        self.statement = statement
        self.place(span.again)
        self.emit("back", *filter(None, [span.cursor]), detail=span, to=span.head)
        self.spans = self.spans[:-1]
        self.place(span.done)

    @contextmanager
    def for_loop(self, target: ast.expr, items: ast.expr) -> Iterator[LoopSpan]:
        span, operands = LoopSpan(cursor=self.temporary(items), item=self.temporary()), list[str]()
        recipe = self._hoisted(self._bounded(items), operands)
        made = (
            Constant(None)
            if isinstance(recipe, ast.Name)
            else self.as_function(recipe, operands)[0]
        )
        # Only a list's own iterator goes on in a way that we can follow if its length changes.
        called = (node.func for node in ast.walk(recipe) if isinstance(node, ast.Call))
        fixed = any(self.builtin(each) not in ("enumerate", "zip") for each in called)
        self.emit(
            "iterate", made, *operands, target=span.cursor, detail=(span, fixed), to=span.done
        )
        with self.loop(span):
            self.emit("next", span.cursor, target=span.item, detail=span, to=span.done)
            self.assign(target, span.item)
            yield span

    def _from_itertools(self, node: ast.expr) -> str:
        match node:
            case ast.Attribute(ast.Name(module), name) if self.known.get(module) is itertools:
                return name if module not in self.variables else ""
            case ast.Name(name) if name not in self.variables:
                found = self.known.get(name)
                is_one = getattr(found, "__module__", "") == "itertools"
                return found.__name__ if is_one else ""  # type: ignore[union-attr]
        return ""

    def _bounded(self, items: ast.expr) -> ast.expr:
        """`count()` as a range that no play gets to the end of."""
        match items:
            case ast.Call(function, given, []) if self._from_itertools(function) == "count":
                if len(given) < 2:
                    ends = [*(given or [ast.Constant(0)]), ast.Constant(_FOR_EVER)]
                    return self.call_of(range, *ends)
        return items

    def _is_iterator(self, node: ast.expr) -> bool:
        """Whether the node is a call such as `zip(a, b)`, which gives a view of its arguments."""
        match node:
            case ast.Call(ast.Attribute(_, name), [], []) if name in _VIEWS:
                return True
            case ast.Call(function, given, _) if not any(isinstance(a, ast.Starred) for a in given):
                finite = self._from_itertools(function) not in ("", "count", "cycle", "repeat")
                return finite or self.builtin(function) in _ITERATORS
        return False

    def _is_a_new_set(self, node: ast.expr) -> bool:
        is_call = isinstance(node, ast.Call) and self.builtin(node.func) == "set"
        return is_call and [type(each) for each in node.args] in ([ast.Name], [ast.Call])  # type: ignore[attr-defined]

    def _hoisted(self, node: ast.expr, operands: list[str]) -> ast.expr:
        """Evaluates all but the iterator calls into variables, and gives those calls over the
        variables.
        """
        if self._is_a_new_set(node):  # Its order is only known while Python still has it.
            node = self.call_of(tuple, node)
        if not self._is_iterator(node):
            operands.append(self.emit("move", self.value(node), target=self.temporary(node)))
            return _name(operands[-1])
        call: Any = copy(node)
        if getattr(call.func, "attr", "") in _VIEWS:
            owner = self._hoisted(call.func.value, operands)
            call.func = ast.Attribute(owner, call.func.attr, ast.Load())
        call.args = [self._hoisted(each, operands) for each in call.args]
        call.keywords = [
            ast.keyword(k.arg, self._hoisted(k.value, operands)) for k in call.keywords
        ]
        return call  # type: ignore[no-any-return]

    def value(self, node: ast.expr) -> Operand:
        match None if self.statement in self.whole else node:
            case ast.ListComp() | ast.SetComp() | ast.DictComp():
                return self._comprehension(node, node)
            case ast.Call(function, [ast.GeneratorExp() | ast.ListComp() as items, *rest], named):
                name = self.builtin(function) or scopes.called(node)  # type: ignore[arg-type]
                options = [*rest, *(each.value for each in named)]
                # Python works out a call's other arguments before a generator's items.
                simple = all(isinstance(each, ast.Constant | ast.Lambda) for each in options)
                is_lazy = isinstance(items, ast.GeneratorExp)
                if simple and (self._running(node) or (is_lazy and name in _TAKE_ALL)):
                    return self._comprehension(node, items)
        if isinstance(node, ast.Call) and self.statement not in self.whole:
            given = [*node.args, *(each.value for each in node.keywords)]
            has_key = scopes.called(node) in scopes.USE_KEY_AT_ONCE and any(
                isinstance(each, ast.Lambda) for each in given
            )
            if any(isinstance(each, ast.GeneratorExp) for each in given):
                return self.unsplit(node)
            takes_a_set = self.builtin(node.func) in ("list", "max", "min") or getattr(
                node.func, "id", ""
            ).startswith(TEMPORARY)
            if (
                has_key
                or any(map(self._is_iterator, node.args))
                or (takes_a_set and any(map(self._is_a_new_set, node.args)))
            ):
                return self._consumed(node)
        return super().value(node)

    def _consumed(self, node: ast.Call) -> str:
        """Lowers a call that takes an iterator or a key. No state can hold those, so it is one
        operation.
        """
        call = copy(node)
        if isinstance(node.func, ast.Attribute):
            owner = self._hoisted(node.func.value, [])
            call.func = ast.Attribute(owner, node.func.attr, ast.Load())
        if not any(isinstance(each, ast.Starred) for each in node.args):
            call.args = [self._within(each) for each in node.args]
        return self.unsplit(*self._in_any_order(call))

    def _in_any_order(self, node: ast.expr) -> tuple[ast.expr, set[str]]:
        """A copy whose folds check that order can't matter, and the variables that holds for."""
        node = deepcopy(node)
        order_blind = order.order_blind_in(node, self.builtin) & self.variables - self.cells
        for call in [*order.folds_over(order_blind, node, self.builtin)]:
            call.func, call.args = self.call_of(folds.in_any_order).func, [call.func, *call.args]
        return node, order_blind

    def _within(self, node: Any) -> ast.expr:
        if self._is_a_new_set(node):
            return ast.Call(node.func, [self._hoisted(node.args[0], [])], [])
        return self._hoisted(node, [])

    def _running(self, node: Any) -> str:
        """The built-in's name, if it is a fold such as `sum` that needs only a running value."""
        name = self.builtin(node.func) if isinstance(node, ast.Call) and not node.args[1:] else ""
        options = {each.arg for each in node.keywords} if name else set()
        if name in ("any", "all"):
            return name if isinstance(node.args[0], ast.GeneratorExp) else ""
        allowed = {"sum": set(), "max": {"default"}, "min": {"default"}}
        return name if name in allowed and options <= allowed[name] else ""

    def _comprehension(self, node: Any, items: Any) -> Operand:
        """Lowers it twice, as one operation and as a loop. The partial evaluator takes the one that
        suits.
        """
        if self._running(node) == "sum" and (pool := order.pool_scored_by_die(items)):
            return self._scored_pool(node, items, pool)
        first: list[str] = []
        node, items = self._over(node, items, self._hoisted(items.generators[0].iter, first))
        if any(isinstance(part, ast.Lambda) for part in ast.walk(items)):
            return self.unsplit(node)  # A lambda would hold on to the loop's own variables.
        made, end = self.temporary(node), Label()
        if not any(isinstance(part, ast.NamedExpr) for part in ast.walk(node)):
            checked, order_blind = self._in_any_order(node)
            function, free = self.as_function(checked, first)
            detail = {place for place, name in enumerate(free) if name in order_blind}, len(first)
            self.emit("attempt", function, *free, target=made, detail=detail, to=end)
        self.emit("move", self._looped(node, items), target=made)
        self.place(end)
        return made

    def _over(self, node: Any, items: Any, first: ast.expr) -> tuple[Any, Any]:
        """Copies of the call and its comprehension, which go through `first`."""
        new, outer = copy(items), copy(items.generators[0])
        outer.iter, new.generators = first, [outer, *items.generators[1:]]
        if node is items:
            return new, new
        return ast.Call(node.func, [new, *node.args[1:]], node.keywords), new

    def _scored_pool(self, node: ast.Call, items: Any, pool: Any) -> str:
        owner, throw = self.value(pool.func.value), self.value(pool.args[0])
        faces = self.temporary()
        function, free = self.as_function(self._over(node, items, _name(faces))[0], [faces])
        return self.do(p.scored_pool, owner, throw, function, *free[1:], node=node)

    def _looped(self, node: Any, items: Comprehension) -> Operand:
        made, name = self.temporary(node), self._running(node)
        if name in ("any", "all"):
            found = Label()
            self.emit("move", Constant(name == "any"), target=made)
            self._each(items, lambda item: self.jump_if(name == "any", item, found))
            self.emit("move", Constant(name != "any"), target=made)
            self.place(found)
            return made
        if name:
            step = {"sum": p.added, "max": p.higher, "min": p.lower}[name]
            self.emit("move", Constant(0 if name == "sum" else p.NOTHING), target=made)
            self._each(items, lambda i: self.store(made, self.do(step, made, self.value(i)), True))
            defaults = (self.value(each.value) for each in node.keywords)
            return self.do(p.total_of if name == "sum" else p.best_of, made, *defaults)
        is_set = isinstance(items, ast.SetComp)
        self.emit("do", target=made, detail=p.set_of if is_set else p.list_of)
        how = "add" if is_set else "append"
        self._each(items, lambda item: self._ignore(self.called(made, [item], [], item, how)))
        if isinstance(node, ast.Call):
            return self.value(ast.Call(node.func, [_name(made), *node.args[1:]], node.keywords))
        return self.do(dict, made) if isinstance(items, ast.DictComp) else made

    def _ignore(self, _: object) -> None:
        pass

    def _each(self, node: Any, take: Take) -> None:
        node = deepcopy(node)
        # Its variables are its own, whatever the function calls by the same scopes.
        own = sorted(scopes.sets(*(each.target for each in node.generators)))
        renamed = {old: self.temporary(_name(old)) for old in own}
        for part in ast.walk(node):
            if isinstance(part, ast.Name):
                part.id = renamed.get(part.id, part.id)
        is_dict = isinstance(node, ast.DictComp)
        item = ast.Tuple([node.key, node.value], ast.Load()) if is_dict else node.elt
        self._nested(node.generators, lambda: take(item))

    def _nested(self, generators: list[ast.comprehension], innermost: Callable[[], None]) -> None:
        if not generators:
            return innermost()
        with self.for_loop(generators[0].target, generators[0].iter) as span:
            for test in generators[0].ifs:
                self.jump_if(False, test, span.again)
            return self._nested(generators[1:], innermost)
