"""Fetching the modules that aren't in the first pack, when one of them is imported."""

import binascii
import importlib
import json
import sys
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any

from rules_lib._workbook.host import worker
from rules_lib.errors import InputError

INDEX = Path("/lib/later.json")
XZ = b"\xfd7zXZ"


@contextmanager
def _time_limit_paused() -> Iterator[None]:
    """Pause the time limit, so that a slow download isn't taken for an endless loop in a rule."""
    due, began = worker().alarm(0), time.time()
    try:
        yield
    finally:
        worker().alarm(due and due + (time.time() - began) * 1000)


def _fetch(pack: str) -> None:
    if not (packed := worker().packed(pack)):
        raise InputError("", "This needs more of the site. Go online, reload, and try again.")
    import lzma  # A browser's Python has it. The one that builds the site may not.

    raw = binascii.a2b_base64(packed)
    worker().unpack(lzma.decompress(raw) if raw.startswith(XZ) else zlib.decompress(raw, wbits=31))


class PackFinder:
    """An import hook that fetches and unpacks the pack that holds a module."""

    def __init__(self) -> None:
        packs = json.loads(INDEX.read_bytes())
        self._packs = {module: pack for pack, modules in packs.items() for module in modules}

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if not (pack := self._packs.get(name)):
            return None
        with _time_limit_paused():
            _fetch(pack)
        self._packs = {module: other for module, other in self._packs.items() if other != pack}
        importlib.invalidate_caches()
        return PathFinder.find_spec(name, path)


def install() -> None:
    # It goes before PathFinder, which would take a half-filled folder for an empty package.
    sys.meta_path.insert(sys.meta_path.index(PathFinder), PackFinder())
