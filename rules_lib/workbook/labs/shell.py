"""The lab shell."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from typing import Any

import ipywidgets as w

from rules_lib.basics.names import find
from rules_lib.basics.record import respell
from rules_lib.errors import InputError
from rules_lib.workbook.asking.answer import Answer, Story, answer_to
from rules_lib.workbook.asking.case import Case, Path, Said, as_said
from rules_lib.workbook.asking.defined import Named
from rules_lib.workbook.inputs.d100 import FromVehicle
from rules_lib.workbook.labs.bench_tabs import CompareTab, RankingTab, StudyTab
from rules_lib.workbook.labs.courier import Courier, DocumentTab
from rules_lib.workbook.labs.details import Details, Tab, TextTab
from rules_lib.workbook.labs.filler import Filler
from rules_lib.workbook.labs.form import Form
from rules_lib.workbook.labs.kit import Kit
from rules_lib.workbook.labs.part import Part
from rules_lib.workbook.labs.plot import Plot
from rules_lib.workbook.labs.roller import Roller
from rules_lib.workbook.labs.settings import HouseRulesPanel, RulingsPanel
from rules_lib.workbook.labs.share_tab import OpenLab, ShareTab
from rules_lib.workbook.labs.solve_tab import SolveTab
from rules_lib.workbook.labs.sweep_tabs import SweepTab
from rules_lib.workbook.showing.html import render
from rules_lib.workbook.showing.parts import Statements
from rules_lib.workbook.table import NUMBERS, RULINGS, Table, split_settings
from rules_lib.workbook.topics import question_named


class Lab(Part):
    """Controls for one question, and its answer, kept in step. `answer` is the last good one."""

    def __init__(
        self,
        question: Named,
        table: Table,
        open_lab: OpenLab,
        /,
        *,
        controls: Sequence[str] | None = None,
        seed: int | None = None,
        tab: Mapping[str, Mapping[str, Any]] | None = None,
        **opening: Any,
    ) -> None:
        model = self._question = question_named(question)
        offered = controls and [find(n, model.fields(), "controls", "input") for n in controls]
        kit = self._kit = Kit(table, self._refuse)
        self._open_lab = open_lab
        self.answer: Answer
        example = Case.read(model, model.example, Table())
        self.told = Story.model_construct()
        start = example
        with suppress(InputError):  # The table's own version of its vehicle may not suit it.
            start = Case.read(model, model.example, table)
        self.form = Form(kit, model, start.said, lambda _: self._refresh(), offered)
        self._fixed = kit.html()
        self.filler: Filler | None = None
        self._bench = Kit(table, self._refuse)
        kit.on_close.append(lambda: self._bench.close())
        self.rulings = RulingsPanel(kit, self._refresh)
        self.house_rules = HouseRulesPanel(kit, self._refresh)
        self.roller = Roller(kit, Story.read({"seed": seed}).seed, self._draw)
        self.courier = Courier()
        self.details = Details(kit, self._tabs())
        self.message = kit.html("vrw-message")
        self.sentence = kit.html("vrw-answer")
        self.plot = kit.make(Plot, "vrw-plot")
        self.courier.carrier = self.plot.feed
        self._caveats, self._basis = kit.html("vrw-caveats"), kit.html("vrw-basis")
        shown = [self.message, self.sentence, self.plot, self.roller.widget, self._caveats]
        columns = [
            kit.box("vrw-inputs", [self._inputs(), self._fixed]),
            kit.box("vrw-outputs", shown),
        ]
        heading = self._heading = kit.html(value=render("heading", model.game, model.heading))
        super().__init__(
            kit, [heading, *self._above(), kit.box("vrw-columns", columns), *self._beneath()]
        )
        self.set(**opening)
        if offered:
            # Nobody chose a value for these, so they get a control as soon as they start to matter.
            self.form.offer([*offered, *model.fields().keys() - self.form.applying.keys()])
        if not hasattr(self, "answer"):
            # A lab opened on bad input still needs an answer to show as stale.
            self._show(answer_to(example))
            self._refuse(self._refusal)
        for title, settings in (tab or {}).items():
            self.open_tab(title, **settings)

    def _inputs(self) -> w.Widget:
        if not issubclass(self._question, FromVehicle):
            return self.form.widget
        self.filler = Filler(self._kit, self._question, self.form, self.set)
        return self._kit.box("vrw-stack vrw-filled", [self.form.widget, self.filler.widget])

    def _above(self) -> list[w.Widget]:
        return []

    def _beneath(self) -> list[w.Widget]:
        return [self.rulings.widget, self._basis, self.details.widget]

    def _tabs(self) -> dict[str, Callable[[], Tab]]:
        kit, courier = self._kit, self.courier
        return {
            "Table": lambda: TextTab(kit, lambda answer: answer.table.html()),
            "Working": lambda: TextTab(kit, lambda answer: answer.steps.html()),
            "Rules used": lambda: TextTab(kit, lambda a: Statements(a.rules, a.in_force).html()),
            **(
                {"Markdown": lambda: DocumentTab(kit, courier)}
                if self._question.has_document
                else {}
            ),
            "House rules": lambda: self.house_rules,
            "Compare": lambda: CompareTab(self._bench),
            "Sweep": lambda: SweepTab(self._bench, courier),
            "Solve": lambda: SolveTab(self._bench),
            "Do rulings matter?": lambda: RankingTab(self._bench),
            "Share": lambda: ShareTab(kit, self, self._open_lab),
        }

    @property
    def table(self) -> Table:
        """The table's game, with the rulings and house rules as this lab has them."""
        return self._kit.table.with_settings(self.rulings.chosen, self.house_rules.chosen)

    def set(
        self,
        *,
        rulings: Mapping[str, Any] | None = None,
        house_rules: Mapping[str, Any] | None = None,
        **inputs: Any,
    ) -> None:
        """Move controls from code. Bad input is reported in the lab, as a reader's would be."""

        def move() -> None:
            fields, given = (
                self._question.fields(),
                self._question.read_some(inputs, self._kit.table),
            )
            values = {name: as_said(fields[name], value) for name, value in given.items()}
            ruled = self._kit.table.with_settings(rulings, house_rules).rules
            with self._kit.quietly():
                self.form.update(values)
                for panel, settings, known in (
                    (self.rulings, rulings, RULINGS),
                    (self.house_rules, house_rules, NUMBERS),
                ):
                    panel.update(
                        {name: getattr(ruled, name) for name in respell(settings or {}, known)}
                    )
            self._refresh([(name,) for name in values])

        self._kit.run(move)

    def open_tab(self, title: str, /, **settings: Any) -> None:
        title = find(title, self.details.titles.options, "tab", "tab")
        if settings and isinstance(tab := self.details.build(title), StudyTab):
            tab.configure(self.answer, **settings)  # First, or it would work out its usual study.
        self.details.open(title)

    @property
    def stale(self) -> bool:
        return bool(self.message.value)

    def tell(self, told: Story) -> None:
        self.told, model = told, self._question
        self._heading.value = render("heading", model.game, told.title or model.heading, told.notes)

    def take_on(self, answer: Answer) -> None:
        """Open a scenario: its case, its rules in full, its words, and its roll or study."""
        self.tell(Story.model_construct(title=answer.title, notes=answer.notes))
        rulings, numbers = split_settings(dict(answer.in_force))
        self._offer_everything()
        self.roller.put(answer)
        # The last case's sweep or comparison must not be shared under this one's title.
        self.details.forget(StudyTab)
        self._bench.close()
        self._bench = Kit(self._kit.table, self._refuse)
        self.form.show(self._opening(answer))
        self.set(rulings=rulings, house_rules=numbers)
        if answer.sweep:
            self.open_tab("Sweep", **answer.sweep)
        elif answer.pinned:
            self.open_tab("Compare", pinned=answer.pinned, mode=answer.mode)

    def _opening(self, answer: Answer) -> Said:
        return answer.case.said

    def _offer_everything(self) -> None:
        self.form.offer(self._question.fields())

    def use(self, table: Table) -> None:
        """What the table has just changed wins over what was set here."""
        for name, value in table.rules:
            if value != getattr(self._kit.table.rules, name):
                self.rulings.chosen.pop(name, None)
                self.house_rules.chosen.pop(name, None)
        self._kit.use(table)
        self._kit.run(self._refresh)

    def _refresh(self, insisted: Collection[Path] = ()) -> None:
        self._show(self._answer(self.form.value, insisted))

    def _answer(self, said: Said, insisted: Collection[Path] = ()) -> Answer:
        return answer_to(Case(self._question, said, self.table), insisted)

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
        if self.filler:
            self.filler.follow()
        self._fixed.value = render("fixed", self._without_controls(answer))
        self.details.show(answer)

    def _without_controls(self, answer: Answer) -> list[tuple[str, str]]:
        """The inputs to name in words. An option that is simply off goes without saying."""
        case = answer.asked
        return [
            (label, words)
            for name, label, words in case.described()
            if name not in self.form.shown
            and (getattr(case, name) is not False or case.defaults().get(name))
        ]

    def _draw(self) -> None:
        self.plot.draw(self.answer.chart(self.roller.sample), self.answer.sentence)

    def _refuse(self, message: str) -> None:
        self._refusal = message
        self.message.value = render("refusal", message, True)
        self.add_class("vrw-stale")
        self.roller.enable(False)

    def __repr__(self) -> str:
        return f"<Lab: {self._question.heading}. Run this cell in JupyterLab to use it.>"
