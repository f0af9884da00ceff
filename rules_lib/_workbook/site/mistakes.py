"""Why a cell stopped, and which lines of which cells led there."""

import traceback
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from rules_lib._common.printout import cut_short
from rules_lib.errors import InputError


class Run(NamedTuple):
    """A cell, as it read when it was run."""

    cell: str
    source: str


class Mistake(str):
    """The message for an error in a cell. `line` is the line in that cell, if it is known."""

    error: BaseException
    line: int | None

    def __new__(cls, error: BaseException, line: int | None = None) -> "Mistake":
        # An InputError says where it is in its own way.
        place = f"Line {line}: " if line and not isinstance(error, InputError) else ""
        mistake = super().__new__(cls, place + words_for(error))
        mistake.error, mistake.line = error, line
        return mistake


def words_for(error: BaseException) -> str:
    if isinstance(error, InputError):
        return cut_short(str(error))
    if isinstance(error, SyntaxError):
        return f"{type(error).__name__}: {error.msg}"
    # With the traceback, Python can suggest the name that was meant.
    told = traceback.TracebackException.from_exception(error, lookup_lines=False)
    return cut_short("".join(told.format_exception_only()).strip())


def _places(error: BaseException) -> Iterator[tuple[str, int | None]]:
    for frame, line in traceback.walk_tb(error.__traceback__):
        yield frame.f_code.co_filename, line
    if isinstance(error, SyntaxError):
        yield error.filename or "", error.lineno
    # The workbook rewords a mistake inside a rule, and raises it anew.
    first = error.__cause__ or error.__context__
    if first and isinstance(error, InputError) and error.__suppress_context__:
        yield from _places(first)


def lines_of(error: BaseException, runs: Mapping[str, Run]) -> dict[Run, int]:
    """The innermost line of each cell in an error's traceback. The last is where it happened.

    `runs` is keyed by the file name that each cell was compiled under.
    """
    lines: dict[Run, int] = {}
    for name, line in _places(error):
        if name in runs and line:
            lines.pop(runs[name], None)
            lines[runs[name]] = line
    return lines
