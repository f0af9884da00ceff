"""Saves a lab's scene or cast as it changes, and offers the earlier ones to resume."""

from collections.abc import Callable, Sequence
from pathlib import Path

import ipywidgets as w

from rules_lib._workbook.answers.answer import Answer
from rules_lib._workbook.answers.job import finish
from rules_lib._workbook.display.html import render
from rules_lib._workbook.files import kept_scenes, undo
from rules_lib._workbook.files.disk import MEGABYTE, read_bytes
from rules_lib._workbook.files.scenario import opening
from rules_lib._workbook.host import ON_SITE
from rules_lib._workbook.labs.widgets.factory import Widgets, show_if
from rules_lib._workbook.scenes.question import SceneQuestion, SceneStep
from rules_lib._workbook.table import Table
from rules_lib.errors import InputError

Resume = Callable[[Answer, Sequence[SceneStep]], None]


class SceneKeeper:
    def __init__(self, widgets: Widgets, question: str, noun: str, resume: Resume) -> None:
        self._question, self._noun, self._go_on = question, noun, resume
        self._folder = kept_scenes.FOLDER.absolute()
        self.file: Path | None = None
        self.game: str | None = None
        """The game that the next file is a version of, unless it begins a new one."""
        self.own = True
        """False for a scene from a link, a file or an example, which Resume never offers first."""
        self._begun = False
        self._unused = True
        """True until a game is chosen or begun here. The Resume bar stays in view until then."""
        self.menu = widgets.make(w.Dropdown, "vrw-dice", description=f"Earlier {noun}s")
        self.resume = widgets.button("Resume", self._resume, "vrw-primary")
        self.others = widgets.toggle(f"Other {noun}s", self._arrange)
        self.versions = widgets.toggle("", self._list)
        self._picked = widgets.html()
        widgets.watch(self.menu, self._arrange)
        bar = widgets.box("vrw-bar", [self.menu, self.resume])
        self._choice = widgets.box("vrw-stack", [bar, self._picked, self.versions])
        self.offer = widgets.box("vrw-frame", [self.others, self._choice])
        self.message = widgets.html()
        self.widget = widgets.box(f"vrw-stack vrw-keeps-{question}", [self.offer, self.message])
        widgets.subscribe(kept_scenes.RULE_LISTENERS, self._list)
        self.start_afresh()

    def start_afresh(self, game: str | None = None) -> None:
        """Leave the scene so far in its file. The next change begins another, of this `game`."""
        self.file, self.game, self.message.value, self.menu.index = None, game, "", None
        self._begun = False
        self._list()

    def _begin(self) -> None:
        """The reader has chosen their game, so the others fold away."""
        if not self._begun:
            self._begun, self._unused, self.others.value = True, False, False
            self._arrange()

    def _arrange(self) -> None:
        has_any = any(file for _, file in self.menu.options) or bool(self.versions.description)
        show_if(self.others, has_any and self._begun)
        show_if(self._choice, has_any and (self.others.value or not self._begun))
        # A reload returns to the same place in the page, which on a phone is screens below this.
        follows = self._unused and self.menu.options and self.menu.options[0][1]
        for css, holds in (("vrw-follows", follows), ("vrw-kept", not self._unused)):
            (self.widget.add_class if holds else self.widget.remove_class)(css)
        # A narrow menu shows little more than the date.
        words = self.menu.label.split(" · ", 1)[-1] if self.menu.value else ""
        self._picked.value = words and render("fixed", [("Picked", words)])

    def _list(self) -> None:
        """Fill the menu from the folder. What the reader has picked stays picked."""
        picked = self.menu.value if self.menu.index else None
        games = kept_scenes.games(self._folder, self._question)
        others = [file for versions in games for file in versions if file != self.file]
        latest = [first for first, *_ in games if first != self.file]
        folded = len(others) - len(latest)
        self.versions.description = f"List earlier versions too ({folded})" if folded else ""
        show_if(self.versions, bool(folded))
        listed = others if self.versions.value else latest
        options: list[tuple[str, Path | None]] = [*kept_scenes.labelled(listed)]
        if not listed or listed[0].name.startswith(kept_scenes.OPENED):
            options.insert(0, ("Choose one", None))
        files = [file for _, file in options]
        self.menu.options = options
        self.menu.index = files.index(picked) if picked in files else 0
        self._arrange()

    def keep(self, answer: Answer, undone: Sequence[SceneStep]) -> None:
        is_new = not self.file
        self.file = self.file or kept_scenes.new_file(
            self._folder, self._question, self.game, opened=not self.own
        )
        self.game = kept_scenes.game_of(self.file)
        self._begin()
        try:
            kept_scenes.keep(answer, undone, self.file)
            place = "this browser" if ON_SITE else f"{self._folder.name}/{self.file.name}"
            self.message.value = render("fixed", [("Kept in", place)])
        except InputError as error:
            self._refuse(f"This {self._noun} isn't being kept, so save it from Share. {error}")
        if is_new:  # The file that was resumed is now an earlier version.
            self._list()

    def _refuse(self, words: str) -> None:
        self.message.value = render("refusal", words, False)

    def _resume(self) -> None:
        if not (file := self.menu.value):
            return self._refuse(f"Choose one of the Earlier {self._noun}s first.")
        try:
            answer = finish(opening(read_bytes(file, MEGABYTE), file))
            if answer.question != self._question:
                raise InputError("", f"isn't a {self._noun} of this game.", file.name)
        except InputError as error:
            return self._refuse(str(error))
        undone, problem = [], ""
        if isinstance(answer.asked, SceneQuestion):
            try:
                steps = undo.read_undone_steps(file, answer.inputs["steps"])
                undone = [answer.asked.step_type.read(step, Table()) for step in steps]
            except InputError as error:
                problem = f"The steps that were undone can't be brought back. {error}"
        self._go_on(answer, undone)
        self.game = kept_scenes.game_of(file)
        self._begin()
        return self._refuse(problem) if problem else None
