"""Serving the chapters through Voilà, already run and with the code hidden."""

import re
import tempfile
from collections.abc import Sequence
from contextlib import chdir
from pathlib import Path
from typing import Any

from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.services.kernels.kernelmanager import AsyncMappingKernelManager
from nbformat.v4 import new_markdown_cell
from tornado import web
from traitlets.config import Config
from voila.app import Voila
from voila.static_file_handler import AllowListFileHandler

from rules_lib._workbook.book import Book
from rules_lib._workbook.command import serving
from rules_lib._workbook.display.html import render
from rules_lib._workbook.files.chapters import first_chapter, table_in, title_of, without_run_hint
from rules_lib._workbook.site.source import files_to_share
from rules_lib.errors import InputError

_OUTSIDE_STYLE = re.compile(r'<link rel="stylesheet" href="https://[^>]*>')
_COLUMN = "<style>#rendered_cells { max-width: 1000px; margin: auto; }</style>"
_BAD_TABLE = """<!doctype html><html lang="en"><title>The table can't be read</title>
<link rel="icon" href="data:,">
<body style="font: 1rem/1.5 system-ui; max-width: 44em; margin: 3em auto; padding: 0 1em">
<h1>The table can't be read</h1>{}<p>Mend that file or move it away, then reload this page.</p>"""
CHECK_SECONDS, CHECKS_BEFORE_CULLING = 30, 10


def _check_table(folder: Path) -> None:
    """Load the table as a chapter's first cell will, since Voilà would hide that cell's error."""
    with chdir(folder):
        try:
            Book.open()
        except InputError as error:
            raise error.in_file(folder / error.file) from None


def _before_running(handler: Any, notebook: Any, cwd: str) -> None:
    """Voilà calls this with each notebook, before it runs the cells."""
    try:
        _check_table(Path(handler.contents_manager.root_dir, cwd))
    except InputError as error:
        handler.set_status(500)
        raise web.Finish(_BAD_TABLE.format(render("refusal", str(error), False))) from None
    # Reading the token sets its cookie, which a closing page needs to stop its own kernel.
    _ = handler.xsrf_token
    for cell in notebook.cells[:1]:
        cell.source = without_run_hint(cell.source)
        if title := title_of(cell.source):  # Without one, Voilà uses the file's name.
            notebook.metadata.setdefault("title", title)
    for place, cell in reversed(list(enumerate(notebook.cells))):
        if "shows-its-code" in cell.metadata.get("tags", ()):
            notebook.cells.insert(place, new_markdown_cell(f"````python\n{cell.source}\n````"))


class _Files(JupyterHandler, AllowListFileHandler):  # type: ignore[misc]
    """Serves what a site could publish. Voilà's own handler never asks for the token."""

    @property
    def content_security_policy(self) -> str:
        """Sandbox the file as JupyterLab does, so that its scripts can't act as the reader."""
        return f"{super().content_security_policy}; sandbox allow-scripts"

    @web.authenticated
    def get(self, path: str, include_body: bool = True) -> Any:
        folder = Path(self.root)
        if path not in files_to_share(folder, [*filter(None, [table_in(folder)])]):
            raise web.HTTPError(404)
        return AllowListFileHandler.get(self, path, include_body)


class _Kernels(AsyncMappingKernelManager):
    async def cull_kernel_if_idle(self: Any, kernel_id: str) -> None:
        """Shut down a kernel once no page has been connected to it for a while.

        Jupyter goes by idle time, which would spare an abandoned sweep and end the kernel of a
        sleeping laptop.
        """
        kernel = self.get_kernel(kernel_id)
        has_page = self.kernel_model(kernel_id)["connections"]
        kernel.checks_alone = 0 if has_page else getattr(kernel, "checks_alone", 0) + 1
        if kernel.checks_alone >= CHECKS_BEFORE_CULLING:
            await self.shutdown_kernel(kernel_id)


class Reader(Voila):  # type: ignore[misc]
    scratch: Path
    """A private folder that lasts as long as the server."""

    def setup_template_dirs(self) -> None:
        """Stock templates fetch icons from a CDN, so copies without those links go in front."""
        super().setup_template_dirs()
        for name in ("index.html.j2", "page.html"):
            stock = next(p for folder in self.template_paths if (p := Path(folder, name)).exists())
            offline = _OUTSIDE_STYLE.sub(_COLUMN, stock.read_text("utf-8"))
            (self.scratch / name).write_text(offline, "utf-8")
        self.template_paths: list[str] = [str(self.scratch), *self.template_paths]

    def init_handlers(self) -> list[Any]:
        first = f"/voila/render/{first_chapter(Path(self.root_dir))}"
        home = ("/", web.RedirectHandler, {"url": first, "permanent": False})
        return [home] + [
            (route, _Files if handler is AllowListFileHandler else handler, *options)
            for route, handler, *options in super().init_handlers()
        ]

    def launch_browser(self) -> None:
        serving.open_in_browser(f"{self.connection_url}?token={self.identity_provider.token}")


def serve(folder: Path, extra: Sequence[str]) -> None:
    _check_table(folder)
    serving.ignore_other_servers_variables()
    config = Config()
    # A user's config files could move the server or open it up.
    config.Voila.config_file_paths = []
    config.Voila.ip = serving.LOOPBACK
    config.Voila.root_dir = str(folder)
    config.Voila.auto_token = True
    config.Voila.tornado_settings = serving.TORNADO_SETTINGS
    config.VoilaConfiguration.file_allowlist = [".*"]  # _Files decides what is served.
    config.VoilaConfiguration.file_denylist = []
    config.VoilaConfiguration.prelaunch_hook = _before_running
    config.VoilaConfiguration.multi_kernel_manager_class = _Kernels
    config.MappingKernelManager.cull_interval = CHECK_SECONDS
    config.MappingKernelManager.cull_idle_timeout = CHECK_SECONDS * CHECKS_BEFORE_CULLING
    with tempfile.TemporaryDirectory(prefix="vehicle-workbook-") as scratch:
        Reader.scratch = Path(scratch)
        Reader.launch_instance(list(extra), config=config)
