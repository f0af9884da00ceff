"""The worked examples that come with the workbook."""

from functools import cache

from rules_lib._workbook.answers.answer import Answer
from rules_lib._workbook.answers.job import finish
from rules_lib._workbook.files.chapters import originals
from rules_lib._workbook.files.scenario import opening


@cache
def examples(rough: bool = False) -> dict[str, Answer]:
    """Each example by its file name, which starts with its chapter's number."""
    return {
        path.stem: finish(opening(path.read_bytes(), path, rough))
        for path in sorted(originals().glob("examples/[0-9][0-9]-*.toml"))
    }
