"""The site's scripts and style sheet, bundled, with the licences of all that it holds."""

import tempfile
from pathlib import Path
from shutil import copytree

from rules_lib._workbook.labs.widgets.plot import Plot
from rules_lib._workbook.labs.widgets.styles import SHEET
from rules_lib._workbook.site.cache import Cache, digest, digest_of_files, write_files
from rules_lib._workbook.site.runtime import ASSETS, Runtime


def bundled(runtime: Runtime, cache: Cache) -> dict[str, bytes]:
    """assets/bundle.mjs says which there are."""
    paths = sorted(path for path in ASSETS.rglob("*") if path.is_file())
    assets = {f"assets/{path.relative_to(ASSETS).as_posix()}": path.read_bytes() for path in paths}
    assets["assets/labs.js"] = (Plot._esm + "\nexport { attend };").encode()
    assets["assets/labs.css"] = SHEET.encode()

    def bundle(folder: Path) -> None:
        with tempfile.TemporaryDirectory(prefix="vehicle-site-") as scratch:
            write_files(Path(scratch), assets)
            runtime.run("bundle.mjs", Path(scratch))
            copytree(Path(scratch, "out"), folder, dirs_exist_ok=True)

    folder = cache.folder(digest(runtime.version, digest_of_files(assets)), bundle)
    return {path.name: path.read_bytes() for path in sorted(folder.iterdir())}
