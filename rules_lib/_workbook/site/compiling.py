"""Compiling modules to bytecode for the browser. This runs on Pyodide, so the versions match."""

import json
import marshal
import re
import sys
from contextlib import suppress
from importlib.util import MAGIC_NUMBER
from pathlib import Path

JOB = Path("/job")


def _compiled(path: str, source: bytes) -> bytes:
    """A .pyc file's bytes, flagged so that Python never checks them against the source."""
    reads_its_docstrings = re.search(r"/(rules_lib|numpy|_?pyodide)/", path)
    code = compile(
        source, path, "exec", dont_inherit=True, optimize=0 if reads_its_docstrings else 2
    )
    return MAGIC_NUMBER + (1).to_bytes(12, "little") + marshal.dumps(code)


async def compile_all(job: str) -> str:
    """Replace each of the job's files by its bytecode. `job` gives each one's final path."""
    for name, path in json.loads(job).items():
        (JOB / name).write_bytes(_compiled(path, (JOB / name).read_bytes()))
    return "null"


def keep_bytecode() -> None:
    """Cache the bytecode of what Pyodide imported as it started, so that the next starts sooner."""
    import py_compile

    for module in [*sys.modules.values()]:
        spec = getattr(module, "__spec__", None)
        if spec and "/lib-dynload/" in (spec.cached or "") and not Path(spec.cached).exists():
            with suppress(OSError):  # Another Pyodide is writing it.
                py_compile.compile(spec.origin, spec.cached)
