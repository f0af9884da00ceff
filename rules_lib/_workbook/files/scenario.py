"""Scenario files: one case, with everything needed to get the same answer anywhere."""

import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace as changed
from os import PathLike
from pathlib import Path
from typing import Any

from rules_lib._common.names import offer, quoted
from rules_lib._common.record import plain, respell
from rules_lib._workbook.answers.answer import Answer, ExampleDetails, until_first_estimate
from rules_lib._workbook.answers.case import Case, restated
from rules_lib._workbook.answers.job import Job, Report, finish, print_progress
from rules_lib._workbook.answers.registry import CUSTOM_QUESTIONS, Named
from rules_lib._workbook.files import disk, link, migration, toml_file
from rules_lib._workbook.studies.compare import Comparison
from rules_lib._workbook.studies.solution import Solution
from rules_lib._workbook.studies.solve import plan_solution
from rules_lib._workbook.studies.study import Study
from rules_lib._workbook.studies.sweep import Sweep
from rules_lib._workbook.table import (
    RULINGS,
    Rules,
    Table,
    differences,
    settings_of,
    split_settings,
)
from rules_lib._workbook.topics import QUESTIONS, question_named
from rules_lib.errors import InputError, within

MOST_PAGE_BYTES, MOST_EXAMPLES = 7 * disk.MEGABYTE, 20
CASE_KEYS = ("plays", "inputs", "set_aside", "rulings", "house_rules")
STUDIES = ("sweep", "solve", "pinned")
KEYS = ("question", "fingerprint", *ExampleDetails.fields(), *CASE_KEYS, *STUDIES)
_IN_A_PAGE = re.compile(r'<script type="application/json" id="scenario[-\d]*">([^<]*)</script>')
TOO_LONG = "The scenario is too long for this post, so ask for its file."
_AS_A_FILE = re.compile(
    r"(\s|#[^\n]*\n)*(format|question|title|notes|seed|dice)\s*=", re.IGNORECASE
)
_IN_A_POST = re.compile(r"^(format *= *\d+\s*^question *=.*?)(?:^```|\Z)", re.MULTILINE | re.DOTALL)
_FENCED = re.compile(r"^```(?:toml)?[ \t]*\r?\n(format\s*=.*?)^```", re.MULTILINE | re.DOTALL)
_LIKE_TOML = re.compile(r"""\s*([\w"'.-]+\s*=|\[\[?[\w.]+\]|\])""")


def _in_a_post(text: str) -> str:
    if fenced := _FENCED.search(text):
        return fenced[1]
    # A copy from a rendered page has no fences, has no-break spaces, and ends in the forum's words.
    if bare := _IN_A_POST.search(re.sub(r"(?m)^[ \xa0]+", "", text)):
        lines = bare[1].split("\n")
        while not _LIKE_TOML.match(lines[-1]):
            lines.pop()
        return "\n".join(lines) + "\n"
    if link.fragments(text) or link.ADDRESS.match(text):
        return toml_file.as_text(link.in_link(text))
    if TOO_LONG in text:
        raise InputError("", "is a post that was too long to hold its scenario. Ask for the file.")
    return text


def _in_a_page(raw: bytes) -> list[str]:
    """The TOML of each example in an exported page. The list is empty if `raw` isn't a page."""
    if not raw[:100].lstrip(b"\xef\xbb\xbf \r\n").lower().startswith(b"<!doctype html"):
        return []
    disk.check_size(raw, MOST_PAGE_BYTES)
    found = _IN_A_PAGE.findall(toml_file.as_text(raw))
    with suppress(ValueError, AttributeError, RecursionError):
        texts = [json.loads(each) for each in found]
        sizes = [len(text.encode()) for text in texts]
        if 1 <= len(texts) <= MOST_EXAMPLES and max(sizes) <= disk.MEGABYTE:
            return texts
    raise InputError("", "is a web page, but holds no readable scenario.")


