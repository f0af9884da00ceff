"""Finding the rules that answer a few words, as a player would put them."""

import math
from collections import Counter
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from heapq import nlargest
from itertools import chain, pairwise
from typing import Generic, TypeVar

from rules_lib._workbook.reference.index import Entries, Entry, entries
from rules_lib._workbook.reference.look_up import look_up
from rules_lib._workbook.reference.tables import TABLES
from rules_lib._workbook.reference.words import WORDING, key_words, meaning, read
from rules_lib._workbook.table import Table

MOST_FOUND, MOST_LETTERS = 5, 300
# An assumption shares its words with the rule that it fills out, so it is weighted below that rule.
_WEIGHT_BY_ORIGIN = {"written": 1.02, "core": 1, "assumed": 0.94, "left out": 1.1}
# A table leads when it accounts for most of a question, and comes second when for some of it.
_FIT_TO_LEAD, _FIT_TO_LIST = 0.75, 0.6
NOTHING = (
    "No rule here fits that. This workbook has only the vehicle rules, so try other words, or look "
    "in your rulebook."
)
Terms = dict[str, float]
Found = TypeVar("Found")


def _terms(words: list[str]) -> Terms:
    """Weights for each stem, and for each nearby pair, so that "hit car" isn't about Hits."""
    stems = [*map(meaning, words)]
    pairs = chain(pairwise(stems), zip(stems, stems[2:], strict=False))
    return {f"{a} {b}" if a < b else f"{b} {a}": 0.3 for a, b in pairs} | dict.fromkeys(stems, 1)


@dataclass(frozen=True)
class Topic(Generic[Found]):
    found: Found
    phrases: Sequence[str]
    """The ways in which a player might ask for the topic."""
    says: str
    has_title: bool = True
    """Whether the first phrase is its title."""
    weighting: float = 1


class Index(Generic[Found]):
    """A TF-IDF index of topics, which scores each one against a question."""

    def __init__(self, topics: Sequence[Topic[Found]]) -> None:
        self._topics = topics
        self._vocabulary = {word for group in WORDING["same"] for word in group.split()}
        self._phrases: list[list[Terms]] = []
        self._mentions: dict[str, dict[int, int]] = {}
        for topic, each in enumerate(topics):
            worded = [key_words(text) for text in (each.says, *each.phrases)]
            self._vocabulary.update(*worded)
            stated, *termed = map(_terms, worded)
            self._phrases.append(termed)
            # The rule's own words count thrice.
            for term, n in Counter(chain(stated, stated, stated, *termed)).items():
                self._mentions.setdefault(term, {})[topic] = n
        self._idfs = {term: self._idf(*by.values()) for term, by in self._mentions.items()}

    def _idf(self, *mentions: int) -> float:
        """Inverse document frequency: high for a term whose mentions are mostly in one topic."""
        spread = (sum(mentions) / math.hypot(*mentions)) ** 2
        return math.pow(math.log(1 + len(self._topics) / spread), 0.7)

    def _respelled(self, word: str) -> str:
        if not 5 <= len(word) <= 20 or _terms([word]).keys() <= self._idfs.keys():
            return word
        alike = [known for known in self._vocabulary if known[0] == word[0]]
        return next(iter(get_close_matches(word, alike, 1, 0.82)), word)

    def _weighted(self, terms: Terms) -> Terms:
        unseen = self._idf(1)
        weights = {t: w * self._idfs.get(t, 0 if " " in t else unseen) for t, w in terms.items()}
        length = math.hypot(*weights.values()) or 1
        return {term: weight / length for term, weight in weights.items()}

    def is_phrasing(self, words: str) -> bool:
        """Whether some topic is asked for in just these words."""
        terms = _terms(key_words(words[:MOST_LETTERS]))
        return any(terms in phrases for phrases in self._phrases)

    def scores(
        self, words: str, offered: Callable[[Found], bool] = lambda _: True
    ) -> list[tuple[float, Found]]:
        """Score the `offered` topics from 0 to about 1, best first.

        A score combines how much of the question a topic covers with the cosine similarity of its
        three nearest phrases.
        """
        wanted = self._weighted(_terms([*map(self._respelled, key_words(words[:MOST_LETTERS]))]))
        covered: dict[int, float] = {}
        total = sum(wanted.values())
        for term, weight in wanted.items():
            for topic, n in self._mentions.get(term, {}).items():
                # The first mention counts most. A topic with more phrases needs more of them.
                share = 0.45 + 0.55 * n / (n + 2 * math.sqrt(len(self._phrases[topic]) / 30))
                covered[topic] = covered.get(topic, 0) + share * weight / total
        scores = []
        for topic in sorted(covered, key=lambda topic: -covered[topic]):
            each = self._topics[topic]
            if not offered(each.found):
                continue
            phrases = map(self._weighted, self._phrases[topic])
            near = [sum(p[t] * wanted[t] for t in p.keys() & wanted.keys()) for p in phrases]
            score = 0.55 * covered[topic] + 0.12 * sum(nlargest(3, near))
            score += 0.1 * (max(near) > 0.999)  # Asked in just these words.
            score += 0.09 * near[0] * each.has_title
            scores.append((score * each.weighting, each.found))
            if len(scores) == 3 * MOST_FOUND:  # The rest aren't worth comparing phrase by phrase.
                break
        return sorted(scores, key=lambda scored: -scored[0])


