"""Each chapter's guess and exercises, found in its topic's folder."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from rules_lib._common.names import find
from rules_lib._workbook.topics import TOPICS
from rules_lib._workbook.topics.problem import Exercise, Topic
from rules_lib.errors import InputError

QUIZZES: dict[str, Topic] = {
    topic.replace("_", "-"): import_module(f"{__package__}.{topic}.exercises").TOPIC
    for topic in TOPICS
    if (Path(__file__).with_name(topic) / "exercises.py").exists()
}


def _topic(given: str | Topic) -> Topic:
    if isinstance(given, Topic):
        return given
    if not isinstance(given, str):
        problem = "must be a chapter's topic, or made by rules_lib.exercise(rule, prompt, result)."
        raise InputError("topic", problem)
    return QUIZZES[find(given, QUIZZES, "topic", "topic")]


def exercises_of(topics: Sequence[str | Topic], guess: bool) -> dict[str, Exercise]:
    """Return the first topic's guess, or every topic's exercises, by their titles."""
    chosen = [*map(_topic, topics)]
    if guess:
        return {"Guess first.": chosen[0].guess}
    exercises = (exercise for topic in chosen for exercise in topic.exercises)
    return {f"{n}.": exercise for n, exercise in enumerate(exercises, 1)}
