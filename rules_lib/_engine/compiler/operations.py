"""Operations: one function on arguments of one shape, memoised on the values of those arguments."""

from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import replace
from functools import cached_property
from operator import is_
from random import Random
from typing import Any, NamedTuple

from rules_lib._engine.compiler import order
from rules_lib._engine.compiler.folds import OrderMatters, is_order_free
from rules_lib._engine.limits import (
    CannotMerge,
    OutsideChanged,
    Recompile,
    RuleFailed,
    Script,
    Task,
    Work,
)
from rules_lib._engine.paths import LEFT_OUT, ListingDice, PathDice
from rules_lib._engine.plays import ReadRecorder, ScriptedDice
from rules_lib._engine.state.codes import DICE, FALSE, Codes, Contents, is_static
from rules_lib._engine.state.kinds import is_designers_function
from rules_lib._engine.state.outside import ARRAY, NAMESPACE, Outside
from rules_lib._engine.state.shapes import LEAF, Freezer, Shape, leaf_of, thawed
from rules_lib.dice.choice import Choice
from rules_lib.dice.counting import ways_of
from rules_lib.dice.rolling import Endless

LOST = -1
"""The exit that takes the chance of paths too unlikely to follow."""
OFTEN = 50
"""After this many runs, it is worth finding out whether an operation can have side effects."""
CALL_WORK, NODE_WORK = 300, 1_200


class Outcome(NamedTuple):
    exit: int
    codes: tuple[int, ...]
    chance: float = 1.0
    script: Script = ()


class Runtime:
    """What all of one rule's operations share."""

    def __init__(self, outside: Outside, work: Work) -> None:
        self.outside, self.work, self.codes = outside, work, Codes(outside)
        self.dice = PathDice(ways_of)
        self.operations: dict[Hashable, Operation] = {}
        self.keyword_calls: dict[Hashable, Callable[..., Any]] = {}
        """For each call that has keywords, a function that takes its arguments without them."""
        self.regions: dict[Hashable, Any] = {}
        """The outcomes of the last question's regions that have no inputs, by their signatures."""
        self.kept = 0
        self.watched: ReadRecorder | None = None
        for holder in outside.changing:
            if holder.kind in (NAMESPACE, ARRAY):
                raise CannotMerge(f"it changes “{holder.name}”, which is outside it")
        # What changes outside is part of the state, and is thawed onto the real object.
        self.external = {
            id(h.thing): replace(h.kind, empty=lambda thing=h.thing: thing)
            for h in outside.changing
        }

    def notes(self) -> set[str]:
        """What has been read from the watched input since this was last asked."""
        notes, self.dice.notes = self.dice.notes, set()
        return notes | self.watched.notes() if self.watched else notes

    def check_outside(self) -> None:
        changed = self.outside.has_changed()
        self.outside.restore()
        if changed:
            raise OutsideChanged


