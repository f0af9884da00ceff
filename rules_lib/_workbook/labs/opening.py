"""The right kind of lab for each question."""

from typing import Any

from rules_lib._workbook.answers.custom import DesignersQuestion
from rules_lib._workbook.answers.question import PursuitQuestion
from rules_lib._workbook.answers.registry import Named
from rules_lib._workbook.labs.question_lab.lab import Lab
from rules_lib._workbook.scenes.question import SceneQuestion
from rules_lib._workbook.table import Table
from rules_lib._workbook.topics import question_named


def open_lab(question: Named, table: Table, /, **options: Any) -> Lab:
    model, kind = question_named(question), Lab
    # These are imported only when needed, since most chapters use none of them.
    if issubclass(model, DesignersQuestion):
        from rules_lib._workbook.labs.question_lab.custom_lab import CustomLab

        kind = CustomLab
    elif issubclass(model, PursuitQuestion):
        from rules_lib._workbook.labs.scenes.encounter_lab import EncounterLab

        kind = EncounterLab
    elif issubclass(model, SceneQuestion):
        from rules_lib._workbook.labs.scenes.scene_lab import SceneLab

        kind = SceneLab
    return kind(question, table, open_lab, **options)
