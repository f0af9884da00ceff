"""Guesses and exercises, checked as soon as they are answered."""

import ipywidgets as w

from rules_lib.workbook.book import Book
from rules_lib.workbook.labs.kit import Kit, show_if
from rules_lib.workbook.labs.tool import Tool
from rules_lib.workbook.showing.html import render
from rules_lib.workbook.table import Table
from rules_lib.workbook.topics.problem import Exercise, Problem, pose
from rules_lib.workbook.topics.quizzes import exercises_of


class Card:
    """One exercise. It always opens on the same numbers, so that a class can discuss them."""

    def __init__(self, kit: Kit, exercise: Exercise, title: str, renewable: bool) -> None:
        self._kit, self._exercise, self._title = kit, exercise, title
        self._variant = 0
        self.problem: Problem = pose(exercise, 0, kit.table)
        self.prompt, self.verdict = kit.html(), kit.html()
        if self.problem.choices:
            self.reply = kit.make(w.RadioButtons, "vrw-choices")
        else:
            self.reply = kit.make(
                w.Text, "vrw-reply", placeholder="a number, then Enter", continuous_update=False
            )
        kit.watch(self.reply, self._check)
        self.renew = kit.button("New numbers", self._renew)
        show_if(self.renew, renewable)
        bar = kit.box("vrw-bar", [self.renew])
        self.widget = kit.box("vrw-stack", [self.prompt, self.reply, self.verdict, bar])
        self._pose()

    def _renew(self) -> None:
        last = self.problem.prompt
        for _ in range(20):
            self._variant += 1
            self.problem = pose(self._exercise, self._variant, self._kit.table)
            if self.problem.prompt != last:
                break
        self._pose()

    def follow(self) -> None:
        """Under new rules, the same numbers may have another answer."""
        before, self.problem = self.problem, pose(self._exercise, self._variant, self._kit.table)
        if (before.prompt, [*before.choices]) == (self.problem.prompt, [*self.problem.choices]):
            self._check()
        else:
            self._pose()

    def _pose(self) -> None:
        self.prompt.value = render("prompt", self._title, self.problem.prompt)
        self.verdict.value = ""
        with self._kit.quietly():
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


class Quiz(Tool):
    def __init__(self, topic: str, book: Book, guess: bool) -> None:
        super().__init__(book.table)
        posed = exercises_of(topic, guess).items()
        self.cards = [Card(self._kit, exercise, title, not guess) for title, exercise in posed]
        self.frame("vrw-quiz", [self.message, *(card.widget for card in self.cards)])
        self.follow(book, self._use)

    def _use(self, table: Table) -> None:
        self._kit.use(table)
        for card in self.cards:
            self._kit.run(card.follow)
