"""Each chapter's guess and exercises. Every answer comes from asking the library."""

from rules_lib.exercises import driving, handling, ramming, shooting, speed, terrain, uncontrolled
from rules_lib.exercises.problem import Exercise, Topic
from rules_lib.names import find

TOPICS: dict[str, Topic] = {
    "handling": handling.TOPIC,
    "speed-bands": speed.TOPIC,
    "terrain-and-crew": terrain.TOPIC,
    "uncontrolled": uncontrolled.TOPIC,
    "driving": driving.TOPIC,
    "ramming": ramming.TOPIC,
    "shooting": shooting.TOPIC,
}


def exercises_of(topic: str, guess: bool) -> dict[str, Exercise]:
    """A chapter's guess or its exercises, by their titles."""
    chosen = TOPICS[find(topic, TOPICS, "topic", "topic")]
    if guess:
        return {"Guess first.": chosen.guess}
    return {f"{n}.": exercise for n, exercise in enumerate(chosen.exercises, 1)}