def _scenario_in(raw: bytes) -> str:
    """The TOML itself, or the TOML inside an exported page, a forum post or a link."""
    if len(examples := _in_a_page(raw)) > 1:
        raise InputError(
            "",
            f"is a handout of {len(examples)} examples, and one is needed here. Open it in a "
            "browser, download the scenario file under the example that you want, and use that.",
        )
    if examples:
        return examples[0]
    disk.check_size(raw, disk.MEGABYTE)
    text = toml_file.as_text(raw)
    return text if _AS_A_FILE.match(text) else _in_a_post(text)


def _case(question: object, values: dict[str, Any], rough: bool, **telling: Any) -> Job[Answer]:
    inputs = values.get("inputs", {})
    if not isinstance(inputs, dict):
        raise InputError("inputs", "must be a table. Start it with the line: [inputs]")
    table = Table().with_settings(values.get("rulings"), values.get("house_rules"))
    case = Case.read(question_named(question), inputs, table, values.get("plays"))
    with within("set_aside"):
        case = case.with_set_aside(values.get("set_aside", {}))
    job = migration.answering_as_saved(migration.migrated(case, values), values, telling)
    return until_first_estimate(job) if rough else job


def _planned(answer: Answer, key: str, values: dict[str, Any], rough: bool) -> Job[Study]:
    """The sweep, solution or comparison that a file asks for, before it has been worked out."""
    if key == "sweep":
        plan = respell(values[key], dict.fromkeys(("vary", "result")))
        return Sweep(answer, plan.get("vary", {}), plan.get("result"))
    if key == "solve":
        plan = respell(values[key], dict.fromkeys(("find", "among", "goals")))
        if not plan.get("find") or not plan.get("goals"):
            raise InputError("", "needs the input to find, and at least one goal.")
        return plan_solution(answer, plan["find"], plan.get("among", "all"), plan["goals"])
    other = respell(values[key], dict.fromkeys((*CASE_KEYS, "mode")))
    other["format"] = values["format"]
    # A pursuit cut short is only a smaller sample, but a designer's rule may be exact in the end.
    pinned = yield from _case(answer.case.question, other, rough and not answer.is_designers)
    return Comparison(pinned, answer, other.get("mode", "exactly"))


def _with_study(answer: Answer, values: dict[str, Any], rough: bool) -> Job[Answer]:
    if not (keys := [key for key in STUDIES if key in values]):
        return answer
    if keys[1:]:
        raise InputError(keys[1], f"can't be given with a {keys[0]}. Give one or the other.")
    with within(keys[0]):
        return shareable((yield from _planned(answer, keys[0], values, rough)))


def _check_same_rule(question: object, wanted: object) -> None:
    """Refuse a link unless the rule of that name here has the code that the sender had."""
    from rules_lib._workbook.custom_rules.standalone_code.code import fingerprint
    from rules_lib._workbook.custom_rules.standalone_code.gathering import gathered

    name = str(question).removeprefix("own:")
    with suppress(InputError):
        if name in CUSTOM_QUESTIONS and fingerprint(gathered(CUSTOM_QUESTIONS[name])) == wanted:
            return
    here = "isn't the one of that name here" if name in CUSTOM_QUESTIONS else "isn't defined here"
    problem = f"{quoted(name)} is a designer's own rule on the link's site, and {here}."
    raise InputError("question", f"{problem} Open the link in a browser.")


def _reading(text: str, name: object, rule: Named | None, rough: bool) -> Job[Answer]:
    with disk.naming_file(name):
        values = toml_file.parse(text, KEYS)
        if "question" not in values:
            raise InputError("question", f"is missing. Give {offer(QUESTIONS)}.")
        if "fingerprint" in values and not rule:
            _check_same_rule(values["question"], values["fingerprint"])
        telling = {key: values[key] for key in ExampleDetails.fields() if key in values}
        answer = yield from _case(rule or values["question"], values, rough, **telling)
        return (yield from _with_study(answer, values, rough))


