"""Whether the workbook is running on its site, in a reader's browser."""

import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

ON_SITE: bool = sys.platform == "emscripten"
_PACKAGE = Path(__file__).parents[1]
NOTEBOOKS = (_PACKAGE if (_PACKAGE / "notebooks").is_dir() else _PACKAGE.parent) / "notebooks"
NAME_FILE = "game-name.txt"


def game_name() -> str:
    """The name of a designer's own site, which is that of their game. Elsewhere it is empty."""
    path = NOTEBOOKS / NAME_FILE
    return path.read_text("utf-8") if ON_SITE and path.exists() else ""


def worker() -> Any:
    """What site/assets/worker.js offers to Python."""
    return import_module("vehicle_worker")


SANDBOXED: bool = ON_SITE and getattr(worker(), "sandboxed", False)
"""On the try page, where the page outside must be asked to download or copy."""
BAKING: bool = ON_SITE and hasattr(worker(), "began")
"""In the site's build, where what a cell shows is kept as its page."""
FOR_READERS = (ON_SITE and not SANDBOXED) or os.getenv("SERVER_SOFTWARE", "").startswith("voila")
"""In a chapter on the site or under `read`, which isn't where its rules are written."""
