"""The engine against playing every path, on rules that nobody would think to write."""

import os

import pytest
from programs import program
from proving import TooManyPaths, close_to, every_path, worked_out, written

BATCH, MOST_PATHS = 50, 300
UNMERGED = (":=", "a set", "same one")
"""What the engine may leave to playing every path."""
BATCHES = int(os.environ.get("VEHICLE_WORKBOOK_PROGRAMS", 150)) // BATCH
"""Ask for some thousands after a change to the engine."""


@pytest.mark.parametrize("batch", range(BATCHES))
def test_merging_gives_the_odds_of_every_path(batch):
    tried = 0
    for seed in range(batch * BATCH, (batch + 1) * BATCH):
        source = program(seed)
        rule = written(source)["rule"]
        try:
            expected = every_path(rule, MOST_PATHS)
        except TooManyPaths:
            continue
        found, doubt = worked_out(rule)
        assert not found.sample, source
        assert not doubt or any(reason in doubt for reason in UNMERGED), source
        assert found.weights == close_to(expected), source
        tried += len(expected) > 1
    assert tried > BATCH / 4
