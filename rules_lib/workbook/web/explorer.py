"""An answer that can be explored without Python, because every state is worked out beforehand."""

import base64
import gzip
import json
import math
import time
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, NamedTuple

from rules_lib.basics.fields import Flag, Number
from rules_lib.errors import InputError
from rules_lib.workbook.asking.answer import Answer, answer_to
from rules_lib.workbook.asking.case import Path, applying
from rules_lib.workbook.asking.distribution import MODES
from rules_lib.workbook.asking.labels import in_words
from rules_lib.workbook.bench.compare import Comparison
from rules_lib.workbook.bench.knobs import Knob, in_order, read_values, usual_knobs
from rules_lib.workbook.bench.study import Study
from rules_lib.workbook.scenes.question import SceneQuestion
from rules_lib.workbook.showing.html import render
from rules_lib.workbook.table import NUMBERS
from rules_lib.workbook.web.html import part

MOST_STATES, MOST_PER_CONTROL, MOST_CONTROLS = 2_000, 31, 3
MOST_PACKED, MOST_UNPACKED, MOST_SECONDS = 2_000_000, 40_000_000, 5
MOST_TABLE_ROWS = 1_000
State = dict[str, Any]


class Dial(NamedTuple):
    label: str
    options: Sequence[str]
    start: int
    slides: bool
    name: str = ""


@dataclass(frozen=True)
class Explorer:
    answer: Answer
    dials: Sequence[Dial]
    states: Sequence[State]
    """In the order of counting, with the last dial turning fastest."""

    @property
    def saved(self) -> State:
        index = 0
        for dial in self.dials:
            index = index * len(dial.options) + dial.start
        return self.states[index]

    @property
    def packed(self) -> str:
        return pack("\n".join(map(_line, self.states)).encode())


def pack(raw: bytes) -> str:
    return base64.b64encode(gzip.compress(raw, 6, mtime=0)).decode()


def _line(state: State) -> str:
    return json.dumps(state, separators=(",", ":"), ensure_ascii=False)


def _state(answer: Answer, study: Study | None = None, dials: Collection[str] = ()) -> State:
    shown, moving = study or answer, {"steps", *dials, *(answer.sweep or {}).get("vary", ())}
    fixed = [
        (label, words) for name, label, words in answer.asked.described() if name not in moving
    ]
    board = None if study else answer.working.board
    try:
        spec = shown.chart()
    except InputError:  # A sweep of three things has a table, but no chart.
        spec = None
    return {
        "sentence": shown.sentence,
        "situation": part("situation", fixed),
        "chart": None if board else spec,
        "board": board.html() if board else "",
        "table": (study.labelled if study else answer.table).head(MOST_TABLE_ROWS),
        "caveats": render("footer", answer),
        "steps": answer.steps.html(),
        "rules": render("grounds", answer),
    }


def _spread(values: list[Any], most: int, knob: Knob) -> list[Any]:
    """At most `most` of the values, evenly spaced, with the saved one among them."""
    saved = knob.value
    if len(values) + (saved not in values) > most:
        picks = {round(n * (len(values) - 1) / max(most - 2, 1)) for n in range(most - 1)}
        values = [values[n] for n in sorted(picks)]
    values = values + ([saved] if saved not in values else [])
    if not isinstance(knob.field, Number):
        return values
    unsaid = -math.inf if knob.field.usual else math.inf
    return sorted(values, key=lambda v: unsaid if v is None else v)


def _can_turn(knob: Knob, answer: Answer) -> bool:
    """A switch whose other position is refused, as aiming is in a burst, would be a dead dial."""
    try:
        if isinstance(knob.field, Flag):
            answer.case.changed({knob.path: not knob.value}).asked()
    except InputError:
        return False
    return True


def _dials(answer: Answer, offered: Collection[str] | None) -> list[Knob]:
    knobs = {knob.name: knob for knob in usual_knobs(answer) if _can_turn(knob, answer)}
    names = [name for name in answer.asked.dials if name in knobs]
    if offered:
        names = [name for first in offered for name in knobs if name.split(".")[0] == first]
    spare = [name for name in knobs if name not in names and name.split(".")[0] not in NUMBERS]
    return [knobs[name] for name in (names + spare[: max(0, 2 - len(names))])[:MOST_CONTROLS]]


