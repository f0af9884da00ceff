import os

import pytest
from browser import Reader, chromium, find_chromium, jupyterlab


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
