"""Each `dice.choose` as its designer sees it: every situation there, in any stage or round."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from rules_lib._engine.chains.arrays import Array, spans
from rules_lib._engine.chains.best_play import TIE, Allowed, Place, choices_at
from rules_lib._engine.chains.strategy import Situation, Strategy
from rules_lib._engine.compiler.instructions import TEMPORARY
from rules_lib._engine.state.codes import Contents
from rules_lib._engine.state.kinds import MAPPINGS
from rules_lib.dice.ways import name_of

ABSENT = np.iinfo(np.int32).min
"""The code of a variable in a situation where it isn't live."""
FEW_OPTIONS = 12
"""A table has room for a row or a column for each of this many options."""


class Variable(NamedTuple):
    """One of the designer's variables, and its value in each situation."""

    values: list[Any]
    """Its values, sorted. A last None is for situations in which the variable isn't live."""
    which: Array
    """For each situation, the place of its value."""

    @property
    def is_number(self) -> bool:
        return all(type(value) in (int, float) for value in self.values if value is not None)


class OptionUse(NamedTuple):
    """What best play makes of an option, where there is another to take instead."""

    offered: float
    taken: float
    """How many times a play offers the option and takes it, on average."""
    is_ever_best: bool
    """Whether it is among the best somewhere that the choice matters."""
    is_ever_alone: bool
    """Whether it is somewhere better than every other."""
    is_ever_worse: bool
    is_best_off_the_path: bool
    """Whether it would be taken somewhere that best play never gets to."""


def _plain(value: Any) -> Any:
    """The value as a number, a bool or a text, to show in a table."""
    if type(value) in (bool, int, float, str):
        return value
    if type(value) is not Contents:
        return name if isinstance(name := getattr(value, "name", None), str) else _text(value)
    kind, parts = value
    words = [str(_plain(part)) for part in parts]
    if kind.cls in MAPPINGS:
        words = words[kind.keys_from :]
        words = [f"{key}: {each}" for key, each in zip(words[::2], words[1::2], strict=False)]
    return f"[{', '.join(words)}]"


def _text(value: Any) -> str:
    if isinstance(value, frozenset):  # Its own order differs from one run of Python to the next.
        return f"{{{', '.join(sorted(str(_plain(each)) for each in value))}}}"
    if type(value) is tuple:
        return f"({', '.join(str(_plain(each)) for each in value)}{',' * (len(value) == 1)})"
    return name_of(value)


def _fact(codes: Array, value_of: Callable[[int], Any]) -> Variable:
    distinct, which = np.unique(codes, return_inverse=True)
    values = [None if code == ABSENT else _plain(value_of(code)) for code in distinct.tolist()]
    ordered = sorted(set(values), key=lambda v: (v is None, isinstance(v, str), v))
    places = {value: place for place, value in enumerate(ordered)}
    return Variable(ordered, np.array([places[value] for value in values], np.int32)[which])


def _follows(fact: Variable, keys: list[Array]) -> bool:
    """Whether the keys determine the variable's value, wherever it has one."""
    if not keys:
        return False
    order = np.lexsort(keys)
    order = order[fact.which[order] < len(fact.values) - (fact.values[-1] is None)]
    same = np.all([np.diff(key[order]) == 0 for key in keys], axis=0)
    return not np.diff(fact.which[order])[same].any()


