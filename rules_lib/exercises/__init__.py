"""Each chapter's guess and exercises. Every answer comes from asking the library."""

from rules_lib.exercises import handling, ramming, speed, uncontrolled
from rules_lib.exercises.problem import Topic

TOPICS: dict[str, Topic] = {
    "handling": handling.TOPIC,
    "speed-bands": speed.TOPIC,
    "uncontrolled": uncontrolled.TOPIC,
    "ramming": ramming.TOPIC,
}
