"""The live chapters through Voilà: already run, with the code hidden."""

import html
import re
import tempfile
import webbrowser
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tornado.web import RedirectHandler
from voila.app import Voila

from rules_lib.chapters import FIRST_CHAPTER, without_run_hint

FIRST_PAGE = f"voila/render/{FIRST_CHAPTER}"
_OUTSIDE_STYLE = re.compile(r'<link rel="stylesheet" href="https://[^>]*>')
_COLUMN = "<style>#rendered_cells { max-width: 1000px; margin: auto; }</style>"


def _before_running(handler: Any, notebook: Any, cwd: str) -> None:
    # Reading this sets its cookie. Without one, a closing page may not stop its own kernel.
    _ = handler.xsrf_token
    for cell in notebook.cells[:1]:
        cell.source = without_run_hint(cell.source)


class Reader(Voila):  # type: ignore[misc]
    scratch: Path
    """A private folder that lasts as long as the server."""

    def setup_template_dirs(self) -> None:
        """Stock templates fetch icons from a CDN, so copies without those links go in front."""
        super().setup_template_dirs()
        self.voila_configuration.prelaunch_hook = _before_running
        for name in ("index.html.j2", "page.html"):
            stock = next(p for folder in self.template_paths if (p := Path(folder, name)).exists())
            offline = _OUTSIDE_STYLE.sub(_COLUMN, stock.read_text("utf-8"))
            (self.scratch / name).write_text(offline, "utf-8")
        self.template_paths: list[str] = [str(self.scratch), *self.template_paths]

    def init_handlers(self) -> list[Any]:
        home = ("/", RedirectHandler, {"url": f"/{FIRST_PAGE}", "permanent": False})
        return [home, *super().init_handlers()]

    def launch_browser(self) -> None:
        # By way of a file, so that the token never shows in a process's arguments.
        address = html.escape(f"http://{self.ip}:{self.port}/?token={self.identity_provider.token}")
        opener = self.scratch / "open.html"
        opener.write_text(f'<meta http-equiv="refresh" content="0;url={address}">', "utf-8")
        webbrowser.open(opener.as_uri())


def serve(folder: Path, extra: Sequence[str]) -> None:
    with tempfile.TemporaryDirectory(prefix="vehicle-workbook-") as scratch:
        Reader.scratch = Path(scratch)
        Reader.launch_instance([str(folder), "--token", "--Voila.ip=127.0.0.1", *extra])
