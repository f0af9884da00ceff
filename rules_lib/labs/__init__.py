"""The live labs: one shell of ipywidgets that serves every question."""

from typing import Any

from rules_lib.labs.lab import Lab
from rules_lib.labs.scene_lab import SceneLab
from rules_lib.questions import question_named
from rules_lib.questions.scene_question import SceneQuestion
from rules_lib.table import Table


def open_lab(question: str, table: Table, /, **options: Any) -> Lab:
    shell = SceneLab if issubclass(question_named(question), SceneQuestion) else Lab
    return shell(question, table, **options)
