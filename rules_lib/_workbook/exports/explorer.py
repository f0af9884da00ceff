"""An answer that can be explored without Python, because every state is worked out beforehand."""

import base64
import gzip
import json
import math
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import product, takewhile
from typing import Any, NamedTuple

from rules_lib._common.fields import Number
from rules_lib._common.vehicle import NamedVehicle
from rules_lib._workbook.answers.answer import Answer, answer_to, start_study
from rules_lib._workbook.answers.labels import in_words
from rules_lib._workbook.answers.small_print import Provenance
from rules_lib._workbook.display.distributions import MODES
from rules_lib._workbook.display.html import render
from rules_lib._workbook.exports.dials import DialValues, ceiling, dial_values, in_use, usual_dials
from rules_lib._workbook.exports.html import part
from rules_lib._workbook.scenes.question import SceneQuestion
from rules_lib._workbook.studies.compare import Comparison
from rules_lib._workbook.studies.knobs import Knob, case_with
from rules_lib._workbook.studies.study import Study
from rules_lib.errors import InputError

MOST_STATES = 2_000
MOST_PACKED, MOST_UNPACKED, MOST_SECONDS = 2_000_000, 40_000_000, 5
MOST_TABLE_ROWS = 1_000
State = dict[str, Any]
Values = tuple[Any, ...]


class Dial(NamedTuple):
    label: str
    options: Sequence[str]
    start: int
    slides: bool
    name: str = ""


@dataclass(frozen=True)
class Explorer:
    """One example on a page: its dials, and what to show at every combination of their values."""

    answer: Answer
    dials: Sequence[Dial]
    states: Sequence[State]
    """The states in the order of `itertools.product`, so the last dial changes fastest."""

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


def _explanation(answer: Answer, dials: Mapping[str, Any]) -> State:
    """Return the HTML that explains one answer: its inputs, warnings, steps and rules."""
    # A dial gives only a vehicle's name, which is enough for one of the book's.
    stated = [n for n, v in dials.items() if not isinstance(v, NamedVehicle) or v.is_stock]
    inputs = [(k, words) for n, k, words in answer.asked.described() if n not in ("steps", *stated)]
    return {
        "situation": part("situation", inputs),
        "caveats": render("footer", answer),
        "steps": answer.steps.html(),
        "rules": render("provenance", answer) if answer.cites_a_game else "",
    }


def _study_explanation(answer: Answer, provenance: Provenance) -> State:
    own = [("With figures of its own", words) for words in provenance.own_vehicles]
    caveats = [render("steps", steps, "ul") for steps in provenance.caveats]
    cites_a_game = any(rule.origin != "own rule" for rule in provenance.standings)
    return {
        "situation": part("situation", [*provenance.inputs(answer), *own]),
        "caveats": "".join([part("footer", provenance), *caveats]),
        "steps": part("workings", provenance),
        "rules": part("rules", provenance) if cites_a_game else "",
    }


def _state(
    answer: Answer, study: Study | None = None, dials: Mapping[str, Any] | None = None
) -> State:
    shown = study or answer
    board = answer.scene.board if answer.scene and not study else None
    try:
        spec = shown.chart()
    except InputError:  # A sweep of three things has a table, but no chart.
        spec = None
    return {
        "sentence": shown.sentence,
        "chart": None if board else spec,
        "board": board.html() if board else "",
        "table": study.labelled.head(MOST_TABLE_ROWS) if study else answer.tables(MOST_TABLE_ROWS),
        **(
            _study_explanation(answer, study.provenance)
            if study
            else _explanation(answer, dials or {})
        ),
    }


