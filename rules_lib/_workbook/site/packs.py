"""Sorting Python's files into packs, by whether the chapters needed them.

A pack is a line of JSON that lists each file's path and size, and then the files. What the
chapters imported is compiled, so that it starts sooner.
"""

import base64
import gzip
import json
import os
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

from rules_lib._workbook.site.baking import STANDARD, Pyodide
from rules_lib._workbook.site.cache import Cache, digest
from rules_lib._workbook.site.lazy_imports import INDEX
from rules_lib._workbook.site.remedies import HOME
from rules_lib._workbook.site.runtime import PYTHON, Runtime

PACKAGES = f"/lib/python{PYTHON}/site-packages"
APART = ("numpy", "plotly", "snowballstemmer")
"""Large, and needed by only a few chapters. Their packs are xz, which is slow to make but small."""
NEVER = re.compile(
    r"(^|/)(tests?|testing|include|f2py|_pyinstaller|__pycache__)/|^(bin|share|etc|jupyterlab\w+)/"
    r"|^plotly/(express|figure_factory|labextension|matplotlylib|package_data/(datasets|widget))"
    r"|\.(pyi|pxd|pyx|typed|[ach])$|linux-gnu\.so$|-info/(?!METADATA)|^(?!plotly).*-info/"
)
COMPRESSORS: dict[str, Callable[[bytes], bytes]] = {
    # An edit to a rule remakes the first pack. Level 9 takes four times as long, to save under 2%.
    "gzip": partial(gzip.compress, compresslevel=6, mtime=0)
}
Files = dict[str, bytes]

with suppress(ImportError):  # Some Pythons are compiled without it.
    import lzma

    COMPRESSORS["xz"] = lzma.compress


def _files_in(root: Path) -> Iterator[tuple[str, bytes]]:
    for place, folders, names in os.walk(root):
        within = Path(place).relative_to(root).as_posix().removeprefix(".")
        within += "/" if within else ""
        folders[:] = sorted(name for name in folders if name != "__pycache__")
        for name in sorted(names):
            if not NEVER.search(within + name):
                yield within + name, Path(place, name).read_bytes()


def _bytecode_path(path: str) -> str:
    """Ours lies beside its source, and any other in place of it."""
    folder, _, name = path.removesuffix(".py").rpartition("/")
    tag = f"cpython-{PYTHON.replace('.', '')}"
    return f"{folder}/__pycache__/{name}.{tag}.pyc" if "/rules_lib/" in path else f"{path}c"


def sorted_into_packs(
    runtime: Runtime, pyodide: Pyodide, added: Files, own: Files, used: Collection[str]
) -> dict[str, Files]:
    """`added` go among the packages, or replace files of theirs. `own` go beside the chapters."""
    package = {f"rules_lib/{name}": content for name, content in pyodide.package.items()}
    folders = {
        STANDARD: dict(_files_in(pyodide.standard)),
        PACKAGES: dict(_files_in(runtime.wheels)) | package | added,
    }
    packs: dict[str, Files] = defaultdict(dict)
    modules: dict[str, list[str]] = defaultdict(list)
    to_compile: dict[str, tuple[str, bytes]] = {}
    for folder, files in folders.items():
        for name, content in files.items():
            path, top = f"{folder}/{name}", re.split(r"[/.-]", name)[0]
            is_module = name.endswith((".py", ".so"))
            module = name.partition(".")[0].removesuffix("/__init__").replace("/", ".")
            is_used = top == "rules_lib" or (module if is_module else top) in used
            if is_used:
                pack = top if top in APART else "first"
            else:
                pack = "more-python" if folder == STANDARD else f"more-{top.strip('_')}"
            if is_module and pack != "first":
                modules[pack].append(module)
            if not (is_used and name.endswith(".py")):
                packs[pack][path] = content
                continue
            to_compile[path] = pack, content
            if top == "rules_lib":
                # A chapter shows the rules' own source, and finds the questions by file name.
                is_machinery = name.startswith(("rules_lib/_workbook/", "rules_lib/_engine/"))
                packs[pack][path] = b"" if is_machinery else content
    bytecode = pyodide.compiled({path: source for path, (_, source) in to_compile.items()})
    for path, (pack, _) in to_compile.items():
        packs[pack][_bytecode_path(path)] = bytecode[path]
    packs["first"][INDEX.as_posix()] = json.dumps(modules).encode()
    # As source, from which the engine works out a rule's odds.
    packs["first"] |= {f"{HOME}/{name}": content for name, content in own.items()}
    return packs


def _joined(files: Files) -> bytes:
    listing = json.dumps([(path, len(content)) for path, content in files.items()])
    return listing.encode() + b"\n" + b"".join(files.values())


def as_scripts(packs: dict[str, Files], runtime: Runtime, cache: Cache) -> Files:
    """A page on disk can load nothing else."""
    contents = {name: _joined(files) for name, files in packs.items()}
    contents["pyodide"] = (runtime.pyodide / "pyodide.asm.wasm").read_bytes()

    def script(name: str) -> bytes:
        form = "xz" if name in APART and "xz" in COMPRESSORS else "gzip"
        key = digest(form, contents[name])
        packed = cache.get(key) or cache.put(key, COMPRESSORS[form](contents[name]))
        text = base64.b64encode(packed).decode()
        return f"(globalThis.vehiclePacks??={{}})['{name}']=\"{text}\"".encode()

    with ThreadPoolExecutor() as pool:
        scripts = zip(contents, pool.map(script, contents), strict=True)
        return {f"pack-{name}.js": content for name, content in scripts}
