"""Each chapter's guess and exercises, found in its topic's folder."""

from importlib import import_module
from pathlib import Path

from rules_lib.basics.names import find
from rules_lib.workbook.topics import TOPICS
from rules_lib.workbook.topics.problem import Exercise, Topic

QUIZZES: dict[str, Topic] = {
    topic.replace("_", "-"): import_module(f"{__package__}.{topic}.exercises").TOPIC
    for topic in TOPICS
    if (Path(__file__).with_name(topic) / "exercises.py").exists()
}


def exercises_of(topic: str, guess: bool) -> dict[str, Exercise]:
    """A chapter's guess or its exercises, by their titles."""
    chosen = QUIZZES[find(topic, QUIZZES, "topic", "topic")]
    if guess:
        return {"Guess first.": chosen.guess}
    return {f"{n}.": exercise for n, exercise in enumerate(chosen.exercises, 1)}