class _Grid:
    """The states of one set of dials, cached so that a finer grid reuses a coarser one's."""

    def __init__(self, answer: Answer, knobs: Sequence[Knob]) -> None:
        self.answer, self.knobs, self.dial_values = answer, knobs, dial_values(answer, knobs)
        self.essential = [dial.essential for dial in self.dial_values]
        self._done: dict[Values, State] = {}
        self._ceiling = cache(self._ceiling_at)

    def _ceiling_at(self, n: int, free: Values) -> float:
        return ceiling(self.knobs[n], self.answer, dict(free))

    def _offers(self, n: int, value: Any, values: Values) -> bool:
        """Return whether dial `n` can take `value`, with the other dials at `values`.

        HP stops at full for the vehicle in view, unless the saved case itself went past that.
        """
        knob = self.knobs[n]
        if value is None or not knob.field.ceiling:
            return True
        pairs = zip(self.knobs, values, strict=True)
        top = self._ceiling(n, tuple((k.path, v) for k, v in pairs if not k.field.ceiling))
        return bool(value < top or (value == knob.value and top == self._ceiling(n, ())))

    def _work_out(self, values: Values) -> State:
        saved, knobs = self.answer, self.knobs
        try:
            answer = answer_to(
                case_with(saved, {k.path: v for k, v in zip(knobs, values, strict=True)})
            )
        except InputError as error:
            return {"refusal": in_words(error, saved.case.question, saved.case.said)}
        dials = [in_use(knob, answer) for knob in knobs]
        moved = {knob.name: value for knob, value in zip(knobs, values, strict=True)}
        return _state(replace(answer, view=saved.view), None, moved) | {"dials": dials}

    def _state_at(self, values: Values) -> State:
        # As in a lab, picking a smaller vehicle puts too high an HP back to full.
        values = tuple(v if self._offers(n, v, values) else None for n, v in enumerate(values))
        if values not in self._done:
            self._done[values] = self._work_out(values)
        return self._done[values]

    def fill(self, sizes: Sequence[int], deadline: float) -> bool:
        """Work out the states for dials of those sizes, unless that would run past the deadline."""
        began, before = time.process_time(), len(self._done)
        cells = list(product(*map(DialValues.first, self.dial_values, sizes)))
        for n, values in enumerate(cells):
            now = time.process_time()
            # The first few states are the slowest, so they are no guide to the rest.
            pace = (now - began) / n if now - began > 0.5 and n and not before else 0
            if now + pace * (len(cells) - n) > deadline:
                return False
            self._state_at(values)
        return True

    def larger_sizes(self, most: int) -> Iterator[list[int]]:
        """Yield ever larger sizes for the dials, up to `most` states. The shortest grows first."""
        sizes = self.essential
        while growing := [
            n
            for n, dial in enumerate(self.dial_values)
            if sizes[n] < len(dial.values) and math.prod(sizes) * (1 + 1 / sizes[n]) <= most
        ]:
            shortest = min(growing, key=sizes.__getitem__)
            sizes = [size + (n == shortest) for n, size in enumerate(sizes)]
            yield sizes

    def explorer(self, sizes: Sequence[int]) -> Explorer:
        axes = list(map(DialValues.first, self.dial_values, sizes))
        dials = [
            Dial(
                knob.label,
                [knob.describe(value) for value in axis],
                axis.index(knob.value),
                isinstance(knob.field, Number),
                knob.name,
            )
            for knob, axis in zip(self.knobs, axes, strict=True)
        ]

        def offers(values: Values) -> dict[str, list[int]]:
            return {
                str(n): [place for place, v in enumerate(axis) if self._offers(n, v, values)]
                for n, axis in enumerate(axes)
                if self.knobs[n].field.ceiling
            }

        states = [self._state_at(values) | {"offers": offers(values)} for values in product(*axes)]
        return Explorer(self.answer, dials, states)


def _with_stock_vehicles_only(answer: Answer) -> Answer:
    """Drop the table's own vehicles, so that a menu that nobody asked for doesn't reveal them."""
    table = answer.case.table
    table = replace(table, vehicles=tuple(v for v in table.vehicles if v.is_stock))
    return replace(answer, case=replace(answer.case, table=table))


def _explore_case(answer: Answer, most: int, chosen: Sequence[Knob], among: int) -> Explorer:
    """Fill the finest grid of states that fits in the page's room and in the time allowed."""
    answer.check_current()
    first = _line(_state(answer)).encode()
    room = min(MOST_STATES, MOST_UNPACKED // among // len(first))
    most = min(most, room, MOST_PACKED * 3 // among // len(pack(first)))
    # This counts processor time, so that a busy machine gives the same page.
    deadline = time.process_time() + MOST_SECONDS
    answer = start_study(answer if chosen else _with_stock_vehicles_only(answer))
    grid = _Grid(answer, chosen or usual_dials(answer))
    if chosen and (needed := math.prod(grid.essential)) > room:
        problem = f"those take {needed:,} states, and there is room for {room:,}. Name fewer."
        raise InputError("controls", problem)
    # Drop a whole dial before giving a menu with choices missing, or a slider that skips SP 13.
    while not chosen and len(grid.knobs) > 1:
        if math.prod(grid.essential) <= most and grid.fill(grid.essential, deadline):
            break
        grid = _Grid(answer, grid.knobs[:-1])
    grid.fill(grid.essential, math.inf)
    in_time = takewhile(lambda sizes: grid.fill(sizes, deadline), grid.larger_sizes(most))
    return grid.explorer([grid.essential, *in_time][-1])


def _replay(answer: Answer, case: SceneQuestion[Any]) -> Iterator[State]:
    for working in case.snapshots(answer.in_force):
        moment = replace(answer, working=replace(working, caveats=(), also=answer.rules))
        yield _state(moment)


def explore(
    answer: Answer,
    study: Study | None = None,
    most: int = MOST_STATES,
    chosen: Sequence[Knob] = (),
    among: int = 1,
) -> Explorer:
    """Work out the states of one example, up to `most` of them.

    `chosen` replaces the question's usual dials. `among` is how many examples share the page's
    room.
    """
    if isinstance(study, Comparison) and study.overlaid:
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
    return _explore_case(answer, most, chosen, among)
