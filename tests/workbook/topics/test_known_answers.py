import json
from pathlib import Path

import pytest

from rules_lib import ask

CASES = json.loads(Path(__file__).with_name("known_answers.json").read_text())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["question"])
def test_known_answer(case):
    results = ask(case["question"], rulings=case["rulings"], **case["inputs"]).results
    for name, expected in case["expect"].items():
        assert results[name] == pytest.approx(expected, abs=1e-9), name