def from_toml(text: str, name: object, rule: Named | None = None) -> Answer:
    """Answer a scenario's text. A `rule` is asked in place of the question that it names."""
    return finish(_reading(text, name, rule, rough=False))


def opening(raw: bytes, name: object, rough: bool = True, rule: Named | None = None) -> Job[Answer]:
    """A job that answers a scenario.

    If `rough`, it ends at a first estimate for a lab to refine.
    """
    with disk.naming_file(name):
        text = _scenario_in(raw)
    return (yield from _reading(text, name, rule, rough))


def from_bytes(raw: bytes, name: object) -> Answer:
    return finish(opening(raw, name, rough=False))


def opening_link(fragment: str, rule: Named | None = None) -> Job[Answer]:
    """Answer the part of a link after its #."""
    try:
        raw = link.in_link(fragment)
    except InputError as error:
        raise InputError("", f"This link {error.problem}") from None
    return (yield from opening(raw, "This link", rule=rule))


def _fetched(path: str | PathLike[str]) -> tuple[bytes, object]:
    """The bytes of a file, or of a link given in its place, and what to call them."""
    if isinstance(path, str) and link.SCHEME.search(path) and link.fragments(path):
        return path.encode(errors="replace"), "This link"
    return disk.read_bytes(Path(path), MOST_PAGE_BYTES), path


def load(path: str | PathLike[str]) -> Answer:
    """Read a saved scenario, and return its answer.

    The answer follows the rulings and house rules in the scenario, and not those of your table.
    Raises InputError if the scenario can't be read.

    Args:
        path: A scenario file, an exported page or a forum post that holds one, or a link's text.

    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> scenario = 'format = 3\\nquestion = "coasting"\\n[inputs]\\ncurrent = 5'
    >>> with TemporaryDirectory() as folder:
    ...     path = Path(folder, "coasting.toml")
    ...     _ = path.write_text(scenario)
    ...     answer = load(path)
    >>> answer.results["rounds"]
    5
    """
    return from_bytes(*_fetched(path))


def prose_in(path: str) -> str | None:
    """The text of a Markdown file, unless it is a post or a link that stands for a scenario."""
    if not path.lower().endswith(".md") or link.SCHEME.search(path):
        return None
    try:
        text = toml_file.as_text(disk.read_bytes(Path(path), disk.MEGABYTE))
        return None if _AS_A_FILE.match(text) or _in_a_post(text) != text else text
    except InputError:  # Reading it as a scenario says what is wrong with it.
        return None


def load_all(path: str | PathLike[str]) -> list[Answer]:
    """Like `load`, but a handout gives every one of its examples."""
    raw, name = _fetched(path)
    with disk.naming_file(path):
        examples = _in_a_page(raw)
    if len(examples) < 2:
        return [from_bytes(raw, name)]
    return [from_toml(text, f"{path}, example {n}") for n, text in enumerate(examples, 1)]


def study_of(answer: Answer, report: Report = print_progress) -> Study | None:
    """Work out the sweep, solution or comparison that an answer carries, if it has one."""
    if answer.sweep:
        return Sweep(answer, answer.sweep["vary"], answer.sweep["result"]).finished(report)
    if plan := answer.solve:
        return plan_solution(answer, plan["find"], plan["among"], plan["goals"]).finished(report)
    return Comparison(answer.pinned, answer, answer.mode) if answer.pinned else None


def shareable(thing: Answer | Study) -> Answer:
    """An answer that carries the sweep, solution or comparison, if `thing` is one."""
    if isinstance(thing, Answer):
        return thing
    bare = changed(thing.answer, sweep=None, solve=None, pinned=None)
    if isinstance(thing, Solution):
        return changed(bare, solve=thing.plan)
    if isinstance(thing, Sweep):
        return changed(bare, sweep=thing.plan)
    if isinstance(thing, Comparison):
        return changed(bare, pinned=thing.pinned, mode=thing.mode)
    return thing.answer


