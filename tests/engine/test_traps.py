"""Rules in which two states look alike, and aren't. Each must get the odds of its every path."""

import copy
import heapq
from collections import Counter, OrderedDict, defaultdict, deque
from dataclasses import dataclass, field, replace
from enum import Enum, IntEnum
from fractions import Fraction
from functools import cache, cached_property, partial
from itertools import cycle
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
import pytest
from proving import close_to, every_path, worked_out

MERGED, PLAYED = [], []


def merged(rule):
    MERGED.append(rule)
    return rule


def played(rule):
    """The engine is free to play its paths."""
    PLAYED.append(rule)
    return rule


@dataclass
class Car:
    hp: int = 3
    dents: list = field(default_factory=list)

    @cached_property
    def first_hp(self):
        return self.hp

    def hit(self, dice):
        self.hp -= dice.roll("d2")
        return self.hp


@dataclass(frozen=True, slots=True)
class Place:
    gap: int


class Pair(NamedTuple):
    near: int
    dents: list


class Gear(Enum):
    LOW, HIGH = 1, 2


class Band(IntEnum):
    SLOW, FAST = 1, 2


class Driver:
    made = 0

    def __init__(self, dice):
        self.dice, self.__luck = dice, 0
        Driver.made += 1

    @property
    def nerve(self):
        self.__luck += self.dice.roll("d2")
        return self.__luck


class Racer(Car):
    def hit(self, dice):
        return super().hit(dice) - dice.roll("d2")


@merged
def one_list_or_two_equal_ones(dice):
    mine = [0]
    yours = mine if dice.roll("d2") == 1 else [0]
    mine[0] += dice.roll("d3")
    return yours


@merged
def a_helper_makes_two_things_one(dice):
    def maybe_share(dice, one, other):
        if dice.roll("d2") == 1:
            one.dents = other.dents

    a, b = Car(), Car()
    maybe_share(dice, a, b)
    b.dents.append(dice.roll("d2"))
    return a


@merged
def equal_numbers_of_different_kinds(dice):
    n = dice.pick([1, True, 1.0, Fraction(1), Band.SLOW, 0.0, -0.0])
    held = (n,), {n: 0}, frozenset([n])
    dice.roll("d2")
    return held


@merged
def the_order_of_a_dict(dice):
    seen = {}
    for _ in range(3):
        seen[dice.roll("d3")] = 0
    return next(iter(seen)), seen.popitem()


@played
def the_order_of_a_set(dice):
    seen = set()
    for _ in range(2):
        seen.add(dice.pick([0, 8, 16]))
    return [*seen]


@merged
def a_set_of_what_has_been_seen(dice):
    seen = set()
    for _ in range(4):
        seen.add(dice.roll("d4"))
    return len(seen)


@merged
def a_set_of_names(dice):
    broken = set()
    for _ in range(3):
        broken.add(dice.pick([f"part {n}" for n in range(12)]))
    return len(broken)


@merged
def an_argument_that_is_made_and_kept_on_the_way_in(dice):
    cars, spare = defaultdict(Car), {}
    for name in "aba":
        cars[name].hit(dice)
        spare.setdefault(name, Car()).hit(dice)
    return [*cars.values()], spare


@merged
def a_loop_over_items_beside_a_closure(dice):
    def hit():
        return dice.roll("d2")

    total = 0
    for key, value in {1: 2, 3: 4}.items():
        total += key * hit() + value
    return total


@merged
def a_range_that_is_numbered(dice):
    total = 0
    for place, n in enumerate(range(3, 6)):
        total += place * n * dice.roll("d2")
    return total


GRIP = np.array([0, 2, 5])


@played
def an_array_outside(dice):
    GRIP[0] = dice.roll("d2")
    return int(GRIP[dice.roll("d3") - 1] + GRIP[0])


@merged
def other_collections(dice):
    last, counts, lists, order = deque(maxlen=2), Counter(), defaultdict(list), OrderedDict(a=0)
    heap, box = [], SimpleNamespace(n=0)
    for _ in range(3):
        n = dice.roll("d3")
        last.append(n)
        counts[n] += 1
        lists[n % 2].append(n)
        order[n] = 0
        order.move_to_end("a", last=n > 1)
        heapq.heappush(heap, n)
        box.n += n
    return last, counts.most_common(), lists, order, heap, box