def _at(values: Any, path: Path) -> Any:
    for name in path:
        values = values[int(name)] if isinstance(values, list | tuple) else dict(values)[name]
    return values


def _in_use(knob: Knob, answer: Answer) -> str | None:
    """What a dial's input really is in one state, which another dial can decide."""
    case = answer.case
    try:
        return knob.describe(
            _at(dict(answer.in_force) | applying(case.question, case.said), knob.path)
        )
    except KeyError:
        return None


def _turned_state(saved: Answer, knobs: Sequence[Knob], values: Sequence[Any]) -> State:
    turns = {knob.path: value for knob, value in zip(knobs, values, strict=True)}
    try:
        # The vehicle goes last, as it would for a reader who picks another with the HP already set.
        case = saved.case.changed({path: turns[path] for path in in_order(saved, turns)[::-1]})
        answer = answer_to(case)
    except InputError as error:
        return {"refusal": in_words(error, saved.case.question, saved.case.said)}
    dials = [_in_use(knob, answer) for knob in knobs]
    return _state(answer, None, [knob.name for knob in knobs]) | {"dials": dials}


def _axes(answer: Answer, knobs: Sequence[Knob], most: int) -> list[list[Any]]:
    everything = [read_values(knob, "all", answer) for knob in knobs]
    sizes = [
        min(len(values) + (k.value not in values), MOST_PER_CONTROL)
        for k, values in zip(knobs, everything, strict=True)
    ]
    while math.prod(sizes) > max(most, 2 ** len(sizes)):
        # A gap in a slider is a rougher picture, but a gap in a menu is a missing choice.
        sliders = [n for n, k in enumerate(knobs) if isinstance(k.field, Number) and sizes[n] > 4]
        sizes[max(sliders or range(len(sizes)), key=sizes.__getitem__)] -= 1
    return list(map(_spread, everything, sizes, knobs))


def _case(answer: Answer, most: int, offered: Collection[str] | None) -> Explorer:
    answer.check_current()
    said = dict(answer.in_force) | answer.case.said
    knobs = [
        replace(knob, value=None) if _at(said, knob.path) is None else knob
        for knob in _dials(answer, offered)
    ]
    first = _line(_state(answer)).encode()
    most = min(most, MOST_UNPACKED // len(first), MOST_PACKED * 3 // len(pack(first)))
    began, done = time.process_time(), dict[tuple[Any, ...], State]()
    axes = _axes(answer, knobs, most)
    while missing := [values for values in product(*axes) if values not in done]:
        for left, values in zip(range(len(missing) - 1, -1, -1), missing, strict=True):
            done[values] = _turned_state(answer, knobs, values)
            spent = time.process_time() - began
            affordable = int((MOST_SECONDS - spent) / spent * len(done)) if spent > 0.5 else left
            if left > affordable and most > 2 ** len(knobs):
                most = min(most, affordable) * 9 // 10
                axes = _axes(answer, knobs, most)
                break
    dials = [
        Dial(
            knob.label,
            [knob.describe(value) for value in axis],
            axis.index(knob.value),
            isinstance(knob.field, Number),
            knob.name,
        )
        for knob, axis in zip(knobs, axes, strict=True)
    ]
    return Explorer(answer, dials, [done[values] for values in product(*axes)])


def _replay(answer: Answer, case: SceneQuestion[Any]) -> Iterator[State]:
    for working in case.snapshots(answer.in_force):
        moment = replace(answer, working=replace(working, caveats=(), also=answer.rules))
        yield _state(moment)


def explore(
    answer: Answer,
    study: Study | None = None,
    most: int = MOST_STATES,
    offered: Collection[str] | None = None,
) -> Explorer:
    if isinstance(study, Comparison) and answer.working.distribution:
        states = [_state(answer, Comparison(study.pinned, answer, mode)) for mode in MODES]
        dial = Dial("Chance of", list(MODES.values()), list(MODES).index(study.mode), False)
        return Explorer(answer, [dial], states)
    if study:
        return Explorer(answer, [], [_state(answer, study)])
    if isinstance(case := answer.asked, SceneQuestion):
        labels = [
            f"{n}. {case.step_type.actions[m.action].label}" for n, m in enumerate(case.moves, 1)
        ]
        return Explorer(
            answer,
            [Dial("Step", ["The set-up", *labels], 0, True, "steps")],
            list(_replay(answer, case)),
        )
    return _case(answer, most, offered)
