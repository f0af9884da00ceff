"""The headings of a page's examples, which must tell the reader how each differs from the rest."""

from collections.abc import Mapping, Sequence

from rules_lib._workbook.answers.answer import Answer
from rules_lib._workbook.studies.study import Study

MOST_DIFFERENCES = 3


def _settings(answer: Answer) -> list[str]:
    inputs = [f"{label}: {words}" for _, label, words in answer.asked.described()]
    return [*inputs, *(text for _, text in answer.written_rulings()), *answer.written_house_rules()]


def _what_sets_apart(answer: Answer, alike: Sequence[Answer]) -> str:
    shared = set(_settings(answer)).intersection(*map(_settings, alike))
    own = [words for words in _settings(answer) if words not in shared and len(words) <= 60]
    return f" ({'; '.join(own[:MOST_DIFFERENCES])})" if own else ""


def headings(
    answers: Sequence[Answer], studies: Sequence[Study | None], given: Mapping[int, str]
) -> list[str]:
    """Return each example's title, adding what it studies and how its case differs where needed.

    A heading in `given`, under its example's index, is used as it is.
    """
    pairs = list(zip(answers, studies, strict=True))
    titles = [s.provenance.title(a) if s else a.title or a.asked.heading for a, s in pairs]
    named = [
        f"{title}. {study.subject}".replace("?. ", "? ")
        if study and study.subject and titles[1:] and (not answer.title or titles.count(title) > 1)
        else title
        for title, (answer, study) in zip(titles, pairs, strict=True)
    ]
    unnamed = [(name, answers[n]) for n, name in enumerate(named) if not given.get(n)]
    return [
        given.get(n) or name + _what_sets_apart(answers[n], [a for it, a in unnamed if it == name])
        for n, name in enumerate(named)
    ]
