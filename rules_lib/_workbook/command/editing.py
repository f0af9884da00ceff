"""Serving the chapters in JupyterLab."""

from collections.abc import Sequence
from pathlib import Path

from jupyter_core.paths import jupyter_config_path
from jupyter_server.extension.config import ExtensionConfigManager
from jupyter_server.serverapp import ServerApp
from jupyterlab.labapp import LabApp
from traitlets.config import Config

from rules_lib._workbook.command import serving
from rules_lib._workbook.command.dead_labs import ChapterManager
from rules_lib._workbook.files.chapters import first_chapter

# Voilà's extension serves pictures without the token, and the shim brings in more config.
_EXTENSIONS = {"jupyterlab": True, "voila.server_extension": False, "notebook_shim": False}


def _first_page(folder: Path) -> str:
    return f"lab/tree/{first_chapter(folder)}"


class Server(ServerApp):
    no_browser_open_file = True

    @property
    def config_file_paths(self) -> list[str]:
        """Read no Jupyter config files, since they could move the server or open it up."""
        return []

    def find_server_extensions(self) -> None:
        installed = ExtensionConfigManager(read_config_path=jupyter_config_path())
        self.jpserver_extensions = installed.get_jpserver_extensions() | _EXTENSIONS

    def launch_browser(self) -> None:
        page, token = _first_page(Path(self.root_dir)), self.identity_provider.token
        serving.open_in_browser(f"{self.connection_url}{page}?token={token}")


def serve(folder: Path, extra: Sequence[str]) -> None:
    serving.ignore_other_servers_variables()
    config = Config()
    config.ServerApp.ip = serving.LOOPBACK
    config.ServerApp.root_dir = str(folder)
    config.ServerApp.contents_manager_class = ChapterManager
    config.ServerApp.tornado_settings = serving.TORNADO_SETTINGS
    # In a container root is often the only user, and Jupyter would refuse to start.
    config.ServerApp.allow_root = True
    config.LabApp.default_url = f"/{_first_page(folder)}"
    # These settings keep JupyterLab off the network, and widget messages on the kernel's main
    # thread: 4.6 sends them over subshells, but a lab's callbacks aren't safe beside a cell.
    config.LabApp.app_settings_dir = str(Path(__file__).parent / "jupyterlab")
    config.LabApp.extension_manager = "readonly"
    LabApp.serverapp_class = Server
    LabApp.initialize_server(list(extra), config=config).start()
