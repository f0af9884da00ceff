"""What a designer's function leans on in their notebook, which another cell can change."""

import dis
import inspect
from collections.abc import Callable
from functools import lru_cache
from types import CodeType
from typing import Any


@lru_cache(maxsize=256)
def _names(code: CodeType) -> set[str]:
    inner = [_names(part) for part in code.co_consts if isinstance(part, CodeType)]
    return {i.argval for i in dis.get_instructions(code) if i.opname == "LOAD_GLOBAL"}.union(*inner)


class Version:
    """The function, and each of the notebook's names that it or its helpers use."""

    def __init__(self, function: Callable[..., Any]) -> None:
        notebook, helpers = function.__globals__, [function]
        self._used: dict[str, object] = {"": function}
        while helpers:
            for name in notebook.keys() & _names(helpers.pop().__code__) - self._used.keys():
                value = self._used[name] = notebook[name]
                helper = inspect.unwrap(value) if callable(value) else None
                if inspect.isfunction(helper) and helper.__globals__ is notebook:
                    helpers.append(helper)

    def _marks(self) -> dict[str, object]:
        return {n: v if isinstance(v, int | float | str) else id(v) for n, v in self._used.items()}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Version) and self._marks() == other._marks()
