"""One worked example as one page that needs nothing else."""

from functools import cache
from os import PathLike
from pathlib import Path

from markupsafe import Markup

from rules_lib.errors import InputError
from rules_lib.workbook.asking.answer import Answer
from rules_lib.workbook.bench.study import Study
from rules_lib.workbook.files.disk import MEGABYTE, write_whole
from rules_lib.workbook.files.scenario import as_filed, shareable, study_of, to_text
from rules_lib.workbook.showing.charts import plotly_js
from rules_lib.workbook.web.explorer import MOST_STATES, explore, pack
from rules_lib.workbook.web.html import asset, page, part, style

MOST_BYTES = 6 * MEGABYTE


@cache
def _packed_plotly() -> str:
    return pack(plotly_js())


def export(answer: Answer, study: Study | None = None) -> str:
    """`study` is the answer's sweep or comparison, if that has been worked out already."""
    study = study or study_of(answer)
    for most in (MOST_STATES, MOST_STATES // 8, 8):
        text = page(
            "page.html",
            title=answer.title or answer.asked.heading,
            body=part("example", explore(answer, study, most)),
            scenario=to_text(as_filed(answer)),
            inline={
                "style": Markup(style()),
                "script": Markup(asset("page.js")),
                "plotly": _packed_plotly(),
            },
            contents=(),
        )
        if len(text.encode()) <= MOST_BYTES:
            return text
    raise InputError("", "is too big for a page of 6 MB. Export a part of it.")


def save_page(thing: Answer | Study, path: str | PathLike[str], *, replace: bool = False) -> None:
    """Write an answer, sweep or comparison as a page that opens anywhere, with no Python."""
    study = thing if isinstance(thing, Study) else None
    write_whole(Path(path), export(shareable(thing), study), replace)
