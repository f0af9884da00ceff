"""The engine's odds of a rule, and the same odds found the slow way, which shares none of it."""

import linecache
from collections import defaultdict
from fractions import Fraction
from itertools import count, product
from textwrap import dedent

import pytest

from rules_lib._engine.engine import FEW_UNSAFE_PATHS, Engine
from rules_lib._engine.limits import CannotMerge

_numbers = count()


def written(source):
    """The names that it defines. Its lines can be read back, as those of a notebook's cell can."""
    source, file = dedent(source), f"<rule {next(_numbers)}>"
    linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
    names = {"__name__": "__main__"}
    exec(compile(source, file, "exec"), names)
    return names


def finished(job):
    while True:
        try:
            next(job)
        except StopIteration as end:
            return end.value


class Witnessed(Engine):
    """Falling back on every path gives right answers too, and so would hide a fault in merging."""

    doubt = ""

    def _play_trials(self):
        yield from super()._play_trials()
        self._paths = max(self._paths, FEW_UNSAFE_PATHS + 1)

    def _merged(self):
        try:
            return (yield from super()._merged())
        except CannotMerge as doubt:
            self.doubt = str(doubt)
            raise


def worked_out(rule, memory=None, **inputs):
    """What was found, and why states weren't merged if they weren't. True and 1 are kept apart."""
    engine = Witnessed(rule, inputs, repr, memory)
    return finished(engine.odds()), engine.doubt


class TooManyPaths(BaseException):
    pass


class _Odometer:
    """Each roll is a wheel, and the last one turns fastest."""

    def __init__(self):
        self.wheels, self.place, self.chance = [], 0, Fraction(1)

    def _one_of(self, options):
        if self.place == len(self.wheels):
            self.wheels.append([0, len(options)])
        result, chance = options[self.wheels[self.place][0]]
        self.place, self.chance = self.place + 1, self.chance * chance
        return result

    def _throws(self, throw, read):
        number, sides = (int(part or 1) for part in throw.split("d"))
        odds = defaultdict(Fraction)
        for faces in product(range(1, sides + 1), repeat=number):
            odds[read(faces)] += Fraction(1, sides**number)
        return self._one_of([*odds.items()])

    def roll(self, throw, purpose=""):
        return self._throws(throw, sum)

    def pool(self, throw, purpose=""):
        return self._throws(throw, lambda faces: tuple(sorted(faces, reverse=True)))

    def pick(self, options, purpose=""):
        weights = options.values() if isinstance(options, dict) else [1] * len(options)
        shares = [Fraction(weight, sum(weights)) for weight in weights]
        return self._one_of([*zip(options, shares, strict=True)])

    def turn(self):
        while self.wheels and self.wheels[-1][0] + 1 == self.wheels[-1][1]:
            self.wheels.pop()
        if self.wheels:
            self.wheels[-1][0] += 1
        self.place, self.chance = 0, Fraction(1)
        return bool(self.wheels)


def every_path(rule, most=20_000):
    odds, dice = defaultdict(Fraction), _Odometer()
    for _ in range(most):
        result = repr(rule(dice))
        odds[result] += dice.chance
        if not dice.turn():
            return odds
    raise TooManyPaths


def close_to(odds):
    return pytest.approx({result: float(chance) for result, chance in odds.items()}, abs=1e-11)
