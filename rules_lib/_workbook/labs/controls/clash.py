"""The choice between a chapter's table and its file, when both changed the same thing."""

from collections.abc import Callable
from functools import partial

import ipywidgets as w

from rules_lib._workbook.labs.widgets.factory import Widgets


def clash_buttons(widgets: Widgets, settle: Callable[[Callable[[], None]], None]) -> list[w.Button]:
    """A button for each side of a conflict. `settle` is given the chosen action, to call."""
    assert widgets.book
    labels = {"Keep this chapter's": True, f"Keep {widgets.book.path.name}'s": False}
    return [
        widgets.button(label, partial(settle, partial(widgets.book.settle, label, mine=mine)))
        for label, mine in labels.items()
    ]
