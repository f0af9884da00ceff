"""Two cases of one question, and the difference between them."""

from collections.abc import Iterator
from typing import Any

from rules_lib.basics.names import find
from rules_lib.basics.phrases import listing, number
from rules_lib.errors import InputError
from rules_lib.workbook.asking.answer import Answer
from rules_lib.workbook.asking.distribution import MODES
from rules_lib.workbook.bench.study import Study
from rules_lib.workbook.catalogue import CATALOGUE
from rules_lib.workbook.showing.data_table import DataTable
from rules_lib.workbook.table import NUMBERS


def _difference(name: str, before: Any, after: Any) -> str:
    if before == after:
        return "same"
    if not all(type(value) in (int, float) for value in (before, after)):
        return "changed"
    chance = name.startswith("p_")
    rose: bool = after > before
    change = number((after - before) * 100, 1) if chance else number(after - before)
    if change == "0":
        return "slightly up" if rose else "slightly down"
    return ("+" if rose else "") + change + (" points" if chance else "")


def _changes(pinned: Answer, now: Answer) -> Iterator[str]:
    before, after = (
        {name: (label, words) for name, label, words in a.asked.described()} for a in (pinned, now)
    )
    for name, (label, _) in (before | after).items():
        old, new = (side.get(name, ("", "not set"))[1] for side in (before, after))
        if old != new:
            yield f"{label} ({old} → {new})" if len(old + new) < 60 else label
    for name in {**pinned.rulings, **now.rulings, **pinned.house_rules, **now.house_rules}:
        field = now.in_force.fields()[name]
        old, new = (field.describe(getattr(a.in_force, name)) for a in (pinned, now))
        if old != new:
            house = name in NUMBERS or CATALOGUE[name].origin == "core"
            yield f"{field.label} ({old} → {new}{', a house rule' * house})"


class Comparison(Study):
    def __init__(self, pinned: Answer, now: Answer, mode: str = "exactly") -> None:
        if pinned.question != now.question:
            raise InputError(
                "pinned", f"is a case of {pinned.question}. Give one of {now.question}."
            )
        self.pinned, self.answer, self.mode = pinned, now, find(mode, MODES, "mode", "mode")
        before, after = (
            {name: words for _, name, words in a.written_results()} for a in (pinned, now)
        )
        rows = [
            (
                label,
                before.get(name),
                after.get(name),
                _difference(name, pinned.results.get(name), now.results.get(name)),
            )
            for name, label in now.labels.items()
            if name in before or name in after
        ]
        moved = next((row for row in rows if row[3] not in ("same", "changed")), None)
        moved = moved or next((row for row in rows if row[3] != "same"), None)
        changes = listing(_changes(pinned, now))
        effect = (
            f"{moved[0]}: {moved[1] or '–'} → {moved[2] or '–'} ({moved[3]})."
            if moved
            else "No result moves."
        )
        self.sentence = (
            f"Changed: {changes}. {effect}"
            if changes
            else "This is the pinned case. Change something."
        )
        old, new = pinned.working.distribution, now.working.distribution
        if old and new:
            summaries = zip(old.summary().items(), new.summary().values(), strict=True)
            rows += [
                (f"{new.label}: {name}", a, b, _difference("", _figure(a), _figure(b)))
                for (name, a), b in summaries
            ]
        self.table = DataTable(["Result", "Pinned", "Now", "Difference"], rows)


def _figure(words: str) -> float | str:
    """A summary's number, unless it is only a bound such as "over 10"."""
    return words if " " in words else float(words.replace(",", ""))


def compare(pinned: Answer, now: Answer, mode: str = "exactly") -> Comparison:
    """`mode` is how the chart shows distributions: exactly, at-least or at-most."""
    return Comparison(pinned, now, mode)
