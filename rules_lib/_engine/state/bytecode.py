"""What a function's bytecode names and does. Unlike its source, that is always to be had."""

import dis
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import pairwise
from types import CodeType
from typing import Any

_LOADS_A_SINGLETON = ("LOAD_CONST", "LOAD_COMMON_CONSTANT", "LOAD_GLOBAL")


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    for step in dis.get_instructions(code):
        yield step
        if isinstance(step.argval, CodeType):
            yield from _instructions(step.argval)


def _place(step: dis.Instruction) -> tuple[int, int]:
    return (at.lineno or 0, at.col_offset or 0) if (at := step.positions) else (0, 0)


class Bytecode:
    """One function, together with the functions that are defined inside it."""

    def __init__(self, code: CodeType) -> None:
        steps = self._steps = [*_instructions(code)]
        self.globals_named = sorted(self._operands("_GLOBAL"))
        self.globals_set = self._operands("STORE_GLOBAL", "DELETE_GLOBAL")
        self.attributes_set = self._operands("STORE_ATTR")
        self.imports = self._operands("IMPORT_NAME")
        texts = {s.argval for s in steps if s.opcode in dis.hasconst and type(s.argval) is str}
        self.names = self._operands("_ATTR", "_METHOD", "_FROM") | texts
        """The attributes that it names, and each text that `getattr` could use as one."""
        self.names |= {"getattr"}.intersection(self.globals_named)
        # `is None` and `is Colour.RED` ask nothing that equal states could answer differently.
        bare = [s.opname for s in steps if s.opname != "LOAD_ATTR" or not s.argval.isupper()]
        self.compares_identity = any(
            second == "IS_OP" and first not in _LOADS_A_SINGLETON
            for first, second in pairwise(bare)
        )

    def _operands(self, *endings: str) -> set[str]:
        return {step.argval for step in self._steps if step.opname.endswith(endings)}

    @cached_property
    def jumps_to_itself(self) -> bool:
        """As `while True: pass` does on one line. Python reports no new line for such a jump."""
        return any(
            step.opcode in dis.hasjrel and step.argval == step.offset for step in self._steps
        )

    def values_loaded(self, names: dict[str, Any], cells: dict[str, Any]) -> Iterator[Any]:
        """The constants, globals and closure variables that it loads, in the source's order."""
        for step in sorted(self._steps, key=_place):
            if step.opcode in dis.hasconst:
                yield step.argval
            elif step.opname == "LOAD_GLOBAL":
                yield names.get(step.argval)
            elif step.opname == "LOAD_DEREF" and step.argval in cells:
                yield getattr(cells[step.argval], "cell_contents", None)


bytecode_of = lru_cache(maxsize=1024)(Bytecode)
