"""Liveness analysis: which registers a later node may read, and whether it may need their order.

Only live registers are part of a state, so two plays that differ in nothing else are merged.
"""

from rules_lib._engine.compiler.graph import Apply, Exit, Move, Node, Program, bits
from rules_lib._engine.compiler.primitives import REMOVABLE, SKIPPABLE
from rules_lib._engine.state.shapes import packed_leaves


def _is_removable(node: Node) -> bool:
    """Whether the node has no effect but to set its targets, so it can go if they are dead."""
    if not isinstance(node, Apply) or len(node.exits) > 1 or node.is_in_a_try:
        return False
    operation = node.operation
    # `+=` on a list changes it, though it may not have been seen to yet.
    is_removable = operation.function in (SKIPPABLE | {len} if operation.shape.nodes else REMOVABLE)
    return is_removable and not (operation.rolls or operation.changes)


def _packed(node: Node, place: int) -> list[int]:
    """The places among an exit's targets of the contents of containers."""
    return [*packed_leaves(node.operation.exits[place]).values()] if isinstance(node, Apply) else []


def _reads(node: Node, ordered: dict[Node, int], packed: dict[Exit, list[int]]) -> tuple[int, int]:
    """The registers that it reads, and those whose order it needs."""
    if isinstance(node, Move):
        (way,) = node.exits
        pairs = [*zip(node.sources, way.targets, strict=True)]
        needs = (way.node.live, ordered.get(way.node, 0))
        return tuple(bits(s for s, target in pairs if target.bit & mask) for mask in needs)  # type: ignore[return-value]
    if not isinstance(node, Apply):
        return bits(node.sources), bits(node.sources)
    if _is_removable(node) and not bits(node.exits[0].targets) & node.exits[0].node.live:
        return 0, 0
    operation = node.operation
    # Only a packed result can be sorted, so any other keeps the order that it was given.
    keeps_it = any(n and not n[0].unpacked for shape in operation.exits for n in shape.nodes)
    passes_it_on = operation.carries_order and (
        keeps_it
        or any(
            way.targets[place].bit & ordered.get(way.node, 0)
            for way in node.exits
            for place in packed[way]
        )
    )
    leaves = (place for place, code in enumerate(operation.constants) if code is None)
    seen = (
        s
        for s, leaf in zip(node.sources, leaves, strict=True)
        if passes_it_on or leaf not in operation.order_blind
    )
    return bits(node.sources), bits(seen)


def pruned(program: Program) -> Program:
    """Dead-code elimination: sets each node's `live`, and drops those whose work nothing uses."""
    nodes = sorted(program.nodes, key=lambda node: node.position)
    ordered: dict[Node, int] = {}
    packed = {way: _packed(node, n) for node in nodes for n, way in enumerate(node.exits)}
    sets = {way: bits(way.targets) for way in packed}
    converged = False
    while not converged:
        converged = True
        for node in reversed(nodes):
            live, in_order = _reads(node, ordered, packed)
            for way in node.exits:
                live |= way.node.live & ~sets[way]
                in_order |= ordered.get(way.node, 0) & ~sets[way]
            if (live, in_order) != (node.live, ordered.get(node, 0)):
                node.live, ordered[node], converged = live, in_order, False
    dead: dict[Node, Node] = {}
    for node in nodes:
        for way in node.exits:
            way.unordered = tuple(
                n for n in packed[way] if not way.targets[n].bit & ordered.get(way.node, 0)
            )
        if isinstance(node, Move):
            (way,) = node.exits
            pairs = [
                p for p in zip(node.sources, way.targets, strict=True) if p[1].bit & way.node.live
            ]
            node.sources, way.targets = tuple(s for s, _ in pairs), tuple(t for _, t in pairs)
        is_plain = (isinstance(node, Move) and not node.enters) or _is_removable(node)
        if is_plain and not bits(node.exits[0].targets) & node.exits[0].node.live:
            dead[node] = node.exits[0].node
    program.nodes = [node for node in nodes if node not in dead]
    for number, node in enumerate(program.nodes):
        node.number = number
    for way in (program.start, *packed):
        while way.node in dead:
            way.node = dead[way.node]
    return program