class Operation:
    def __init__(
        self,
        runtime: Runtime,
        function: Callable[..., Any],
        opname: str,
        arguments: int,
        shape: Shape,
        constants: Sequence[int | None],
        order_blind: Collection[int] | None = None,
    ) -> None:
        """The first `arguments` roots of the shape are passed to the function.

        `constants` has each leaf's code, or None if a register supplies it. `opname` is the name of
        one of Python's own functions, or of a method after a dot, and is "" for a designer's. The
        function ignores the order of the items of its `order_blind` arguments.
        """
        self.runtime, self.function, self.opname = runtime, function, opname
        self.arguments, self.shape, self.constants = arguments, shape, constants
        parts = [*shape.roots, *(part for node in shape.nodes if node for part in node[1])]
        self.rolls = (runtime.codes.code(DICE),) in parts
        self.chooses = self.rolls and opname == ".choose"
        self.arg_kinds: tuple[str, ...] | None = None
        """Set only for a recursive call, whose function is its first argument."""
        self.cases: Sequence[Any] = ()
        """The possible results, if each is to have an exit of its own."""
        self.exits: list[Shape] = []
        self.changes = (
            set()
            if opname
            else {n for n, node in enumerate(shape.nodes) if node and node[0].unpacked}
        )
        """The nodes that it has changed, and for a designer's function every container."""
        self.choices: dict[tuple[int, ...], Choice] = {}
        self.notes: dict[tuple[int, ...], set[str]] = {}
        self._known: dict[tuple[int, ...], Any] = {}
        self._given: dict[tuple[int, ...], list[Any]] = {}
        self._places = [place for place, code in enumerate(constants) if code is None]
        self._leaves = [code and runtime.codes.value(code) for code in constants]
        first = shape.roots[0] if shape.roots else LEAF
        owner = shape.nodes[first] if isinstance(first, int) and first != LEAF else None
        found, self.carries_order = order.of_operation(opname, owner and owner[0].cls, arguments)
        if opname == ".remove" and runtime.outside.defines_equality:
            found = range(0)  # It takes the first match, and unequal items may both match.
        roots = [*(found if order_blind is None else order_blind)]
        # A container that it also reaches in another way may have its order read there.
        named = [shape.roots[root] for root in roots]
        alone = (
            r
            for r in roots
            if shape.roots[r] == LEAF or parts.count(shape.roots[r]) == named.count(shape.roots[r])
        )
        self.order_blind = {leaf_of(shape, root) for root in alone}
        """The leaves whose order it ignores, though it may pass that order on to a container."""
        self.assumed_pure = opname == "scored_pool" or (
            bool(roots) and opname in order.ITEM_BY_ITEM
        )
        """Whether its items are reordered or skipped, which is wrong if it changes anything."""
        self.is_flat = all(part == LEAF for part in shape.roots) and arguments == len(shape.roots)
        # An object of the designer's may have operators that change it.
        has_objects = any(n and n[0].fill and not n[0].is_container for n in shape.nodes)
        self.is_pure = (opname in order.READ_ONLY and not has_objects) or (
            self.rolls and opname in (".roll", ".pool")
        )
        all_packed = all(node and node[0].unpacked for node in shape.nodes)
        self.is_simple = all_packed and not runtime.external and arguments > 0
        """Whether each argument is one value, or one container of them."""
        self._plain = -1
        self.cost = CALL_WORK + NODE_WORK * len(shape.nodes)
        """The work of running it once."""

    @cached_property
    def _reach(self) -> Outside:
        """What this one function can reach, which may be much less than the whole rule can."""
        return Outside(self.function)

    @cached_property
    def has_no_side_effects(self) -> bool:
        """Whether it can change nothing outside the rule, so that needn't be checked each time."""
        if is_designers_function(self.function):
            return not self._reach.can_change
        on_its_own = (
            self.is_pure or self.opname in order.LOOKS_UP or LEAF not in self.shape.roots[:1]
        )
        return (
            self.opname not in ("", "call") and on_its_own
        ) or not self.runtime.outside.can_change

    @cached_property
    def compares_identity(self) -> bool:
        """Whether it may run an `is` of the designer's."""
        if self.opname not in ("", "call") or not self.runtime.outside.compares_identity:
            return False
        return not is_designers_function(self.function) or self._reach.compares_identity

    def _check_pools(self, leaves: list[Any]) -> None:
        values = (v for leaf in leaves for v in (leaf.parts if type(leaf) is Contents else [leaf]))
        pools = [id(value) for value in values if id(value) in self.runtime.codes.pools]
        if len({*pools}) < len(pools):
            raise CannotMerge("it may ask whether two equal pools are the same one")

    def exit_for(self, shape: Shape) -> int:
        if shape not in self.exits:
            self.exits.append(shape)
        return self.exits.index(shape)

    def plain_exit(self) -> int:
        """The exit for an immutable result that leaves each object in the shape that it had."""
        if self._plain < 0:
            nodes = (
                n if place in self.changes else None for place, n in enumerate(self.shape.nodes)
            )
            self._plain = self.exit_for(Shape((LEAF,), tuple(nodes)))
        return self._plain

    def run(self, codes: Sequence[int], dice: object = None) -> tuple[int, tuple[int, ...]]:
        """Calls the function once, and gives its exit and the codes of that exit's leaves."""
        runtime, leaves = self.runtime, self._leaves.copy()
        values = runtime.codes.values
        for place, code in zip(self._places, codes, strict=True):
            leaves[place] = code if code < FALSE else values[code - FALSE]
        if runtime.codes.sets_collide:
            self.check_sets([[code] for code in codes])
        if runtime.codes.pools and self.compares_identity:
            self._check_pools(leaves)
        if self.is_flat:
            given, things, held = leaves, list[Any](), list[Any]()
        else:
            given, things, held = thawed(self.shape, leaves, runtime.codes, dice)
        try:
            result = self.function(*given[: self.arguments])
            if things and not self.is_pure:
                self._note_changes(things, held)
            return self.encoded(result, things)
        finally:
            if runtime.external or not (
                self.is_pure or (len(self._known) > OFTEN and self.has_no_side_effects)
            ):
                runtime.check_outside()

    def check_sets(self, columns: Sequence[Sequence[int]]) -> None:
        known = self.runtime.codes
        if not known.sets_collide or self.opname in order.SET_OPERATIONS:
            return
        given, ordered = iter(columns), known.ordered_sets
        for leaf, constant in enumerate(self.constants):
            is_blind = leaf in self.order_blind and not self.carries_order
            for code in ordered.intersection(next(given) if constant is None else [constant]):
                if not (is_blind and is_order_free(self.opname, known.members(code))):
                    raise CannotMerge(
                        "it may depend on the order of a set, which a copy doesn't keep"
                    )

    def _note_changes(self, things: list[Any], held: list[Any]) -> None:
        for place, node in enumerate(self.shape.nodes):
            if node and node[0].fill and place not in self.changes:
                now, was = [*node[0].parts(things[place])], held[place]
                if node[0].cls is set:
                    same = {*map(id, now)} == {*map(id, was)}
                else:
                    same = len(now) == len(was) and all(map(is_, now, was))
                if same:
                    continue
                if self.assumed_pure:
                    raise OrderMatters("looking at one item changes something for the next")
                self.changes.add(place)
                if self.exits:  # They all left that node out.
                    self.exits, self._known, self._plain = [], {}, -1
                    raise Recompile

    def encoded(self, result: Any, things: list[Any]) -> tuple[int, tuple[int, ...]]:
        """A result as an exit and codes. `things` are the objects that the function was given."""
        if self.cases:
            return self.cases.index(result), ()
        runtime = self.runtime
        if self.opname == ".pool" and self.rolls:
            return self.plain_exit(), (runtime.codes.rolled(result),)
        if runtime.outside.unknown and not self._places:
            self._keep_if_unknown(result)
        code = None if is_static(result) else runtime.codes.code(result)
        if code is not None and (self.is_simple or not self.changes):
            changed = [runtime.codes.packed(things[place]) for place in sorted(self.changes)]
            if None not in changed:
                return self.plain_exit(), (code, *changed)  # type: ignore[arg-type]
        freezer = Freezer(runtime.codes, runtime.external)
        is_constant = not (self._places or self.rolls)
        shape, codes = freezer.frozen([result], things, self.shape.nodes, self.changes, is_constant)
        return self.exit_for(shape), codes

    def _keep_if_unknown(self, result: Any) -> None:
        """Treats a file path, or a part of an unknown object such as `book`, as unknown too."""
        runtime, owner = self.runtime, self._leaves[0] if self._leaves else None
        is_part = self.opname == "getattr" and id(owner) in runtime.outside.unknown
        if hasattr(result, "__fspath__") or (is_part and hasattr(result, "__dict__")):
            runtime.codes.keep(result)
            runtime.outside.unknown.add(id(result))

    def result(self, codes: tuple[int, ...]) -> tuple[int, tuple[int, ...]]:
        """The memoised result of an operation that doesn't roll."""
        if (known := self._known.get(codes)) is None:
            runtime = self.runtime
            try:
                known = self._known[codes] = self.run(codes)
            except Exception as error:
                raise RuleFailed(error) from None
            runtime.kept += 1
            runtime.work.done += self.cost
            if runtime.watched and (notes := runtime.notes()):
                self.notes[codes] = notes
        return known

    def outcomes(self, codes: tuple[int, ...]) -> Task[list[Outcome]]:
        """The memoised outcomes of an operation that rolls. Equal results merge, but options never
        do.
        """
        if codes in self._known:
            return self._known[codes]  # type: ignore[no-any-return]
        runtime, found = self.runtime, dict[Hashable, list[Any]]()
        dice, cost = runtime.dice, 2 * CALL_WORK + self.cost
        dice.may_choose = self.chooses
        if (
            not runtime.external
            and self.opname in (".roll", ".pool", ".pick")
            and (listed := self._listed(codes))
        ):
            return self._remember(codes, listed)
        for ending, chance, script in dice.walk(lambda: self.run(codes, dice)):
            ending = (LOST, ()) if ending is LEFT_OUT else ending
            found.setdefault(script if self.chooses else ending, [*ending, 0, script])[2] += chance
            if runtime.work.spend(cost):
                yield None
        if self.chooses and dice.choice:
            self.choices[codes] = dice.choice
        return self._remember(codes, [Outcome(*each) for each in found.values()])

    def _remember(self, codes: tuple[int, ...], outcomes: list[Outcome]) -> list[Outcome]:
        if notes := self.runtime.notes():
            self.notes[codes] = notes
        self.runtime.kept += len(outcomes)
        self._known[codes] = outcomes
        return outcomes

    def given(self, codes: tuple[int, ...]) -> list[Any]:
        """The real arguments, with DICE for the dice. They are cached, so don't change them."""
        if codes not in self._given:
            known, held = self.runtime.codes, iter(codes)
            leaves = [known.value(next(held) if code is None else code) for code in self.constants]
            self._given[codes] = thawed(self.shape, leaves, known, DICE)[0]
        return self._given[codes]

    def _listed(self, codes: tuple[int, ...]) -> list[Outcome]:
        """A single throw or pick, read straight from its table. Empty if it must be played."""
        runtime, (owner, *rest) = self.runtime, self.given(codes)
        try:
            table = self.function(ListingDice(runtime.dice), *rest) if owner is DICE else None
        except Exception:
            return []
        if not table or any(is_static(value) for value, _, _ in table.rows):
            return []
        way, found = self.plain_exit(), dict[Any, Outcome]()
        encode: Any = runtime.codes.rolled if self.opname == ".pool" else runtime.codes.code
        for value, chance, entry in table.rows:
            first = found.get(code := encode(value))
            found[code] = Outcome(
                way, (code,), chance + first.chance if first else chance, (entry,)
            )
        runtime.work.done += CALL_WORK * len(table.rows) // 2
        lost = [Outcome(LOST, (), table.left_out)] if table.left_out else []
        return [] if None in found else [*found.values(), *lost]

    def example(self, codes: tuple[int, ...]) -> tuple[int, tuple[int, ...]] | None:
        """One possible result, or None if it fails on those values, which may not be a play's."""
        try:
            if not self.rolls:
                return self.result(codes)
            return self.run(codes, ScriptedDice(Random(0)))
        except (Exception, Endless, RuleFailed):
            return None
        finally:
            self.runtime.notes()
