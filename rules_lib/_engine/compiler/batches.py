"""Running an operation on many rows at once, where its arguments are plain values or containers.

It gives just what running it row by row would, without the cost of taking each result apart.
"""

from itertools import repeat
from operator import is_
from typing import Any

from rules_lib._engine.compiler.operations import Operation
from rules_lib._engine.compiler.order import LOOKS_UP
from rules_lib._engine.state.codes import FALSE, LARGEST, Contents, is_static
from rules_lib._engine.state.kinds import kind_of
from rules_lib._engine.state.shapes import LEAF, Shape, leaf_of

Columns = list[list[int]]


def can_batch(operation: Operation) -> bool:
    is_plain = operation.is_simple and not (operation.cases or operation.compares_identity)
    return is_plain and operation.has_no_side_effects


def _arguments(
    operation: Operation, columns: Columns, shares: bool
) -> tuple[list[Any], dict[int, Any]]:
    """A column of values for each argument, and each container with its earlier contents."""
    codes, given, count = operation.runtime.codes, iter(columns), len(columns[0])
    leaves = [next(given) if code is None else [code] * count for code in operation.constants]
    arguments, nodes, values = list[Any](), dict[int, Any](), codes.values
    for root, part in enumerate(operation.shape.roots):
        if isinstance(part, tuple):
            arguments.append(repeat(codes.value(part[0])))
            continue
        column = leaves[leaf_of(operation.shape, root) or 0]
        if part == LEAF:
            arguments.append([c if c < FALSE else values[c - FALSE] for c in column])
        else:
            if part not in nodes:
                contents = [values[c - FALSE] for c in column]
                made = map(codes.shared, column) if shares else map(Contents.unpacked, contents)
                nodes[part] = [*made], contents
            arguments.append(nodes[part][0])
    return arguments, nodes


def batch(operation: Operation, columns: Columns) -> tuple[int, Columns] | None:
    """The exit that all the rows take and its columns, or None if they must be run one by one."""
    codes, shape = operation.runtime.codes, operation.shape
    kinds = [node[0] for node in shape.nodes if node]
    adds_keys = any(hasattr(kind.cls, "default_factory") for kind in kinds)
    shares = (operation.is_pure or operation.opname in LOOKS_UP) and not adds_keys
    operation.check_sets(columns)
    arguments, nodes = _arguments(operation, columns, shares)
    try:
        results = [*map(operation.function, *arguments)]
    except Exception:
        return None
    finally:
        operation.runtime.check_outside()
    changed = list[Any]()
    for place, (containers, contents) in () if shares else sorted(nodes.items()):
        if place in operation.changes:
            changed.append([*map(codes.packed, containers)])
        elif not all(map(_is_unchanged, containers, contents)):
            return None
    if any(None in column for column in changed):  # A container now holds something mutable.
        return None
    described = [node if n in operation.changes else None for n, node in enumerate(shape.nodes)]
    # An operation such as `+=` gives back the list that it changed.
    if 0 in nodes and changed and all(map(is_, results, nodes[0][0])):
        return operation.exit_for(Shape((0,), (*described,))), changed
    found: Any = [
        r if type(r) is int and -LARGEST < r < LARGEST else codes.code(r) for r in results
    ]
    if None not in found:
        way = operation.exit_for(Shape((LEAF,), (*described,)))
        return None if any(map(is_static, results)) else (way, [found, *changed])
    given = {id(each) for containers, _ in nodes.values() for each in containers}
    kind = kind_of(results[0].__class__)
    is_new = found.count(None) == len(found) and given.isdisjoint(map(id, results))
    if not (is_new and kind and kind.is_container and {*map(type, results)} == {kind.cls}):
        return None
    changed.append([*map(codes.packed, results)])
    if None in changed[-1]:
        return None
    made = Shape((len(described),), (*described, (kind.packed, (LEAF,))))
    return operation.exit_for(made), changed


def _is_unchanged(container: Any, contents: Contents) -> bool:
    parts = (*contents.kind.parts(container),)
    return len(parts) == len(contents.parts) and all(map(is_, parts, contents.parts))
