"""The part of the build that runs on Pyodide: what each page first shows, and the packs."""

import asyncio
import importlib
import json
import sys
from pathlib import Path
from typing import Any

from rules_lib.workbook.site.kernel import Kernel, output_of
from rules_lib.workbook.site.shell import Mistake

STAGE, WHEELS = Path("/stage"), Path("/wheels")
WANTED = ("tomlkit", "rules_lib.workbook.site.later")
"""No chapter imports these, but the table can't be kept, nor a pack fetched, without them."""


class Baker(Kernel):
    def show(self, cell: str, outputs: list[object]) -> None:
        self.outputs = outputs


def _baked(value: Any) -> dict[str, Any]:
    from rules_lib.workbook.site.addresses import with_pages
    from rules_lib.workbook.site.still import still

    if isinstance(value, Mistake):
        raise RuntimeError(f"A cell failed. {value}")
    output = output_of(value)
    return {"html": with_pages(still(value))} if "widget" in output else output


def _is_working(value: Any) -> bool:
    """A progress bar is in view."""
    classes = getattr(value, "_dom_classes", ())
    inside = "vrw-hidden" not in classes and any(map(_is_working, getattr(value, "children", ())))
    return "vrw-progress" in classes or inside


async def bake() -> None:
    kernel, shown = Baker(), dict[str, dict[str, Any]]()
    for page, cells in json.loads((STAGE / "cells.json").read_bytes()).items():
        shown[page] = {}
        for cell, source in cells:
            kernel.shell.run(cell, source)
            while any(map(_is_working, kernel.outputs)):
                await asyncio.sleep(0.05)
            shown[page][cell] = [*map(_baked, kernel.outputs)]
    (STAGE / "shown.json").write_text(json.dumps(shown))
    for name in WANTED:
        importlib.import_module(name)
    used = set(sys.modules)
    from rules_lib.workbook.site.packs import packs

    (STAGE / "packs").mkdir()
    for name, content in packs([WHEELS, STAGE / "python"], used).items():
        (STAGE / "packs" / name).write_bytes(content)
