"""What both servers share: the loopback address, a fresh token, and opening a browser."""

import atexit
import html
import os
import sys
import tempfile
import threading
import webbrowser
from pathlib import Path

LOOPBACK = "127.0.0.1"
# This leaves room for the longest text that page.js sends, at six bytes a character in JSON.
TORNADO_SETTINGS = {"websocket_max_message_size": 64 * 2**20}
OPENER_SECONDS = 120


def ignore_other_servers_variables() -> None:
    """Unset the variables that would fix the token, or run the chapters on another machine."""
    for name in ("JUPYTER_TOKEN", "JUPYTER_TOKEN_FILE", "JUPYTER_GATEWAY_URL"):
        os.environ.pop(name, None)


def open_in_browser(address: str) -> None:
    """Open it through a private file, so that the token is never in a process's arguments."""
    # A snap has a /tmp of its own, and may read only what isn't hidden in the home folder.
    folder = Path.home() if sys.platform == "linux" and os.access(Path.home(), os.W_OK) else None
    handle, name = tempfile.mkstemp(".html", "vehicle-workbook-open-", folder)
    with os.fdopen(handle, "w", encoding="utf-8") as page:
        page.write(f'<meta http-equiv="refresh" content="0;url={html.escape(address)}">')
    opener = Path(name)
    atexit.register(opener.unlink, missing_ok=True)
    tidy = threading.Timer(OPENER_SECONDS, opener.unlink, kwargs={"missing_ok": True})
    tidy.daemon = True
    tidy.start()
    # Some launchers return only when the browser closes.
    threading.Thread(target=webbrowser.open, args=[opener.as_uri()], daemon=True).start()
