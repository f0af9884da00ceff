"""Every question as a function: `questions.ram(…)` is `ask("ram", …)`.

Each also takes the options of `ask`, such as `rulings`, `seed` and `table`.
"""

from rules_lib._workbook.topics import QUESTIONS
from rules_lib._workbook.topics.functions import as_function

_NAMES = {question.replace("-", "_"): question for question in QUESTIONS}
__all__ = [*_NAMES]


def __getattr__(name: str) -> object:
    if name not in _NAMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return as_function(_NAMES[name])


def __dir__() -> list[str]:
    return __all__
