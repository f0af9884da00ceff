"""Run the chapters and store their text outputs, without widget output or state.

Usage: python scripts/refresh_chapters.py [CHAPTER...]
"""

import os
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from rules_lib._workbook.files.chapters import TABLE_VARIABLE

NOTEBOOKS = Path(__file__).parent.parent / "notebooks"
WIDGET = "application/vnd.jupyter.widget-view+json"
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def refresh(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(
        notebook,
        kernel_name=KERNEL["name"],
        record_timing=False,
        coalesce_streams=True,
        store_widget_state=False,
        resources={"metadata": {"path": str(path.parent)}},
    ).execute()
    for cell in notebook.cells:
        if "outputs" in cell:  # Drop progress reports, which depend on the machine's speed.
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
        live = [WIDGET in output.get("data", {}) for output in cell.get("outputs", [])]
        # Keep the ids of the stated rules on the cell, where they survive clearing the outputs.
        cell.metadata.pop("rules", None)
        for output in cell.get("outputs", []):
            if stated := output.get("metadata", {}).pop("rules", None):
                cell.metadata["rules"] = stated
        if any(live) and not all(live):
            sys.exit(f"{path.name}: a cell may show a lab or text, not both:\n{cell.source}")
        if any(live):
            # nbval runs a cell that has no count, but doesn't compare its output.
            cell.outputs, cell.execution_count = [], None
    notebook.metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    nbformat.write(notebook, path)


if __name__ == "__main__":
    os.environ[TABLE_VARIABLE] = ""
    for chapter in map(Path, sys.argv[1:] or sorted(map(str, NOTEBOOKS.glob("*.ipynb")))):
        refresh(chapter)
        print(f"Refreshed {chapter.name}")
