"""Each chapter's guess and exercises. Every answer comes from asking the library."""

from rules_lib.exercises import driving, handling, ramming, shooting, speed, terrain, uncontrolled
from rules_lib.exercises.problem import Topic

TOPICS: dict[str, Topic] = {
    "handling": handling.TOPIC,
    "speed-bands": speed.TOPIC,
    "terrain-and-crew": terrain.TOPIC,
    "uncontrolled": uncontrolled.TOPIC,
    "driving": driving.TOPIC,
    "ramming": ramming.TOPIC,
    "shooting": shooting.TOPIC,
}