@merged
def a_loop_over_a_counter(dice):
    total = 0
    for face, times in Counter(dice.pool("3d2")).items():
        total += face * times * dice.roll("d2")
    return total


@played
def an_iterator_inside_something(dice):
    turns = SimpleNamespace(left=iter([1, 2, 3]))
    total = next(turns.left)
    total += dice.roll("d2")
    return total + 10 * next(turns.left)


@played
def a_list_that_shrinks_and_grows_under_its_loop(dice):
    cars, total = [1, 2, 3], 0
    for car in cars:
        if car == 2:
            cars.clear()
            total += dice.roll("d2")
            cars += [10, 20, 30]
        total += car
    return total


@merged
def removing_from_a_list_in_its_loop(dice):
    cars = [1, 2, 3, 4]
    for car in cars:
        if dice.roll("d2") == 1:
            cars.remove(car)
    return cars


@played
def turns_that_cycle(dice):
    turns, total = cycle([1, 10]), 0
    for _ in range(3):
        total += next(turns) * dice.roll("d2")
    return total


@played
def a_generator_that_is_used_later(dice):
    bonus = 0
    rolls = (dice.roll("d2") + bonus for _ in range(2))
    bonus = dice.roll("d3")
    return sum(rolls)


@played
def a_generator_function(dice):
    def shots():
        while True:
            yield dice.roll("d2")

    gun = shots()
    return next(gun) + 10 * next(gun)


@merged
def lambdas_see_the_last_value(dice):
    later = []
    for _ in range(2):
        n = dice.roll("d3")
        later.append(lambda first=n: 10 * first + n)  # noqa: B023
    return [each() for each in later]


@merged
def a_closure_that_outlives_its_maker(dice):
    def counter(dice):
        n = dice.roll("d2")

        def add():
            nonlocal n
            n += dice.roll("d2")
            return n

        return add

    one, other = counter(dice), counter(dice)
    return one(), other(), one()


@merged
def a_bound_method_and_a_partial(dice):
    car = Car()
    note, hit = car.dents.append, partial(car.hit, dice)
    note(hit())
    note(hit())
    return car


@merged
def a_target_is_read_before_the_call_that_changes_it(dice):
    car = Car()
    car.hp += car.hit(dice)
    return car.hp + car.hit(dice) + car.hp


@merged
def one_roll_used_twice(dice):
    a = dice.roll("d3")
    b = a
    c = dice.roll("d3")
    return a - b, c * a


@merged
def a_total_that_turns_out_to_be_a_list(dice):
    kept = total = 0 if dice.roll("d2") == 1 else []
    for _ in range(2):
        total += dice.roll("d2") if kept == 0 else [dice.roll("d2")]
    return kept, total


@merged
def floats_added_in_order(dice):
    return sum(dice.pick([0.1, 0.2, 1e16, -1e16]) for _ in range(3))


@merged
def the_first_of_equals_is_the_largest(dice):
    return max(dice.pick([1, True, 1.0]) for _ in range(2))


@merged
def the_first_of_equals_in_a_pool(dice):
    return max(1 if face == 3 else face > 1 for face in dice.pool("2d3"))


@merged
def an_option_is_worked_out_before_the_items(dice):
    car = Car()
    return sorted((car.hit(dice) for _ in range(2)), reverse=car.hp == 3)


@merged
def any_stops_rolling(dice):
    car = Car()
    return any(car.hit(dice) < 2 for _ in range(3)), car.hp


@merged
def a_print_that_changes_something(dice):
    cars = [1, 2, 3, 4, 5]
    print(1 < dice.roll("d2") < cars.pop(), dice.roll("d2") > 1 and cars.pop())
    return cars


@merged
def a_list_of_rolls_that_a_case_replaces(dice):
    rolls = []
    rolls.append(dice.roll("d2"))
    match [dice.roll("d3"), 2]:
        case [3, *rolls]:
            pass
    kept = max(rolls)
    match [dice.roll("d3"), 0]:
        case [*rolls]:
            rolls.append(dice.roll("d2"))
    return kept, sorted(rolls)