class ChoicePoint:
    """The situations at one choice that any way of choosing can reach.

    An offer is one option in one situation. Each situation's offers are end to end.
    """

    def __init__(
        self, strategy: Strategy, purpose: str, line: int, sign: int, rows: dict[Place, Array]
    ) -> None:
        """`rows` picks its situations out of each of the policy's decisions."""
        self.strategy, self.purpose, self.line, self.sign = strategy, purpose, line, sign
        self._rows = rows
        self._offers: dict[Place, tuple[Array, slice]] = {}
        numbers: dict[str, int] = {}
        pieces, done = [], 0
        for place, picked in rows.items():
            decision = strategy.policy[place]
            choices, which = choices_at(place[0], decision.states[picked])
            used, which = np.unique(which, return_inverse=True)
            menus = [
                [numbers.setdefault(label, len(numbers)) for label in choices[each].options]
                for each in used.tolist()
            ]
            sizes = np.array([len(menu) for menu in menus])
            counts = sizes[which]
            starts, total = counts.cumsum() - counts, int(counts.sum())
            on_menus = spans((sizes.cumsum() - sizes)[which], counts, starts, total)
            offers = spans(decision.starts[picked], counts, starts, total)
            self._offers[place], done = (offers, slice(done, done + total)), done + total
            faced = strategy.faced.get(place, np.zeros(len(decision.states)))[picked]
            option = np.concatenate(menus)[on_menus]
            pieces.append((counts, faced, decision.best[picked], option, decision.worths[offers]))
        self.options = list(numbers)
        self.counts, self.faced, best, self.option, self.worths = map(
            np.concatenate, zip(*pieces, strict=True)
        )
        self.starts = self.counts.cumsum() - self.counts
        self.best = self.starts + best
        """The offer that each situation takes."""
        self.situation = np.arange(len(self.counts), dtype=np.int32).repeat(self.counts)
        """The situation that each offer belongs to."""
        behind = (self.worths[self.best][self.situation] - self.worths) * sign
        self.regret = np.where(behind > 10 * TIE * strategy.scale, behind, 0)
        """How much worse than the best each offer is."""
        self.is_taken = self.option == self.option[self.best][self.situation]
        self.is_open = self._any(~self.is_taken)
        """Whether each situation has more than one option."""
        # An equal option before the one that is taken was passed over because it would never end.
        is_later = np.arange(len(behind)) > self.best[self.situation]
        self._is_good = (self.regret == 0) & (self.is_taken | is_later | (not self.may_stall))
        self.matters = self._any(~self._is_good)

    @property
    def may_stall(self) -> bool:
        return any(not loop.is_bounded for stage, _ in self._rows for loop in stage.loops)

    def _any(self, offers: Array) -> Array:
        """For each situation, whether any of its offers is among those."""
        return np.logical_or.reduceat(offers, self.starts)

    @cached_property
    def facts(self) -> dict[str, Variable]:
        """The variables that differ between its situations. Of two names for one value, it has the
        first.
        """
        columns: dict[str, Array] = defaultdict(lambda: np.full(len(self.counts), ABSENT, np.int32))
        done = 0
        for place, picked in self._rows.items():
            states, seen = self.strategy.policy[place].states[picked], Counter[str]()
            named = self.strategy.facts(place, states)
            # A loop's own variable says more than the count of its rounds.
            for name, codes in sorted(named, key=lambda pair: pair[0] == "round"):
                name = re.sub(rf"{TEMPORARY}\w*", "…", name)
                seen[name] += 1
                columns[name if seen[name] < 2 else f"{name} ({seen[name]})"][
                    done : done + len(states)
                ] = codes
            done += len(states)
        facts: dict[str, Variable] = {}
        for name, codes in columns.items():
            fact = _fact(codes, self.strategy.codes.value)
            # Two variables that merely rise together are both the designer's, and both are kept.
            repeats = name.startswith(("round", "left of ")) and any(
                np.array_equal(fact.which, other.which) for other in facts.values()
            )
            if len({*fact.values} - {None}) > 1 and not repeats:
                facts[name] = fact
        return self._without_the_options(facts)

    def _without_the_options(self, facts: dict[str, Variable]) -> dict[str, Variable]:
        """Drops a variable that holds the list of options, unless it tells situations apart."""
        menus = np.add.reduceat(np.sqrt(self.option + np.pi), self.starts)
        lists = {
            name
            for name, fact in facts.items()
            if re.search(r"\[\d+\]$", name) or str(fact.values[0]).startswith(("[", "("))
            if _follows(fact, [menus])
        }
        others = [fact.which for name, fact in facts.items() if name not in lists]

        def adds_nothing(name: str) -> bool:
            is_unnamed = "(" in name or name.startswith("[")
            is_shown = len(self.options) <= FEW_OPTIONS
            return (is_unnamed and is_shown) or _follows(facts[name], others)

        return {n: fact for n, fact in facts.items() if not (n in lists and adds_nothing(n))}

    @cached_property
    def uses(self) -> list[OptionUse]:
        """What best play makes of each option."""
        size, option, situation = len(self.options), self.option, self.situation
        faced = (self.faced * self.is_open)[situation]
        is_met, is_good = faced > 0, self._is_good
        # Two equal cards in a hand are one option.
        firsts = np.unique(situation.astype(np.int64) * size + option, return_index=True)[1]
        is_alone = self.is_taken & ~self._any(is_good & ~self.is_taken)[situation]
        columns = [
            np.bincount(option[firsts], faced[firsts], size),
            np.bincount(option[self.best], faced[self.best], size),
            *(
                np.bincount(option[offers], minlength=size) > 0
                for offers in (
                    is_met & is_good & self.matters[situation],
                    is_met & is_alone,
                    is_met & ~is_good & ~self.is_taken,
                    ~is_met & is_alone & self.is_open[situation],
                )
            ),
        ]
        return [
            OptionUse(*row) for row in zip(*(column.tolist() for column in columns), strict=True)
        ]

    def ever_takes(self, option: int) -> bool:
        """Whether the policy takes the option anywhere, even where best play never gets to."""
        return bool((self.option[self.best[self.is_open]] == option).any())

    def offers_in(self, situation: int) -> tuple[str, dict[str, float]]:
        """The option that is taken there, and the worth of each."""
        offers = slice(self.starts[situation], self.starts[situation] + self.counts[situation])
        pairs = zip(self.option[offers].tolist(), self.worths[offers].tolist(), strict=True)
        ranked = sorted(pairs, key=lambda pair: pair[1] * self.sign)
        best = self.options[self.option[self.best[situation]]]
        return best, {self.options[option]: worth for option, worth in ranked}

    def facts_in(self, situation: Situation) -> dict[str, Any]:
        """Each variable's value in the situation, or nothing if that is at another choice."""
        (place, row), done = situation, 0
        for each, picked in self._rows.items():
            if each == place and row in picked:
                found = done + int(picked.searchsorted(row))
                return {name: fact.values[fact.which[found]] for name, fact in self.facts.items()}
            done += len(picked)
        return {}

    def only(self, offers: Array) -> Allowed:
        """Allows just those offers here, and anything at other choices."""

        def allowed(place: Place, states: Array) -> Array | None:
            if place not in self._offers:
                return None
            decision, (theirs, ours) = self.strategy.policy[place], self._offers[place]
            every = np.ones(len(decision.worths), bool)
            every[theirs] = offers[ours]
            found = decision.states.searchsorted(states)
            counts = np.diff(decision.starts, append=len(every))[found]
            return every[
                spans(decision.starts[found], counts, counts.cumsum() - counts, int(counts.sum()))
            ]

        return allowed

    def without(self, option: int) -> Allowed:
        """Bans the option, except where there is no other."""
        return self.only((self.option != option) | ~self.is_open[self.situation])

    def reached(self) -> tuple[Array, Array]:
        """The situations that best play can reach, in order, and how often each comes up.

        Those that nothing tells apart count as one.
        """
        (met,) = self.faced.nonzero()
        marks = np.add.reduceat(np.sqrt(self.option + 2) * (self.worths + np.pi), self.starts)
        keys = [*(fact.which for fact in self.facts.values()), self.option[self.best], marks]
        met = met[np.lexsort([key[met] for key in reversed(keys)])]
        is_new = np.ones(len(met), bool)
        is_new[1:] = np.any([np.diff(key[met]) != 0 for key in keys], axis=0)
        return met[is_new], np.bincount(is_new.cumsum() - 1, self.faced[met])


def choice_points(strategy: Strategy) -> list[ChoicePoint]:
    """A choice point for each side and purpose, or for each line where no purpose is given."""
    rows = defaultdict[tuple[str, int, int], dict[Place, Array]](dict)
    for place in sorted(strategy.policy, key=lambda place: (place[1], place[0].node.number)):
        choices, which = choices_at(place[0], strategy.policy[place].states)
        groups = defaultdict(list)
        for each in np.unique(which).tolist():
            purpose, _, _, sign = choices[each]
            groups[purpose, 0 if purpose else place[0].node.line, sign].append(each)
        for key, group in groups.items():
            rows[key][place] = np.isin(which, group).nonzero()[0]
    return [ChoicePoint(strategy, *key, picked) for key, picked in rows.items()]
