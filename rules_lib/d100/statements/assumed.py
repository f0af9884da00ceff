"""What this workbook assumes where the d100 text is silent. A ruling's id is its name."""

from functools import partial

from rules_lib._common.phrases import count, signed
from rules_lib.d100.rules import Rulings
from rules_lib.dice.rule import Rule

_rule = partial(Rule, "d100", "assumed")


def _bonus_hits(rules: Rulings) -> str:
    if isinstance(rules.bonus_hits, tuple):
        hits = ", ".join(map(str, rules.bonus_hits))
        return f"Handling die faces 1 to 12 give {hits} Bonus Hits."
    return {
        "per-four": "The Handling die gives 1 Bonus Hit for each full 4 points that it shows.",
        "four-plus": "The Handling die gives 1 Bonus Hit if it shows 4 or more.",
        "half": "The Handling die gives half its face in Bonus Hits, rounded down.",
    }[rules.bonus_hits]


SUCCESS = _rule(
    "d100_success",
    "Rolling against the Target",
    "Vehicle Tests",
    "The vehicle text doesn't say how a d100 succeeds. We add both Attributes, the Skill and any "
    "modifiers to make a Target, and roll low.",
    why="A Target of 55 then means a 55% chance.",
    brief=lambda r: (
        f"A Test succeeds on a d100 {r.d100_success.replace('-', ' ')} the Target: both "
        "Attributes + Skill + modifiers."
    ),
    asked_as="Target; Do I roll over or under?; Does rolling exactly the Target succeed?",
)
HITS = _rule(
    "hits",
    "Counting Hits",
    "Vehicle Tests",
    "The vehicle text doesn't say how many Hits a success gives.",
    why="Counting the margin rewards both a good roll and a good operator.",
    brief=lambda r: {
        "margin": (
            f"A success has 1 Hit, plus 1 for each full {r.hits_per} points rolled under the "
            "Target."
        ),
        "tens-digit": "A success has as many Hits as the d100 roll has tens, and at least 1.",
        "flat": "A success has 1 Hit.",
    }[r.hits],
    asked_as="Hits; How many Hits did I get?",
)
HITS_PER = _rule(
    "hits_per",
    "The margin for a Hit",
    "Vehicle Tests",
    "Where Hits count the margin, a success has one, and one more for each time that this many "
    "points fit between the roll and the Target.",
    why="Tens are easy to count on percentile dice.",
    asked_as="margin; How far under the Target is another Hit?",
)
ALWAYS_SUCCEEDS = _rule(
    "always_succeeds_to",
    "Rolls that always succeed",
    "Vehicle Tests",
    "Some d100 games let the lowest rolls succeed whatever the Target. Such a roll is worth at "
    "least 1 Hit. This ruling is the highest of them.",
    why="The vehicle text mentions no automatic success.",
    brief=lambda r: (
        f"A d100 of {r.always_succeeds_to} or less always succeeds."
        if r.always_succeeds_to
        else "No roll always succeeds."
    ),
    asked_as="automatic success; Does a 1 always succeed?",
)
ALWAYS_FAILS = _rule(
    "always_fails_from",
    "Rolls that always fail",
    "Vehicle Tests",
    "Some d100 games make the highest rolls fail whatever the Target. This ruling is the lowest "
    "of them.",
    why="The vehicle text mentions no automatic failure.",
    brief=lambda r: (
        f"A d100 of {r.always_fails_from} or more always fails."
        if r.always_fails_from <= 100
        else "No roll always fails."
    ),
    asked_as="automatic failure; Is 100 a fumble?",
)
DOUBLES = _rule(
    "doubles_hits",
    "Doubles",
    "Vehicle Tests",
    "Some d100 games give extra Hits to a success that shows 11, 22 and so on to 99, or 100. "
    "This ruling is how many.",
    why="The vehicle text mentions no special rolls.",
    brief=lambda r: f"Succeeding on doubles (11, 22…) adds {count(r.doubles_hits, 'Hit')}.",
    asked_as="doubles; Is 22 or 33 special?",
)
BONUS_REROLLS = _rule(
    "bonus_rerolls",
    "A Handling die that rolls again",
    "Handling",
    "In some games a die on its top face is rolled again. Each face then gives its own Bonus Hits. "
    "This ruling is how many times it may roll again.",
    why="The vehicle text gives one die, and doesn't roll it again.",
    brief=lambda r: (
        f"A Handling die's top face rolls again, up to {count(r.bonus_rerolls, 'time')}."
    ),
    asked_as="exploding die; Does the top face roll again?",
)
BONUS_HITS = _rule(
    "bonus_hits",
    "Counting Bonus Hits",
    "Handling",
    "The vehicle text doesn't say how a Bonus Die turns into Bonus Hits.",
    why="Every step of Handling is worth something, and the d100 still gives most of the Hits.",
    brief=_bonus_hits,
    asked_as="Bonus Hits; What does the number on the Handling die give?",
)
BRAKING = _rule(
    "braking",
    "Braking",
    "Speed Bands",
    "The text limits how fast a vehicle gains bands, and says nothing of how fast it sheds them.",
    why="It needs no figure that a vehicle doesn't already have.",
    brief=lambda r: (
        "Braking, a vehicle can shed as many bands a round as its Acceleration."
        if r.braking == "acceleration"
        else f"Braking, a vehicle can shed {count(r.braking, 'band')} a round."
    ),
    asked_as="brakes; How quickly can I slow down or stop?",
)
GLIDE_FROM = _rule(
    "glide_from",
    "Which Speed a glide uses",
    "Uncontrolled Vehicles",
    'The "Speed" in a glide\'s target could be the listed Speed, or the Current Speed at the '
    "moment control was lost.",
    why='Elsewhere the text writes "Current Speed" in full when it means that.',
    brief=lambda r: (
        "A glide's target is worked out from "
        f"{'listed Speed' if r.glide_from == 'listed' else 'Current Speed when control was lost'}."
    ),
    asked_as="Is a glide worked out from listed or Current Speed?",
)
AUTOROTATION = _rule(
    "autorotation",
    "Which band autorotation settles at",
    "Uncontrolled Vehicles",
    "The text gives autorotation a range of bands, and doesn't say how to choose.",
    why="The aircraft settles as soon as it is inside the range.",
    brief=lambda r: {
        "nearest": "Autorotation settles at whichever target band is nearer the Current Speed.",
        2: "Autorotation settles at its lower target band.",
        3: "Autorotation settles at its higher target band.",
    }[r.autorotation],
    asked_as="Does a helicopter settle at band 2 or 3?",
)
ROUND_SECONDS = _rule(
    "round_seconds",
    "Seconds in a round",
    "Uncontrolled Vehicles",
    "Heights and distances need the length of a round, which the vehicle text doesn't give. We "
    "take it to be this many seconds.",
    why="Six seconds is a common length for a round.",
    asked_as="How long is a d100 round?",
)
SINK_GLIDE = _rule(
    "sink_glide",
    "Sink in a glide",
    "Uncontrolled Vehicles",
    "A gliding aircraft spends this share of its speed on losing height.",
    why="A light aircraft glides about ten metres for each one that it drops.",
    asked_as="How long can a plane glide?",
)
SINK_AUTOROTATION = _rule(
    "sink_autorotation",
    "Sink in autorotation",
    "Uncontrolled Vehicles",
    "An autorotating aircraft spends this share of its speed on losing height.",
    why="A helicopter without power comes down about three times as steeply as a plane.",
    asked_as="How quickly does a helicopter lose height?",
)
SINK_BUOYANT = _rule(
    "sink_buoyant_mps",
    "Sink of an airship",
    "Uncontrolled Vehicles",
    "An airship's band is only its sideways drift. While its envelope holds, it sinks this many "
    "metres a second.",
    why="Wind should carry a balloon along, not push it down.",
    asked_as="How quickly does a balloon or airship come down?",
)
RECOVERY_PER_BAND = _rule(
    "recovery_per_band",
    "Speed and recovery",
    "Uncontrolled Vehicles",
    "Current Speed affects the Test to regain control, but the text gives no figure. We change the "
    "Target by this much for each band.",
    why="Speed matters, and a good pilot still has a chance at the top of the ladder.",
    brief=lambda r: (
        f"A Test to regain control has a {signed(r.recovery_per_band)} modifier for each band of "
        "Current Speed."
    ),
    asked_as="How hard is it to regain control at speed?",
)

