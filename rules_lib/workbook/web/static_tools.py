"""What a chapter's cells make on the static site, in place of widgets."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from markupsafe import Markup

from rules_lib.workbook.asking.answer import Answer
from rules_lib.workbook.asking.defined import Named
from rules_lib.workbook.bench.compare import Comparison
from rules_lib.workbook.bench.knobs import turned_by_name
from rules_lib.workbook.bench.sensitivity import rank_rulings
from rules_lib.workbook.bench.solve import solve
from rules_lib.workbook.bench.study import Study
from rules_lib.workbook.bench.sweep import Sweep, sweep
from rules_lib.workbook.book import Book
from rules_lib.workbook.files.chapters import originals
from rules_lib.workbook.files.examples import examples
from rules_lib.workbook.files.vehicle_list import as_table, read_list
from rules_lib.workbook.reference.index import Entries, entries
from rules_lib.workbook.scenes.question import SceneQuestion
from rules_lib.workbook.showing.html import render
from rules_lib.workbook.topics import question_named
from rules_lib.workbook.topics.problem import NOT_A_NUMBER, Problem, pose
from rules_lib.workbook.topics.quizzes import exercises_of
from rules_lib.workbook.web.explorer import explore
from rules_lib.workbook.web.html import part
from rules_lib.workbook.web.sheet import GAMES

STATES_IN_A_LAB, VARIANTS = 400, 10
FIXED = "This tool needs Python, so here is one fixed result. The live workbook has the real thing."


def _study(answer: Answer, title: str, settings: dict[str, Any]) -> Study:
    if title == "Sweep":
        return sweep(answer, **settings)
    if title == "Solve":
        return solve(answer, settings.pop("find"), **settings)
    if title == "Compare":
        return Comparison(turned_by_name(answer, settings.pop("pinned")), answer, **settings)
    return rank_rulings(answer, **settings)


def _variant(title: str, problem: Problem) -> dict[str, Any]:
    """A problem with every verdict written out, so that the page only has to pick one."""

    def verdict(right: bool, why: str) -> str:
        return render("verdict", problem, right, why)

    return {
        "prompt": render("prompt", title, problem.prompt),
        "choices": [[choice, verdict(*problem.mark(choice))] for choice in problem.choices],
    } | (
        {}
        if problem.choices
        else {
            "unit": problem.unit,
            "tolerance": problem.tolerance,
            "values": [
                [problem.right, verdict(True, "")],
                *([n, verdict(False, why)] for n, why in problem.slips.items()),
            ],
            "otherwise": [
                verdict(False, why) for why in (problem.too(False), problem.too(True), NOT_A_NUMBER)
            ],
        }
    )


class StaticBook(Book):
    def lab(
        self,
        question: Named,
        /,
        *,
        controls: Sequence[str] | None = None,
        tab: Mapping[str, Mapping[str, Any]] | None = None,
        **inputs: Any,
    ) -> Markup:
        model = question_named(question)
        if issubclass(model, SceneQuestion):
            played = next(answer for answer in examples().values() if answer.case.question is model)
            recorded = "Playing a scene needs Python, so here is one recorded game to step through."
            return part("lab", explore(played), recorded)
        answer = self.ask(question, **{**model.example, **inputs})
        for title, settings in (tab or {}).items():
            study = _study(answer, title, dict(settings))
            varied = replace(answer, sweep=study.plan) if isinstance(study, Sweep) else answer
            return part("lab", explore(varied, study), FIXED)
        return part("lab", explore(answer, None, STATES_IN_A_LAB, controls), "")

    def guess(self, topic: str) -> Markup:
        return self._quiz(topic, guess=True)

    def exercises(self, topic: str) -> Markup:
        return self._quiz(topic, guess=False)

    def _quiz(self, topic: str, guess: bool) -> Markup:
        cards = []
        for title, exercise in exercises_of(topic, guess).items():
            wanted, problems = 1 if guess else VARIANTS, {}
            for seed in range(wanted * 20):
                problem = pose(exercise, seed, self.table)
                problems[problem.prompt] = problem
                if len(problems) == wanted:
                    break
            cards.append([_variant(title, problem) for problem in problems.values()])
        return part("quiz", cards)

    def search(self) -> Markup:
        found = [
            (" ".join(e.rule.phrases), Markup(Entries([e], self.table.rules).html()))
            for e in entries()
        ]
        return part("search", found)

    def table_editor(self) -> Markup:
        return part("fixed", FIXED, Markup(self.html()))

    def garage(self) -> Markup:
        sample = read_list(originals() / "examples" / "garage.csv").vehicles
        self.use(self.table.with_vehicles(sample))
        return part("fixed", FIXED, Markup(as_table(sample).html()))

    def gallery(self) -> Markup:
        return part("gallery", examples())

    def sheets(self) -> Markup:
        return part("sheets", GAMES)
