"""Guesses and exercises, checked as soon as they are answered."""

from collections.abc import Sequence

import ipywidgets as w

from rules_lib._workbook.book import Book
from rules_lib._workbook.display.html import render
from rules_lib._workbook.labs.widgets.factory import Widgets, show_if
from rules_lib._workbook.labs.widgets.framed_box import FramedBox
from rules_lib._workbook.table import Table
from rules_lib._workbook.topics.problem import Exercise, Problem, Topic, pose
from rules_lib._workbook.topics.quizzes import exercises_of


class Card:
    """One exercise. It always opens on the same numbers, so that a class can discuss them."""

    def __init__(self, widgets: Widgets, exercise: Exercise, title: str, renewable: bool) -> None:
        self._widgets, self._exercise, self._title = widgets, exercise, title
        self._variant = 0
        self.problem: Problem = pose(exercise, 0, widgets.table)
        self.prompt, self.verdict = widgets.html(), widgets.html()
        if self.problem.choices:
            self.reply = widgets.make(w.RadioButtons, "vrw-choices")
        else:
            self.reply = widgets.make(
                w.Text, "vrw-reply", placeholder="a number, then Enter", continuous_update=False
            )
        widgets.watch(self.reply, self._check)
        self.renew = widgets.button("New numbers", self._renew)
        show_if(self.renew, renewable)
        bar = widgets.box("vrw-bar", [self.renew])
        self.widget = widgets.box("vrw-stack", [self.prompt, self.reply, self.verdict, bar])
        self._pose()

    def _renew(self) -> None:
        last = self.problem.prompt
        for _ in range(20):
            self._variant += 1
            self.problem = pose(self._exercise, self._variant, self._widgets.table)
            if self.problem.prompt != last:
                break
        self._pose()

    def follow(self) -> None:
        """Pose the exercise again under the table's new rules, and mark any reply again."""
        before, self.problem = (
            self.problem,
            pose(self._exercise, self._variant, self._widgets.table),
        )
        if (before.prompt, [*before.choices]) == (self.problem.prompt, [*self.problem.choices]):
            self._check()
        else:
            self._pose()

    def _pose(self) -> None:
        self.prompt.value = render("prompt", self._title, self.problem.prompt)
        self.verdict.value = ""
        with self._widgets.quietly():
            if self.problem.choices:
                self.reply.options = list(self.problem.choices)
                self.reply.value = None
            else:
                self.reply.description, self.reply.value = self.problem.unit, ""

    def _check(self) -> None:
        reply = self.reply.value
        self.verdict.value = (
            render("verdict", self.problem, *self.problem.mark(reply)) if reply else ""
        )


class Quiz(FramedBox):
    def __init__(self, topics: Sequence[str | Topic], book: Book, guess: bool) -> None:
        super().__init__(book.table)
        posed = exercises_of(topics, guess).items()
        self.cards = [Card(self._widgets, exercise, title, not guess) for title, exercise in posed]
        self.frame([self.message, *(card.widget for card in self.cards)], "vrw-quiz")
        self.follow(book, self._use)

    def _use(self, table: Table) -> None:
        self._widgets.use(table)
        for card in self.cards:
            self._widgets.run(card.follow)