NO_CAP = _rule(
    "no-cap",
    "No cap on the Target",
    "Vehicle Tests",
    "The Target can pass 100 or drop below 1.",
    why="The vehicle text sets no limit.",
    asked_as="Can a Target go over 100?",
)
BETWEEN_BANDS = _rule(
    "between-bands",
    "Between two bands",
    "Speed Bands",
    "A speed in the gap between two bands belongs to the higher one. One mph is 1.609344 km/h, "
    "with no rounding.",
    why="The table lists whole km/h only, and such a speed has passed the lower band's limit.",
    brief="A speed in the gap between two bands' limits counts as the higher band.",
    asked_as="mph; How do I convert miles an hour?",
)
OVER_LISTED = _rule(
    "over-listed",
    "Above the listed Speed",
    "Speed Bands",
    "A vehicle that finds itself above its listed Speed brakes back down to it.",
    why="The listed Speed is the most that it can normally hold.",
    asked_as="Can I go faster than my listed Speed?",
)
STEADY_TRAVEL = _rule(
    "steady-travel",
    "Time and distance",
    "Speed Bands",
    "A vehicle that stays in one band goes somewhere between that band's two limits, so times and "
    "distances come out as a range.",
    why="A band doesn't say where in it the vehicle is.",
    asked_as="travel time; How long does the trip take?; How far do we go in a round?",
)
EXAMPLE_VEHICLES = _rule(
    "example-vehicles",
    "Example vehicles",
    "Speed Bands",
    "The d100 text lists no vehicles and no Traits. The ones here are our own examples.",
    why="The labs need something to drive.",
    asked_as="Where are the d100 vehicle stats?",
)
WORST_COUNTS = _rule(
    "worst-counts",
    "The worst of each problem",
    "Terrain and Conditions",
    "When several conditions cause one problem, the lowest modifier is the one that counts.",
    why="Adding a second hazard should never make things easier.",
    brief="When several conditions cause the same problem, only the worst modifier counts.",
    asked_as="Which of two similar penalties applies?",
)
TRAITS_STACK = _rule(
    "traits-stack",
    "How Traits combine",
    "Terrain and Conditions",
    "A Trait leaves bonuses alone. Several can shift one penalty, no further than zero, and one "
    "that ignores the penalty beats any shift.",
    why="The text has Traits change penalties, never grant bonuses.",
    asked_as="Do two Traits stack?; Can a Trait give a bonus?",
)
WIND = _rule(
    "wind",
    "Wind and airships",
    "Uncontrolled Vehicles",
    "Wind adds its bands to a lighter-than-air craft's target, which stays between 1 and 8. With "
    "its envelope gone, the craft falls.",
    why="The text names wind but gives no figure, and doesn't mention a burst envelope.",
    asked_as="envelope; What does wind do to a balloon?",
)
AIRBORNE = _rule(
    "airborne",
    "Hovering and falling",
    "Uncontrolled Vehicles",
    "A craft in the air counts as moving, even in a hover. A fall can pass its listed Speed.",
    why="A hovering helicopter doesn't wait for its pilot to wake up.",
    asked_as="hover; Is a hovering helicopter moving?",
)
HEIGHT = _rule(
    "height",
    "Height",
    "Uncontrolled Vehicles",
    "The text tracks bands, never height. We let each band stand for the speed halfway along it. "
    "Each round of gliding or autorotation is paid for at its opening band, with Stopped treated "
    "as Idle. Something that falls accelerates smoothly from rest, at 9.8 m/s², until it is "
    "dropping as fast as its target band. Impact comes at 0 m.",
    why="Players will ask how long they have.",
    brief="The vehicle rules never track height. Any countdown to the ground is this workbook's.",
    asked_as="altitude; How many rounds until we hit the ground?",
)
RECOVERY_TIMING = _rule(
    "recovery-timing",
    "When recovery is tried",
    "Uncontrolled Vehicles",
    "A try comes at the start of a round, and the round of impact is the last chance. One Test "
    "normally settles a hazard, so any further try is the GM's gift. Control doesn't stop the fall "
    "of a craft that has no lift.",
    why="The text gives neither a moment for the Test nor a number of tries.",
    asked_as="Can I try again to regain control?; How many tries do I get?",
)
GAP_RANGE = _rule(
    "gap-range",
    "Gaps in a scene",
    "Speed Bands",
    "A scene puts its vehicles on one line. Each covers ground for the band that it ends the round "
    "in, before the round's end changes it, so a gap is a range that widens until the GM sets it. "
    "A falling craft gains no ground. This is bookkeeping: it is not the game's chase rules.",
    why="A GM needs some idea of who is where, and the chase rules aren't available.",
    asked_as="How far behind is the pursuer in d100?",
)
SCENE_ROUND = _rule(
    "scene-round",
    "A round in a scene",
    "Uncontrolled Vehicles",
    "A vehicle changes speed once a round, and gets one try a round at regaining control. A new "
    "operator must make that Test. An aircraft under control holds its height, and one that "
    "loses its lift is Uncontrolled. A condition applies to everyone, bar Traits. Unless the "
    "set-up says otherwise, Crew fills operator, navigator, engineer, gunner and commander in "
    "that order.",
    why="The order of play belongs to rules that aren't available.",
    asked_as="Can I change speed twice in a round?",
)
