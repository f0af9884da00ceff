"""Objects split into a shape, which says who holds whom, and leaves, which are plain values.

States of one shape differ only in their leaves, so each leaf can be a column of a table.
"""

from collections import deque
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple

from rules_lib._engine.limits import CannotMerge
from rules_lib._engine.state.codes import DICE, Codes, Contents, is_static
from rules_lib._engine.state.kinds import MAPPINGS, Kind, kind_of

LEAF = -1
MOST_LEAVES = 24
"""A container with more items than this is packed into one leaf."""
Part = int | tuple[int]
"""LEAF; or the number of a node; or, in a tuple, the code of a constant such as a dict's key."""
Node = tuple[Kind, tuple[Part, ...]]


class Shape(NamedTuple):
    roots: tuple[Part, ...]
    nodes: tuple[Node | None, ...] = ()
    """Each object's kind and parts, or None for one that an operation was given and didn't change.
    """


def split(
    roots: Sequence[Any],
    inside: Callable[[Any], tuple[Kind, Sequence[Any]]],
    is_node: Callable[[Any], bool],
    codes: Codes,
    given: Sequence[Any] = (),
    changed: Collection[int] | None = None,
) -> tuple[Shape, list[Any], list[Any]]:
    """The shape, its leaves and the objects that its nodes stand for.

    The `given` objects come first, and only those that have `changed` are described.
    """
    order, leaves = [*given], []
    places = {id(thing): place for place, thing in enumerate(order)}

    def part(value: Any, is_key: bool = False) -> Part:
        if id(value) in places:
            return places[id(value)]
        if is_node(value):
            places[id(value)] = len(order)
            order.append(value)
            return len(order) - 1
        if is_key or is_static(value):
            return (codes.code(value),)  # type: ignore[return-value]
        leaves.append(value)
        return LEAF

    tops, nodes = tuple(map(part, roots)), list[Node | None]()
    for place, thing in enumerate(order):
        if changed is not None and place < len(given) and place not in changed:
            nodes.append(None)
        else:
            kind, parts = inside(thing)
            nodes.append((kind, tuple([part(p, kind.is_key(n)) for n, p in enumerate(parts)])))
    return Shape(tops, tuple(nodes)), leaves, order


def joined(
    shape: Shape, leaves: Sequence[Any], codes: Codes, things: Sequence[Any]
) -> tuple[list[Any], list[list[Any] | None]]:
    """The roots, and each node's parts. `things` stand for the nodes."""
    leaf = iter(leaves).__next__

    def values(parts: tuple[Part, ...]) -> list[Any]:
        return [
            codes.value(p[0]) if type(p) is tuple else leaf() if p == LEAF else things[p]  # type: ignore[index]
            for p in parts
        ]

    return values(shape.roots), [node and values(node[1]) for node in shape.nodes]


class _Unmade(int):
    """The number of an immutable node, which can't be made before its parts."""


def thawed(
    shape: Shape, leaves: Sequence[Any], codes: Codes, dice: object = None
) -> tuple[list[Any], list[Any], list[Any]]:
    """Builds real objects from a shape: its roots, its nodes, and the parts that each was given."""
    kinds: list[Kind] = [node[0] for node in shape.nodes]  # type: ignore[index]
    things = [kind.empty() if kind.fill else _Unmade(n) for n, kind in enumerate(kinds)]
    roots, parts = joined(shape, leaves, codes, things)
    held: list[Any] = parts

    def real(values: list[Any]) -> list[Any]:
        return [dice if v is DICE else made(v) if type(v) is _Unmade else v for v in values]

    def made(place: int) -> Any:
        if type(things[place]) is _Unmade:
            things[place] = kinds[place].make(real(held[place]))
        return things[place]

    # A key must be whole before it is hashed, so mappings are filled last.
    for mappings in (False, True):
        for place, kind in enumerate(kinds):
            if kind.fill and (kind.cls in MAPPINGS) is mappings:
                held[place] = held[place][0].parts if kind.unpacked else real(held[place])
                kind.fill(things[place], held[place])
    return real(roots), real(things), held


class Freezer:
    """Splits the real objects that an operation leaves into a shape and leaves."""

    def __init__(self, codes: Codes, external: Mapping[int, Kind]) -> None:
        """`external` has, by id, the kind of each object outside the rule that the rule changes."""
        self._codes, self._external = codes, external

    def frozen(
        self,
        roots: Sequence[Any],
        given: Sequence[Any] = (),
        was: Sequence[Node | None] = (),
        changed: Collection[int] = (),
        is_constant: bool = False,
    ) -> tuple[Shape, tuple[int, ...]]:
        """Packs a container whose length or keys may vary, or each length would be a new shape."""
        codes, before = self._codes, {id(t): node for t, node in zip(given, was, strict=True)}

        def inside(thing: Any) -> tuple[Kind, Sequence[Any]]:
            kind: Any = self._external.get(id(thing)) or kind_of(thing.__class__)
            parts, node = [*kind.parts(thing)], before.get(id(thing))
            if kind.is_container:
                steady = self._same_keys(node, kind, parts) if node else is_constant
                if not (steady and 0 < len(thing) <= MOST_LEAVES) or kind.cls in (set, deque):
                    contents = Contents(kind, tuple(parts))
                    if codes.code(contents) is not None:
                        return kind.packed, [contents]
            if kind.cls in (set, frozenset):
                raise CannotMerge("it keeps a set of things that can change")
            return kind, parts

        def is_node(value: Any) -> bool:
            return codes.code(value) is None

        shape, leaves, _ = split(roots, inside, is_node, codes, given, changed)
        return shape, tuple(map(codes.code, leaves))  # type: ignore[arg-type]

    def _same_keys(self, node: Node, kind: Kind, parts: Sequence[Any]) -> bool:
        keys = slice(kind.keys_from, None, 2)
        now = [(self._codes.code(key),) for key in parts[keys]]
        return node[0] is kind and len(node[1]) == len(parts) and [*node[1][keys]] == now


def packed_leaves(shape: Shape) -> dict[int, int]:
    """For each packed node, the place of its one leaf."""
    found, leaves = dict[int, int](), shape.roots.count(LEAF)
    for place, node in enumerate(shape.nodes):
        if node:
            found |= {place: leaves} if node[0].unpacked else {}
            leaves += node[1].count(LEAF)
    return found


def leaf_count(shape: Shape) -> int:
    return shape.roots.count(LEAF) + sum(node[1].count(LEAF) for node in shape.nodes if node)


def leaf_of(shape: Shape, root: int) -> int | None:
    """The place of the leaf that holds all of that root, if one does."""
    part = shape.roots[root]
    if part == LEAF:
        return shape.roots[:root].count(LEAF)
    return packed_leaves(shape).get(part) if isinstance(part, int) else None
