"""Findings in words, each with a small table under it."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from rules_lib._workbook.display.data_table import Column, DataTable, Rows, as_markdown
from rules_lib._workbook.display.shown import Shown

SHADES = ("#0072b230", "#e69f0048", "#009e7338", "#cc79a755", "#f0e44255", "#88888838")


class Section(NamedTuple):
    words: str
    table: DataTable | None = None
    is_map: bool = False
    """Whether the first column names the rows, and cells that say the same have one colour."""
    is_note: bool = False

    @property
    def shades(self) -> dict[str, str]:
        """A colour for each text in the cells, or none at all if there are too many texts."""
        rows = self.table.rows if self.table else []
        texts = sorted({cell for row in rows for cell in row[1:] if cell})
        return dict(zip(texts, SHADES, strict=False)) if len(texts) <= len(SHADES) else {}


class Sections(Shown):
    template = "sections"

    def __init__(self, parts: Mapping[str, Sequence[Section]]) -> None:
        """`parts` holds the sections under each heading. A heading may be blank."""
        self.parts = parts

    def _text(self, heading: str, words: Callable[[str], str], table: Callable[..., str]) -> str:
        lines = []
        for title, sections in self.parts.items():
            lines += [heading + title] if title else []
            for section in sections:
                lines += [words(section.words), *([table(section.table)] if section.table else [])]
        return "\n\n".join(lines)

    def markdown(self) -> str:
        return self._text("### ", as_markdown, DataTable.markdown)

    def __repr__(self) -> str:
        return self._text("", str, repr)


class TableInSections(DataTable):
    """A long table that is displayed as a summary in sections. Its rows are still there as data."""

    def __init__(
        self,
        columns: Sequence[Column],
        rows: Callable[[], Rows],
        sections: Callable[[], Sequence[Section]],
    ) -> None:
        super().__init__(columns, rows)
        self._sections = sections

    @property
    def sections(self) -> Sections:
        return Sections({"": self._sections()})

    def html(self) -> str:
        return self.sections.html()

    def markdown(self) -> str:
        return self.sections.markdown()

    def __repr__(self) -> str:
        return repr(self.sections)
