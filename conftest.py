"""At the top, so that it also applies when only the chapters are tested."""

import os
import uuid

import pytest
from hypothesis import HealthCheck, settings

# A reader's own table.toml must not change what the chapters are compared with.
os.environ["VEHICLE_WORKBOOK_TABLE"] = ""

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


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Marks what needs Chromium. Those files are slow, so they go first and none is left over."""
    slow = set()
    for item in items:
        if "browser" in getattr(item, "fixturenames", ()):
            item.add_marker("browser")
            slow.add(item.path)
    items.sort(key=lambda item: item.path not in slow)


def pytest_collectstart(collector):
    """A study reports its progress on stderr only if the machine is slow."""
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("stderr",)
