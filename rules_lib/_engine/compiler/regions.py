"""Regions: a roll and what follows from it, worked out apart from the rest of the state.

In `if dice.roll("d100") <= skill`, only `skill` matters. So the hundred faces are tried once for
each skill, and every state then gets two outcomes in place of a hundred.

A set of registers is an int here, with a bit for each. An update is a new value for part of the
state, such as `hp - blow`.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass

from rules_lib._engine.compiler.graph import (
    Apply,
    BackEdge,
    End,
    Exit,
    Move,
    Node,
    Program,
    Register,
    Track,
    bits,
)


@dataclass(eq=False)
class Region:
    """A part of the graph with one entry, whose outcomes depend only on its `inputs`."""

    entry: Node
    members: set[Node]
    inputs: list[Register]
    exits: list[Exit]
    known: int
    """The registers that its own states may hold: its inputs, and all that it sets."""

    def signature(self) -> Hashable:
        """Equal for two regions, of any case of the rule, only if they have the same outcomes."""
        numbers: dict[object, int] = {}

        def numbered(*things: object) -> tuple[object, ...]:
            return tuple(
                x if type(x) is int else (numbers.setdefault(x, len(numbers)),) for x in things
            )

        def described(node: Node) -> object:
            does = (
                (node.operation, *node.operation.exits) if isinstance(node, Apply) else type(node)
            )
            ways = ((numbered(way.node, *way.targets), way.unordered) for way in node.exits)
            loops = (loop for loop in node.loops if loop not in self.entry.loops)
            kinds = ((numbered(loop), loop.is_counted, loop.is_bounded) for loop in loops)
            return does, numbered(node, *node.sources), tuple(ways), tuple(kinds)

        members = tuple(map(described, sorted(self.members, key=lambda node: node.number)))
        return members, tuple(numbered(way.node, *way.targets) for way in self.exits)


def needs_the_whole_state(node: Node) -> bool:
    return isinstance(node, Track) or (isinstance(node, Apply) and node.operation.chooses)


class Regions:
    def __init__(self, program: Program) -> None:
        self.program = program
        self._found: dict[tuple[Node, Region | None], Region | None] = {}
        self.ways_in = Counter(way.node for node in program.nodes for way in node.exits)
        self.in_loop = defaultdict(list)
        for node in program.nodes:
            for loop in node.loops:
                self.in_loop[loop].append(node)

    def at(self, entry: Node, within: Region | None) -> Region | None:
        if (entry, within) not in self._found:
            self._found[entry, within] = _RegionBuilder(self, entry, within).region()
        return self._found[entry, within]


class _RegionBuilder:
    """Grows a region over nodes that use only its own results, up to any update of the state."""

    def __init__(self, regions: Regions, entry: Node, within: Region | None) -> None:
        self._regions, self._entry, self._within = regions, entry, within
        self._members: set[Node] = set()
        self._arrived: Counter[Node] = Counter()
        self._inputs = self._sets = self._from_inputs = self._updates = 0
        self._state = entry.live & within.known if within else entry.live
        if within and within.inputs and entry is not within.entry:
            self._state |= 1  # Bit 0 is ORIGIN, the outer region's input that a row came from.

    def _unit(self, node: Node) -> list[Node]:
        """The nodes that must join together, which for a loop is all of it. Empty if they can't
        join.
        """
        unit = [node]
        if isinstance(node, Move) and node.enters:
            unit += self._regions.in_loop[node.enters]
            ways = Counter(way.node for each in unit for way in each.exits)
            has_one_way_in = all(ways[each] == self._regions.ways_in[each] for each in unit[1:])
            if not has_one_way_in or bits(node.sources).bit_count() > 1:
                return []
        inside = self._within.members.issuperset(unit) if self._within else True
        stands_alone = isinstance(node, BackEdge | End) or any(map(needs_the_whole_state, unit))
        return unit if inside and not stands_alone else []

    def _effects(self, unit: list[Node]) -> tuple[int, int, int, int]:
        """Four sets of registers: new inputs, those set, those set from inputs, and the updates
        among them.
        """
        targets = [target for node in unit for way in node.exits for target in way.targets]
        sets = bits(targets)
        reads = bits(source for node in unit for source in node.sources) & ~sets
        from_inputs = sets if reads & (~self._sets | self._from_inputs) else 0
        updates = from_inputs & bits(target for target in targets if target.updated)
        return reads & ~(self._sets | self._inputs), sets, from_inputs, updates

    def _take(self, unit: list[Node]) -> None:
        inputs, sets, from_inputs, updates = self._effects(unit)
        self._inputs, self._sets = self._inputs | inputs, self._sets | sets
        self._from_inputs, self._updates = self._from_inputs | from_inputs, self._updates | updates
        self._members.update(unit)
        self._arrived.update(way.node for node in unit for way in node.exits)
        for node in [node for node in self._arrived if node in self._members]:
            del self._arrived[node]

    def _is_worth_taking(self, unit: list[Node]) -> bool:
        """Whether those nodes need no new input, or use a roll with only part of the state."""
        node, (inputs, _, _, updates) = unit[0], self._effects(unit)
        # After an update, states that merge would be kept apart through the next roll.
        if (node.forks or unit[1:]) and node.live & self._updates:
            return False
        is_pending = node.live & self._sets & ~self._updates
        return not inputs or bool(
            is_pending and not updates and self._inputs | inputs != self._state
        )

    def region(self) -> Region | None:
        unit = self._unit(self._entry)
        # A rule's opening loop is a region by itself, so cases that differ after it can share it.
        is_opening = bool(unit[1:]) and not (self._state or self._within)
        if not unit or (self._effects(unit)[0] == self._state and not is_opening):
            return None
        refused = set[Node]()
        self._take(unit)
        while not is_opening and (
            ready := [
                node
                for node, ways in self._arrived.items()
                if ways == self._regions.ways_in[node] and node not in refused
            ]
        ):
            node = min(ready, key=lambda each: each.number)
            if (unit := self._unit(node)) and self._is_worth_taking(unit):
                self._take(unit)
            else:
                refused.add(node)
        if len(self._members) == 1:
            return None
        among = self._regions.program.among
        exits = [Exit(tuple(among(node.live & self._sets)), node) for node in self._arrived]
        return Region(
            self._entry, self._members, among(self._inputs), exits, self._inputs | self._sets
        )
