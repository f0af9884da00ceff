"""Counts the ways in which each total or pool of some dice can come up."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cache, lru_cache
from itertools import accumulate, pairwise
from typing import Any

from rules_lib.dice.notation import SIGNS, Notation, Part, dice_in, notation, pool_terms
from rules_lib.dice.terms import Term
from rules_lib.dice.throws import Faces, Reading, Throw
from rules_lib.dice.ways import MOST_LISTED, TooLarge, Ways, Weight

# Limits on the steps of work for joining two parts, for keeping dice and for exploding them.
MOST_PAIRS, MOST_KEEPING, MOST_EXPLODING = 2_000_000, 20_000_000, 3_000_000
# Exploding dice are followed until less than one chance in this many is left out.
RAREST = 10**13

Counts = Mapping[int, int]


def _one_die(term: Term) -> tuple[Counts, int]:
    """The ways to each face on which a die stops, and the ways in all, explosions included."""
    sides, rerolled = term.die.sides, term.rerolled
    if term.once:
        return {f: len(rerolled) + sides * (f not in rerolled) for f in term.faces}, sides**2
    return dict.fromkeys(term.last_faces, 1), sides - len(rerolled)


def _scores(term: Term, faces: Iterable[tuple[int, int]], least: int = 0) -> list[int]:
    """The ways to each score, from `least` up."""
    ways = Counter[int]()
    for face, n in faces:
        ways[term.score(face)] += n
    return [ways[score] for score in range(least, max(ways) + 1)]


def _with_dice(ways: list[int], die: list[int], number: int = 1) -> list[int]:
    """The ways to each total after adding some dice.

    Neighbouring faces are mostly as likely as each other. So this convolves with the few steps
    between them, and takes a running sum.
    """
    steps = [(at, b - a) for at, (a, b) in enumerate(pairwise([0, *die, 0])) if a != b]
    for _ in range(number):
        changes = [0] * (len(ways) + len(die))
        for at, step in steps:
            span = slice(at, at + len(ways))
            changes[span] = [old + step * n for old, n in zip(changes[span], ways, strict=True)]
        ways = [*accumulate(changes[:-1])]
    return ways


@cache
def totals(throw: Throw) -> Mapping[int, int]:
    """In how many ways each total of plain dice can come up. This is faster than `_with_dice`."""
    ways, none = [1], [0] * (throw.sides - 1)
    for _ in range(throw.number):
        # With one more die, a total is reached from any of the `sides` totals before it.
        below = list(accumulate([0, *none, *ways, *none]))
        ways = [high - low for low, high in zip(below, below[throw.sides :], strict=False)]
    return dict(enumerate(ways, throw.number))


def _exploded(term: Term, ends: list[int], rarest: int) -> tuple[list[int], int]:
    """The ways to each total of exploding dice, and the ways in all.

    `ends` has the ways to each total of the faces on which the dice stop. The explosions before
    that are a negative binomial series, which is cut off once less than 1 in `rarest` is left.
    """
    (number, sides), exploding = term.die, len(term.exploding)
    extra = _scores(term, ((face, 1) for face in term.exploding))
    stopping = (sides - exploding) ** number
    orders, whole, reached = [1], sides**number, stopping
    while (whole - reached) * rarest >= whole:
        if len(orders) * (len(ends) + len(orders) * sides) > MOST_EXPLODING:
            raise TooLarge(f"{term} explodes too often")
        more = len(orders)
        orders.append(math.comb(number + more - 1, more))
        whole, reached = whole * sides, reached * sides + orders[-1] * exploding**more * stopping
    ways = [orders[-1] * n for n in ends]
    for fewer, order in enumerate(reversed(orders[:-1]), 1):
        ways, weight = _with_dice(ways, extra), order * sides**fewer
        ways[: len(ends)] = [old + weight * n for old, n in zip(ways, ends, strict=False)]
    return ways, whole


def _kept(term: Term, die: Counts, whole: int) -> Counts:
    """The ways to each total of the kept dice.

    This is dynamic programming over the faces, best first, choosing how many dice show each.
    """
    number, kept = term.die.number, term.kept
    digits = 1 + whole.bit_length() * number // 2_000  # Very long numbers are slower to multiply.
    if len(die) ** min(kept, 2) * kept**3 * digits > MOST_KEEPING:
        raise TooLarge(f"{term} has too many ways to keep its dice")
    # For each number of dice that show a better face, the ways to each of their totals.
    better = [defaultdict[int, int](int) for _ in range(kept + 1)]
    better[0][0], worse = 1, sum(die.values())
    for face in sorted(die, reverse=term.highest):
        ways, score = die[face], term.score(face)
        worse -= ways
        for placed in reversed(range(kept)):
            left, wanted = number - placed, kept - placed
            showing = [math.comb(left, n) * ways**n for n in range(wanted)]
            too_few = sum(some * worse ** (left - n) for n, some in enumerate(showing))
            showing.append((ways + worse) ** left - too_few)
            for n in range(1, wanted + 1):
                after, gain, weight = better[placed + n], n * score, showing[n]
                for total, so_far in better[placed].items():
                    after[total + gain] += so_far * weight
    return dict(better[kept])


@lru_cache(maxsize=256)
def _thrown(term: Term, rarest: int) -> tuple[Counts, int]:
    """The ways to each total of one term, and the ways in all."""
    number = term.die.number
    if not term.kept:
        return {0: 1}, 1
    die, whole = _thrown(term.summed(1), rarest * number) if term.compounds else _one_die(term)
    if term.kept < number:
        return _kept(term, die, whole), whole**number
    if term.compounds and not term.counts:
        return _thrown(term.summed(number), rarest)
    least = min(map(term.score, die))
    ways, whole = _with_dice([1], _scores(term, die.items(), least), number), whole**number
    if term.explodes and not term.compounds:
        ways, whole = _exploded(term, ways, rarest)
    return {total: n for total, n in enumerate(ways, least * number) if n}, whole


def counted(read: Notation, most_pairs: int = MOST_PAIRS) -> tuple[Counts, int]:
    """The ways to each total, and the ways in all."""
    rarest = RAREST * max(1, sum(bool(term.explodes) for term in read.terms))

    def count(part: Part) -> tuple[Counts, int]:
        if isinstance(part, int):
            return {part: 1}, 1
        if isinstance(part, Term):
            return _thrown(part, rarest)
        (these, of_these), (those, of_those) = count(part.left), count(part.right)
        if part.sign == "/" and 0 in those:
            raise read.divides_by_0()
        if len(these) * len(those) > most_pairs:
            raise TooLarge(f"{read} has too many possible totals")
        counts, work = Counter[int](), SIGNS[part.sign]
        for a, m in these.items():
            for b, n in those.items():
                counts[work(a, b)] += m * n
        return counts, of_these * of_those

    return count(read.whole)


@lru_cache(maxsize=512)
def _totals(read: Notation) -> Ways:
    counts, whole = counted(read)
    values = tuple(sorted(counts))
    return Ways(values, tuple(counts[value] for value in values), whole)


def totals_of(given: str | Throw) -> Ways:
    """The ways to each total of some notation, from the lowest total to the highest."""
    return _totals(notation(given))


def every_pool(number: int, die: Mapping[int, int]) -> dict[Faces, int]:
    """The ways to each pool of like dice, given the ways to each face. Highest faces come first."""
    faces = sorted(die, reverse=True)
    lowest, found = faces.pop(), {}
    ends = [((lowest,) * left, die[lowest] ** left) for left in range(number + 1)]

    def fill(pool: Faces, ways: int, left: int, start: int) -> None:
        for after, face in enumerate(faces[start:], start + 1):
            found[pool + (face,) * left] = ways * die[face] ** left
            for n in range(left - 1, 0, -1):
                fill(
                    pool + (face,) * n, ways * math.comb(left, n) * die[face] ** n, left - n, after
                )
        found[pool + ends[left][0]] = ways * ends[left][1]

    fill((), 1, number, 0)
    return found


def as_read(every: Mapping[Faces, int], reads: Reading) -> dict[Faces, int]:
    """Merge the pools for which `reads` gives the same, keeping the one with the lowest total.

    The result runs from the lowest total to the highest.
    """
    in_order = sorted(every, key=sum)
    if reads is tuple:
        return {faces: every[faces] for faces in in_order}
    firsts: dict[Hashable, Faces] = {}
    ways: Counter[Faces] = Counter()
    for faces in in_order:
        ways[firsts.setdefault(reads(faces), faces)] += every[faces]
    return ways


@lru_cache(maxsize=64)
def pools(throw: Throw, reads: Reading = tuple) -> Mapping[Faces, int]:
    """In how many ways each pool of plain dice can come up, in the order of `as_read`."""
    return as_read(every_pool(throw.number, dict.fromkeys(range(1, throw.sides + 1), 1)), reads)


def _group(term: Term) -> tuple[Mapping[Faces, int], int]:
    """The ways to each pool of one term's dice, and the ways in all."""
    number, (die, whole) = term.die.number, _one_die(term)
    if (different := math.comb(number + len(die) - 1, number)) > MOST_LISTED:
        many = f"{different:,}" if different < 10**12 else "over a trillion"
        raise TooLarge(f"{term} has {many} different pools")
    return every_pool(number, die), whole**number