@cache
def _index() -> Index[Entry | str]:
    """The index of every rule, and of the replies about subjects that the workbook leaves out."""
    asked, rules = read("asked_d100") | read("asked_red"), Table().rules
    topics: list[Topic[Entry | str]] = []
    for entry in entries():
        rule = entry.rule
        phrases = [rule.title, *rule.phrases, *asked.get(rule.id, "").split(";")]
        phrases += [rule.id] if rule.origin == "written" else []
        topics.append(
            Topic(entry, phrases, rule.statement(rules), weighting=_WEIGHT_BY_ORIGIN[rule.origin])
        )
    for out in WORDING["left_out"]:
        topics.append(
            Topic(out["say"], out["asked"].split(";"), "", False, _WEIGHT_BY_ORIGIN["left out"])
        )
    return Index(topics)


def closest(scores: Sequence[tuple[float, Found]]) -> list[Found]:
    """The topics that score well enough, and not far below the best."""
    return [found for score, found in scores if score > max(0.32, scores[0][0] * 0.6)]


def search(
    words: str, table: Table, game: str | None = None, among: Container[Entry] | None = None
) -> Entries:
    """The rules that answer `words`, best first, each with its table if it has one."""

    def offered(found: Entry | str) -> bool:
        if isinstance(found, str):
            return True
        return game in (None, found.rule.game) and (among is None or found in among)

    close = closest(_index().scores(words, offered))
    tabled = [entry for entry in entries() if entry.rule.id in TABLES and offered(entry)]
    looked = {entry: look_up(words[:MOST_LETTERS], entry.rule, table) for entry in tabled}
    asked = sorted(
        (e for e in tabled if looked[e].fit >= _FIT_TO_LIST), key=lambda e: -looked[e].fit
    )
    leading = [
        entry for entry in asked if looked[entry].fit >= max(_FIT_TO_LEAD, looked[asked[0]].fit)
    ]
    if close and _index().is_phrasing(words):
        leading = []
    ranked = [*dict.fromkeys([*leading, *(close[:1] or [NOTHING]), *asked, *close[1:]])]
    found = [each for each in ranked if isinstance(each, Entry)][:MOST_FOUND]
    first = found[0] if found and ranked[0] == NOTHING else ranked[0]
    return Entries(
        found,
        table.rules,
        left_out=first if isinstance(first, str) else "",
        figures={entry.rule.id: looked[entry].figures for entry in found if entry in looked},
    )
