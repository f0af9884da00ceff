"""Sorting Python's files into packs, by whether the chapters needed them.

A pack is a line of JSON that lists each file's path and size, and then the files. What the
chapters imported is compiled, so that it starts sooner.
"""

import json
import marshal
import re
import sys
import zipfile
from collections import defaultdict
from collections.abc import Collection, Iterator
from importlib.util import MAGIC_NUMBER, cache_from_source
from pathlib import Path

from rules_lib.workbook.site.later import INDEX

LIBRARY = f"/lib/python{sys.version_info.major}.{sys.version_info.minor}"
STANDARD = f"{LIBRARY}/lib-dynload"
"""The one folder that Pyodide looks in as it starts. Its own zip can't be added to later."""
APART = ("numpy", "snowballstemmer")
"""Large, and needed by only a few chapters."""
NEVER = re.compile(
    r"(^|/)(tests?|testing|include|f2py|_pyinstaller|__pycache__)/|^(bin|share|etc|jupyterlab\w+)/"
    r"|^plotly/(express|figure_factory|labextension|matplotlylib|package_data/(datasets|widget))"
    r"|\.(pyi|pxd|pyx|typed|[ach])$|linux-gnu\.so$|-info/(?!METADATA)|^(?!plotly).*-info/"
)


def _files(roots: list[Path]) -> Iterator[tuple[str, str, bytes]]:
    """The folder that each goes in, its name there, and its contents."""
    with zipfile.ZipFile(LIBRARY.replace(".", "") + ".zip") as standard:
        names = (name for name in standard.namelist() if not name.endswith("/"))
        yield from ((STANDARD, name, standard.read(name)) for name in names)
    for root in roots:
        for path in sorted(root.rglob("*")):
            if not NEVER.search(name := str(path.relative_to(root))) and path.is_file():
                yield f"{LIBRARY}/site-packages", name, path.read_bytes()


def _compiled(path: str, source: bytes) -> bytes:
    """With the flag that says never to check it against its source."""
    reads_its_docstrings = re.search(r"/(rules_lib|numpy|_?pyodide)/", path)
    code = compile(
        source, path, "exec", dont_inherit=True, optimize=0 if reads_its_docstrings else 2
    )
    return MAGIC_NUMBER + (1).to_bytes(12, "little") + marshal.dumps(code)


def packs(roots: list[Path], used: Collection[str]) -> dict[str, bytes]:
    """A file in a later root takes the place of one in an earlier."""
    files: dict[str, dict[str, bytes]] = defaultdict(dict)
    modules: dict[str, list[str]] = defaultdict(list)
    for folder, name, content in _files(roots):
        path, top = f"{folder}/{name}", re.split(r"[/.-]", name)[0]
        is_module = name.endswith((".py", ".so"))
        module = name.partition(".")[0].removesuffix("/__init__").replace("/", ".")
        if top == "rules_lib" or (module if is_module else top) in used:
            pack = top if top in APART else "first"
            if name.endswith(".py"):
                # A chapter shows the rules' own source, and finds the questions by file name.
                if ours := top == "rules_lib":
                    files[pack][path] = b"" if "/workbook/" in name else content
                content = _compiled(path, content)
                path = cache_from_source(path) if ours else f"{path}c"
        else:
            pack = "more-python" if folder == STANDARD else f"more-{top.strip('_')}"
        files[pack][path] = content
        if is_module and pack != "first":
            modules[pack].append(module)
    files["first"][str(INDEX)] = json.dumps(modules).encode()
    return {
        pack: json.dumps([(path, len(content)) for path, content in held.items()]).encode()
        + b"\n"
        + b"".join(held.values())
        for pack, held in files.items()
    }
