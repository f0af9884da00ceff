import asyncio
import os
import threading
from types import SimpleNamespace

import pytest
from browser import FOR_SHORT_LIVED_PAGES, chromium, find_chromium, find_headless_shell


@pytest.fixture(autouse=True)
def not_in_a_kernel(monkeypatch):
    """Playwright leaves an event loop on this thread, which a lab would take for a kernel's."""

    def get_running_loop():
        if threading.current_thread() is threading.main_thread():
            raise RuntimeError
        return asyncio.get_running_loop()

    kernels_asyncio = SimpleNamespace(get_running_loop=get_running_loop)
    monkeypatch.setattr("rules_lib._workbook.labs.widgets.progress_bar.asyncio", kernels_asyncio)


@pytest.fixture(scope="session")
def browser():
    if not find_chromium():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("No Chromium on PATH. Install it, or set CHROMIUM to its program.")
    with chromium(find_headless_shell(), FOR_SHORT_LIVED_PAGES) as running:
        yield running