@merged
def records(dice):
    place, pair, gear = Place(0), Pair(0, []), Gear.LOW
    for _ in range(3):
        place = replace(place, gap=place.gap + dice.roll("d2"))
        pair = pair._replace(near=place.gap % 2)
        pair.dents.append(pair.near)
        gear = Gear.HIGH if gear is Gear.LOW and pair.near else dice.pick([*Gear])
    return place, pair, gear


@merged
def copies_and_cached_properties(dice):
    car = Car()
    if dice.roll("d2") == 1:
        car.dents.append(car.first_hp)
    twin = dice.pick([copy.copy, copy.deepcopy])(car)
    twin.hit(dice)
    car.dents.append(0)
    return twin.first_hp, twin.dents


@merged
def a_list_that_holds_itself(dice):
    ring = [0]
    ring.append(ring)
    ring[1][0] += dice.roll("d2")
    ring[1][1][0] += dice.roll("d2")
    return ring[0]


@played
def dice_kept_in_an_object(dice):
    Driver.made = 0
    driver = Driver(dice)
    for _ in range(2):
        if driver.nerve > 2:
            driver = Driver(dice)
    return driver.nerve, Driver.made


@merged
def a_method_that_uses_super(dice):
    racer = Racer()
    return racer.hit(dice) + racer.hit(dice)


def _stalls(dice, car):
    if car.hit(dice) < 1:
        raise ValueError


@merged
def an_error_that_is_caught(dice):
    car, stalls = Car(), 0
    for _ in range(3):
        try:
            _stalls(dice, car)
        except ValueError:
            stalls += 1
    return stalls, car.hp


@played
def finally_after_a_return(dice):
    dents = []
    try:
        return dents, dice.roll("d2")
    finally:
        dents.append(dice.roll("d2"))


@played
def equal_things_told_apart_by_id(dice):
    one = (dice.roll("d2"), 0)
    other = dice.pick([one, (one[0], 0)])
    dice.roll("d2")
    return id(one) == id(other)


@merged
def equal_tuples_told_apart_by_is(dice):
    one = (dice.roll("d2"), 0)
    other = dice.pick([one, (one[0], 0)])
    dice.roll("d2")
    return one is other


def _remembers(dice, seen=[]):  # noqa: B006
    seen.append(dice.roll("d2"))
    return sum(seen) if len(seen) < 3 else seen.clear()


@merged
def a_default_that_changes(dice):
    return [_remembers(dice) for _ in range(3)]


def _counts(dice):
    _counts.total += dice.roll("d2")
    return _counts.total


@played
def an_attribute_of_a_function(dice):
    _counts.total = 0
    return _counts(dice) * _counts(dice)


@cache
def _once(dice):
    return dice.roll("d3")


@played
def a_cached_roll(dice):
    _once.cache_clear()
    return _once(dice) - _once(dice) + dice.roll("d2")


class Lamp(Enum):
    ONLY = 1

    def __init__(self, _):
        self.flashes = 0


@played
def an_enum_member_that_changes(dice):
    Lamp.ONLY.flashes = dice.roll("d3")
    dice.roll("d2")
    return Lamp.ONLY.flashes + dice.roll("d20")


@played
def a_rare_change_outside(dice):
    _counts.total = 0
    if dice.roll("d100") == 37:
        _counts.total = 5
    return dice.roll("d2") + _counts.total


@merged
def a_tail_call_swaps_its_arguments(dice, a=0, b=10, left=3):
    if not left:
        return a, b
    return a_tail_call_swaps_its_arguments(dice, b, a + dice.roll("d2"), left=left - 1)


def formula(test, bonus, rolled):
    """Its variables have the same names as its callers'."""
    hits = 0 if test > 3 else 1 + bonus
    rolled = rolled - hits
    return max(0, rolled)


def formula_that_calls(first, change, last):
    before = len(first)
    after = change(first)
    return before * 100 + after * 10 + len(last)


