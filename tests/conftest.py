import asyncio
import os
import threading
from types import SimpleNamespace

import pytest
from browser import Reader, chromium, find_chromium, jupyterlab


@pytest.fixture(autouse=True)
def not_in_a_kernel(monkeypatch):
    """Playwright leaves a loop on this thread. A lab would put off its slow work to that."""

    def get_running_loop():
        if threading.current_thread() is threading.main_thread():
            raise RuntimeError
        return asyncio.get_running_loop()

    only_a_kernels = SimpleNamespace(get_running_loop=get_running_loop)
    monkeypatch.setattr("rules_lib._workbook.labs.widgets.progress_bar.asyncio", only_a_kernels)


@pytest.fixture(scope="session")
def browser():
    if not find_chromium():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("No Chromium on PATH. Install it, or set CHROMIUM to its program.")
    with chromium() as running:
        yield running


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    with jupyterlab(tmp_path_factory.mktemp("home")) as running:
        yield running


@pytest.fixture
def reader(browser, server):
    reader = Reader(browser, server)
    yield reader
    errors, outside = list(reader.errors), list(reader.outside)
    reader.close()
    assert errors == []
    assert outside == []
