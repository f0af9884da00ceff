"""Opening a chapter whose saved labs belong to a kernel that is gone.

JupyterLab saves each lab as the id of a widget, and shows an error in its place if that widget no
longer exists. So the server leaves out those that the chapter's kernel doesn't have.
"""

from typing import Any

from jupyter_client.session import Session
from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager
from nbformat.v4 import new_output

WIDGET = "application/vnd.jupyter.widget-view+json"
ASLEEP = "This lab is asleep. To wake it, choose Run ▸ Run All Cells."
PATIENCE_SECONDS = 3


class ChapterManager(AsyncLargeFileManager):
    """Jupyter's contents manager, which here replaces each dead lab with a line of advice."""

    async def _live_widgets(self: Any, path: str) -> set[str] | None:
        """The ids of the widgets in a notebook's kernel, or None if it is too busy to answer."""
        sessions = await self.parent.session_manager.list_sessions()
        kernels = [each["kernel"] for each in sessions if each["path"] == path.strip("/")]
        if not kernels or kernels[0]["execution_state"] in ("starting", "restarting", "dead"):
            return set()
        kernel = self.parent.kernel_manager.get_kernel(kernels[0]["id"])
        client = kernel.client(session=Session(key=kernel.session.key))
        try:
            client.start_channels(iopub=False, stdin=False, hb=False, control=False)
            reply = await client.comm_info(reply=True, timeout=PATIENCE_SECONDS)
            return set(reply["content"]["comms"])
        except TimeoutError:
            return None
        finally:
            client.stop_channels()

    async def get(self, path: str, *given: Any, **options: Any) -> Any:
        model = await super().get(path, *given, **options)  # type: ignore[no-untyped-call]
        cells = model["content"].cells if model["type"] == "notebook" and model["content"] else ()
        labs = [
            (cell.outputs, place, output.data[WIDGET].get("model_id"))
            for cell in cells
            for place, output in enumerate(cell.get("outputs", ()))
            if WIDGET in output.get("data", ())
        ]
        if labs and (living := await self._live_widgets(path)) is not None:
            for outputs, place, widget in labs:
                if widget not in living:
                    outputs[place] = new_output("display_data", {"text/markdown": f"*{ASLEEP}*"})
        return model
