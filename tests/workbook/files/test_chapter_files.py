import json

import pytest
from helpers import written

from rules_lib import InputError
from rules_lib._workbook.files.chapters import read_chapter


def chapter(folder, *kinds):
    cells = [{"cell_type": kind, "source": kind} for kind in kinds]
    return written(folder, json.dumps({"cells": cells}), "01_mine.ipynb")


def test_only_a_raw_cell_is_left_out(tmp_path):
    cells = read_chapter(chapter(tmp_path, "markdown", "raw", "code"))
    assert [(cell.source, cell.is_code) for cell in cells] == [("markdown", False), ("code", True)]
    with pytest.raises(InputError, match="isn't a notebook"):
        read_chapter(chapter(tmp_path, "code", "Markdown"))