def settings_to_save(answer: Answer) -> dict[str, Any]:
    """The changed settings that a file holds: all its game's, as a control may bring any in."""
    return answer.case.table.changed(settings_of(answer.asked.game))


def _case_values(answer: Answer, spelled_out: Iterable[str]) -> dict[str, Any]:
    settings = {name: plain(getattr(answer.in_force, name)) for name in spelled_out}
    rulings, house_rules = split_settings(settings | settings_to_save(answer))
    values = {
        "plays": answer.case.plays,
        "inputs": restated(answer.asked, answer.case.said),
        "set_aside": answer.case.set_aside,
        "rulings": rulings,
        "house_rules": house_rules,
    }
    return {key: table for key, table in values.items() if table}


def _settings_beyond(in_code: Mapping[str, Any], answer: Answer) -> dict[str, Any]:
    """The settings that differ from the code's, including any put back to the default."""
    coded = Rules.model_construct(**in_code)
    moved = differences(answer.case.table.rules, coded, settings_of(answer.asked.game))
    rulings, house_rules = split_settings(plain(moved))
    return {"rulings": rulings or None, "house_rules": house_rules or None}


def as_filed(answer: Answer) -> Answer:
    """The answer without any comparison against other code, which a file can't hold."""
    other_code = answer.pinned and answer.pinned.version != answer.version
    return changed(answer, pinned=None) if other_code else answer


def to_text(
    answer: Answer,
    fingerprint: str | None = None,
    *,
    in_code: Mapping[str, Any] | None = None,
    settings_in_code: Mapping[str, Any] | None = None,
) -> str:
    """An answer as the text of a scenario file.

    With the `fingerprint` of a designer's code, the file opens under that code and no other. A case
    that travels with its code leaves out the inputs that are as `in_code` has them, so that they
    follow the code when someone changes it. `settings_in_code` does the same for its rules.
    """
    if as_filed(answer) is not answer:
        problem = (
            "is of another question or version. A file has one question, and holds no code. "
            "Export a page instead."
        )
        raise InputError("pinned", problem)
    # A comparison shows both sides' rulings, and a sweep's other cells may use any.
    rulings = [name for side in (answer, answer.pinned) if side for name in side.rulings]
    if answer.sweep or answer.solve:
        # A designer's rule belongs to neither game, unless it has read that game's rules.
        used = {rule.game for rule in answer.rules if rule.origin != "own rule"}
        games = sorted(used) if answer.is_designers else [answer.asked.game]
        rulings = [name for game in games for name in settings_of(game) if name in RULINGS]
    values = _case_values(answer, rulings)
    for name, value in (in_code or {}).items():
        if plain(answer.case.said[name]) == plain(value):
            del values["inputs"][name]
    if settings_in_code is not None:
        values |= _settings_beyond(settings_in_code, answer)
    return toml_file.dump(
        {
            "question": answer.asked.known_as(),
            "fingerprint": fingerprint,
            **{name: plain(getattr(answer, name)) for name in ExampleDetails.fields()},
            **values,
            "sweep": plain(answer.sweep),
            "solve": plain(answer.solve),
            "pinned": answer.pinned
            and {"mode": answer.mode, **_case_values(answer.pinned, rulings)},
        }
    )


def save(thing: Answer | Study, path: str | PathLike[str], *, replace: bool = False) -> None:
    """Write a scenario file, with every input and ruling that its answer rests on.

    Args:
        thing: An answer, a sweep, a solution or a comparison.
        path: The TOML file to write.
        replace: Whether to overwrite an existing file. Otherwise one raises InputError.

    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> from rules_lib import ask, load
    >>> with TemporaryDirectory() as folder:
    ...     path = Path(folder, "coasting.toml")
    ...     save(ask("coasting", current=4), path)
    ...     load(path).inputs["current"]
    4
    """
    disk.write_whole(Path(path), to_text(shareable(thing)), replace)
