"""Having Pyodide run the chapters and compile the modules, where the cache can't spare it."""

import json
import os
import shutil
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from rules_lib._workbook.site import published
from rules_lib._workbook.site.cache import Cache, digest, digest_of_files, write_files
from rules_lib._workbook.site.public_copy import public_text
from rules_lib._workbook.site.remedies import CELL_SECONDS, stopped
from rules_lib._workbook.site.runtime import ASSETS, PYTHON, Runtime
from rules_lib._workbook.site.source import Source

STANDARD = f"/lib/python{PYTHON}/lib-dynload"
"""The one folder that Pyodide looks in as it starts. Its own zip can't be added to later."""
MOST_AT_ONCE = 4


@dataclass(frozen=True)
class Baked:
    """What came of running a chapter."""

    shown: dict[str, list[dict[str, Any]]]
    """Each code cell's outputs, by its id."""
    rules: list[str]
    """The code of each rule of its own."""
    modules: list[str]
    """All that had been imported by the end."""
    files: list[str]
    """Those beside it that it read or imports."""
    asked: list[str]
    """The badges of the questions that it asked."""


class Pyodide:
    def __init__(self, runtime: Runtime, cache: Cache, notebooks: dict[str, bytes]) -> None:
        self._runtime, self._cache = runtime, cache
        self.package = {
            name.as_posix(): (published.PACKAGE / name).read_bytes()
            for name in published.package_files(published.PACKAGE)
        }
        unzip = partial(shutil.unpack_archive, runtime.pyodide / "python_stdlib.zip")
        self.standard = cache.folder(digest("standard", runtime.version), unzip)
        self._mounts = {
            STANDARD: self.standard,
            "/wheels": runtime.wheels,
            "/site/rules_lib": self._folder_of(self.package),
            "/site/notebooks": self._folder_of(notebooks),
        }
        # Each of those folders is named for what is in it.
        names = [folder.name for folder in self._mounts.values()]
        self._setting = digest(runtime.version, names, (ASSETS / "bake.mjs").read_bytes())

    def _folder_of(self, files: dict[str, bytes]) -> Path:
        key = digest(self._runtime.version, digest_of_files(files))
        return self._cache.folder(key, partial(write_files, files=files))

    def _do(self, function: str, given: object, scratch: Path, folder: Path) -> Any:
        module, _, name = f"rules_lib._workbook.site.{function}".rpartition(".")
        mounts = self._mounts | {"/job": scratch}
        job = {"module": module, "function": name, "given": given, "seconds": CELL_SECONDS}
        places = {"mounts": mounts, "folder": folder}
        (scratch / "job.json").write_text(json.dumps(job | places, default=str))
        self._runtime.run("bake.mjs", scratch)
        return json.loads((scratch / "done.json").read_bytes())

    def _given(self, source: Source, chapter: str) -> dict[str, Any]:
        """The files' names count, since a cell can look for a file without opening it."""
        cells = [(cell.id, cell.source) for cell in source.chapters[chapter] if cell.is_code]
        return {"cells": cells, "files": source.files}

    def _kept(self, source: Source, chapter: str) -> Baked | None:
        if not (kept := self._cache.get(digest(self._setting, self._given(source, chapter)))):
            return None
        values, of_its_files = json.loads(kept)
        baked = Baked(**values)
        return baked if digest(*map(source.read, baked.files)) == of_its_files else None

    def _bake(self, source: Source, chapter: str) -> Baked:
        given = self._given(source, chapter)
        before = _times(source)
        with tempfile.TemporaryDirectory(prefix="vehicle-site-") as scratch:
            values = self._do("bake.bake", given, Path(scratch), source.folder)
        if "failure" in values:
            raise stopped(source, chapter, **values["failure"])
        for outputs in values["shown"].values():
            for output in outputs:  # The cell may have read a picture, and put it in its HTML.
                output["html"] = public_text(chapter, output["html"])
        baked = Baked(**values)
        of_its_files = digest(*map(source.read, baked.files))
        after = _times(source)
        if all(before.get(name) == after.get(name) for name in baked.files):
            kept = json.dumps([values, of_its_files]).encode()
            self._cache.put(digest(self._setting, given), kept)
        return baked

    def bake(self, sources: list[Source], report: Callable[[str], None]) -> dict[str, Baked]:
        """Every chapter of each source, by its name."""
        homes = {chapter: source for source in sources for chapter in source.chapters}
        kept = {chapter: self._kept(source, chapter) for chapter, source in homes.items()}

        def bake_one(chapter: str) -> Baked:
            if chapter.endswith(".ipynb") and not kept[chapter]:
                report(f"Running {chapter}")
            return kept[chapter] or self._bake(homes[chapter], chapter)

        with ThreadPoolExecutor(min(MOST_AT_ONCE, os.cpu_count() or 1)) as pool:
            return dict(zip(homes, pool.map(bake_one, homes), strict=True))

    def compiled(self, sources: dict[str, bytes]) -> dict[str, bytes]:
        """Each module's bytecode, by the path that its source has in a browser."""
        how = digest(self._runtime.version, self.package["_workbook/site/compiling.py"])
        keys = {path: digest(how, path, source) for path, source in sources.items()}
        if wanted := {key: path for path, key in keys.items() if not self._cache.has(key)}:
            with tempfile.TemporaryDirectory(prefix="vehicle-site-") as name:
                scratch = Path(name)
                write_files(scratch, {key: sources[path] for key, path in wanted.items()})
                self._do("compiling.compile_all", wanted, scratch, scratch)
                for key in wanted:
                    self._cache.put(key, (scratch / key).read_bytes())
        return {path: (self._cache.place / key).read_bytes() for path, key in keys.items()}


def _times(source: Source) -> dict[str, int]:
    """To tell if a file was saved while a chapter ran on it."""
    paths = {name: source.folder / name for name in source.files}
    return {name: path.stat().st_mtime_ns for name, path in paths.items() if path.exists()}
