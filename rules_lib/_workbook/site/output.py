"""The folder that a site is written to, and the service worker's list of what is in it."""

import base64
import hashlib
import json
import re
from pathlib import Path, PurePath

from rules_lib._workbook.files.disk import check_free, write_whole
from rules_lib._workbook.site.runtime import ASSETS

OFFLINE = "offline.js"


def hashed(name: str, content: bytes) -> str:
    """A name that changes with the file, so that no cache can mix two builds."""
    path = PurePath(name)
    return f"{path.stem}.{hashlib.sha256(content).hexdigest()[:12]}{path.suffix}"


def service_worker(build: str, files: dict[str, bytes], fixed: set[str]) -> bytes:
    """The text of offline.js for this build. `fixed` are the files whose names are hashed."""
    hashes = dict.fromkeys(files, "")
    for name in sorted(fixed):
        hashes[name] = f"sha256-{base64.b64encode(hashlib.sha256(files[name]).digest()).decode()}"
    script = (ASSETS / OFFLINE).read_text("utf-8")
    return f'const BUILD = "{build}", FILES = {json.dumps(hashes)};\n{script}'.encode()


def _files_in(folder: Path) -> set[str]:
    """The files of the build that is in the folder now, as its service worker lists them."""
    if not (folder / OFFLINE).is_file():
        return set()
    listing = re.match(r"const BUILD = .*", (folder / OFFLINE).read_text("utf-8", "replace"))
    names = map(
        json.loads, re.findall(r'"(?:[^"\\]|\\u[0-9a-f]{4})*"', listing[0] if listing else "")
    )
    return {name.partition("?")[0] for name in names if re.fullmatch(r"[\w.-]+\.\w+(\?.*)?", name)}


def write_site(folder: Path, files: dict[str, bytes], force: bool) -> None:
    """Write the site. `files` are in order, with each after all those that it refers to."""
    earlier = _files_in(folder)
    for name in files:
        check_free(folder / name, force)
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        if not (folder / name).exists() or (folder / name).read_bytes() != content:
            write_whole(folder / name, content, force)
    # An earlier table, or a chapter or picture that has been taken out, mustn't stay published.
    for name in earlier - files.keys():
        (folder / name).unlink(missing_ok=True)
