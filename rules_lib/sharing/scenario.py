"""Scenario files: one case, with everything needed to get the same answer anywhere."""

import json
import re
from collections.abc import Iterable
from dataclasses import replace as changed
from os import PathLike
from pathlib import Path
from typing import Any

from rules_lib.bench.compare import Comparison
from rules_lib.bench.study import Study
from rules_lib.bench.sweep import Sweep
from rules_lib.errors import InputError, within
from rules_lib.names import offer
from rules_lib.questions import QUESTIONS, Telling, answer_case
from rules_lib.questions.answer import Answer
from rules_lib.record import plain, respell
from rules_lib.sharing import toml_file
from rules_lib.sharing.files import MEGABYTE, check_size, read_bytes, write_whole
from rules_lib.table import NUMBERS, RULINGS, Table

MOST_PAGE_BYTES = 7 * MEGABYTE
CASE_KEYS = ("inputs", "rulings", "house_rules")
_IN_A_PAGE = re.compile(r'<script type="application/json" id="scenario">([^<]*)</script>')
_IN_A_POST = re.compile(r"^```(?:toml)?[ \t]*\r?\n(format\s*=.*?)^```", re.MULTILINE | re.DOTALL)


def _scenario_in(raw: bytes) -> str:
    """The TOML itself, or the TOML inside an exported page or a forum post."""
    is_page = raw[:100].lstrip(b"\xef\xbb\xbf \r\n").lower().startswith(b"<!doctype html")
    check_size(raw, MOST_PAGE_BYTES if is_page else MEGABYTE)
    text = toml_file.as_text(raw)
    if is_page:
        try:
            text = json.loads(_IN_A_PAGE.findall(text)[0])
            check_size(text.encode(), MEGABYTE)
        except (IndexError, ValueError, AttributeError, RecursionError):
            raise InputError("", "is a web page, but holds no readable scenario.") from None
    elif not re.match(r"(\s|#[^\n]*\n)*format\s*=", text) and (post := _IN_A_POST.search(text)):
        return post[1]
    return text


def _case(question: object, values: dict[str, Any], **telling: Any) -> Answer:
    inputs = values.get("inputs", {})
    if not isinstance(inputs, dict):
        raise InputError("inputs", "must be a table. Start it with the line: [inputs]")
    table = Table().with_settings(values.get("rulings"), values.get("house_rules"))
    return answer_case(question, inputs, table, **telling)


def _with_study(answer: Answer, values: dict[str, Any]) -> Answer:
    if "sweep" in values and "pinned" in values:
        raise InputError("pinned", "can't be given with a sweep. Give one or the other.")
    with within("sweep" if "sweep" in values else "pinned"):
        if "sweep" in values:
            plan = respell(values["sweep"], dict.fromkeys(("vary", "result")))
            return changed(
                answer, sweep=Sweep(answer, plan.get("vary", {}), plan.get("result")).plan
            )
        if "pinned" in values:
            other = respell(values["pinned"], dict.fromkeys((*CASE_KEYS, "mode")))
            return shareable(
                Comparison(_case(answer.question, other), answer, other.get("mode", "exactly"))
            )
    return answer


def from_bytes(raw: bytes, name: object) -> Answer:
    try:
        keys = ("question", *Telling.fields(), *CASE_KEYS, "sweep", "pinned")
        values = toml_file.parse(_scenario_in(raw), keys)
        if "question" not in values:
            raise InputError("question", f"is missing. Give {offer(QUESTIONS)}.")
        telling = {key: values[key] for key in Telling.fields() if key in values}
        return _with_study(_case(values["question"], values, **telling), values)
    except InputError as error:
        raise error.in_file(name) from None


def load(path: str | PathLike[str]) -> Answer:
    """Answer a scenario file, or the scenario in an exported page."""
    return from_bytes(read_bytes(Path(path), MOST_PAGE_BYTES), path)


def study_of(answer: Answer) -> Study | None:
    if answer.sweep:
        return Sweep(answer, answer.sweep["vary"], answer.sweep["result"]).finished()
    return Comparison(answer.pinned, answer, answer.mode) if answer.pinned else None


def shareable(thing: Answer | Study) -> Answer:
    """An answer that carries the sweep or comparison, if `thing` is one."""
    if isinstance(thing, Answer):
        return thing
    if isinstance(thing, Sweep):
        return changed(thing.answer, sweep=thing.plan, pinned=None)
    if isinstance(thing, Comparison):
        return changed(thing.answer, sweep=None, pinned=thing.pinned, mode=thing.mode)
    return thing.answer


def _case_values(answer: Answer, rulings: Iterable[str], numbers: Iterable[str]) -> dict[str, Any]:
    inputs = answer.restated.plain()
    if answer.sweep and "sp" not in answer.given.model_fields_set:
        inputs.pop("sp", None)  # So that it goes on following each vehicle that is swept.
    house_rules = answer.played_at.changed(numbers)
    return {
        "inputs": inputs,
        "rulings": {name: plain(getattr(answer.in_force, name)) for name in rulings},
    } | ({"house_rules": house_rules} if house_rules else {})


def to_text(answer: Answer) -> str:
    # A comparison shows both sides' settings, and a sweep's other cells may use any.
    sides = [answer, *filter(None, [answer.pinned])]
    rulings = RULINGS if answer.sweep else [name for side in sides for name in side.rulings]
    numbers = NUMBERS if answer.sweep else [name for side in sides for name in side.house_rules]
    return toml_file.dump(
        {
            "question": answer.question,
            **{name: plain(getattr(answer, name)) for name in Telling.fields()},
            **_case_values(answer, rulings, numbers),
            "sweep": answer.sweep,
            "pinned": answer.pinned
            and {"mode": answer.mode, **_case_values(answer.pinned, rulings, numbers)},
        }
    )


def save(thing: Answer | Study, path: str | PathLike[str], *, replace: bool = False) -> None:
    """Write an answer, sweep or comparison as a scenario, with everything spelled out."""
    write_whole(Path(path), to_text(shareable(thing)), replace)
