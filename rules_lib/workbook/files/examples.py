"""The worked examples that come with the workbook."""

from functools import cache

from rules_lib.workbook.asking.answer import Answer
from rules_lib.workbook.files.chapters import originals
from rules_lib.workbook.files.scenario import load


@cache
def examples() -> dict[str, Answer]:
    """By file name, which starts with the number of the chapter that each belongs to."""
    return {
        path.stem: load(path) for path in sorted(originals().glob("examples/[0-9][0-9]-*.toml"))
    }
