"""Finding the rules that answer a few words."""

import math
import re

from rules_lib.basics.record import Record
from rules_lib.workbook.reference.index import Entry, entries

MOST_FOUND = 5
_FILLER = (
    "a an and any are at be by can could do does for from get happens how i if in is it "
    "its me my of on "
    "or our s t that the their them they this to we what when which who will with you your"
)


def _stems(text: str) -> set[str]:
    words = set(re.findall(r"\w+", text.casefold())) - set(_FILLER.split())
    stems = (re.sub(r"(?<=\w{3})(ing|ed|es|e|(?<!s)s)$", "", word) for word in words)
    return {re.sub(r"([a-z])\1$", r"\1", stem).replace("armour", "armor") for stem in stems}


def search(words: str, rules: Record, game: str | None = None) -> list[Entry]:
    """Best first. Rare words count for most, and so do words that share one title or phrase."""
    wanted = _stems(words)
    pool = [entry for entry in entries() if game in (None, entry.rule.game)]
    phrases = [[_stems(p) for p in (e.rule.id, e.rule.title, *e.rule.phrases)] for e in pool]
    bodies = [_stems(e.rule.statement(rules)).union(*p) for e, p in zip(pool, phrases, strict=True)]
    rarity = {w: math.log(1 + len(pool) / (1 + sum(w in body for body in bodies))) for w in wanted}

    def score(index: int) -> float:
        best = max(
            sum(rarity[w] for w in wanted & p) * (1 + len(wanted & p) / max(len(p), 1))
            for p in phrases[index]
        )
        return best + sum(rarity[w] for w in wanted & bodies[index])

    scores = [score(index) for index in range(len(pool))]
    ranked = sorted(range(len(pool)), key=lambda index: -scores[index])[:MOST_FOUND]
    return [pool[index] for index in ranked if scores[index] > max(scores) / 4]
