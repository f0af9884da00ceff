"""The lab shell."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import ipywidgets as w

from rules_lib.charts import chart
from rules_lib.labs.details import Details, Page, TextPage
from rules_lib.labs.form import Form
from rules_lib.labs.kit import Kit
from rules_lib.labs.plot import Plot
from rules_lib.labs.roller import Roller
from rules_lib.labs.rulings import RulingsPanel
from rules_lib.names import find
from rules_lib.prose.html import render
from rules_lib.prose.parts import Statements
from rules_lib.questions import Telling, answer_case, question_named
from rules_lib.questions.answer import Answer
from rules_lib.record import respell
from rules_lib.table import RULINGS, Table


class Lab(w.Box):  # type: ignore[misc]
    """Controls for one question, and its answer, kept in step. `answer` is the last good one."""

    def __init__(
        self,
        question: str,
        table: Table,
        /,
        *,
        controls: Sequence[str] | None = None,
        rulings: Mapping[str, Any] | None = None,
        seed: int | None = None,
        **inputs: Any,
    ) -> None:
        model = self._question = question_named(question)
        offered = controls and [find(n, model.fields(), "controls", "input") for n in controls]
        kit = self._kit = Kit(table, self._refuse)
        self.answer: Answer
        self.form = Form(kit, model, model.read(model.example), lambda _: self._refresh(), offered)
        self.rulings = RulingsPanel(kit, self._refresh)
        self.roller = Roller(kit, Telling.read({"seed": seed}).seed, self._draw)
        self.details = Details(kit, self._pages())
        self.message = kit.html("vrw-message")
        self.sentence = kit.html("vrw-answer")
        self.plot = kit.make(Plot, "vrw-plot")
        self._caveats, self._basis = kit.html("vrw-caveats"), kit.html("vrw-basis")
        shown = [self.message, self.sentence, self.plot, self.roller.widget, self._caveats]
        columns = [kit.box("vrw-inputs", [self._inputs()]), kit.box("vrw-outputs", shown)]
        heading = kit.html(value=render("heading", model.game, model.heading))
        super().__init__(
            [heading, kit.box("vrw-columns", columns), *self._beneath()],
            layout=kit.layout,
            _dom_classes=["vrw", "vrw-lab"],
        )
        self.set(rulings=rulings, **inputs)
        if not hasattr(self, "answer"):
            # A lab opened on bad input still needs an answer to show as stale.
            self._show(answer_case(model.question, model.example, Table()))
            self._refuse(self._refusal)

    def _inputs(self) -> w.Widget:
        return self.form.widget

    def _beneath(self) -> list[w.Widget]:
        return [self.rulings.widget, self._basis, self.details.widget]

    def _pages(self) -> dict[str, Callable[[], Page]]:
        kit = self._kit
        return {
            "Table": lambda: TextPage(kit, lambda answer: answer.table.html()),
            "Working": lambda: TextPage(kit, lambda answer: answer.steps.html()),
            "Rules used": lambda: TextPage(kit, lambda a: Statements(a.rules, a.in_force).html()),
        }

    @property
    def table(self) -> Table:
        """The table's game, with the rulings as this lab has them."""
        return self._kit.table.with_rulings(self.rulings.chosen)

    def set(self, *, rulings: Mapping[str, Any] | None = None, **inputs: Any) -> None:
        """Move controls from code. Bad input is reported in the lab, as a reader's would be."""

        def move() -> None:
            values = self._question.read_some(inputs, self._kit.table)
            ruled = self._kit.table.with_rulings(rulings).rules
            with self._kit.quietly():
                self.form.update(values)
                self.rulings.update({n: getattr(ruled, n) for n in respell(rulings or {}, RULINGS)})
            self._refresh()

        self._kit.run(move)

    def _refresh(self) -> None:
        self._show(self._answer(self.form.value))

    def _answer(self, inputs: dict[str, Any]) -> Answer:
        return answer_case(self._question.question, inputs, self.table)

    def _show(self, answer: Answer) -> None:
        self.answer = answer
        self.roller.show(answer)
        self._draw()
        self.sentence.value = render("sentence", answer.sentence)
        self.message.value = ""
        self.remove_class("vrw-stale")
        self.roller.enable(True)
        self._caveats.value = render("footer", answer)
        self._basis.value = render("basis", answer)
        if self.rulings.widget in self.children:
            self.rulings.show(answer)
        self.details.show(answer)

    def _draw(self) -> None:
        self.plot.draw(chart(self.answer, self.roller.sample), self.answer.sentence)

    def _refuse(self, message: str) -> None:
        self._refusal = message
        self.message.value = render("refusal", message, True)
        self.add_class("vrw-stale")
        self.roller.enable(False)

    def __repr__(self) -> str:
        return f"<Lab: {self._question.heading}. Run this cell in JupyterLab to use it.>"
