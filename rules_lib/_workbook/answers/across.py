"""What a question that compares things is made of."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from rules_lib._workbook.display.data_table import Column, DataTable

Place = TypeVar("Place")
Row = TypeVar("Row", bound=tuple[object, ...])


class Across(dict[Place, Row]):
    """One rule worked out at each place along an axis. A row is a named tuple of its figures."""

    def __init__(self, axis: Iterable[Place], work_out: Callable[[Place], Row]) -> None:
        super().__init__((place, work_out(place)) for place in axis)

    def table(
        self, columns: Sequence[Column], name: Callable[[Place], object] = lambda place: place
    ) -> DataTable:
        """A line for each place: its name, and then its row."""
        return DataTable(columns, [(name(place), *row) for place, row in self.items()])
