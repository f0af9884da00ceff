"""Opening a scenario that was saved in an older format."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from rules_lib._common.record import respell
from rules_lib._workbook.answers.answer import Answer, ExampleDetails, answering
from rules_lib._workbook.answers.case import Case, Said
from rules_lib._workbook.answers.custom import DesignersQuestion
from rules_lib._workbook.answers.job import Job
from rules_lib._workbook.table import RULINGS
from rules_lib.dice.replay import FacesStep
from rules_lib.dice.throws import Rolled
from rules_lib.errors import InputError

# A scene is a record of what was played, so it keeps the rules that it was played under.
AS_PLAYED = {"initiative_ties": "listed", "blast": "rest", "two_hands": False}
BEFORE_FORMAT_3: dict[str, object] = {"critical_damage": False}


def _own_sp(said: Said) -> Said:
    """Format 1 spelled out a vehicle's own SP as though someone had chosen it."""
    return said | {"sp": None} if said["sp"] == said["vehicle"].sp else said


def _plain_ammunition(move: Any) -> Any:
    unsaid = move.action == "shoot" and move.armor_piercing is None
    return move.model_copy(update={"armor_piercing": False}) if unsaid else move


def _scene(case: Case, saved: dict[str, Any]) -> Case:
    said, older = case.said, BEFORE_FORMAT_3 if saved["format"] < 3 else {}
    if saved["format"] == 1:
        said = said | {
            "vehicles": tuple(map(_own_sp, said["vehicles"])),
            "steps": tuple(map(_plain_ammunition, said["steps"])),
        }
        older = older | AS_PLAYED
    stated = respell(saved.get("rulings") or {}, RULINGS)
    older = {name: value for name, value in older.items() if name not in stated}
    table = case.table.with_rulings(older)
    # All of these at once mark a format 1 scene, even one that has been saved again since.
    if all(getattr(table.rules, name) == value for name, value in AS_PLAYED.items()):
        older = AS_PLAYED | BEFORE_FORMAT_3
    return replace(case, said=said, table=table, as_played=older)


def migrated(case: Case, saved: dict[str, Any]) -> Case:
    """Bring an old file's case up to date. `saved` is the file's own values.

    A format 1 file with a sweep had an SP only if that was meant to stay, so it is left alone.
    """
    if issubclass(case.question, DesignersQuestion):
        return case
    if case.question.question == "red-scene":
        return _scene(case, saved)
    if saved["format"] == 1 and case.said.keys() >= {"sp", "vehicle"} and "sweep" not in saved:
        return replace(case, said=_own_sp(case.said))
    return case


def _totals(dice: Sequence[Rolled] | None) -> tuple[Rolled, ...] | None:
    if dice is None:
        return None
    return tuple((each,) if isinstance(each, int) else each for each in dice)


def _with_totals(case: Case, story: dict[str, Any]) -> Job[Answer]:
    if moves := case.said.get("steps"):
        moves = tuple(move.model_copy(update={"dice": _totals(move.dice)}) for move in moves)
        case = replace(case, said=case.said | {"steps": moves})
    story = story | {"dice": _totals(ExampleDetails.read(story).dice)}
    return answering(case, **story)


def answering_as_saved(case: Case, saved: dict[str, Any], story: dict[str, Any]) -> Job[Answer]:
    """Answer the case. Before format 3, each number in `dice` was a total, and never a face."""
    if saved["format"] >= 3 or not (story.get("dice") or case.said.get("steps")):
        return (yield from answering(case, **story))
    try:
        answer = yield from answering(case, **story)
    except InputError:
        return (yield from _with_totals(case, story))
    if any(isinstance(step, FacesStep) for step in (*answer.steps, *(answer.roll or ()))):
        with suppress(InputError):  # A file that fails as totals never opened in an old release.
            return (yield from _with_totals(case, story))
    return answer
