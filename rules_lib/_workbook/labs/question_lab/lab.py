"""The lab that every question gets."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from typing import Any

import ipywidgets as w

from rules_lib._common.names import find
from rules_lib._workbook.answers.answer import Answer, ExampleDetails, answer_to
from rules_lib._workbook.answers.case import Case, Path, Said, as_said
from rules_lib._workbook.answers.labels import in_words
from rules_lib._workbook.answers.registry import Named
from rules_lib._workbook.book import Book
from rules_lib._workbook.display.html import render
from rules_lib._workbook.display.rule_text import Statements
from rules_lib._workbook.inputs.d100 import FromVehicle
from rules_lib._workbook.labs.controls.all_inputs import AllInputs
from rules_lib._workbook.labs.controls.fault import ErrorLabel
from rules_lib._workbook.labs.controls.form import Form
from rules_lib._workbook.labs.controls.from_vehicle import FromVehicleMenu
from rules_lib._workbook.labs.controls.lab_rules import LabRules
from rules_lib._workbook.labs.controls.local_rules import LocalRules
from rules_lib._workbook.labs.controls.roller import Roller
from rules_lib._workbook.labs.controls.views import ViewSwitch
from rules_lib._workbook.labs.tabs.details import Tab, TabBar, TextTab
from rules_lib._workbook.labs.tabs.document_tab import DocumentTab
from rules_lib._workbook.labs.tabs.lab_slot import OpenLab
from rules_lib._workbook.labs.tabs.share_tab import ShareTab
from rules_lib._workbook.labs.tabs.study_tab import StudyTab
from rules_lib._workbook.labs.tabs.study_tabs import StudyTabs
from rules_lib._workbook.labs.widgets.factory import show_if
from rules_lib._workbook.labs.widgets.live_output import LiveOutput
from rules_lib._workbook.labs.widgets.plot import Plot
from rules_lib._workbook.labs.widgets.to_browser import ToBrowser
from rules_lib._workbook.table import Table, split_settings
from rules_lib._workbook.topics import question_named
from rules_lib.errors import InputError

MOST_ROWS = 2_000


class Lab(LiveOutput):
    """The controls for one question, and its answer, which follows them.

    A subclass changes the layout by overriding `_above`, `_inputs`, `_outputs`, `_beneath` and
    `_tabs`. A change to any control calls `_refresh`, which ends in `_show` or `_refuse`.
    """

    form_type = Form
    unlisted_tabs: Collection[str] = ("Do rulings matter?",)
    _opened = False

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
        super().__init__(table, self._refuse)
        widgets = self._widgets
        self._open_lab = open_lab
        self._shown: Answer
        self.told = ExampleDetails.model_construct()
        example = self._example()
        self.form = self.form_type(widgets, model, example, lambda _: self._refresh(), offered)
        self.fault = ErrorLabel(widgets, self.form)
        self._fixed = widgets.html()
        self.all_inputs: AllInputs | None = None
        if offered is not None and self.form_type is Form:  # A cast has its Set-up tab.
            self.all_inputs = AllInputs(widgets, self.form, self._list_fixed_inputs)
        beneath = [self._fixed, *([self.all_inputs.widget] if self.all_inputs else [])]
        self.from_vehicle: FromVehicleMenu | None = None
        self._rules = LabRules(widgets, self._refresh)
        self.rulings, self.house_rules = self._rules.rulings, self._rules.house_rules
        self.roller = Roller(widgets, ExampleDetails.read({"seed": seed}).seed, self._draw)
        self.to_browser = ToBrowser()
        self.to_browser.current = self.current
        self._study_tabs = StudyTabs(widgets, self._refuse, self.to_browser)
        self.local_rules = LocalRules(widgets, self._rules)
        self.details = TabBar(widgets, self._tabs(), self.unlisted_tabs)
        self.message = widgets.html("vrw-message")
        self.sentence = widgets.html("vrw-answer")
        self.plot = widgets.make(Plot, "vrw-plot")
        self.views = ViewSwitch(widgets, self._switch_view)
        self.to_browser.carrier = self.plot.feed
        self._caveats, self._statements = widgets.html("vrw-caveats"), widgets.html("vrw-scrolls")
        self.basis = widgets.toggle("", self._unfold)
        self.more = widgets.toggle("Table, tools and sharing", self._toggle_tabs)
        self._folded = widgets.box("vrw-stack")
        columns = [
            widgets.box("vrw-inputs", [self._inputs(), *beneath]),
            widgets.box("vrw-outputs", [self.message, self.sentence, *self._outputs()]),
        ]
        heading = self._heading = widgets.html(value=render("heading", model.game, model.heading))
        self.frame([heading, *self._above(), widgets.box("vrw-columns", columns), *self._beneath()])
        self.set(**opening)
        self.hold_rules()
        self.opening_settings = self.rulings.chosen | self.house_rules.chosen
        """The rulings and house rules that the code gave, before anyone moves a control."""
        self._given = {
            name: value
            for name, value in self.form.value.items()
            if name in opening or value != example.get(name)
        }
        if offered and self.all_inputs:
            # Nobody chose a value for these, so they get a control as soon as they start to matter.
            self.all_inputs.keep_in_view(model.fields().keys() - self.form.applying.keys())
            self.all_inputs.keep_in_view([name for name, f in model.fields().items() if f.under])
        if not hasattr(self, "_shown"):
            # A lab opened on bad input still needs an answer to show as stale.
            self._show(answer_to(Case.read(model, model.example, Table())))
            self._refuse(self._refusal)
        for title, settings in (tab or {}).items():
            self.open_tab(title, **settings)

    def _example(self) -> Said:
        model = self._question
        with suppress(InputError):  # The table's own version of its vehicle may not suit it.
            return Case.read(model, model.example, self._widgets.table).said
        return Case.read(model, model.example, Table()).said

    @property
    def opening_inputs(self) -> Said:
        """The inputs as the code has them, before anyone moves a control."""
        return self._example() | self._given

    def _inputs(self) -> w.Widget:
        if not issubclass(self._question, FromVehicle):
            return self.form.widget
        self.from_vehicle = FromVehicleMenu(self._widgets, self._question, self.form, self.set)
        return self._widgets.box(
            "vrw-stack vrw-filled", [self.form.widget, self.from_vehicle.widget]
        )

    def _above(self) -> list[w.Widget]:
        return []

    def _outputs(self) -> list[w.Widget]:
        return [self.views.widget, self.plot, self._caveats, self.roller.widget]

    def _beneath(self) -> list[w.Widget]:
        bar = self._widgets.box("vrw-bar", [self.basis, self.more])
        return [self.local_rules.widget, bar, self._folded]

    def _unfold(self) -> None:
        """Show the rules and the tabs, if the reader has asked for them."""
        parts = []
        if self.basis.value:
            self.rulings.show(self._shown)
            rules = sorted(self._shown.rules, key=lambda rule: rule.origin in ("written", "core"))
            self._statements.value = Statements(rules, self._shown.in_force).html()
            parts += [self.rulings.widget, self._statements]
        if self.more.value:
            parts.append(self.details.widget)
        self._folded.children = parts

    def _toggle_tabs(self) -> None:
        titles = self.details.titles
        titles.value = (titles.value or titles.options[0]) if self.more.value else None
        self._unfold()

    def _tabs(self) -> dict[str, Callable[[], Tab]]:
        widgets, to_browser = self._widgets, self.to_browser
        return {
            "Table": lambda: TextTab(
                widgets, lambda answer: self._viewed(answer).tables(MOST_ROWS)
            ),
            "Working": lambda: TextTab(widgets, lambda answer: answer.steps.html()),
            **(
                {"Markdown": lambda: DocumentTab(widgets, to_browser)}
                if self._question.has_document
                else {}
            ),
            "House rules": lambda: self.house_rules,
            **self._study_tabs.builders,
            "Share": lambda: ShareTab(widgets, self, self._open_lab),
        }

    def _empty_tabs(self, answer: Answer) -> list[str]:
        if answer.scene:  # A scene's next step may use any rule, and tabs mustn't move in play.
            return []
        has_numbers = any(rule.numbers for rule in answer.rules)
        empty = [] if has_numbers else ["House rules"]
        if not (has_numbers or answer.rulings or answer.asked.fields()):
            # With nothing to vary, only two versions of its code can be compared.
            empty += self._study_tabs.builders.keys() - {"Compare"}
        return empty

    @property
    def answer(self) -> Answer:
        """The answer on screen. After bad input, this is the last answer that was good.

        >>> from rules_lib import Workbook
        >>> Workbook().lab("coasting", current=2).answer.results["rounds"]
        2
        """
        return self._shown

    def current(self) -> Answer:
        """The answer to share, in the chosen view. Raises InputError if it is out of date."""
        if self.stale:
            raise InputError("", "The lab's answer is out of date: see its message above.")
        return self._viewed(self.answer)

    def join(self, book: Book) -> None:
        """Follow a book's table, and offer it the rulings that are changed here."""
        self._widgets.book = book
        self.follow(book, self.use)
        self.local_rules.show(self._shown.in_force_now, self._question.game)

    def hold_rules(self) -> None:
        """Keep the rules as they are set here when the table changes, as a reload would."""
        self._rules.hold()

    @property
    def table(self) -> Table:
        """The table's game, with the rulings and house rules as this lab has them."""
        return self._rules.table

    def set(
        self,
        *,
        rulings: Mapping[str, Any] | None = None,
        house_rules: Mapping[str, Any] | None = None,
        **inputs: Any,
    ) -> None:
        """Move the lab's controls from code.

        Bad input raises nothing. The lab shows what is wrong, and keeps its last good answer.

        Args:
            rulings: New values for rulings, by name. They apply to this lab only.
            house_rules: New values for written numbers, by name. They apply to this lab only.
            **inputs: New values for the question's inputs. The others stay as they are.

        >>> from rules_lib import Workbook
        >>> lab = Workbook().lab("coasting", current=2)
        >>> lab.set(current=5)
        >>> lab.answer.results["rounds"]
        5
        """

        def move() -> None:
            fields = self._question.fields()
            given = self._question.read_some(inputs, self._widgets.table)
            values = {name: as_said(fields[name], value) for name, value in given.items()}
            with self._widgets.quietly():
                self._rules.set(rulings, house_rules)
                self.form.update(values)
            self._refresh([(name,) for name in values])

        self._widgets.run(move)

    def open_tab(self, title: str, /, **settings: Any) -> None:
        """Open one of the tabs under the lab.

        Args:
            title: The tab's title, such as "Table" or "Sweep".
            **settings: How to set up a Compare, Sweep or Solve tab, as in a scenario file.

        >>> from rules_lib import Workbook
        >>> lab = Workbook().lab("coasting")
        >>> lab.open_tab("Sweep", vary={"current": "1..3"})
        >>> len(lab.details.current.study.table.rows)
        3
        """
        title = find(title, self.details.builders, "tab", "tab")
        if settings and isinstance(tab := self.details.build(title), StudyTab):
            # Configure the tab before opening it, or it would first work out its default study.
            tab.configure(self._shown, **settings)
        self.details.open(title)
        self.more.value = True

    @property
    def stale(self) -> bool:
        """Whether the answer on screen is out of date, because of bad input or unfinished work."""
        return bool(self.message.value)

    def tell(self, told: ExampleDetails) -> None:
        """Set the title and notes at the top of the lab."""
        self.told, model = told, self._question
        self._heading.value = render("heading", model.game, told.title or model.heading, told.notes)

    def open_answer(self, answer: Answer) -> None:
        """Open a scenario here: its case, all its rules, its title, and its roll or study."""
        self._opened = True
        self._rules.let_go()
        self.tell(ExampleDetails.model_construct(title=answer.title, notes=answer.notes))
        rulings, numbers = split_settings(dict(answer.in_force))
        self._show_all_inputs()
        self.roller.put(answer)
        # The last case's sweep or comparison must not be shared under this one's title.
        self._forget_studies()
        self._study_tabs.carry(answer)
        self.form.show(self._opening(answer))
        self.set(rulings=rulings, house_rules=numbers)
        if answer.sweep:
            self.open_tab("Sweep", **answer.sweep)
        elif answer.solve:
            self.open_tab("Solve", **answer.solve)
        elif answer.pinned:
            self.open_tab("Compare", pinned=answer.pinned, mode=answer.mode)

    def _forget_studies(self) -> None:
        self.details.forget(StudyTab)
        self.more.value = bool(self.details.titles.value)
        self._study_tabs.clear(self._widgets.table)

    def _opening(self, answer: Answer) -> Said:
        return answer.case.said

    def _show_all_inputs(self) -> None:
        if self.all_inputs:
            self.all_inputs.keep_in_view(self._question.fields())

    def use(self, table: Table) -> None:
        """Follow a change to the book's table."""
        self._rules.follow_table(table)
        old = self._widgets.table
        self._widgets.use(table)
        # An opened example keeps its sender's vehicles, and so does a scene in play.
        if not self._opened and not self._shown.case.said.get("steps"):
            said = table.following(old, self.form.value)
            self.form.update({n: v for n, v in said.items() if v != self.form.value[n]})
        self._widgets.run(self._refresh)

    def _case(self) -> Case:
        return Case(self._question, self.form.value, self.table)

    def _refresh(self, always_checked: Collection[Path] = ()) -> None:
        """Answer the case on screen. `always_checked` are the inputs that the caller named."""
        case = self._case()
        self.form.follow(case.table.rules)
        self._show(answer_to(case, always_checked))

    def _show(self, answer: Answer) -> None:
        self._show_summary(answer)
        self.details.show(answer)

    def _show_summary(self, answer: Answer) -> None:
        """Update everything but the tabs."""
        self._shown = self.details.answer = answer
        self.roller.show(answer)
        self.views.show(answer)
        self._draw()
        self.sentence.value = render("sentence", answer.sentence)
        self.message.value = ""
        self.fault.show(None)
        self.remove_class("vrw-stale")
        self._enable_play(True)
        self._caveats.value = render("footer", answer)
        self.basis.description = answer.rests_on
        show_if(self.basis, self.basis.value or answer.cites_a_game)
        self.details.leave_out(self._empty_tabs(answer))
        self.local_rules.show(answer.in_force_now, self._question.game)
        self._unfold()
        if self.from_vehicle:
            self.from_vehicle.follow()
        if self.all_inputs:
            self.all_inputs.follow()
        self._list_fixed_inputs()

    def _list_fixed_inputs(self) -> None:
        if hasattr(self, "_shown"):
            self._fixed.value = render("fixed", self._without_controls(self._shown))

    def _without_controls(self, answer: Answer) -> list[tuple[str, str]]:
        """The inputs that have no control, to name in words. Options that are off are left out."""
        case = answer.asked
        return [
            (label, words)
            for name, label, words in case.described()
            if name not in self.form.shown
            and (getattr(case, name) is not False or case.defaults().get(name))
        ]

    def _viewed(self, answer: Answer) -> Answer:
        return answer.viewed(self.views.mode)

    def _switch_view(self) -> None:
        self._draw()
        if self.details.titles.value == "Table":
            self.details.current.show(self._shown)

    def _draw(self) -> None:
        self.plot.draw(self._viewed(self._shown).chart(self.roller.sample), self._shown.sentence)

    def _refuse(self, error: InputError) -> None:
        self._refusal = error
        words = in_words(error, self._question, self.form.value)
        self.message.value = render("refusal", words, True)
        if self.all_inputs and (name := error.field.split(".")[0]) in self.form.value:
            self.all_inputs.keep_in_view([name])  # The error is shown beside its control.
        self.fault.show(error)
        self.add_class("vrw-stale")
        self._enable_play(False)

    def _enable_play(self, enabled: bool) -> None:
        self.roller.enable(enabled)

    def __repr__(self) -> str:
        return f"<Lab: {self._question.heading}. Run this cell in JupyterLab to use it.>"
