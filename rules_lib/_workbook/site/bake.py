"""Running one chapter for the build, on a new Pyodide, as its page will in a browser."""

import ast
import asyncio
import importlib
import importlib.util
import json
import os
import sys
from pathlib import Path
from typing import Any

from rules_lib._common import scopes
from rules_lib._workbook.host import worker
from rules_lib._workbook.site.kernel import Kernel
from rules_lib._workbook.site.mistakes import Mistake
from rules_lib._workbook.site.outputs import output_of
from rules_lib.errors import InputError

WANTED = (
    "lzma",
    "tomlkit",
    "rules_lib._workbook.site.lazy_imports",
    "rules_lib._workbook.site.tried_code",
)
"""Modules for the first pack that no chapter imports. The table, packs and the try page need them.
"""


class Baker(Kernel):
    def show(self, cell: str, outputs: list[object]) -> None:
        self.outputs = outputs


class Folder:
    """The files beside the chapter. Each is empty until it is opened, which shows what is used."""

    def __init__(self, names: list[str]) -> None:
        self.home = Path.cwd()
        self.used: list[str] = []
        self._unopened = {str(self.home / name): name for name in names}
        for path in map(Path, self._unopened):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()
        if names:
            sys.addaudithook(self._hear)
        # Last, so that a stray file can't take a library's place.
        sys.path[:] = [*(p for p in sys.path if p not in ("", str(self.home))), str(self.home)]

    def _hear(self, event: str, given: tuple[Any, ...]) -> None:
        if event == "os.rename":
            self._fill(given[0])
            self._unopened.pop(os.path.realpath(given[1]), None)
        elif event == "open" and not isinstance(given[0], int):
            if given[2] & (os.O_WRONLY | os.O_TRUNC):
                self._unopened.pop(os.path.realpath(os.fsdecode(given[0])), None)
            else:
                self._fill(given[0])

    def _fill(self, path: Any) -> None:
        if name := self._unopened.pop(os.path.realpath(os.fsdecode(path)), None):
            self.used.append(name)
            (self.home / name).write_bytes(worker().read(name).to_bytes())

    def missing_import(self, source: str | bytes, package: Path) -> tuple[int, str] | None:
        """Gives the line and name of an import in `source` that it needs and that a browser lacks.

        It also marks the author's modules that are imported there as used, since a function may
        import one only at some other input.
        """
        try:
            tree = ast.parse(source)
        except (SyntaxError, ValueError):
            return None
        for each in scopes.imports(tree):
            top = each.name.partition(".")[0]
            found = each.level or top in sys.modules or importlib.util.find_spec(top)
            if not (found or each.is_conditional):
                return each.line, top
            if each.level or _is_at_home(top, self.home):
                within = [package, *package.parents][each.level - 1] if each.level else self.home
                for part in each.name.split("."):
                    within /= part
                    self._fill(within / "__init__.py")
                    self._fill(f"{within}.py")
        return None


def _is_at_home(module: str, home: Path) -> bool:
    spec = sys.modules[module].__spec__ if module in sys.modules else None
    spec = spec if module in sys.modules else importlib.util.find_spec(module)
    places = [spec.origin or "", *(spec.submodule_search_locations or ())] if spec else []
    return any(Path(place).is_relative_to(home) for place in places)


def _baked(value: Any) -> dict[str, Any]:
    from ipywidgets import widget_serialization

    from rules_lib._workbook.site.addresses import with_pages
    from rules_lib._workbook.site.still import still

    output = output_of(value)
    if "widget" not in output:
        return output
    # Not always the value itself: a figure is shown in a widget.
    widget = widget_serialization["from_json"](f"IPY_MODEL_{output['widget']}", None)
    try:
        return {"html": with_pages(still(widget))}
    except NotImplementedError:  # One of the author's own, which appears once Python has started.
        return {"html": ""}


def _is_working(value: Any) -> bool:
    """Whether the widget is showing a progress bar."""
    classes = getattr(value, "_dom_classes", ())
    inside = "vrw-hidden" not in classes and any(map(_is_working, getattr(value, "children", ())))
    return "vrw-progress" in classes or inside


def _failure(mistake: Mistake) -> dict[str, Any]:
    error = mistake.error
    while isinstance(error, InputError) and (cause := error.__cause__ or error.__context__):
        error = cause  # The workbook rewords what goes wrong inside a rule.
    return {
        "line": mistake.line,
        "kind": type(error).__name__,
        "words": str(mistake),
        "about": str(getattr(error, "name", None) or getattr(error, "filename", None) or ""),
    }


def _lacking(line: int | None, module: str, file: str = "") -> dict[str, Any]:
    words = f"{file and f'{file}: '}No module named {module!r}."
    return {"line": line, "kind": "ModuleNotFoundError", "words": words, "about": module}


async def _run(kernel: Baker, folder: Folder, cell: str, source: str) -> dict[str, Any]:
    """What the cell shows, or else its failure."""
    checked = len(folder.used)
    worker().began()
    kernel.shell.run(cell, source)
    while any(map(_is_working, kernel.outputs)):
        await asyncio.sleep(0.05)
    if mistake := next((o for o in kernel.outputs if isinstance(o, Mistake)), None):
        return {"failure": _failure(mistake)}
    if missing := folder.missing_import(source, folder.home):
        return {"failure": _lacking(*missing)}
    while checked < len(folder.used):
        path, checked = folder.home / folder.used[checked], checked + 1
        if path.suffix == ".py" and (
            missing := folder.missing_import(path.read_bytes(), path.parent)
        ):
            place = f"{path.relative_to(folder.home)}, line {missing[0]}"
            return {"failure": _lacking(None, missing[1], place)}
    return {"outputs": [*map(_baked, kernel.outputs)]}


async def bake(job: str) -> str:
    """Run a chapter's code. baking.py has what is given and what comes back."""
    given = json.loads(job)
    folder, kernel, shown = Folder(given["files"]), Baker(), {}
    from rules_lib._workbook.answers.answer import GAMES_ASKED
    from rules_lib._workbook.files import site_rules

    rules: dict[str, None] = {}
    for cell, source in given["cells"]:
        ran = await _run(kernel, folder, cell, source)
        if "failure" in ran:
            return json.dumps({"failure": ran["failure"] | {"cell": cell}})
        shown[cell] = ran["outputs"]
        rules |= dict.fromkeys(site_rules.defined_now())
    for name in WANTED:
        importlib.import_module(name)
    used = {"modules": sorted(sys.modules), "files": folder.used, "asked": sorted(GAMES_ASKED)}
    return json.dumps({"shown": shown, "rules": [*rules], **used})
