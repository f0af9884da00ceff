"""Fetching what the site bundles, once, and running the part of the build that needs Node."""

import hashlib
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from platformdirs import user_cache_path

from rules_lib.errors import InputError

ASSETS = Path(__file__).with_name("assets")
PYTHON = "3.14"
PINS = ("package.json", "package-lock.json", "requirements.txt")
NO_NPM = (
    "Building the site needs Node.js 18 or later, with npm. Install it from nodejs.org, or with "
    "`apt install npm`, `brew install node` or `conda install -c conda-forge nodejs`. "
    "Opening the workbook and `read` don't need it."
)
# MarkupSafe has no wheel for Pyodide, and works without the compiled part of any other.
PIP = (
    *("install", "--quiet", "--no-deps", "--no-compile", "--only-binary=:all:", "--target=wheels"),
    *("--platform=pyemscripten_2026_0_wasm32", "--platform=manylinux2014_x86_64"),
    *(f"--python-version={PYTHON}", "--ignore-requires-python", "--requirement=requirements.txt"),
    "--no-user",  # Whatever pip's own settings say, since it can't go with --target.
)
NO_NETWORK = re.compile(
    r"ENOTFOUND|EAI_AGAIN|ECONN|ETIMEDOUT|E(NET|HOST)UNREACH|connection broken|ConnectionError"
)
"""What npm and pip say when they can't reach a registry."""


def _program(name: str) -> str:
    if not (found := shutil.which(name)):
        raise InputError("", NO_NPM)
    return found


def _run(failure: str, folder: Path, *command: str | Path) -> None:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode:
        if NO_NETWORK.search(done.stderr):
            failure += " The first build needs the network."
        raise InputError("", f"{failure} It said:\n{done.stderr.strip()[-1500:]}")


def fetched(report: Callable[[str], None]) -> Path:
    """A folder with `node_modules` and `wheels`. It gets its name only once it is whole."""
    pins = hashlib.sha256(b"".join((ASSETS / name).read_bytes() for name in PINS)).hexdigest()
    cache = user_cache_path("vehicle-workbook") / f"site-{pins[:12]}"
    if cache.is_dir():
        return cache
    npm = _program("npm")
    report(f"Fetching Pyodide and its packages, once, into {cache}")
    cache.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache.parent) as scratch:
        draft = Path(scratch, "draft")
        draft.mkdir()
        for name in PINS:
            shutil.copyfile(ASSETS / name, draft / name)
        failure = "couldn't install the site's packages."
        _run(f"npm {failure}", draft, npm, "ci", "--ignore-scripts", "--no-audit", "--no-fund")
        _run(f"pip {failure}", draft, sys.executable, "-m", "pip", *PIP)
        if not cache.is_dir():  # Another build may have got there first.
            draft.rename(cache)
    return cache


class Runtime:
    """Node, with the packages that were fetched."""

    def __init__(self, report: Callable[[str], None]) -> None:
        self._node = _program("node")
        self.folder = fetched(report)
        self.wheels = self.folder / "wheels"
        self.pyodide = self.folder / "node_modules" / "pyodide"
        self.version = self.folder.name
        """Changes with that of any package."""

    def run(self, script: str, folder: Path) -> None:
        """One of the assets, which says what it takes from `folder` and leaves there."""
        remedy = f"It must be version 18 or later. Or delete {self.folder}."
        failure = f"Node couldn't build the site. {remedy}"
        _run(failure, folder, self._node, ASSETS / script, self.folder)
