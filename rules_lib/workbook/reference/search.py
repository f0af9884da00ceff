"""Finding the rules that answer a few words, as a player would put them."""

import math
import re
import tomllib
from collections import Counter
from difflib import get_close_matches
from functools import cache, lru_cache
from importlib.resources import files
from itertools import pairwise
from typing import NamedTuple

from snowballstemmer.english_stemmer import EnglishStemmer

from rules_lib.basics.record import Record
from rules_lib.workbook.reference.index import Entries, Entry, entries
from rules_lib.workbook.table import Table

MOST_FOUND, MOST_WORDS = 5, 40
NOTHING = (
    "No rule here fits that. This workbook has only the vehicle rules, so try other words, or look "
    "in your rulebook."
)
_WORDING = tomllib.loads(files(__package__).joinpath("wording.toml").read_text("utf-8"))
_FILLER = frozenset(_WORDING["filler"].split())
_stem = lru_cache(maxsize=8192)(EnglishStemmer().stemWord)
_SAME = {_stem(w): _stem(group.split()[0]) for group in _WORDING["same"] for w in group.split()}
Terms = dict[str, float]


def _words(text: str) -> list[str]:
    words = re.findall(r"\w+", re.sub(r"['’](s|re|m|ve|ll|d)\b|['’]", "", text.casefold()))
    return [word for word in words if word not in _FILLER]


def _terms(words: list[str]) -> Terms:
    """Each word's stem, and each pair of neighbours: "hit car" isn't about Hits."""
    stems = [_SAME.get(stem, stem) for stem in map(_stem, words)]
    return {f"{a} {b}": 0.5 for a, b in pairwise(stems)} | dict.fromkeys(stems, 1)


class Topic(NamedTuple):
    """A rule, or something that the workbook leaves out and where to look for it."""

    answer: Entry | str
    phrases: list[Terms]
    counts: Counter[str]


def _topic(answer: Entry | str, phrases: list[str], text: str = "") -> Topic:
    asked = [_terms(_words(phrase)) for phrase in phrases]
    return Topic(answer, asked, Counter(t for each in (*asked, _terms(_words(text))) for t in each))


class Index:
    def __init__(self) -> None:
        self.topics: list[Topic] = []
        texts = [*_WORDING["same"]]
        for entry in entries():
            rule, says = entry.rule, entry.rule.statement(Table().rules)
            phrases = [rule.title, *rule.phrases, *_WORDING["asked"].get(rule.id, "").split(";")]
            phrases += [rule.id] if rule.origin == "written" else []
            self.topics.append(_topic(entry, phrases, says))
            texts += [*phrases, says]
        for where, asked in _WORDING["left_out"].items():
            self.topics.append(_topic(where, asked.split(";")))
            texts.append(asked)
        self._spelled = {word for text in texts for word in _words(text)}
        having = Counter(term for topic in self.topics for term in topic.counts)
        self._rarity = {term: math.log(1 + len(self.topics) / n) for term, n in having.items()}

    def _respelled(self, word: str) -> str:
        if len(word) < 4 or _terms([word]).keys() <= self._rarity.keys():
            return word
        alike = [known for known in self._spelled if known[0] == word[0]]
        return next(iter(get_close_matches(word[:30], alike, 1, 0.8)), word)

    def _weighted(self, terms: Terms) -> Terms:
        unseen = math.log(len(self.topics))
        weights = {t: w * self._rarity.get(t, 0 if " " in t else unseen) for t, w in terms.items()}
        length = math.hypot(*weights.values()) or 1
        return {term: weight / length for term, weight in weights.items()}

    def scores(self, words: str) -> list[tuple[float, Entry | str]]:
        """From 0 to about 1: how much of the question a topic covers, and its nearest phrase."""
        wanted = self._weighted(_terms([*map(self._respelled, _words(words)[:MOST_WORDS])]))
        scores = []
        for answer, phrases, counts in self.topics:
            if not (shared := wanted.keys() & counts.keys()):
                continue
            covered = sum(wanted[t] ** 2 * counts[t] / (counts[t] + 0.8) for t in shared)
            near = (self._weighted(phrase) for phrase in phrases if phrase.keys() & shared)
            nearest = max((sum(wanted[t] * p.get(t, 0) for t in shared) for p in near), default=0)
            assumed = isinstance(answer, Entry) and answer.rule.origin == "assumed"
            scores.append(((0.7 * covered + 0.3 * nearest) * (0.9 if assumed else 1), answer))
        return sorted(scores, key=lambda scored: -scored[0])


_index = cache(Index)


def search(words: str, rules: Record, game: str | None = None) -> Entries:
    """Best first."""
    scores = [
        (score, found)
        for score, found in _index().scores(words)
        if score > 0.12 and (isinstance(found, str) or game in (None, found.rule.game))
    ]
    best, first = scores[0] if scores else (0, NOTHING)
    close = [found for score, found in scores if score > best / 2 and isinstance(found, Entry)]
    return Entries(close[:MOST_FOUND], rules, left_out=first if isinstance(first, str) else "")
