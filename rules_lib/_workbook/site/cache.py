"""What earlier builds made. Each thing is named by a hash of all that it was made from."""

import hashlib
import json
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

VARIABLE = "VEHICLE_WORKBOOK_BUILD_CACHE"
KEPT_SECONDS = 14 * 24 * 3600


def digest(*sources: object) -> str:
    """Of bytes, and of whatever JSON can hold."""
    hashed = hashlib.sha256()
    for source in sources:
        content = source if isinstance(source, bytes) else json.dumps(source).encode()
        hashed.update(hashlib.sha256(content).digest())
    return hashed.hexdigest()[:32]


def digest_of_files(files: Mapping[str, bytes]) -> str:
    return digest([*files], *files.values())


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


class Cache:
    """A thing gets its name only once it is whole, so builds can share it, or be cut short."""

    def __init__(self) -> None:
        usual = user_cache_path("vehicle-workbook") / "builds"
        self.place = Path(os.environ.get(VARIABLE) or usual).absolute()
        self.place.mkdir(parents=True, exist_ok=True)

    def has(self, key: str) -> bool:
        try:
            os.utime(self.place / key)  # So that it isn't pruned.
        except FileNotFoundError:
            return False
        return True

    def get(self, key: str) -> bytes | None:
        return (self.place / key).read_bytes() if self.has(key) else None

    def put(self, key: str, content: bytes) -> bytes:
        with tempfile.NamedTemporaryFile(dir=self.place, delete=False) as draft:
            draft.write(content)
        Path(draft.name).replace(self.place / key)
        return content

    def folder(self, key: str, fill: Callable[[Path], None]) -> Path:
        if not self.has(key):
            with tempfile.TemporaryDirectory(dir=self.place) as scratch:
                draft = Path(scratch, "draft")
                draft.mkdir()
                fill(draft)
                try:
                    draft.rename(self.place / key)
                except OSError:
                    if not self.has(key):  # Or else another build got there first.
                        raise
        return self.place / key

    def prune(self) -> None:
        """Only what this class could have named, in case the folder holds anything else."""
        for path in self.place.glob("[0-9a-f]" * len(digest())):
            with suppress(OSError):
                if time.time() - path.stat().st_mtime <= KEPT_SECONDS:
                    continue
                with tempfile.TemporaryDirectory(dir=self.place) as scratch:
                    shutil.move(path, scratch)  # Never half a folder under its name.
