"""Each exercise, solved as a reader would: from its prompt, with none of the library's rules."""

import math
import re
from collections import Counter
from fractions import Fraction
from functools import cache

import pytest

from rules_lib import Table
from rules_lib._workbook.topics.problem import pose
from rules_lib._workbook.topics.quizzes import QUIZZES

EVERY = {e.__name__: e for topic in QUIZZES.values() for e in (topic.guess, *topic.exercises)}
# Each ruling that can move a key: its default, and another value.
RULINGS = {
    "d100_success": ("at-or-under", "under"),
    "hits": ("margin", "tens-digit"),
    "bonus_hits": ("per-four", "half"),
    "glide_from": ("listed", "current"),
    "recovery_per_band": (-5, -10),
    "ties": ("beat", "meet"),
    "criticals": (True, False),
    "drive_on_start": (True, False),
    "ram_rolls": ("shared", "separate"),
    "ram_armor": (True, False),
    "wreck_stops": (True, False),
}
BAND_TOPS = (0, 20, 50, 100, 200, 300, 500, 800, 1200)
RIFLE_DV, PISTOL_DV = {5: 17, 10: 16, 20: 15, 40: 13}, {5: 13, 10: 15, 20: 20, 40: 25}
WORKED = {}


def solves(*names):
    def register(solve):
        WORKED.update(dict.fromkeys(names or [solve.__name__], solve))
        return solve

    return register


def numbers(prompt):
    return [int(n) for n in re.findall(r"-?\d+", prompt.replace("−", "-"))]


def look_up(prompt, phrases):
    """What goes with the one phrase that the prompt has. A new story has none, and fails."""
    (found,) = [value for pattern, value in phrases.items() if re.search(pattern, prompt)]
    return found


def larger(first, second, names):
    return names[0 if first > second else 1 if second > first else 2]


def d100_percent(target, ruled):
    return min(100, max(0, target - (ruled["d100_success"] == "under")))


def d10(ruled):
    """A hundred equally likely totals."""
    extra = {1: -1, 10: 1} if ruled["criticals"] else {}
    return [a + extra.get(a, 0) * b for a in range(1, 11) for b in range(1, 11)]


def check(base, dv, ruled):
    least = dv + (ruled["ties"] == "beat")
    return Fraction(sum(base + total >= least for total in d10(ruled)), 100)


@cache
def d6_at_least(dice, total):
    if not dice:
        return Fraction(total <= 0)
    return sum(d6_at_least(dice - 1, total - face) for face in range(1, 7)) / 6


def glide_band(listed, current, rounds, ruled):
    target = max(2, (listed if ruled["glide_from"] == "listed" else current) - 2)
    return min(max(target, current - rounds), current + rounds)


@solves()
def better_car(prompt, ruled):
    assert "The same driver takes the same bend" in prompt
    return "It makes no difference"


@solves()
def call_for_a_roll(prompt, ruled):
    return look_up(
        prompt,
        {
            "dry, empty road|for fun|priceless vase|mapped highway": "No roll",
            "icy hairpin|tire bursts|wet girder": "A Test with the Handling die",
            "pick a route|roof gun|fuel line": "A Test without the Handling die",
        },
    )


@solves()
def which_skill(prompt, ruled):
    return look_up(
        prompt,
        {
            "bulldozer|tank|motorcycle|truck|limousine": "Driving",
            "minisub|trawler": "Boating",
            "walker|VTOL|crop duster": "Piloting",
        },
    )


@solves()
def chance_of_success(prompt, ruled):
    agility, instinct, skill, _, rain = numbers(prompt)
    return d100_percent(agility + instinct + skill + rain, ruled)


@solves()
def count_the_hits(prompt, ruled):
    *parts, target, roll, _, face, sides, _ = numbers(prompt)
    assert (sum(parts), face <= sides) == (target, True)
    if roll > d100_percent(target, ruled):
        return 0
    hits = 1 + (target - roll) // 10 if ruled["hits"] == "margin" else max(1, roll // 10)
    return hits + face // (4 if ruled["bonus_hits"] == "per-four" else 2)


@solves()
def train_or_trade(prompt, ruled):
    *parts, _, extra, _ = numbers(prompt)
    trained, as_now = (d100_percent(sum(parts) + more, ruled) for more in (extra, 0))
    return larger(trained, as_now, ("Train", "Borrow the car", "They are equally safe"))


