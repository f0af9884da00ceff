import os
from pathlib import Path

import pytest
from filelock import FileLock
from helpers import command
from visitor import Visitor, hosted

from rules_lib._workbook.site import cache


@pytest.fixture(scope="session")
def shared_folder(tmp_path_factory, worker_id):
    """A temporary folder that is the same for every worker."""
    own = tmp_path_factory.getbasetemp()
    return own if worker_id == "master" else own.parent


@pytest.fixture(scope="session")
def site(browser, shared_folder):
    """Built once for all workers, by the product's own command. Or take one that is built.

    This is the one build that starts from an empty cache. Later builds share what it leaves there.
    """
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(cache.VARIABLE, str(shared_folder / "build-cache"))
        yield Path(os.environ.get("VEHICLE_WORKBOOK_SITE") or built_in(shared_folder / "host"))


def built_in(parent):
    parent.mkdir(exist_ok=True)
    folder = parent / "our rules"
    with FileLock(parent / "building"):
        if not (folder / "index.html").exists():
            built = command("site", folder)
            if "needs Node.js" in built.output or "needs the network" in built.output:
                (pytest.fail if os.environ.get("CI") else pytest.skip)(built.output)
            assert built.exit_code == 0, built.output
    return folder


@pytest.fixture
def visit(browser):
    """The test fails on any script error, and on any request to another address."""
    visitors = []

    def make(url, **options):
        visitors.append(Visitor(browser, url, **options))
        return visitors[-1]

    yield make
    problems = [problem for each in visitors for problem in (*each.errors, *each.outside)]
    for each in visitors:
        each.close()
    assert problems == []


@pytest.fixture
def host(site):
    with hosted(site) as running:
        yield running


@pytest.fixture
def visitor(visit, host):
    return visit(host.url)


@pytest.fixture
def on_a_phone(visit, site):
    """From disk, with the network blocked."""
    return visit(f"{site.as_uri()}/", width=390, height=800, offline=True, has_touch=True)
