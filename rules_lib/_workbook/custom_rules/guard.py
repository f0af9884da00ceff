"""Running a designer's code, so that a mistake in it is a clear message and never a hang."""

import linecache
import random
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, redirect_stdout
from typing import Any, TextIO

from rules_lib._common.phrases import listing
from rules_lib._common.printout import Printout
from rules_lib._engine.limits import InvalidRule
from rules_lib._workbook.custom_rules.line_limit import TooManyLines, counted
from rules_lib._workbook.no_input import without_input
from rules_lib.dice.rolling import Endless
from rules_lib.errors import InputError

ROLLS_NAMED = 12


def _random_states() -> tuple[object, object]:
    numpy = sys.modules.get("numpy.random")
    return random.getstate(), numpy and (numpy.get_state()[1].tobytes(), numpy.get_state()[2])


def _drew_since(before: tuple[object, object]) -> bool:
    """Return whether Python's or numpy's own random generator has been used since `before`."""
    python, numpy = _random_states()
    if numpy and not before[1]:  # numpy.random was loaded meanwhile, which isn't a draw.
        loaded = sys.modules["numpy.random"]
        return python != before[0] or loaded.get_state()[2] != loaded.RandomState().get_state()[2]
    return (python, numpy) != before


def _line(error: BaseException, function: Callable[..., Any]) -> str:
    """Describe the innermost line of the traceback that the designer wrote."""
    frames = traceback.walk_tb(error.__traceback__)
    names = getattr(function, "__globals__", None)
    own = [(frame.f_code, line) for frame, line in frames if frame.f_globals is names]
    if not own:
        return ""
    code, line = own[-1]
    source = linecache.getline(code.co_filename, line or 0).strip()
    return f"Line {line}, in {code.co_name}" + (f": “{source}”. " if source else ". ")


def _fault(error: BaseException) -> str:
    if isinstance(error, Endless | TooManyLines):
        return "It doesn't seem to end. Check that every loop has a way out."
    if isinstance(error, InputError | InvalidRule):
        return str(error)
    return f"{type(error).__name__}: {str(error).rstrip('.')}."


@contextmanager
def guarded(
    function: Callable[..., Any],
    rolls: Callable[[], Sequence[str]] = list,
    said: TextIO | None = None,
    watch: Callable[[], AbstractContextManager[Any]] = counted,
) -> Iterator[None]:
    """Run a short slice of a designer's code, turning any fault in it into an InputError.

    `rolls` gives the dice that led to the fault. `said` collects what the code prints, and `watch`
    is the context that stops an endless loop.
    """
    before = _random_states()
    try:
        with redirect_stdout(said or Printout()), without_input(), watch():
            yield
        if _drew_since(before):
            raise InvalidRule("It uses Python's or numpy's random. Take all chance from dice.roll.")
    except (Exception, Endless, TooManyLines) as error:
        if isinstance(error, InputError) and error.field == "dice":
            raise  # The typed dice are at fault, and not the rule.
        rolled = list(rolls())
        if len(rolled) > ROLLS_NAMED:
            rolled[ROLLS_NAMED:] = [f"{len(rolled) - ROLLS_NAMED:,} more"]
        dice = f" The dice that led there: {listing(rolled)}." if rolled else ""
        raise InputError(
            function.__name__, _line(error, function) + _fault(error) + dice
        ) from error
