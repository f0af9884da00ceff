"""Stopping a designer's code that never ends. Lines are counted, so a busy machine changes nothing.

Counting is slow. So it starts only once a watch has seen the code run for a while.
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


class Slow(BaseException):
    """Not a verdict: the work is to be begun again, and counted."""


class Spinning(BaseException):
    """It has run too many lines in one play."""


def _interrupt(*_: object) -> None:
    raise Slow


@contextmanager
def _watched_by_the_worker() -> Iterator[None]:
    """A browser's Python has no threads."""
    signal.signal(signal.SIGINT, _interrupt)
    earlier = worker().alarm((time.time() + SUSPICIOUS_SECONDS) * 1000)
    try:
        yield
    finally:
        worker().alarm(earlier)


@contextmanager
def _watched_by_a_thread() -> Iterator[None]:
    """Windows has no signal for this."""
    import ctypes  # The site never needs it.

    over, lock, thread = threading.Event(), threading.Lock(), ctypes.c_ulong(threading.get_ident())
    interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc

    def watch() -> None:
        wait: float = SUSPICIOUS_SECONDS
        while not over.wait(wait):
            wait = 0.25  # Again and again, in case a bare `except` catches it.
            with lock:
                if not over.is_set():
                    interrupt(thread, ctypes.py_object(Slow))

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        with lock:
            over.set()


watched = _watched_by_the_worker if ON_SITE else _watched_by_a_thread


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
                raise Spinning
            before = frame.f_lasti
            return on_a_line

        return on_a_line

    sys.settrace(on_a_call)
    try:
        yield
    finally:
        sys.settrace(earlier)
    if lines > MOST_LINES:
        raise Spinning
