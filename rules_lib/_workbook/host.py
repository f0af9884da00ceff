"""Where the workbook is running: in Jupyter, under Voilà, or on the site in a browser."""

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
    """The name of the game on a designer's own site. Anywhere else, this is empty."""
    path = NOTEBOOKS / NAME_FILE
    return path.read_text("utf-8") if ON_SITE and path.exists() else ""


def worker() -> Any:
    """The module through which Python calls site/assets/worker.js."""
    return import_module("vehicle_worker")


SANDBOXED: bool = ON_SITE and getattr(worker(), "sandboxed", False)
"""True in the try page's sandbox, which must ask the page outside to download or copy."""
BAKING: bool = ON_SITE and hasattr(worker(), "began")
"""True while the site's build runs a chapter, to store what its cells show in its page."""
FOR_READERS = (ON_SITE and not SANDBOXED) or os.getenv("SERVER_SOFTWARE", "").startswith("voila")
"""True in a chapter on the site or under `read`, where rules are read and not written."""
