"""A button that takes a file from the reader."""

from collections.abc import Callable

import ipywidgets as w

from rules_lib._workbook.labs.widgets.factory import Widgets


def uploader(
    widgets: Widgets, label: str, accept: str, take: Callable[[bytes, str], None]
) -> w.FileUpload:
    upload = widgets.make(w.FileUpload, description=label, tooltip=label, accept=accept, icon="")
    # page.js finds the button by this, to cap the size.
    upload.add_class(f"vrw-upload-{upload.model_id}")

    def arrived() -> None:
        files = upload.value
        with widgets.quietly():
            upload.value = ()  # Clearing it lets the same file be chosen again once it is mended.
        for file in files:
            take(bytes(file["content"]), file["name"])

    widgets.watch(upload, arrived)
    return upload
