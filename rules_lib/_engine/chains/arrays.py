"""Arrays that grow, and an index that numbers the distinct rows of a table."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
FEW_ROWS = 400
"""For up to this many rows at a time, a dict is quicker than numpy."""
FEWEST_SLOTS = 1 << 15
"""Each collision costs a pass of numpy calls, so a small table is kept nearly empty."""
_MIX, _EMPTY = np.uint64(0x9E3779B97F4A7C15), -1


class GrowingArray:
    """An array whose last axis can grow. What hasn't been set yet is `blank`."""

    def __init__(self, kind: Any, width: int | None = None, blank: int = 0) -> None:
        self._rows, self._blank, self.size = () if width is None else (width,), blank, 0
        self.data: Array = np.full((*self._rows, 16), blank, kind)

    @property
    def used(self) -> Array:
        return self.data[..., : self.size]

    def grow_to(self, size: int) -> None:
        if size > self.data.shape[-1]:
            # Pages of zeros take no memory until they are written to.
            larger = np.zeros((*self._rows, size + size // 2 + 64), self.data.dtype)
            larger[..., : self.size] = self.used
            self.data = larger
        if self._blank:
            self.data[..., self.size : size] = self._blank
        self.size = size

    def extend(self, values: Array) -> None:
        start = self.size
        self.grow_to(start + values.shape[-1])
        self.data[..., start : self.size] = values


def spans(firsts: Array, counts: Array, starts: Array, total: int) -> Array:
    """Each `range(firsts[i], firsts[i] + counts[i])`, end to end, placed at `starts[i]`."""
    numbers: Array = (firsts - starts).repeat(counts)
    numbers += np.arange(total)
    return numbers


class RowIndex:
    """Numbers each distinct row from 0, and keeps those rows."""

    def __init__(self, width: int) -> None:
        self.rows = GrowingArray(np.int32, width)
        self._dict: dict[Any, int] | None = {}
        self._table: Array = np.empty(0, np.int32)

    def __len__(self) -> int:
        return self.rows.size

    def numbers(self, columns: Sequence[Array], count: int) -> Array:
        if not columns:
            self.rows.grow_to(1)
            return np.zeros(count, np.intp)
        if self._dict is None or count > FEW_ROWS:
            self._dict = None
            return self._hashed(np.array(columns, np.int32))
        seen, before = self._dict, len(self._dict)
        keys = (
            zip(*[c.tolist() for c in columns], strict=True) if columns[1:] else columns[0].tolist()
        )
        numbers = np.array([seen.setdefault(key, len(seen)) for key in keys], np.intp)
        if len(seen) > before:
            self.rows.grow_to(len(seen))
            self.rows.data[:, numbers] = columns
        return numbers

    def find(self, row: Sequence[int]) -> int | None:
        if not row:
            return 0
        if self._dict is not None:
            return self._dict.get(tuple(row) if row[1:] else row[0])
        slot = int(self._slots(np.array(row, np.int32)[:, None])[0])
        while (number := int(self._table[slot])) != _EMPTY:
            if self.rows.data[:, number].tolist() == [*row]:
                return number
            slot = (slot + 1) % len(self._table)
        return None

    def _slots(self, rows: Array) -> Array:
        mixed: Array = rows[0].astype(np.uint64)
        for column in rows[1:]:
            mixed *= _MIX
            mixed += column.view(np.uint32)
        mixed *= _MIX
        mixed ^= mixed >> np.uint64(29)
        mixed *= _MIX
        mixed >>= np.uint64(65 - len(self._table).bit_length())
        return mixed.view(np.int64).astype(np.intp, copy=False)

    def _make_room(self, more: int) -> None:
        if (wanted := 2 * len(self) + more) >= len(self._table) * 0.9:
            size = max(2 << wanted.bit_length(), FEWEST_SLOTS)
            self._table = table = np.full(size, _EMPTY, np.int32)
            slots, numbers = self._slots(self.rows.used), np.arange(len(self), dtype=np.int32)
            while len(numbers):
                free = table[slots] == _EMPTY
                table[slots[free]] = numbers[free]
                lost = table[slots] != numbers
                slots, numbers = (slots[lost] + 1) & (len(table) - 1), numbers[lost]

    def _hashed(self, rows: Array) -> Array:
        """A hash table with linear probing, in which all the rows take each step together."""
        self._make_room(rows.shape[1])
        table, slots = self._table, self._slots(rows)
        numbers, left = np.empty(len(slots), np.intp), np.arange(len(slots))
        while True:
            found = table.take(slots)
            if len(free := (found == _EMPTY).nonzero()[0]):
                # Of the rows that want the same free slot, the last to write to it has it.
                wanted = slots[free]
                table[wanted] = free
                winners = free[table[wanted] == free]
                table[slots[winners]] = np.arange(len(self), len(self) + len(winners))
                self.rows.extend(rows.take(winners, axis=1))
                found[free] = table[wanted]
            numbers[left] = found = found.astype(np.intp)
            differs = self.rows.data[0].take(found) != rows[0]
            for kept, column in zip(self.rows.data[1:], rows[1:], strict=True):
                differs |= kept.take(found) != column
            if not len(others := differs.nonzero()[0]):
                return numbers
            rows, left = rows.take(others, axis=1), left[others]
            slots = (slots[others] + 1) & (len(table) - 1)
