"""The site's kernel, which runs cells and passes the widgets' messages to and from the page."""

import gc
import json
import os
from functools import partial
from typing import Any

import comm

from rules_lib._workbook.files import chapters
from rules_lib._workbook.host import worker
from rules_lib._workbook.site.outputs import let_outputs_capture, output_of
from rules_lib._workbook.site.shell import Shell, install_stand_ins


def _post(kind: str, buffers: Any = None, **values: object) -> None:
    # This can be imported only once the kernel is set up.
    from rules_lib._workbook.site.red_notice import RED_NOTICE

    text = json.dumps({"kind": kind, **values})
    worker().post(text, *map(bytes, buffers or ()))
    RED_NOTICE.see(output=text)


class Comm(comm.base_comm.BaseComm):
    def publish_msg(
        self, msg_type: str, data: Any = None, metadata: Any = None, buffers: Any = None, **_: Any
    ) -> None:
        _post(msg_type, buffers, id=self.comm_id, data=data, metadata=metadata)


def _keep(name: str, text: str | None, aside: str = "") -> None:
    _post("kept", name=name, text=text, aside=aside)


class Kernel:
    def __init__(self) -> None:
        gc.disable()  # Starting up makes many objects, and frees almost none.
        os.environ |= {"JUPYTER_WIDGETS_ECHO": "0", "PYDANTIC_DISABLE_PLUGINS": "1"}
        comm.create_comm = Comm
        self.shell = Shell(self.show, partial(_post, "mistake"))
        install_stand_ins(self.shell)
        let_outputs_capture(self.shell)
        from rules_lib._workbook.labs.widgets.plot import Plot

        Plot._plotly_offered = True  # The page loads its own.
        chapters.link_examples()
        from rules_lib._workbook.site.kept_files import KeptFiles

        self._files = KeptFiles(_keep)

    def show(self, cell: str, outputs: list[object]) -> None:
        _post("outputs", cell=cell, outputs=[*map(output_of, outputs)])

    def receive(self, text: str, *buffers: Any) -> str:
        """Act on one of the page's messages, and return the reply."""
        message = json.loads(text)
        reply: object = None
        match message["kind"]:
            case "files":
                reply = self._files.take(message["files"])
            case "run":
                from rules_lib._workbook.site.red_notice import RED_NOTICE

                RED_NOTICE.see(code=message["source"])
                reply = self.shell.run(message["cell"], message["source"])
            case "comm_msg":
                if found := comm.get_comm_manager().comms.get(message["id"]):
                    found.handle_msg(
                        {"content": message, "buffers": [b.to_memoryview() for b in buffers]}
                    )
            case "search":
                from rules_lib._workbook.labs.live_book.workbook import Workbook
                from rules_lib._workbook.site.searching import search_site

                table = Workbook.open().table
                reply = search_site(message["words"], message["sections"], table)
            case "try" | "case":
                from rules_lib._workbook.site.tried_code import tried_code_for

                reply = tried_code_for(self.shell, _post).receive(message)
            case "started":
                gc.freeze()
                gc.enable()
        return json.dumps(reply)
