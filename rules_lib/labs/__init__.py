"""The live parts of a chapter: one lab shell for every question, and a few tools."""

from typing import Any

from rules_lib.labs.garage_tool import GarageTool
from rules_lib.labs.library_tools import Gallery, Sheets
from rules_lib.labs.quizzes import Quiz
from rules_lib.labs.scene_lab import shell_for
from rules_lib.labs.search_box import Search
from rules_lib.labs.shell import Lab
from rules_lib.labs.table_tool import TableTool
from rules_lib.workbook import Workbook

table_editor, garage, gallery, sheets = TableTool, GarageTool, Gallery, Sheets


def lab(book: Workbook, question: str, /, **options: Any) -> Lab:
    opened = shell_for(question)(question, book.table, **options)
    opened.follow(book, opened.use)
    return opened


def quiz(book: Workbook, topic: str, guess: bool) -> Quiz:
    return Quiz(topic, book.table, guess)


def search(book: Workbook) -> Search:
    return Search(book.table)
