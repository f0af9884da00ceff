"""Refusing `input()` where nobody could answer it: in a rule, and anywhere on the site."""

import builtins
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn


def refuse_input(*_: object) -> NoReturn:
    """Not an InputError, which `except ValueError` round an `int(input())` would try for ever."""
    raise RuntimeError(
        "input() can't be used here, as there is nowhere to type an answer. Set the value in the "
        "code, or make it one of your rule's inputs, which gives it a control."
    )


@contextmanager
def without_input() -> Iterator[None]:
    """Jupyter has its own `input`, which never reads stdin."""
    usual = builtins.input
    builtins.input = refuse_input
    try:
        yield
    finally:
        builtins.input = usual
