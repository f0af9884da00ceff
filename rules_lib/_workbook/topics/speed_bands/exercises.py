"""Exercises on Speed Bands."""

from rules_lib._common.phrases import count
from rules_lib._workbook.topics.problem import Problem, ProblemContext, Topic, compare
from rules_lib.d100 import EXAMPLES, Vehicle, band_after, limits


def _race(s: ProblemContext, first: Vehicle, second: Vehicle, rounds: int) -> Problem:
    answer = s.ask("drag-race", first=first, second=second)
    runs = answer.results["first_bands"], answer.results["second_bands"]
    ours, theirs = (band_after(run, rounds) for run in runs)
    both = " and ".join(
        f"a {v.name} (Speed {v.speed}, Acceleration {v.acceleration})" for v in (first, second)
    )
    return Problem.decision(
        f"From a standstill, {both} go flat out. Which is faster after {count(rounds, 'round')}?",
        answer,
        compare(ours, theirs),
        {
            1: (f"The {first.name}", f"The {first.name} is in band {ours}, the other in {theirs}."),
            -1: (
                f"The {second.name}",
                f"The {second.name} is in band {theirs}, the other in {ours}.",
            ),
            0: ("Neither", "Add each one's Acceleration every round, up to its listed Speed."),
        },
    )


def off_the_line(s: ProblemContext) -> Problem:
    return _race(s, EXAMPLES[0], EXAMPLES[2], 1)


def who_is_faster(s: ProblemContext) -> Problem:
    first = s.pick(EXAMPLES[:5])
    return _race(s, first, s.pick([v for v in EXAMPLES[:5] if v != first]), s.between(1, 4))


def name_the_band(s: ProblemContext) -> Problem:
    low, high = limits(s.between(2, 5), s.rules)
    mph = s.between(low, high)
    top = s.rules.band_limits[-1]
    mph = min(mph, top * 6 // 10)
    answer = s.ask("speed-band", speed=mph, unit="mph")
    unconverted = s.ask("speed-band", speed=mph).results["band"]
    return Problem.figure(
        f"A player finds that her real car does {mph} mph. Which band is that?",
        answer,
        answer.results["band"],
        "Band",
        [(unconverted, f"That would be {mph} km/h. Convert first: a mile is about 1.6 km.")],
    )


def rounds_to_reach(s: ProblemContext) -> Problem:
    current, listed, gain = s.between(0, 1), s.between(4, 7), s.between(1, 3)
    answer = s.ask(
        "accelerate", current=current, goal=listed, listed_speed=listed, acceleration=gain
    )
    return Problem.figure(
        f"You are in band {current}, with listed Speed {listed} and Acceleration {gain}. How many "
        "rounds until you are at full speed?",
        answer,
        answer.results["rounds"],
        "Rounds",
        [((listed - current) // gain, "The last bit of the climb takes a round too.")],
    )


def make_the_deadline(s: ProblemContext) -> Problem:
    km, band = s.between(20, 120, 10), s.between(2, 4)
    answer = s.ask("travel-time", distance_km=km, band=band)
    least, most = answer.results["least_minutes"], answer.results["most_minutes"]
    minutes = max(1, round(s.pick([least * 0.7, (least + most) / 2, most * 1.3])))
    return Problem.decision(
        f"The ferry leaves in {count(minutes, 'minute')}, {km} km away, and you hold band {band} "
        "all the way. What does the GM say?",
        answer,
        (least <= minutes) + (most <= minutes),
        {
            2: ("You'll make it", "At the bottom of the band you would be late."),
            1: ("It could go either way", "Both ends of the band give the same verdict."),
            0: ("You'll miss it", "At the top of the band you would be in time."),
        },
    )


TOPIC = Topic(off_the_line, (name_the_band, rounds_to_reach, who_is_faster, make_the_deadline))