@lru_cache(maxsize=64)
def _pools(terms: tuple[Term, ...], reads: Reading) -> Ways:
    too_many = TooLarge(f"{' + '.join(map(str, terms))} has too many different pools")
    every, whole = _group(terms[0])
    for group, of_group in map(_group, terms[1:]):
        if len(every) * len(group) > MOST_PAIRS:
            raise too_many
        mixed = defaultdict[Faces, int](int)
        for these, m in every.items():
            for those, n in group.items():
                mixed[tuple(sorted(these + those, reverse=True))] += m * n
            if len(mixed) > MOST_LISTED:
                raise too_many
        every, whole = mixed, whole * of_group
    counts = as_read(every, reads)
    return Ways(tuple(counts), tuple(counts.values()), whole)


def pools_of(given: str | Throw, reads: Reading = tuple) -> Ways:
    """The ways to each pool of some notation, with its faces highest first. See `as_read`."""
    return _pools(pool_terms(given), reads)


def ways_of(given: str | Throw, reads: Reading | None) -> Ways:
    """The ways to each total of some notation, or to each pool if `reads` is given."""
    return pools_of(given, reads) if reads else totals_of(given)


def scored_pools(given: str, score: Callable[[int], Any]) -> Ways | None:
    """One pool for each sum of its dice's scores. None unless the scores are whole numbers."""
    sums: dict[int, tuple[Faces, Weight]] = {0: ((), 1)}
    whole: Weight = 1
    for die in dice_in(given):
        faces, before, sums = pools_of(die), sums, {}
        scores = [score(face) for (face,) in faces.values]
        if any(type(each) is not int for each in scores):
            return None
        for total, (pool, m) in before.items():
            for face, n, more in zip(faces.values, faces.ways, scores, strict=True):
                first, ways = sums.get(total + more, (pool + face, 0))
                sums[total + more] = first, ways + m * n
        whole *= faces.whole
    pools = [tuple(sorted(pool, reverse=True)) for pool, _ in sums.values()]
    return Ways(pools, [ways for _, ways in sums.values()], whole)
