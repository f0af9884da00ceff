"""INTERIM: charts that haven't yet joined their questions."""

from importlib import import_module
from pathlib import Path
from typing import Any


def old_chart(answer: Any, sample: Any) -> Any:
    name = answer.question.replace("-", "_")
    file = next(f for f in Path(__file__).parent.glob("*.py") if f"def {name}(" in f.read_text())
    return getattr(import_module(f"{__name__}.{file.stem}"), name)(answer.asked, answer, sample)
