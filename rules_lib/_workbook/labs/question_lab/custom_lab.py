"""The lab of a designer's own rule, which may be slow, and may be rewritten while it is open."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from typing import Any, Self

import ipywidgets as w
from IPython.core.getipython import get_ipython

from rules_lib._common.record import plain
from rules_lib._workbook.answers import Question
from rules_lib._workbook.answers.answer import Answer, answer_to, answering, until_first_estimate
from rules_lib._workbook.answers.case import Case, Path, Said, read_plays
from rules_lib._workbook.answers.custom import DesignersWorking
from rules_lib._workbook.answers.job import finish
from rules_lib._workbook.answers.labels import in_words
from rules_lib._workbook.answers.registry import RULE_LISTENERS
from rules_lib._workbook.custom_rules.working import CustomQuestion
from rules_lib._workbook.display.html import render
from rules_lib._workbook.files import toml_file
from rules_lib._workbook.files.scenario import KEYS, STUDIES, as_filed, opening, to_text
from rules_lib._workbook.host import ON_SITE, SANDBOXED
from rules_lib._workbook.labs.controls.play_it import PlayIt
from rules_lib._workbook.labs.controls.plays_menu import PlaysMenu
from rules_lib._workbook.labs.question_lab.lab import Lab
from rules_lib._workbook.labs.tabs.choices_tab import ChoicesTab
from rules_lib._workbook.labs.tabs.details import Tab
from rules_lib._workbook.labs.tabs.share_tab import ShareTab, to_share
from rules_lib._workbook.labs.widgets.factory import show_if
from rules_lib._workbook.labs.widgets.progress_bar import ProgressBar
from rules_lib._workbook.table import split_settings
from rules_lib.errors import InputError

MISFIT = "Not all of the case suits this code, so check the controls."
KEPT = "The controls stay as they were set:"
OPTIONAL_PARTS = ("dice", "seed", "plays", "set_aside", "rulings", "house_rules", *STUDIES)
ROUGH = "A rough figure, from a small sample. It isn't the final answer."
BEHIND = "This lab isn't running the code on screen, but an earlier version of it."


def _inputs_of(model: type[Question]) -> dict[str, object]:
    """Each input's kind and allowed values. Labels and slider ranges don't change an answer."""
    return {name: (type(field), field.allowed) for name, field in model.fields().items()}


class CustomLab(Lab):
    play_it: PlayIt | None = None
    """This is made only for a rule that holds a choice."""
    _from_code, _waits = False, True
    _whole: Answer | None = None
    """The last final answer, as opposed to a rough estimate."""
    _remarked_on: Said | None = None

    def __init__(self, *given: Any, **options: Any) -> None:
        self._seed = options.get("seed")
        super().__init__(*given, **options)
        # This tells the site's editor not to run the lab's cell again.
        self.add_class("vrw-follows-code")

    def _above(self) -> list[w.Widget]:
        stopped = "Stopped. Move a control to start again."
        self.progress_bar = ProgressBar(
            self._widgets, self._show_busy, lambda: self._refuse(InputError("", stopped))
        )
        self._widgets.subscribe(RULE_LISTENERS, self._redefined)
        self._version = self._question.version()
        if shell := get_ipython():
            shell.events.register("post_run_cell", self._after_a_cell)
            self._widgets.on_close.append(
                lambda: shell.events.unregister("post_run_cell", self._after_a_cell)
            )
        self.misfit = self._widgets.html()
        # Only the site's editors know what is on screen, so they reveal this. See editor.css.
        behind = self._widgets.html("vrw-behind vrw-hidden", render("notice", BEHIND))
        return [behind, self.misfit, self.progress_bar.widget]

    def _outputs(self) -> list[w.Widget]:
        self._playing = self._widgets.box("vrw-stack")
        self.remark = self._widgets.html()
        self.plays_menu = PlaysMenu(self._widgets, self._refresh)
        return [self.remark, *super()._outputs(), self._playing, self.plays_menu.widget]

    def _show_summary(self, answer: Answer) -> None:
        if isinstance(answer.working, DesignersWorking) and answer.working.strategy:
            self.play_it = self.play_it or PlayIt(self._widgets, self._seed)
            self.play_it.show(answer)
            self._playing.children = [self.play_it.widget]
        else:
            self._playing.children = []
        self.plays_menu.allow(not self._playing.children)
        super()._show_summary(answer)

    def _enable_play(self, enabled: bool) -> None:
        super()._enable_play(enabled)
        if self.play_it:
            self.play_it.enable(enabled)

    def _toggle_tabs(self) -> None:
        self.plays_menu.reveal()
        super()._toggle_tabs()

    @property
    def question(self) -> type[Question]:
        return self._question

    @property
    def answer(self) -> Answer:
        """The final answer. Reading this waits for the work to end."""
        if not self._waits:
            return self._shown
        self._widgets.run(self.progress_bar.finish)
        self._whole = self._whole or answer_to(self._shown.case)
        return self._whole

    def _beneath(self) -> list[w.Widget]:
        self.what_to_do = self._widgets.button("What to do", lambda: self.open_tab("Choices"))
        rules, bar, folded = super()._beneath()
        bar.children = [self.what_to_do, *bar.children]
        return [rules, bar, folded]

    def _tabs(self) -> dict[str, Callable[[], Tab]]:
        table, *others = super()._tabs().items()
        choices = partial(ChoicesTab, self._widgets, self.to_browser)
        return dict([table, ("Choices", choices), *others])

    def _empty_tabs(self, answer: Answer) -> list[str]:
        show_if(self.what_to_do, bool(answer.review))
        return super()._empty_tabs(answer) + ([] if answer.review else ["Choices"])

    def _after_a_cell(self, _: object) -> None:
        """Refresh the lab if that cell changed a helper or a number that the rule uses."""
        if self._version != self._question.version():
            self._widgets.run(self._refresh)

    def _show_busy(self, busy: bool) -> None:
        if busy:
            self.message.value = render("notice", "Working. The answer below is out of date.")
            self.add_class("vrw-stale")
            self._enable_play(False)

    def _redefined(self, model: type[Question]) -> None:
        old = self._question
        assert issubclass(old, CustomQuestion) and issubclass(model, CustomQuestion)
        # One def that is run twice, as in a loop, makes a second rule and not a new version.
        sibling = model.design.function.__code__ is old.design.function.__code__
        if model.question == old.question and not sibling:
            self._widgets.run(lambda: self._follow(model))

    def _follow(self, model: type[Question]) -> None:
        """Switch to a new version of the rule. Inputs that nobody set take their new defaults."""
        old, example = self._question, self._example()
        chosen = {
            name: value
            for name, value in self.form.value.items()
            if name in self._given or plain(value) != plain(example[name])
        }
        self._question = model
        self._given = self._suitable(self._given, [])
        refusals: list[InputError] = []
        self.form.remodel(model, self._example() | self._suitable(chosen, refusals))
        if _inputs_of(model) != _inputs_of(old):
            self._forget_studies()
        if self.all_inputs:
            self.all_inputs.keep_in_view(model.fields().keys() - old.fields().keys())
        self.tell(self.told)
        changed = [n for n, v in model.defaults().items() if v != old.defaults().get(n)]
        self._remark(refusals, changed)
        self._refresh()

    def _suitable(self, inputs: Said, refusals: list[InputError]) -> Said:
        """The inputs that the rule still accepts. The others' errors are added to `refusals`."""
        taken: Said = {}
        for name, value in inputs.items():
            try:
                taken |= self._question.read_some({name: value}, self._widgets.table)
            except InputError as error:
                refusals.append(error)
        return taken

    def _remark(self, refusals: list[InputError], among: Collection[str]) -> None:
        """Say which inputs `among` these aren't at their defaults, until a control next moves."""
        fields, said = self._question.fields(), self.form.value
        example = self._example()
        kept = [
            f"{field.label} is {field.describe(said[name])}, where the code's default is "
            f"{field.describe(example[name])}."
            for name, field in fields.items()
            if name in among and plain(said[name]) != plain(example[name])
        ]
        remarks = [[MISFIT, *map(in_words, refusals[:1])], [KEPT, *kept]]
        self.misfit.value = "".join(render("notice", " ".join(r)) for r in remarks if r[1:])
        self._remarked_on = said

    def open_case(self, scenario: str) -> Self:
        """Set this lab to a scenario's inputs, rulings, roll and study, and return the lab.

        The rule's code may have changed since the scenario was written. The lab then takes each
        part that still suits the code, and says so. Whatever the scenario leaves out is as the
        code has it. A notebook that is downloaded from the try page calls this.

        Args:
            scenario: The text of a scenario file.

        >>> from rules_lib import Workbook, question
        >>> @question
        ... def swing(dice, bonus=0):
        ...     return {"damage": dice.roll("d4") + bonus}
        >>> lab = Workbook().lab(swing)
        >>> lab = lab.open_case('format = 3\\nquestion = "own:swing"\\n[inputs]\\nbonus = 2')
        >>> print(lab.answer.results["mean_damage"])
        4.5
        """
        values = toml_file.parse(scenario, KEYS)
        refusals: list[InputError] = []
        given = values.get("inputs", {})
        inputs = self.opening_inputs
        if isinstance(given, dict):
            inputs |= self._suitable(given, refusals)
            values["inputs"] = plain(inputs)
        while True:
            try:
                text = toml_file.dump(self._with_opening_settings(values)).encode()
                self.open_answer(finish(opening(text, "The case", rule=self._question)))
                self.hold_rules()
                break
            except InputError as error:
                refusals.append(error)
                part = error.field.partition(".")[0]
                if part not in OPTIONAL_PARTS or values.pop(part, None) is None:
                    self.set(**inputs)  # If the rule fails on these, the lab shows why.
                    break
        self._remark(refusals, self._question.defaults())
        return self

    def _with_opening_settings(self, values: dict[str, Any]) -> dict[str, Any]:
        coded = split_settings(plain(self.opening_settings))
        return values | {
            part: settings | given
            for part, settings in zip(("rulings", "house_rules"), coded, strict=True)
            if isinstance(given := values.get(part, {}), dict)
        }

    def case_text(self) -> str:
        """The case on screen as a scenario to send with the code, with any study that is open."""
        tab = self.details.built.get(self.details.titles.value)
        self._waits = False  # A scenario holds no results, so a rough answer will do.
        try:
            shared = to_share(self, tab.what.value if isinstance(tab, ShareTab) else tab)
        finally:
            self._waits = True
        return to_text(
            as_filed(shared), in_code=self.opening_inputs, settings_in_code=self.opening_settings
        )

    def open_answer(self, answer: Answer) -> None:
        self.plays_menu.put(answer.case.plays)
        super().open_answer(answer)

    def set(self, **changes: Any) -> None:
        """As `Lab.set`, and `plays` asks for a sample. It returns once there is a first figure."""
        self._from_code = True
        try:
            if "plays" in changes and "plays" not in self._question.fields():
                self.plays_menu.put(read_plays(self._question, changes.pop("plays")))
            super().set(**changes)
        except InputError as error:
            self._refuse(error)
        finally:
            self._from_code = False

    def _refresh(self, always_checked: Collection[Path] = ()) -> None:
        self.progress_bar.drop()
        self._version = self._question.version()
        if self.form.value != self._remarked_on:
            self.misfit.value = ""
        case = self._case()
        self.form.follow(case.table.rules)
        job = answering(case, always_checked)
        if not self._from_code:
            self.progress_bar.run(job, self._show, self._show_rough, may_be_quick=True)
        elif ON_SITE and not SANDBOXED and self._whole is None:
            self._show(finish(job))  # A chapter's page shows the exact figure in the meantime.
        elif (first := finish(until_first_estimate(job))).is_rough:
            self._show_rough(first)
            self.progress_bar.run(job, self._show, self._show_rough)
        else:
            self._show(first)

    def _case(self) -> Case:
        return replace(super()._case(), plays=self.plays_menu.plays)

    def _show_rough(self, answer: Answer) -> None:
        """Show an estimate. The tabs keep what they have, faded, until the final answer."""
        shown = getattr(self, "_shown", None)
        is_shown = shown and not self.stale and shown.case is answer.case
        if shown and is_shown and shown.working.caveats == answer.working.caveats:
            return  # The caveats give the size of its sample, which hasn't grown.
        # The warning goes up first, so that the figure is never shown without it.
        self.remark.value = render("notice", ROUGH)
        self.add_class("vrw-rough")
        self._show_summary(replace(answer, is_rough=True))
        self.plays_menu.reveal()

    def _show(self, answer: Answer) -> None:
        self._whole = answer
        self._show_summary(answer)
        self.remark.value = answer.advice and render("notice", answer.advice)
        self.remove_class("vrw-rough")
        if not answer.exact:
            self.plays_menu.reveal()
        self.details.show(answer)
