"""Finding the chapters, copying them out, and opening them in JupyterLab."""

import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from rules_lib.errors import InputError

FIRST_CHAPTER = "00_start_here.ipynb"
HOME = "vehicle-workbook"


def without_run_hint(source: str) -> str:
    """For a reader who has nothing to run."""
    return re.sub(r"\A\*To run this chapter.*\n+", "", source)


def originals() -> Path:
    """Inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).parent
    return (
        package / "notebooks" if (package / "notebooks").is_dir() else package.parent / "notebooks"
    )


def copy_to(folder: Path) -> tuple[int, int]:
    """Copy the chapters and examples. Gives how many were copied, and how many were kept."""
    source = originals()
    files = [*source.glob("[0-9][0-9]_*.ipynb"), *source.glob("examples/[!.]*.*")]
    copied = 0
    try:
        for file in files:
            copy = folder / file.relative_to(source)
            copy.parent.mkdir(parents=True, exist_ok=True)
            if not os.path.lexists(copy):
                with copy.open("xb") as target:
                    target.write(file.read_bytes())
                copied += 1
    except OSError as error:
        raise InputError("", f"can't be written to: {error.strerror}.", str(folder)) from None
    return copied, len(files) - copied


def workbook_folder(here: Path) -> Path:
    """The workbook or checkout that `here` is in, or else a copy made beneath it."""
    for folder in (here, *here.parents):
        if (folder / "rules_lib").is_dir() and (folder / "notebooks" / FIRST_CHAPTER).is_file():
            return folder / "notebooks"
    if (here / FIRST_CHAPTER).is_file():
        return here
    copy_to(here / HOME)
    return here / HOME


def jupyterlab_arguments(folder: Path, extra: Sequence[str]) -> list[str]:
    is_root = sys.platform != "win32" and os.geteuid() == 0
    return [
        f"--ServerApp.root_dir={folder}",
        f"--LabApp.default_url=/lab/tree/{FIRST_CHAPTER}",
        # These settings keep JupyterLab off the network, and widget messages on the kernel's main
        # thread, since a lab's callbacks aren't safe to run beside a cell.
        f"--LabApp.app_settings_dir={Path(__file__).parent / 'jupyterlab'}",
        "--LabApp.extension_manager=readonly",
        # In a container root is often the only user, and Jupyter would refuse to start.
        *["--allow-root"] * is_root,
        *extra,
    ]
