"""Stopping a designer's code that never ends, by counting the lines that it runs.

A count gives the same verdict on a busy machine, but it slows the code. So the code first runs
under a timer, and is restarted with counting only if that goes off.
"""

import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from rules_lib._engine.state.bytecode import bytecode_of
from rules_lib._engine.state.kinds import is_designers
from rules_lib._workbook.host import ON_SITE, worker

SUSPICIOUS_SECONDS, MOST_LINES = 2, 10_000_000


class RestartCounted(BaseException):
    """Raised to restart the computation with its lines counted. The rule may not be at fault."""


class TooManyLines(BaseException):
    """Raised when one play has run more than MOST_LINES lines, and so is taken never to end."""


def _interrupt(*_: object) -> None:
    raise RestartCounted


@contextmanager
def _timed_by_the_worker() -> Iterator[None]:
    """The timer on the site. A browser's Python has no threads, so the web worker raises an
    interrupt.
    """
    signal.signal(signal.SIGINT, _interrupt)
    earlier = worker().alarm((time.time() + SUSPICIOUS_SECONDS) * 1000)
    try:
        yield
    finally:
        worker().alarm(earlier)


@contextmanager
def _timed_by_a_thread() -> Iterator[None]:
    """The timer elsewhere. It uses a thread, since Windows has no alarm signal."""
    import ctypes  # The site never needs it.

    over, lock, thread = threading.Event(), threading.Lock(), ctypes.c_ulong(threading.get_ident())
    interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc

    def watch() -> None:
        wait: float = SUSPICIOUS_SECONDS
        while not over.wait(wait):
            wait = 0.25  # Again and again, in case a bare `except` catches it.
            with lock:
                if not over.is_set():
                    interrupt(thread, ctypes.py_object(RestartCounted))

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        with lock:
            over.set()


timed = _timed_by_the_worker if ON_SITE else _timed_by_a_thread


@contextmanager
def counted() -> Iterator[None]:
    lines, earlier = 0, sys.gettrace()
    designers: dict[Any, bool] = {}

    def on_a_call(frame: FrameType, *_: object) -> Any:
        if (module := frame.f_globals.get("__name__")) not in designers:
            designers[module] = is_designers(module)
        if not designers[module]:
            return None
        before = -1
        if bytecode_of(frame.f_code).jumps_to_itself:
            frame.f_trace_opcodes = True

        def on_a_line(frame: FrameType, *_: object) -> Any:
            nonlocal lines, before
            # On the way back to a loop's top, where no `try` inside the loop can catch it.
            if (lines := lines + 1) > MOST_LINES and (frame.f_lasti <= before or before < 0):
                raise TooManyLines
            before = frame.f_lasti
            return on_a_line

        return on_a_line

    sys.settrace(on_a_call)
    try:
        yield
    finally:
        sys.settrace(earlier)
    if lines > MOST_LINES:
        raise TooManyLines
