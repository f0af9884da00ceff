"""The one exception that bad input raises."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Input that the workbook can't use.

    `field` names the input, `problem` says what is wrong and what is allowed, and `file` is where
    it came from, if it came from one.
    """

    def __init__(self, field: str, problem: str, file: str = "") -> None:
        super().__init__(field, problem, file)
        self.field = field
        self.problem = problem
        self.file = file

    def __str__(self) -> str:
        return ": ".join(part for part in (self.file, self.field, self.problem) if part)

    def in_file(self, file: object) -> "InputError":
        """The same error, said to be in a `file`.

        >>> print(InputError("hp", "is missing.").in_file("ram.toml"))
        ram.toml: hp: is missing.
        """
        return InputError(self.field, self.problem, str(file))

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback, which would bury the message."""
        return [f"InputError: {self}"]


@contextmanager
def within(place: str) -> Iterator[None]:
    """Put `place` at the head of the field that an InputError names."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}.{error.field}".rstrip("."), error.problem) from None
