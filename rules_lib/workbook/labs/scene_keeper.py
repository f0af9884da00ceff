"""Keeps a lab's scene on disk as it is played, and offers the earlier ones."""

from collections.abc import Callable
from pathlib import Path

import ipywidgets as w

from rules_lib.errors import InputError
from rules_lib.workbook.asking.answer import Answer
from rules_lib.workbook.files import kept_scenes
from rules_lib.workbook.files.scenario import load
from rules_lib.workbook.host import ON_SITE
from rules_lib.workbook.labs.kit import Kit, show_if
from rules_lib.workbook.showing.html import render


class SceneKeeper:
    def __init__(self, kit: Kit, question: str, take_on: Callable[[Answer], None]) -> None:
        self._question, self._take_on = question, take_on
        self._folder = kept_scenes.FOLDER.absolute()
        self.file: Path | None = None
        self.menu = kit.make(w.Dropdown, "vrw-dice", description="Earlier scenes")
        self.resume = kit.button("Resume", self._resume, "vrw-primary")
        self.offer = kit.box("vrw-bar", [self.menu, self.resume])
        self.message = kit.html()
        self.widget = kit.box("vrw-stack", [self.offer, self.message])
        self.start_afresh()

    def start_afresh(self) -> None:
        """Leave the scene so far in its file. The next change begins another."""
        self.file, self.message.value = None, ""
        self.menu.options = kept_scenes.earlier(self._folder, self._question)
        self.menu.index = 0 if self.menu.options else None
        show_if(self.offer, bool(self.menu.options))

    def keep(self, answer: Answer) -> None:
        self.file = self.file or kept_scenes.new_file(self._folder, self._question)
        try:
            kept_scenes.keep(answer, self.file)
            place = "this browser" if ON_SITE else f"{self._folder.name}/{self.file.name}"
            self.message.value = render("fixed", [("Kept in", place)])
        except InputError as error:
            advice = "This scene isn't being kept, so save it from the Share tab."
            self.message.value = render("refusal", f"{advice} {error}", False)

    def _resume(self) -> None:
        try:
            answer = load(self.menu.value)
            if answer.question != self._question:
                raise InputError("", "isn't a scene of this game.", self.menu.value.name)
        except InputError as error:
            self.message.value = render("refusal", str(error), False)
        else:
            self._take_on(answer)
