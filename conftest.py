"""At the top, so that it also applies when only the chapters are tested."""

import gc
import os
import uuid

import pytest
from hypothesis import HealthCheck, settings

# A reader's own table.toml must not change what the chapters are compared with.
os.environ["VEHICLE_WORKBOOK_TABLE"] = ""
# The tests start over a hundred kernels and commands. Where this is set, as it is in many
# containers, each of those would compile the whole package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.filter_too_much],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def scenes_folder(tmp_path_factory, monkeypatch):
    """Or every scene that a test plays would be kept in the checkout."""
    folder = tmp_path_factory.getbasetemp() / f"scenes-{uuid.uuid4()}"
    monkeypatch.setattr("rules_lib._workbook.files.kept_scenes.FOLDER", folder)
    return folder


def _shares_state_with_its_file(item):
    """A chapter's cells share a kernel, and a module-scoped fixture is slow to make twice."""
    if item.path.suffix == ".ipynb":
        return True
    fixtures = item._fixtureinfo.name2fixturedefs.values()
    return any(definitions[-1].scope == "module" for definitions in fixtures)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """Marks what needs Chromium, and sets the order in which idle workers take the tests.

    A worker takes one test at a time, or a whole file if its tests share state. Files that need
    Chromium are slow, so they go first, and no worker is left with one at the end.
    """
    slow, whole = set(), {item.path for item in items if _shares_state_with_its_file(item)}
    for item in items:
        if "browser" in getattr(item, "fixturenames", ()):
            item.add_marker("browser")
            slow.add(item.path)
        if item.path in whole and config.pluginmanager.hasplugin("xdist"):
            item.add_marker(pytest.mark.xdist_group(item.path.stem))
    items.sort(key=lambda item: item.path not in slow)


def pytest_collection_finish():
    """Spares the garbage collector from scanning every module and test over and over."""
    gc.freeze()
    gc.set_threshold(20_000)


def pytest_collectstart(collector):
    """A study reports its progress on stderr only if the machine is slow."""
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("stderr",)
