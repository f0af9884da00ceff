"""Converting TeX to MathML, which a browser typesets by itself with no script."""

import base64
import json
import tempfile
from pathlib import Path

from rules_lib._workbook.site.cache import Cache, digest
from rules_lib._workbook.site.runtime import ASSETS, Runtime

Formula = tuple[str, bool]
"""A formula's TeX, and whether it stands on a line of its own."""


def typeset(formulas: list[Formula], runtime: Runtime, cache: Cache) -> list[dict[str, str]]:
    """Each formula's `html`, or else its `error`. A macro holds in all later formulas."""
    if not formulas:
        return []
    key = digest(runtime.version, (ASSETS / "maths.mjs").read_bytes(), formulas)
    if not (done := cache.get(key)):
        with tempfile.TemporaryDirectory(prefix="vehicle-site-") as scratch:
            Path(scratch, "job.json").write_text(json.dumps(formulas))
            runtime.run("maths.mjs", Path(scratch))
            done = cache.put(key, Path(scratch, "done.json").read_bytes())
    return list(json.loads(done))


def style(runtime: Runtime) -> str:
    """Temml's style sheet, with its one small font embedded."""
    folder = runtime.folder / "node_modules" / "temml" / "dist"
    font = base64.b64encode((folder / "Temml.woff2").read_bytes()).decode()
    sheet = (folder / "Temml-Local.css").read_text("utf-8")
    return sheet.replace("'Temml.woff2'", f"'data:font/woff2;base64,{font}'")
