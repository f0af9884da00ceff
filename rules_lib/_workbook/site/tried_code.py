"""The try page's code, in the sandbox: each run starts afresh, and ends with the rule's lab."""

import ast
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from typing import Any

from rules_lib import d100, red
from rules_lib._workbook.answers.answer import ExampleDetails
from rules_lib._workbook.answers.job import PROGRESS_LISTENERS, Progress
from rules_lib._workbook.answers.question import Question
from rules_lib._workbook.answers.registry import CUSTOM_QUESTIONS
from rules_lib._workbook.files import toml_file
from rules_lib._workbook.files.scenario import CASE_KEYS, STUDIES
from rules_lib._workbook.labs.live_book.live_cells import Notice
from rules_lib._workbook.labs.live_book.workbook import Workbook
from rules_lib._workbook.labs.opening import open_lab
from rules_lib._workbook.labs.question_lab.custom_lab import CustomLab
from rules_lib._workbook.site.red_notice import RED_NOTICE
from rules_lib._workbook.site.shell import Shell
from rules_lib.errors import InputError

NO_RULE = "For a lab, put @question above a function that takes the dice first."
PROGRESS_SECONDS = 0.3
KEYS = ("question", *ExampleDetails.fields(), *CASE_KEYS, *STUDIES)
Values = dict[str, Any]


def _defaults_in(code: str, rule: str) -> Values:
    """The rule's defaults that can be read without running the code, which might never end."""
    defaults = {}
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        for node in ast.walk(ast.parse(code)):
            if isinstance(node, ast.FunctionDef) and node.name == rule:
                given = node.args
                for name, default in (
                    *zip(reversed(given.args), reversed(given.defaults), strict=False),
                    *zip(given.kwonlyargs, given.kw_defaults, strict=True),
                ):
                    with suppress(ValueError, TypeError):
                        defaults[name.arg] = default and ast.literal_eval(default)
    return defaults


def _without_old_defaults(values: Values, came_with: str, rule: type[Question]) -> Values:
    """Drop the inputs that only repeat a default which the code has since changed.

    An earlier release wrote every input into a link or a draft, even those that nobody set.
    """
    inputs, old = values.get("inputs"), _defaults_in(came_with, rule.question)
    if not isinstance(inputs, dict):
        return values
    outdated = [name for name in old if inputs.get(name) == old[name] != rule.example.get(name)]
    return values | {"inputs": {name: inputs[name] for name in inputs if name not in outdated}}


class TriedCode:
    def __init__(self, shell: Shell, post: Callable[..., None]) -> None:
        self._post, self._progress_due = post, 0.0
        self._shell, self._bare = shell, dict(shell.user_ns)
        self._lab: CustomLab | None = None
        self._rules: dict[str, type[Question]] = {}
        """The rules that were defined by the last run that finished."""
        self._has_no_rule = False
        self._result: object = None
        shell.events.register("post_run_cell", lambda run: setattr(self, "_result", run.result))

    def receive(self, message: Values) -> str | None:
        """Run the code if asked to, and return the lab's case if its answer is up to date."""
        if message["kind"] == "try":
            self._progress_due = time.monotonic() + PROGRESS_SECONDS
            PROGRESS_LISTENERS.append(self._tell_progress)
            try:
                self._run(message["prelude"], message["code"], message["case"], message["cameWith"])
            finally:
                PROGRESS_LISTENERS.remove(self._tell_progress)
        if not self._lab:
            return "" if self._has_no_rule else None
        with suppress(InputError):
            return self._lab.case_text()
        return None

    def _tell_progress(self, progress: Progress) -> None:
        """Send progress to the page, as there is no lab until the first answer is ready."""
        if time.monotonic() > self._progress_due:
            self._progress_due = time.monotonic() + PROGRESS_SECONDS
            self._post("progress", share=progress.share, words=progress.words)

    def _run(self, prelude: str, code: str, case: str, came_with: str) -> None:
        """Nothing is left of the last run, so code that works here works at the end of a link."""
        shell = self._shell
        RED_NOTICE.start_afresh()
        RED_NOTICE.see(code=code)
        if self._lab:
            self._lab.dispose()
        self._lab, self._has_no_rule = None, False
        CUSTOM_QUESTIONS.clear()
        shell.user_ns.clear()
        shell.user_ns.update(self._bare)
        shell.user_ns.update(d100=d100, red=red)
        shell.run("prelude", prelude)
        if shell.run("code", code) is None:
            return
        shell.user_ns["_show_the_lab"] = partial(self._show, self._result, case, came_with)
        shell.run("lab", "_show_the_lab()")
        self._rules = dict(CUSTOM_QUESTIONS)

    def _show(self, result: object, case: str, came_with: str) -> None:
        """Show the rule's lab. `came_with` is the code that the case was first opened with."""
        try:
            values = toml_file.parse(case, KEYS) if case else {}
        except InputError as error:
            self._say(f"The case that came with this code {error.problem}")
            values = {}
        if not CUSTOM_QUESTIONS:
            self._has_no_rule = True
            if result is None:
                self._say(NO_RULE)
            return
        lab = result  # The code may end by showing a lab itself.
        if not isinstance(lab, CustomLab):
            lab = CustomLab(self._rule_for(values), Workbook.open().table, open_lab)
        self._lab, rule = lab, lab.question
        if values.get("question") == rule.known_as():
            lab.open_case(toml_file.dump(_without_old_defaults(values, came_with, rule)))
        if lab is not result:
            self._shell.display(lab)

    def _rule_for(self, values: Values) -> type[Question]:
        """The rule that the case names, unless another has just been added below it."""
        *_, last = CUSTOM_QUESTIONS.values()
        if self._rules and last.question not in self._rules:
            return last
        return CUSTOM_QUESTIONS.get(str(values.get("question")).removeprefix("own:"), last)

    def _say(self, words: str) -> None:
        self._shell.display(Notice(words))


tried_code_for = cache(TriedCode)
