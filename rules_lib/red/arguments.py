"""Refusing a number that no rule can use."""

from numbers import Integral

from rules_lib.basics.names import quoted
from rules_lib.errors import InputError

WHOLE = (int, Integral)  # numpy's are Integral. Asking about int first is much quicker.


def check_whole(least: int | None = None, **values: object) -> None:
    for name, value in values.items():
        if not isinstance(value, WHOLE) or (least is not None and int(value) < least):
            wanted = "a whole number" if least is None else f"a whole number, {least} or more"
            raise InputError(name, f"{quoted(value)} is not allowed. Give {wanted}.")
