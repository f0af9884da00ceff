"""Finding the rows and columns of a rule's table that a question names."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from rules_lib._workbook.reference.answers import in_words
from rules_lib._workbook.reference.quantities import QUANTITIES
from rules_lib._workbook.reference.tables import Figures
from rules_lib._workbook.reference.words import FILLER, all_words, meaning, read, stem
from rules_lib._workbook.table import Table
from rules_lib.dice.rule import Rule

MOST_ROWS = 20
_TABLE_WORDS = read("asked_tables")


def _meanings(text: str) -> set[str]:
    return set(map(meaning, text.split()))


_GENERAL_WORDS = _meanings(_TABLE_WORDS["asking"])
_WEAK_WORDS = {*_TABLE_WORDS["weak"].split(), *FILLER}


class LookedUp(NamedTuple):
    figures: Figures
    fit: float
    """The share of the question that the table accounts for, or 0 if it asks for no figure."""


class _Match(NamedTuple):
    """How well a question names a row. A better match compares as greater."""

    strength: float = 0
    is_whole: bool = False
    is_in_order: bool = False
    words: frozenset[str] = frozenset()


def _split(text: str) -> list[str]:
    """Split text into words, so that "AV4" is the same as "AV-4", and "70mph" as "70 mph"."""
    return all_words(re.sub(r"(?<=[^\W\d]{2})(?=\d)|(?<=\d)(?=[^\W\d]{2})", " ", text))


@lru_cache(maxsize=8192)
def _similarity(said: str, word: str) -> float:
    if stem(said) == stem("vehicle"):  # A synonym of "car" elsewhere, but it names no row.
        return 0
    if stem(said) == stem(word):
        return 1
    endings = [ending for ending in _TABLE_WORDS["endings"].split() if word.endswith(ending)]
    if stem(said) in map(stem, endings):
        return 0.7
    # "Speedboat" means "boat", but doesn't name every boat.
    is_own_name = any(said.endswith(e) and said != e for e in endings) and "motor" not in said
    return 0.5 if not is_own_name and meaning(said) in map(meaning, [word, *endings]) else 0


def _match(name: str, said: Sequence[str]) -> _Match:
    words = _split(re.sub(r" \(.+\)$", "", name))
    # "Jet ski" is "jetski".
    spellings = [(each,) for each in said] + [p for p in pairwise(said) if "".join(p) in words]
    matched = {}
    for word in words:
        likeness, used = max(
            ((_similarity("".join(s), word), s) for s in spellings), default=(0, ())
        )
        if likeness:
            matched[word] = likeness, used
    is_whole = matched.keys() == set(words)
    if not matched or (not is_whole and all(w in _WEAK_WORDS or w.isdigit() for w in matched)):
        return _Match()
    strength = sum(likeness for likeness, _ in matched.values())
    is_in_order = f" {' '.join(words)} " in f" {' '.join(said)} "
    naming = frozenset(word for _, used in matched.values() for word in used)
    return _Match(strength, is_whole, is_in_order, naming)


def _rows(names: Iterable[Sequence[str]], said: Sequence[str]) -> dict[int, _Match]:
    """The best-matching rows. A row's own name may match in part, but an alias only in full."""
    named = []
    for own, *others in names:
        whole = (each for each in (_match(name, said) for name in others) if each.is_whole)
        named.append(max([_match(own, said), *whole]))
    best = max((each[:3] for each in named), default=None)
    return {row: each for row, each in enumerate(named) if each.strength and each[:3] == best}


def _shortened(figures: Figures) -> Figures:
    """Cut a table to MOST_ROWS, keeping the picked rows. A garage can hold thousands."""
    by_need = sorted(range(len(figures.rows)), key=lambda row: row not in figures.picked_rows)
    kept = sorted(by_need[:MOST_ROWS])
    return replace(
        figures,
        rows=[figures.rows[row] for row in kept],
        picked_rows=[place for place, row in enumerate(kept) if row in figures.picked_rows],
        more=len(figures.rows) - len(kept),
    )


def _is_ruled_out(rule: Rule, wording: Mapping[str, Any], words: str) -> bool:
    """Whether the question names the other game, or fails the table's `needs` or `unless`."""
    said = set(map(meaning, _split(words)))
    needs, unless = (_meanings(wording.get(key, "")) for key in ("needs", "unless"))
    unless.add(meaning("d100" if rule.game == "RED" else "red"))
    return bool(unless & said or (needs and not needs & said))


def look_up(words: str, rule: Rule, table: Table) -> LookedUp:
    """A rule's table, with the rows and columns that the question `words` asks for picked."""
    figures, wording = Figures.of(rule, table), _TABLE_WORDS["tables"][rule.id]
    words = words.casefold()
    if _is_ruled_out(rule, wording, words):
        return LookedUp(_shortened(figures), 0)
    quantity = QUANTITIES[rule.id](words, table) if rule.id in QUANTITIES else None
    said = _split(words.replace(quantity.said, " ") if quantity else words)

    names = [row[wording.get("name", 0)][0][0] for row in figures.rows]
    others = wording.get("rows", {})
    named = _rows(([name, *others.get(name, "").split(";")] for name in names), said)
    if len(names) == 1:  # A lone row's name is only a heading.
        named = {}
    in_names = {word for each in named.values() for word in each.words}
    rest = {meaning(word) for word in said if word not in in_names and word not in FILLER}

    cues = {heading: _meanings(text) for heading, text in wording.get("columns", {}).items()}
    rows = [*named]
    columns = [n for n, heading in enumerate(figures.headings) if rest & cues.get(heading, set())]
    if quantity and quantity.row is not None:
        rows, columns = [quantity.row], []
    if quantity and quantity.column is not None:
        columns.append(quantity.column)
    picked = replace(figures, picked_rows=rows, picked_columns=columns)

    holds = _meanings(wording.get("holds", ""))
    about = _meanings(wording.get("about", "")).union(holds, *cues.values())
    explained = len(in_names) + bool(quantity) + len(rest & about)
    unexplained = len(rest - about - _GENERAL_WORDS)
    is_only_a_name = rest <= about | _meanings("stat") and any(
        each.is_whole for each in named.values()
    )
    if not (quantity or (rows and (columns or rest & holds or is_only_a_name))):
        return LookedUp(_shortened(picked), 0)
    assumes = quantity.assumes if quantity else ()
    picked = replace(picked, answers=in_words(picked, quantity), assumes=assumes)
    return LookedUp(_shortened(picked), explained / (explained + unexplained))
