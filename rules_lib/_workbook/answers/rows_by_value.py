"""The rows of a question that compares several things, such as every weapon or every band."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from rules_lib._workbook.display.data_table import Column, DataTable

Place = TypeVar("Place")
Row = TypeVar("Row", bound=tuple[object, ...])


class RowsByValue(dict[Place, Row]):
    """One rule worked out for each of some values. Each row is a named tuple of figures."""

    def __init__(self, axis: Iterable[Place], work_out: Callable[[Place], Row]) -> None:
        super().__init__((place, work_out(place)) for place in axis)

    def table(
        self, columns: Sequence[Column], name: Callable[[Place], object] = lambda place: place
    ) -> DataTable:
        """Return a table whose first column is `name(value)`, followed by that value's row."""
        return DataTable(columns, [(name(place), *row) for place, row in self.items()])
