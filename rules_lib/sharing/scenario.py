"""Scenario files: one case, with everything needed to get the same answer anywhere."""

from os import PathLike
from pathlib import Path

from rules_lib.errors import InputError
from rules_lib.names import offer
from rules_lib.questions import QUESTIONS, Telling, answer_case
from rules_lib.questions.answer import Answer
from rules_lib.record import plain
from rules_lib.sharing.toml_file import read_toml, write_toml
from rules_lib.table import Table


def load(path: str | PathLike[str]) -> Answer:
    """Answer a scenario file."""
    try:
        values = read_toml(Path(path), ("question", *Telling.fields(), "inputs", "rulings"))
        if "question" not in values:
            raise InputError("question", f"is missing. Give {offer(QUESTIONS)}.")
        inputs = values.pop("inputs", {})
        if not isinstance(inputs, dict):
            raise InputError("inputs", "must be a table. Start it with the line: [inputs]")
        table = Table().with_rulings(values.pop("rulings", None))
        return answer_case(values.pop("question"), inputs, table, **values)
    except InputError as error:
        raise error.in_file(path) from None


def save(answer: Answer, path: str | PathLike[str], *, replace: bool = False) -> None:
    """Write an answer's scenario, with every input and ruling spelled out."""
    told = {name: getattr(answer, name) for name in Telling.fields()}
    scenario = {
        "question": answer.question,
        **{name: plain(value) for name, value in told.items() if value not in (None, "")},
        "inputs": answer.inputs,
        "rulings": answer.rulings,
    }
    write_toml(Path(path), scenario, replace)
