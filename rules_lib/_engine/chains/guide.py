"""A simple guide to one choice: what to take, by bands of one or two of the designer's variables.

It is fitted to lose little against best play. What it does lose is then worked out exactly.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from rules_lib._engine.chains.arrays import Array, spans
from rules_lib._engine.chains.choice_points import ChoicePoint, Variable
from rules_lib._engine.limits import Task

MOST_BANDS = {1: (12,), 2: (8, 6)}
"""The most bands in a guide's rows and columns, by how many variables it has."""
MOST_STEPS = {1: 200, 2: 50}
"""How finely a number is cut up before its bands are found."""
MOST_OPTIONS, MOST_LISTED, MOST_PAIRED, MOST_FITTED = 12, 3, 6, 20_000
SLIGHT, CLEARLY_LESS = 0.002, 0.8
"""A band must save SLIGHT of what is at stake. Another variable must cut the loss to CLEARLY_LESS.
"""


class Axis(NamedTuple):
    name: str
    fact: Variable
    firsts: Array
    """The index among the variable's values at which each band begins."""

    def bands(self, situations: Array | slice) -> Array:
        return self.firsts.searchsorted(self.fact.which[situations], "right") - 1


class Guide(NamedTuple):
    axes: list[Axis]
    lists: Array
    """For each cell, row by row: options in order of preference, and then -1s."""
    loss: float
    """An estimate of its regret against best play, for comparing guides."""

    @property
    def awkwardness(self) -> tuple[int, int]:
        """Of two variables that do as well, one that always has a value is easier to go by.

        After that, the one with fewer values is likelier to be the cause.
        """
        values = [axis.fact.values for axis in self.axes]
        return sum(each[-1] is None for each in values), sum(map(len, values))

    def offers(self, point: ChoicePoint) -> Array:
        """Whether it takes each offer. With none of its list on offer, it takes the first."""
        cells = _cells(self.axes, np.arange(len(point.counts)))[point.situation]
        rank = np.full(len(cells), MOST_LISTED + 1)
        rank[point.starts] = MOST_LISTED
        for place in reversed(range(MOST_LISTED)):
            rank[self.lists[cells, place] == point.option] = place
        return rank == np.minimum.reduceat(rank, point.starts)[point.situation]  # type: ignore[no-any-return]

    def cells(self, point: ChoicePoint) -> list[list[int | None]]:
        """The options that each cell comes to take. None is for the first on offer."""
        taken = self.offers(point) & point.is_open[point.situation]
        cells = _cells(self.axes, point.situation[taken])
        size = len(point.options)
        found: list[set[int]] = [set() for _ in self.lists]
        for pair in np.unique(cells * size + point.option[taken]).tolist():
            found[pair // size].add(pair % size)
        return [
            [option for option in listed if option in used] + [None] * bool(used - {*listed})
            for listed, used in zip(self.lists.tolist(), found, strict=True)
        ]


def _cells(axes: list[Axis], situations: Array) -> Array:
    cells = np.zeros(len(situations), np.intp)
    for axis in axes:
        cells = cells * len(axis.firsts) + axis.bands(situations)
    return cells


class _Fitting:
    def __init__(self, point: ChoicePoint) -> None:
        self._facts = point.facts
        # A guide strays from best play, so it needs sense in what best play never reaches too.
        weights = (point.faced + 1e-4 * point.faced.mean()) * point.is_open
        (rows,) = weights.nonzero()
        weights = weights[rows]
        if len(rows) > MOST_FITTED:
            marks = (np.arange(MOST_FITTED) + 0.5) * weights.sum() / MOST_FITTED
            kept, times = np.unique(weights.cumsum().searchsorted(marks), return_counts=True)
            rows, weights = rows[kept], times.astype(float)
        counts = point.counts[rows]
        starts = counts.cumsum() - counts
        offers = spans(point.starts[rows], counts, starts, int(counts.sum()))
        regret, row = point.regret[offers], np.arange(len(rows)).repeat(counts)
        # An option that puts off the end costs nothing once, but is no guide if always taken.
        typical = float(np.average(regret, weights=weights[row])) or 1
        least = typical * (0.2 if point.may_stall else 1e-6)
        regret = np.where((regret == 0) & ~point.is_taken[offers], least, regret)
        taken = np.bincount(point.option[point.best[rows]], weights, len(point.options))
        options = np.argsort(-taken, kind="stable")[:MOST_OPTIONS]
        self._options = options[taken[options] > 0]
        columns = np.full(len(point.options), len(self._options))
        columns[self._options] = np.arange(len(self._options))
        table = np.full((len(rows), len(self._options) + 1), np.nan)
        table[row, columns[point.option[offers]]] = regret * weights[row]
        self._rows, self._offered = rows, ~np.isnan(table[:, :-1])
        self._weights, self._regret = weights, np.nan_to_num(table[:, :-1])
        self._of_the_first = regret[starts] * weights
        usual = np.add.reduceat(regret, starts) / counts * weights
        self._gain = (usual[:, None] - self._regret) * self._offered
        """What each option gains over one that is taken at random."""
        self.slight = SLIGHT * float(usual.sum())

    def fitted(self, names: tuple[str, ...]) -> Guide | None:
        """The guide by those variables, or None if one has many values that form no bands."""
        axes = []
        for name, most in zip(names, MOST_BANDS.get(len(names), ()), strict=True):
            fact = self._facts[name]
            if not fact.is_number and len(fact.values) > most:
                return None
            met = np.unique(fact.which[self._rows]) if fact.is_number else range(len(fact.values))
            firsts = np.array(met[:: -(-len(met) // MOST_STEPS[len(names)])])
            firsts[0] = 0
            if fact.values[-1] is None:
                firsts = np.union1d(firsts, [len(fact.values) - 1])
            axes.append(Axis(name, fact, firsts))
        return self._filled(self._merged(axes) if axes else [])

    def _sums(self, axes: list[Axis], table: Array) -> Array:
        """The sum of each of the table's columns, in each cell of the guide."""
        cells, size = _cells(axes, self._rows), int(np.prod([len(a.firsts) for a in axes]))
        return np.stack([np.bincount(cells, column, size) for column in table.T], axis=1)

    def _merged(self, axes: list[Axis]) -> list[Axis]:
        """Joins the two neighbouring bands that differ least, again and again."""
        gains = self._sums(axes, self._gain).reshape(*(len(a.firsts) for a in axes), -1)
        while True:
            joins = []
            for n, (axis, most) in enumerate(zip(axes, MOST_BANDS[len(axes)], strict=True)):
                if axis.fact.is_number and (size := len(axis.firsts)) > 1:
                    bands = gains.swapaxes(0, n).reshape(size, -1, gains.shape[-1])
                    apart = bands.max(2).sum(1)
                    costs = apart[1:] + apart[:-1] - (bands[1:] + bands[:-1]).max(2).sum(1)
                    if axis.fact.values[-1] is None:
                        costs[-1] = np.inf
                    # With one variable there is room to be exact.
                    if size > most or costs.min() <= self.slight * (1e-2, 0.1)[len(axes) - 1]:
                        joins.append((costs.min(), n, int(costs.argmin()) + 1))
            if not joins:
                return axes
            _, n, band = min(joins)
            gains = np.add.reduceat(gains, np.delete(np.arange(gains.shape[n]), band), n)
            axes[n] = axes[n]._replace(firsts=np.delete(axes[n].firsts, band))

    def _filled(self, axes: list[Axis]) -> Guide:
        cells, every = _cells(axes, self._rows), np.arange(len(self._rows))
        is_left, loss, lists = np.ones(len(cells), bool), 0.0, []
        for _ in range(MOST_LISTED):
            offered = self._offered & is_left[:, None]
            weights = self._sums(axes, offered * self._weights[:, None])
            if len(self._options) <= MOST_LISTED + 1:
                # An option that is seldom on offer may still be the one to take when it is.
                scores = -self._sums(axes, offered * self._regret) / np.maximum(weights, 1e-300)
            else:
                scores = self._sums(axes, offered * self._gain)
            picks = np.where(weights > 0, scores, -np.inf).argmax(1)
            lists.append(np.where(weights.any(1), self._options[picks], -1))
            is_taken = offered[every, picks[cells]]
            loss += float(self._regret[every, picks[cells]] @ is_taken)
            is_left &= ~is_taken
        return Guide(axes, np.stack(lists, axis=1), loss + float(self._of_the_first @ is_left))


def guide_to(point: ChoicePoint) -> Task[Guide]:
    """The simplest guide that loses little. Best play must reach the choice, and have options
    there.
    """
    fitting = _Fitting(point)
    best = fitting.fitted(())
    assert best
    tries: list[tuple[str, ...]] = [(name,) for name in point.facts]
    for _ in MOST_BANDS:
        if best.loss <= fitting.slight * 1e-2:
            break
        guides: list[Guide] = []
        for names in tries:
            guides += filter(None, [fitting.fitted(names)])
            yield None
        guides.sort(key=lambda guide: (round(guide.loss / fitting.slight, 2), guide.awkwardness))
        useful = [g for g in guides if all(len(axis.firsts) > 1 for axis in g.axes)]
        if useful and useful[0].loss < CLEARLY_LESS * best.loss:
            best = useful[0]
        ranked = [guide.axes[0].name for guide in guides]
        pairs = [*combinations(ranked[:MOST_PAIRED], 2)]
        pairs += [(ranked[0], name) for name in ranked[MOST_PAIRED:]]
        tries = [tuple(sorted(pair, key=lambda n: -len(point.facts[n].values))) for pair in pairs]
    return best
