"""Running a designer's code, so that a mistake in it is a clear message and never a hang."""

import io
import linecache
import random
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from typing import Any, TextIO

from rules_lib.basics.phrases import listing
from rules_lib.errors import InputError
from rules_lib.workbook.host import ON_SITE, worker
from rules_lib.workbook.own.throws import Endless

PATIENCE_SECONDS, ROLLS_NAMED = 4, 12
UNSTEADY = (
    "The same dice gave two different results, so it has no odds. Take all chance from "
    "dice.roll, and keep nothing from one play to the next."
)


class Misplay(Exception):
    """The rule ran, but not as a rule must."""


def _random_states() -> tuple[object, object]:
    numpy = sys.modules.get("numpy.random")
    return random.getstate(), numpy and (numpy.get_state()[1].tobytes(), numpy.get_state()[2])


def _give_up(*_: object) -> None:
    raise Endless


@contextmanager
def _watched_by_the_worker() -> Iterator[None]:
    """A browser's Python has no threads."""
    signal.signal(signal.SIGINT, _give_up)
    earlier = worker().alarm((time.time() + PATIENCE_SECONDS) * 1000)
    try:
        yield
    finally:
        worker().alarm(earlier)


@contextmanager
def _watched_by_a_thread() -> Iterator[None]:
    """Tracing would make every play several times slower, and signals aren't on Windows."""
    import ctypes  # The site never needs it.

    over, lock, thread = threading.Event(), threading.Lock(), ctypes.c_ulong(threading.get_ident())
    interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc

    def watch() -> None:
        wait: float = PATIENCE_SECONDS
        while not over.wait(wait):
            wait = 0.25  # Again and again, in case a bare `except` catches it.
            with lock:
                if not over.is_set():
                    interrupt(thread, ctypes.py_object(Endless))

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        with lock:
            over.set()


_watched = _watched_by_the_worker if ON_SITE else _watched_by_a_thread


def _line(error: BaseException, function: Callable[..., Any]) -> str:
    """The innermost that the designer wrote."""
    frames = traceback.walk_tb(error.__traceback__)
    names = getattr(function, "__globals__", None)
    own = [(frame.f_code, line) for frame, line in frames if frame.f_globals is names]
    if not own:
        return ""
    code, line = own[-1]
    source = linecache.getline(code.co_filename, line or 0).strip()
    return f"Line {line}, in {code.co_name}" + (f": “{source}”. " if source else ". ")


def _fault(error: BaseException) -> str:
    if isinstance(error, Endless):
        return "It doesn't seem to end. Check that every loop has a way out."
    if isinstance(error, InputError | Misplay):
        return str(error)
    return f"{type(error).__name__}: {str(error).rstrip('.')}."


@contextmanager
def guarded(
    function: Callable[..., Any],
    rolls: Callable[[], Sequence[str]] = list,
    said: TextIO | None = None,
) -> Iterator[None]:
    """For at most a moment's work. `rolls` is asked for the dice that led to a mistake."""
    before = _random_states()
    try:
        with redirect_stdout(said or io.StringIO()), _watched():
            yield
        after = _random_states()
        # Loading numpy in the meantime is no use of it.
        if any(a != b for a, b in zip(before, after, strict=True) if a):
            raise Misplay("It uses Python's or numpy's random. Take all chance from dice.roll.")
    except (Exception, Endless) as error:
        if isinstance(error, InputError) and error.field == "dice":
            raise  # The typed dice are at fault, and not the rule.
        rolled = list(rolls())
        if len(rolled) > ROLLS_NAMED:
            rolled[ROLLS_NAMED:] = [f"{len(rolled) - ROLLS_NAMED:,} more"]
        dice = f" The dice that led there: {listing(rolled)}." if rolled else ""
        raise InputError(
            function.__name__, _line(error, function) + _fault(error) + dice
        ) from error