@merged
def formula_keeps_its_variables_and_their_order(dice):
    hits, rolled = dice.roll("d2"), 0
    for test in range(2):
        rolled += formula(dice.roll("d4"), (hits := hits + test), dice.roll("d3") + hits)
    return hits, rolled, hits > 2 and formula(hits, rolled, formula(1, 0, dice.roll("d4")))


@merged
def formula_means_its_own_max(dice):
    max = min
    return formula(dice.roll("d4"), 1, dice.roll("d4")), max(1, 2)


def grow(things):
    things.append(0)
    return len(things)


@merged
def formula_is_lent_one_list_twice(dice):
    things = [0] * dice.roll("d3")
    return formula_that_calls(things, grow, things), len(things)


@merged
def a_list_keeps_its_order_when_an_object_joins_it(dice):
    queue = []
    for _ in range(3):
        queue.append(dice.roll("d3"))
    queue.append(Car())
    return queue[0]


@merged
def order_that_is_read_through_an_alias(dice):
    car = Car()
    for _ in range(3):
        car.dents.append(dice.roll("d3"))
    dents = car.dents
    return any(dent > car.dents[0] for dent in dents)


@played
def a_step_that_is_there_only_to_fail(dice):
    rolls = [n for n in dice.pool("2d3") if n > 1]
    try:
        max(rolls)
        return 1
    except ValueError:
        return 0


class Turnover(Exception):
    pass


def _dodges(dice, rerolls):
    if dice.roll("d3") == 1:
        if not rerolls:
            raise Turnover("tripped")
        rerolls.pop()


@merged
def an_error_of_its_own_that_ends_a_turn(dice):
    rerolls, squares = ["team"], 0
    try:
        for _ in range(4):
            _dodges(dice, rerolls)
            squares += 1
    except Turnover:
        return squares
    return 10 + len(rerolls)


@merged
def a_loop_over_the_different_faces(dice):
    faces = [dice.pick([0, 8, 16]) for _ in range(3)]
    total = 0
    for face in set(faces):
        total = 2 * total + face + dice.roll("d2")
    return total, max(set(faces), key=faces.count)


def _rarely(dice, result):
    """The judge's random plays then seldom see the result, and can't make up for a wrong merge."""
    return result if dice.roll("d60") == 17 else 0


@played
def the_winner_of_two_equal_pools(dice):
    first, second = dice.pool("2d3"), dice.pool("2d3")
    return (first if sum(first) > sum(second) else second) is first


@played
def every_pool_but_the_best(dice):
    pools = [dice.pool("2d2") for _ in range(dice.roll("d3"))]
    best = max(pools)
    return _rarely(dice, len([pool for pool in pools if pool is not best]))


@played
def the_winner_of_two_equal_floats(dice):
    first, second = dice.roll("d12") / 2, dice.roll("d12") / 2
    return _rarely(dice, (first if first > second else second) is first)


class Villager:
    bite = 1


class Werewolf(Villager):
    bite = 5


@played
def a_change_of_class(dice):
    villager = Villager()
    if dice.roll("d20") == 13:
        villager.__class__ = Werewolf
    return _rarely(dice, villager.bite)


@played
def an_attribute_on_a_counter(dice):
    bag = Counter()
    if dice.roll("d20") == 13:
        bag.cursed = True
    return _rarely(dice, hasattr(bag, "cursed"))


@played
def an_attribute_on_an_inner_function(dice):
    def spell():
        spell.used = True

    if dice.roll("d20") == 13:
        spell()
    return _rarely(dice, hasattr(spell, "used"))


@merged
def a_partial_whose_keywords_change(dice):
    make = partial(SimpleNamespace, hp=1)
    make.keywords["hp"] = dice.roll("d20")
    return _rarely(dice, make().hp)


@pytest.mark.parametrize("rule", MERGED + PLAYED, ids=lambda rule: rule.__name__)
def test_the_odds_are_those_of_every_path(rule):
    found, doubt = worked_out(rule)
    assert not found.sample
    assert found.weights == close_to(every_path(rule))
    assert not doubt or (rule in PLAYED and "its steps" not in doubt)