@solves("off_the_line", "who_is_faster")
def race(prompt, ruled):
    speed, gain, other_speed, other_gain, rounds = numbers(prompt)
    names = [f"The {name}" for name in re.findall(r"\ba ([A-Z][a-z ]+) \(", prompt)]
    bands = min(speed, gain * rounds), min(other_speed, other_gain * rounds)
    return larger(*bands, (*names, "Neither"))


@solves()
def name_the_band(prompt, ruled):
    (mph,) = numbers(prompt)
    return sum(top < mph * 1.609344 for top in BAND_TOPS)


@solves()
def rounds_to_reach(prompt, ruled):
    current, listed, gain = numbers(prompt)
    return math.ceil((listed - current) / gain)


@solves()
def make_the_deadline(prompt, ruled):
    minutes, km, band = numbers(prompt)
    kmh_needed = Fraction(km * 60, minutes)
    if kmh_needed > BAND_TOPS[band]:
        return "You'll miss it"
    return "You'll make it" if kmh_needed <= BAND_TOPS[band - 1] + 1 else "It could go either way"


@solves()
def fog_dark_and_mud(prompt, ruled):
    fog, dark, mud = numbers(prompt)
    return f"−{-min(fog, dark) - mud}: two of them"


@solves()
def add_them_up(prompt, ruled):
    fog, dark, mud, tires = numbers(prompt)
    return min(fog, dark) + min(0, mud + tires)


@solves()
def which_vehicle(prompt, ruled):
    # Tracks help, and a low body hinders, on everything but ice.
    grounds = {"is ice": "It makes no difference", "is (mud|broken ground|boulders)": "The carrier"}
    return look_up(prompt, grounds)


@solves()
def is_it_crewed(prompt, ruled):
    needed = re.search(r"operator and (\w+)", prompt)[1]
    return "Yes" if f"Osk is working as {needed}." in prompt else "No"


@solves()
def who_can_do_it(prompt, ruled):
    systems = {
        "use the controls": "operator",
        "use a mounted weapon": "gunner",
        "use navigation": "navigator",
        "use the machinery": "engineer",
    }
    return re.search(rf"(\w+) is {look_up(prompt, systems)}", prompt)[1]


@solves("slow_jet", "faster_or_slower")
def next_round(prompt, ruled):
    listed, current = numbers(prompt)
    band = glide_band(listed, current, 1, ruled)
    return larger(band, current, ("It speeds up", "It slows down", "It stays the same"))


@solves()
def is_it_uncontrolled(prompt, ruled):
    return look_up(
        prompt,
        {
            "parked van|tied up|stopped truck|keeps steering|hands on the stick": "No",
            "rolls downhill|hovering|overboard|handcuffed|failed Test": "Yes",
        },
    )


@solves()
def band_in_a_while(prompt, ruled):
    band, rounds = numbers(prompt)
    return max(0, band - rounds)


@solves()
def which_descent(prompt, ruled):
    return look_up(
        prompt,
        {
            "wings are whole|sailplane in perfect order": "It glides",
            "to autorotate, (loses power|runs out of fuel)": "It autorotates",
            "loses a wing|shredded|shot off|loses its blades|isn't built|no wings": "It falls",
        },
    )


@solves()
def grab_the_stick(prompt, ruled):
    listed, current, round_, target, per_band = numbers(prompt)
    assert per_band == ruled["recovery_per_band"]
    return d100_percent(target + per_band * glide_band(listed, current, round_ - 1, ruled), ruled)


@solves()
def do_plugs_help(prompt, ruled):
    # Both spend one Action to get in and one to start.
    assert "standing beside two parked cars" in prompt
    return "They leave together"


@solves()
def shoot_and_drive(prompt, ruled):
    ref, skill = numbers(prompt)
    return "Yes" if ref + skill > 9 else "No"


@solves()
def turns_to_get_clear(prompt, ruled):
    ref, skill, move, metres = numbers(prompt)
    assert ref + skill >= 10, "Or there would be checks to make on the way."
    turns_standing = 1 if ruled["drive_on_start"] else 2
    return turns_standing + math.ceil(metres / (2 * move))


@solves()
def make_the_maneuver(prompt, ruled):
    dv = look_up(prompt, {"swerve|sharp turn": 13, "drift|jump": 17})
    return 100 * check(sum(numbers(prompt)), dv, ruled)


@solves()
def jump_or_weave(prompt, ruled):
    ref, skill, swerves = numbers(prompt)
    base = ref + skill
    jump, weave = check(base, 17, ruled), check(base, 13, ruled) ** swerves
    return larger(jump, weave, ("The jump", "The swerves", "They are the same"))


