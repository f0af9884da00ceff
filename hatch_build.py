"""Packs the chapters and examples by name, so that nothing a user keeps beside them goes too."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Chapters(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # It uses the clone's own.
            return
        folder = "rules_lib/notebooks" if self.target_name == "wheel" else "notebooks"
        names = Path(self.root, "rules_lib/_workbook/files/shipped.txt").read_text().split()
        build_data["force_include"] |= {f"notebooks/{name}": f"{folder}/{name}" for name in names}
