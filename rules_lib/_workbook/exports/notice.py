"""Telling which of our two games a page or some code shows, for R. Talsorian's notice."""

import ast
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from rules_lib import d100, red
from rules_lib._common import scopes
from rules_lib._workbook.answers.answer import Answer
from rules_lib._workbook.answers.attribution import NOTICE, games_labelled
from rules_lib._workbook.answers.small_print import notice

FOOTNOTE = f"{NOTICE} If you republish it, read that policy first."
_MODULES = {"rules_lib.d100": ("d100", d100), "rules_lib.red": ("RED", red)}
# A badge, a rule's source or a printed heading. In JSON, the quotation mark has a backslash.
_LABEL = re.compile(r'vrw-game\\?">([^<]+)<|vrw-cite\\?">(RED|d100), |\[(RED|d100)\] ')


def games_in_output(text: str) -> set[str]:
    """The games whose rules are in some HTML or printed text."""
    return games_labelled(map("".join, _LABEL.findall(text)))


def _names_used(sources: Iterable[str]) -> Iterator[str]:
    """Each name that the code reads, in full if it was imported, such as rules_lib.red.ram."""
    trees: list[ast.AST] = []
    for source in sources:
        with suppress(SyntaxError, ValueError, RecursionError, MemoryError):  # Nor will it run.
            trees.append(ast.parse(source))
    imported = [each for tree in trees for each in scopes.imports(tree)]
    yield from (each.name for each in imported if each.known_as == "*")
    # The try page imports both games before any code, and so may an earlier cell.
    meanings = {module.partition(".")[2]: module for module in _MODULES}
    meanings |= {each.known_as: each.name for each in imported}
    for node in (node for tree in trees for node in ast.walk(tree)):
        attributes: list[str] = []
        while isinstance(node, ast.Attribute):
            attributes.insert(0, node.attr)
            node = node.value
        if isinstance(node, ast.Name):
            yield ".".join([meanings.get(node.id, node.id), *attributes])


def games_in_code(sources: Iterable[str]) -> set[str]:
    """The games that the code uses. An unused import is no use, and nor is a red die."""
    found = set()
    for name in _names_used(sources):
        parts = name.split(".")
        if parts[2:] and (known := _MODULES.get(".".join(parts[:2]))):
            game, module = known
            if parts[2] == "*" or hasattr(module, parts[2]):
                found.add(game)
    return found


def shows_red(answer: Answer) -> bool:
    """Whether a page of this answer needs the notice. A page holds a designer's code too."""
    if answer.is_designers:
        # Imported here, since most pages hold no code.
        from rules_lib._workbook.custom_rules.standalone_code.gathering import gathered

        with suppress(Exception):  # If its code can't be gathered, the rules that it read must do.
            if "RED" in games_in_code([gathered(type(answer.asked))]):
                return True
    return bool(notice(answer))
