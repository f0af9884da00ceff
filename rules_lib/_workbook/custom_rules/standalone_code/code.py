"""Gathered code: telling one from another, and running it."""

import hashlib
import linecache

from rules_lib._workbook.answers import Question
from rules_lib._workbook.answers.registry import CUSTOM_QUESTIONS, temporary_registry


def fingerprint(code: str) -> str:
    return hashlib.sha256(code.encode(errors="replace")).hexdigest()[:16]


def defined_by(code: str, name: str) -> type[Question]:
    """Run gathered code by itself. Only the user's own or the site's own, and never a link's."""
    file = f"<rule {fingerprint(code)}>"
    linecache.cache[file] = (len(code), None, code.splitlines(True), file)
    with temporary_registry():
        CUSTOM_QUESTIONS.pop(name, None)
        exec(compile(code, file, "exec", dont_inherit=True), {"__name__": "__main__"})
        return CUSTOM_QUESTIONS[name]
