"""A scene's small print lists the rulings that its replay read, and no others."""

from helpers import ROOT

from rules_lib import load
from rules_lib._workbook.answers.small_print import small_print


def test_only_the_rulings_that_were_read():
    answer = load(ROOT / "notebooks" / "examples" / "08-the-muddy-track.toml")
    said = " ".join(small_print(answer))
    # Its Tests read this one, though no step cites it. It has no airship.
    assert "Automatic failure from" in said and "An airship's sink" not in said
    assert "sink_buoyant_mps" in answer.rulings  # Its lab and its file still have them all.