@solves()
def bike_or_car(prompt, ruled):
    # A ram is 6d6 whatever the vehicle and its speed.
    assert "Which barrier is more likely to break?" in prompt
    return "They are equally likely to"


@solves()
def stop_or_go(prompt, ruled):
    hp, target_hp, damage = numbers(prompt)
    way_clear = "a pedestrian" in prompt or damage >= target_hp
    if damage >= hp and (ruled["wreck_stops"] or not way_clear):
        return "It stops, wrecked"
    return "It keeps going" if way_clear else "It stops, but still runs"


@solves()
def who_gets_whiplash(prompt, ruled):
    return "Nothing" if "has a combat plow. You drive head-on" in prompt else "Whiplash"


@solves()
def hurt_the_pedestrian(prompt, ruled):
    sp, damage = numbers(prompt)
    return max(0, damage - sp * ruled["ram_armor"]) + 5


@solves()
def dive_clear(prompt, ruled):
    (base,) = numbers(prompt)
    return 100 * check(base, 13, ruled)


@solves()
def pick_a_way_out(prompt, ruled):
    left = look_up(prompt, {"thick wood": 20, "thick concrete": 25, "thick plaster": 15})
    thin = {"thin steel": 25, "thin stone": 20, "thin bulletproof glass": 15, "thin concrete": 10}
    chances = d6_at_least(6, left), d6_at_least(6, look_up(prompt, thin))
    return larger(*chances, ("Left", "Right", "It makes no difference"))


@solves("shoot_the_tires", "aim_or_not")
def aim(prompt, ruled):
    sp, metres, base = numbers(prompt)
    assert sp == 0 and "three turns to wreck a Compact groundcar" in prompt
    weapons = {"assault rifle": (5, 1, RIFLE_DV), "heavy pistol": (3, 2, PISTOL_DV)}
    dice, a_turn, dvs = look_up(prompt, weapons | {"shotgun": (5, 1, {5: 13})})

    def wrecked(shots, p, damage):
        return sum(
            math.comb(shots, n) * p**n * (1 - p) ** (shots - n) * d6_at_least(n * dice, damage)
            for n in range(shots + 1)
        )

    aimed = wrecked(3, check(base - 8, dvs[metres], ruled), 25)
    plain = wrecked(3 * a_turn, check(base, dvs[metres], ruled), 50)
    return "Aim" if aimed > plain else "Don't aim"


@solves()
def hit_the_bike(prompt, ruled):
    metres, dv, base = numbers(prompt)
    assert dv == RIFLE_DV[metres]
    return 100 * check(base, dv, ruled)


@solves()
def weak_spot_damage(prompt, ruled):
    sp, damage = numbers(prompt)[-2:]
    return 2 * max(0, damage - math.ceil(sp / 2))


@solves()
def duck_or_not(prompt, ruled):
    _, evasion, base, metres, dv = numbers(prompt)
    assert dv == PISTOL_DV[metres]
    dodges = Counter(d10(ruled)).items()
    dodging = sum(ways * check(base, evasion + total, ruled) for total, ways in dodges) / 100
    return "Dodge" if dodging < check(base, dv, ruled) else "Sit still"


def test_every_exercise_has_a_worked_answer():
    assert sorted(WORKED) == sorted(
        exercise.__name__
        for topic in QUIZZES.values()
        for exercise in (topic.guess, *topic.exercises)
    )


# Rams with separate rolls are slow to weigh, so the other rulings get fewer variants.
@pytest.mark.parametrize(
    ("changed", "variants"), [(False, 100), (True, 30)], ids=["default-rulings", "other-rulings"]
)
@pytest.mark.parametrize("name", WORKED)
def test_the_key_is_the_worked_answer(name, changed, variants):
    ruled = {ruling: values[changed] for ruling, values in RULINGS.items()}
    table = Table().with_rulings(ruled) if changed else Table()
    # A guess is only ever posed as its first variant.
    is_guess = any(EVERY[name] is topic.guess for topic in QUIZZES.values())
    for variant in range(1 if is_guess else variants):
        problem = pose(EVERY[name], variant, table)
        key = WORKED[name](problem.prompt, ruled)
        if problem.choices:
            assert [c for c in problem.choices if problem.mark(c)[0]] == [key], problem.prompt
        else:
            assert problem.right == pytest.approx(float(key)), problem.prompt
            assert problem.mark(str(round(key)))[0], problem.prompt
