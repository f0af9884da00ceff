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

from rules_lib.bench.compare import Comparison
from rules_lib.bench.knobs import Knob, read_values, turned, usual_knobs
from rules_lib.bench.study import Study
from rules_lib.charts import chart
from rules_lib.charts.bench import study_chart
from rules_lib.errors import InputError
from rules_lib.fields import Number
from rules_lib.prose.html import render
from rules_lib.questions.answer import Answer
from rules_lib.questions.distribution import MODES
from rules_lib.questions.scene_question import SceneQuestion
from rules_lib.table import NUMBERS

MOST_STATES, MOST_PER_CONTROL, MOST_CONTROLS = 2_000, 31, 3
MOST_PACKED, MOST_UNPACKED, MOST_SECONDS = 2_000_000, 40_000_000, 20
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

    @property
    def situation(self) -> list[tuple[str, str]]:
        """The inputs that no dial turns."""
        moving = {
            "steps",
            *(dial.name for dial in self.dials),
            *((self.answer.sweep or {}).get("vary", ())),
        }
        case = self.answer.restated
        return [(label, words) for name, label, words in case.described() if name not in moving]


def pack(raw: bytes) -> str:
    return base64.b64encode(gzip.compress(raw, 6, mtime=0)).decode()


def _line(state: State) -> str:
    return json.dumps(state, separators=(",", ":"), ensure_ascii=False)


def _state(answer: Answer, study: Study | None = None) -> State:
    shown = study or answer
    try:
        spec = study_chart(study) if study else chart(answer)
    except InputError:  # A sweep of three things has a table, but no chart.
        spec = None
    return {
        "sentence": shown.sentence,
        "chart": spec,
        "table": shown.table.head(MOST_TABLE_ROWS),
        "caveats": render("footer", answer),
        "steps": answer.steps.html(),
        "rules": render("grounds", answer),
    }


def _spread(values: list[Any], most: int, saved: Any, numeric: bool) -> list[Any]:
    """At most `most` of the values, evenly spaced, with the saved one among them."""
    if len(values) + (saved not in values) > most:
        picks = {round(n * (len(values) - 1) / max(most - 2, 1)) for n in range(most - 1)}
        values = [values[n] for n in sorted(picks)]
    values = values + [saved] * (saved not in values)
    return sorted(values, key=lambda v: math.inf if v is None else v) if numeric else values


def _telling(answer: Answer, offered: Collection[str] | None) -> list[Knob]:
    knobs = {knob.name: knob for knob in usual_knobs(answer)}
    names = [name for name in answer.case.telling if name in knobs]
    if offered:
        names = [name for first in offered for name in knobs if name.split(".")[0] == first]
    spare = [name for name in knobs if name not in names and name.split(".")[0] not in NUMBERS]
    return [knobs[name] for name in (names + spare[: max(0, 2 - len(names))])[:MOST_CONTROLS]]


def _case(saved: Answer, most: int, offered: Collection[str] | None) -> Explorer:
    # HP that is at full should follow the vehicle, as it does in the lab.
    loose = saved.restated
    answer = replace(saved, case=loose, given=type(loose).read(dict(loose)))
    began = time.perf_counter()
    first = _line(_state(turned(answer, {}))).encode()
    cost = time.perf_counter() - began
    most = min(most, MOST_UNPACKED // len(first), MOST_PACKED * 3 // len(pack(first)))
    # Only a case near the limits is slow enough for the clock to decide.
    most = min(most, int(MOST_SECONDS / cost)) if cost > 0.25 else most
    knobs = _telling(answer, offered)
    everything = [read_values(knob, "all", answer) for knob in knobs]
    sizes = [
        min(len(values) + (k.value not in values), MOST_PER_CONTROL)
        for k, values in zip(knobs, everything, strict=True)
    ]
    while math.prod(sizes) > max(most, 2 ** len(sizes)):
        sizes[sizes.index(max(sizes))] -= 1
    slides = [isinstance(knob.field, Number) for knob in knobs]
    axes = [
        _spread(v, size, k.value, s)
        for k, v, size, s in zip(knobs, everything, sizes, slides, strict=True)
    ]
    states = []
    for values in product(*axes):
        try:
            states.append(
                _state(turned(answer, {k.path: v for k, v in zip(knobs, values, strict=True)}))
            )
        except InputError as error:
            states.append({"refusal": str(error)})
    dials = [
        Dial(
            knob.label,
            [knob.describe(value) for value in axis],
            axis.index(knob.value),
            slide,
            knob.name,
        )
        for knob, axis, slide in zip(knobs, axes, slides, strict=True)
    ]
    return Explorer(saved, dials, states)


def _replay(answer: Answer, case: SceneQuestion) -> Iterator[State]:
    for working in case.snapshots(answer.in_force):
        moment = replace(answer, working=replace(working, notes=(), also=answer.rules))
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
    if isinstance(case := answer.case, SceneQuestion):
        labels = [
            f"{n}. {case.step_type.actions[m.action].label}" for n, m in enumerate(case.moves, 1)
        ]
        return Explorer(
            answer,
            [Dial("Step", ["The set-up", *labels], 0, True, "steps")],
            list(_replay(answer, case)),
        )
    return _case(answer, most, offered)
