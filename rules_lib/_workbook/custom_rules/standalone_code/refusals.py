"""What can't leave the sender's Python, and what to do about it."""

import sys

from rules_lib.errors import InputError

ON_THE_SITE = ("icepool", "numpy", "plotly", "pydantic", "rules_lib")
"""The packages on the site that a rule has any use for."""
_NOT_IN_A_BROWSER = (
    *("curses", "ctypes", "dbm", "glob", "http", "importlib", "lzma", "multiprocessing", "nt"),
    *("ntpath", "os", "pathlib", "plotly.express", "plotly.figure_factory", "posix", "posixpath"),
    *("shelve", "shutil", "socket", "sqlite3", "ssl", "subprocess", "tempfile", "threading"),
    *("tkinter", "urllib"),
)
REFUSED_BUILTINS = ("__import__", "eval", "exec", "globals", "input", "open")
PLAIN_VALUES = "Work out what the rule needs in another cell, as plain numbers, lists and dicts."


class NotPortable(Exception):
    """A value can't go into a link. The caller that knows its name reports the reason and the
    remedy.
    """


def refusal(name: str, problem: object) -> InputError:
    return InputError("", f"A link can't carry “{name}”: {problem}")


def check_on_the_site(module: str) -> None:
    package = module.partition(".")[0]
    there = package in ON_THE_SITE or package in sys.stdlib_module_names
    if not there or f"{module}.".startswith(tuple(f"{name}." for name in _NOT_IN_A_BROWSER)):
        raise NotPortable(f"it needs {module}, which a rule on the site can't use. {PLAIN_VALUES}")


def unsupported_type(value: object) -> NotPortable:
    kind = type(value).__name__
    remedies = {
        "DataFrame": "Give the rule its figures as a dict, from .to_dict().",
        "Series": "Give the rule its figures as a dict, from .to_dict().",
        "Workbook": "Give the rule a `rules` parameter, or a vehicle as an input.",
        "Table": "Give the rule a `rules` parameter, or a vehicle as an input.",
    }
    return NotPortable(f"it is, or holds, a {kind}. {remedies.get(kind, PLAIN_VALUES)}")
