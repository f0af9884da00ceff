"""Packing this installation as a wheel, so that another machine can install the same code.

The package is on no index, and may have come from a clone or a file that only this machine has.
"""

import base64
import hashlib
import io
import tomllib
import zipfile
from importlib.metadata import Distribution, distribution

from rules_lib._workbook.files import chapters
from rules_lib._workbook.site import published

NAME = "vehicle_rules_workbook"
ENTRIES = (*published.ENTRIES, "__main__.py")
DATA = (
    *published.DATA,
    *("py.typed", "questions.pyi", "_workbook/command/jupyterlab/*.json"),
    *(f"_workbook/command/starter/{name}" for name in ("01_first_chapter.ipynb", "pages.yml")),
    "_workbook/command/starter/gitignore",
    *(f"_workbook/site/assets/**/*.{kind}" for kind in ("css", "html", "js", "mjs", "png", "toml")),
    *(f"_workbook/site/assets/{name}" for name in ("package*.json", "requirements.txt")),
)


def _record(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
    return f"{name},sha256={digest},{len(content)}\n"


def _metadata(installed: Distribution) -> tuple[str, str]:
    """The version and METADATA text. A clone's come from pyproject.toml, as pip's may be stale."""
    beside = published.PACKAGE.with_name("pyproject.toml")
    project = tomllib.loads(beside.read_text("utf-8")).get("project", {}) if beside.exists() else {}
    if project.get("name") != installed.name:
        return installed.version, installed.read_text("METADATA") or ""
    lines = [
        "Metadata-Version: 2.1",
        f"Name: {project['name']}",
        f"Version: {project['version']}",
        f"Requires-Python: {project['requires-python']}",
        *(f"Requires-Dist: {each}" for each in project["dependencies"]),
    ]
    return project["version"], "\n".join(lines) + "\n"


def own_wheel() -> tuple[str, bytes]:
    """The wheel's file name and content. Stray files in a clone are left out."""
    installed = distribution(NAME)
    version, metadata = _metadata(installed)
    about = f"{NAME}-{version}.dist-info"
    files = {
        f"rules_lib/{name.as_posix()}": (published.PACKAGE / name).read_bytes()
        for name in published.package_files(published.PACKAGE, ENTRIES, DATA)
    }
    for name in chapters.shipped():
        files[f"rules_lib/notebooks/{name}"] = (chapters.originals() / name).read_bytes()
    files[f"{about}/METADATA"] = metadata.encode()
    for name in ("WHEEL", "entry_points.txt", "licenses/LICENSE"):
        files[f"{about}/{name}"] = (installed.read_text(name) or "").encode()
    record = "".join(_record(name, content) for name, content in files.items())
    files[f"{about}/RECORD"] = f"{record}{about}/RECORD,,\n".encode()
    wheel = io.BytesIO()
    with zipfile.ZipFile(wheel, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return f"{NAME}-{version}-py3-none-any.whl", wheel.getvalue()
