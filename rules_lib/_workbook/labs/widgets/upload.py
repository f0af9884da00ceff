"""A button that takes a file from the reader."""

from collections.abc import Callable

import ipywidgets as w

from rules_lib._workbook.labs.widgets.factory import Widgets


def uploader(
    widgets: Widgets, label: str, accept: str, take: Callable[[bytes, str], None]
) -> w.FileUpload:
    upload = widgets.make(w.FileUpload, description=label, tooltip=label, accept=accept, icon="")
    upload.add_class(f"vrw-upload-{upload.model_id}")  # How page.js finds it, to cap the size.

    def arrived() -> None:
        files = upload.value
        with widgets.quietly():
            upload.value = ()  # So that the same file can be chosen again once it is mended.
        for file in files:
            take(bytes(file["content"]), file["name"])

    widgets.watch(upload, arrived)
    return upload
