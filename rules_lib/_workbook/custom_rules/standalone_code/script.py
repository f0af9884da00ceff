"""The code being gathered: its names, its imports, and its statements in an order that runs."""

import builtins
import sys
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from itertools import chain, count
from types import ModuleType
from typing import Any

from rules_lib._engine.state.kinds import is_designers
from rules_lib._workbook.custom_rules.standalone_code.refusals import check_on_the_site

PUBLIC = ("rules_lib.d100", "rules_lib.red", "rules_lib.dice")
FUTURE = "from __future__ import annotations"


@dataclass(eq=False)
class Statement:
    text: str = ""
    needs: list[str] = field(default_factory=list)
    """The names that it reads as it runs."""
    uses: list[str] = field(default_factory=list)
    """The names that it reads later, when it is called."""


def home_of(thing: Any) -> tuple[str, str] | None:
    """The installed module that offers it, and its name there. The public ones come first."""
    module = str(getattr(thing, "__module__", None) or type(thing).__module__)
    package, name = module.partition(".")[0], getattr(thing, "__name__", None)
    for home in PUBLIC:
        for offered in getattr(sys.modules.get(home), "__all__", ()):
            if vars(sys.modules[home]).get(offered) is thing:
                return home, offered
    if is_designers(module):
        return None
    for home in (package.lstrip("_"), module, "types") if isinstance(name, str) else ():
        name = "MappingProxyType" if (home, name) == ("types", "mappingproxy") else str(name)
        if getattr(sys.modules.get(home), name, None) is thing:
            return home, name
    return None


class Script:
    def __init__(self) -> None:
        self.statements: dict[str, Statement] = {}
        self.imports: set[str] = set()
        self._names: dict[Hashable, str] = {}

    def known(self, key: Hashable) -> str:
        return self._names.get(key, "")

    def claim(self, key: Hashable, wanted: str, *, as_it_is: bool = False) -> str:
        """A unique name for the object. Two modules may each have a `damage`, and here they share a
        scope.
        """
        if key not in self._names:
            taken = {*self._names.values(), *(() if as_it_is else vars(builtins))}
            names = chain([wanted], (f"{wanted}_{n}" for n in count(2)))
            self._names[key] = next(name for name in names if name not in taken)
        return self._names[key]

    def begin(self, key: Hashable, wanted: str, *, as_it_is: bool = False) -> tuple[str, Statement]:
        name = self.claim(key, wanted, as_it_is=as_it_is)
        return name, self.statements.setdefault(name, Statement())

    def imported(self, thing: Any, wanted: str = "") -> str:
        """Its name here, or nothing if no installed module offers it."""
        if isinstance(thing, ModuleType):
            home, _, own = thing.__name__.rpartition(".")
            check_on_the_site(thing.__name__)
        elif found := home_of(thing):
            home, own = found
            check_on_the_site(home)
        else:
            return ""
        if home == "builtins" and wanted in ("", own):
            return own
        name = self.claim((wanted or own, id(thing)), wanted or own)
        line = f"from {home} import {own}" if home else f"import {own}"
        self.imports.add(line if name == own else f"{line} as {name}")
        return name

    def _needed_by(self, name: str) -> set[str]:
        found = [name]
        for each in found:
            needs = self.statements[each].needs if each in self.statements else []
            found += [need for need in needs if need not in found]
        return set(found)

    def _in_order(self, last: str) -> Iterator[str]:
        seen, unfinished = set[str](), set[str]()

        def visit(name: str) -> Iterator[str]:
            if name in seen or name not in self.statements:
                return
            seen.add(name)
            unfinished.add(name)
            for need in self.statements[name].needs:
                yield from visit(need)
            for use in self.statements[name].uses:
                # A table of functions that use the table must wait for them.
                if not self._needed_by(use) & unfinished:
                    yield from visit(use)
            unfinished.remove(name)
            yield self.statements[name].text

        for name in (last, *self.statements):
            yield from visit(name)

    def text(self, last: str) -> str:
        imports = sorted(self.imports, key=lambda line: (line != FUTURE, line[0] == "f", line))
        text, was_long = "\n".join(imports) + "\n", True
        for statement in self._in_order(last):
            is_long = statement.startswith(("def ", "class ", "@"))
            text += ("\n\n" if is_long or was_long else "") + statement + "\n"
            was_long = is_long
        return text
