"""Write the reference pages under docs/, and the types of `rules_lib.questions`.

Usage: python scripts/write_reference.py
"""

import inspect
import json
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from rules_lib._common.fields import Choice, Field, Rows
from rules_lib._common.record import Record, plain
from rules_lib._workbook.catalogue import CATALOGUE
from rules_lib._workbook.scenes.question import SceneQuestion
from rules_lib._workbook.table import NUMBERS, RULINGS, Rules
from rules_lib._workbook.topics import QUESTIONS, ask, question_named
from rules_lib._workbook.topics.functions import as_function

DOCS = Path(__file__).parent.parent / "docs"
GENERATED = "<!-- Written by scripts/write_reference.py. Change the code, then run it. -->"


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(r)} |" for r in (headings, ["---"] * len(headings), *rows))


def literal(value: object) -> str:
    return "optional" if value is None else f"`{json.dumps(plain(value))}`"


def input_rows(model: type[Record], prefix: str = "") -> Iterator[list[str]]:
    for name, field in model.fields().items():
        default = literal(model.defaults()[name]) if name in model.defaults() else "required"
        if field.usual or field.unset:
            default = literal(field.unset or None)
        allowed = field.allowed
        if isinstance(field, Rows) and isinstance(field.item, Choice):
            allowed += f": {field.item.allowed}"
        yield [f"`{prefix}{name}`", field.label, allowed, default]
        if isinstance(field, Rows) and not isinstance(field.item, Field):
            yield from input_rows(field.item, f"{prefix}{name}.N.")


def questions() -> Iterator[str]:
    yield "# Questions"
    yield (
        "Every question that `ask`, a lab or a scenario file can name. Results that start with "
        "`p_` are probabilities from 0 to 1. A result that doesn't apply to a case is left out. "
        "A list of bands starts with the Current Speed, gives the band after each round, and ends "
        "when it settles. An `hp` that is left out is the vehicle's full HP, an `sp` its own, "
        "and `armor_piercing` is true for the two launchers. An input that doesn't apply to a "
        "case, such as the SP of cover, is kept but not used. A weapon of "
        "[your own figures](red.md#a-weapon-of-your-own) can stand for any `weapon`."
    )
    for name in QUESTIONS:
        model = question_named(name)
        yield f"## `{name}`"
        if not (summary := sys.modules[model.__module__].__doc__):
            raise SystemExit(f"Give {model.__module__} a docstring that says what it answers.")
        yield f"{model.game}. {summary}"
        yield table(["Input", "Meaning", "Allowed", "Default"], input_rows(model))
        if issubclass(model, SceneQuestion):
            actions = model.step_type.actions.items()
            yield table(
                ["Action", "Button", "Reads"],
                ([f"`{n}`", a.label, ", ".join(f"`{f}`" for f in a.needs)] for n, a in actions),
            )
        labels = ask(name, **model.example).labels
        yield table(["Result", "Meaning"], ([f"`{r}`", m] for r, m in labels.items()))


def meanings(field: Field) -> str:
    if not isinstance(field, Choice):
        return field.allowed
    named = [f"{literal(value)}: {label}" for value, label in field.options.items()]
    return "; ".join(named + ([f"or {field.other.allowed}"] if field.other else []))


def rulings() -> Iterator[str]:
    defaults = Rules.model_construct()
    yield "# Rulings"
    yield (
        "A ruling fills a gap in a source, and can be changed in any lab, in `ask`, in a scenario "
        "file or in `table.toml`. Changing a core ruling is shown as a house rule.\n\n"
        "A lab has its rulings under *Rests on…*, and a scene in its **Rulings** tab. A change "
        "there is for that lab only, until **Make it the table's** saves it for every chapter."
    )
    yield table(
        ["Ruling", "Game", "Origin", "Sets", "Values", "Default", "Why that default"],
        (
            [
                f"`{name}`",
                (rule := CATALOGUE[name]).game,
                rule.origin,
                field.label,
                meanings(field),
                literal(getattr(defaults, name)),
                rule.why or "It is the game's rule.",
            ]
            for name, field in RULINGS.items()
        ),
    )
    yield "## House rules"
    yield "These written numbers can be replaced, as `house_rules`. A changed one is marked so."
    yield table(
        ["Number", "Meaning", "Allowed", "As written"],
        ([f"`{n}`", f.label, f.allowed, literal(getattr(defaults, n))] for n, f in NUMBERS.items()),
    )
    yield "## Fixed conventions"
    yield "These are assumed too, and marked so wherever they apply, but have no setting."
    yield table(
        ["Convention", "Game", "What is assumed", "Why"],
        (
            [rule.title, rule.game, rule.statement(defaults), rule.why]
            for rule in CATALOGUE.values()
            if rule.origin == "assumed" and rule.id not in RULINGS
        ),
    )


STUB = """\
# Written by scripts/write_reference.py. Change the code, then run it.
# fmt: off
from collections.abc import Mapping, Sequence
from typing import TypeAlias, TypedDict, Unpack

from rules_lib._common.vehicle import NamedVehicle
from rules_lib._workbook.answers.answer import Answer
from rules_lib._workbook.table import Table

Vehicle: TypeAlias = str | Mapping[str, object] | NamedVehicle

class Options(TypedDict, total=False):
    rulings: Mapping[str, object] | None
    house_rules: Mapping[str, object] | None
    seed: int | None
    dice: Sequence[int | Sequence[int]] | None
    table: Table | None
    title: str
    notes: str

"""


def _in_order(parameter: str) -> str:
    """Python caches unions as equal in any order, so theirs depends on what was loaded first."""
    name, kinds = parameter.split(": ")
    return f"{name}: {' | '.join(sorted(kinds.split(' | '), key=lambda k: (k == 'None', k)))}"


def stub() -> Iterator[str]:
    for name in QUESTIONS:
        function = as_function(name)
        parameters = inspect.signature(function).parameters
        inputs = [str(parameters[n]).split(" = ") for n in question_named(name).fields()]
        typed = [_in_order(text) + (" = ..." if default else "") for text, *default in inputs]
        # A tilde holds each parameter together on its line.
        listed = ", ".join(p.replace(" ", "~") for p in (*typed, "**options: Unpack[Options]"))
        line = f"def {function.__name__}(*, {listed})~->~Answer:~..."
        line = line.replace("collections.abc.", "").replace("'", "")
        yield textwrap.fill(line, 100, subsequent_indent=" " * 4, break_on_hyphens=False).replace(
            "~", " "
        )


def pages() -> dict[Path, str]:
    return {
        DOCS / f"{page.__name__}.md": "\n\n".join([GENERATED, *page()]) + "\n"
        for page in (questions, rulings)
    } | {DOCS.parent / "rules_lib" / "questions.pyi": STUB + "\n".join(stub()) + "\n"}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, "utf-8")
