"""What each chart plots, against the results or against numbers worked out here.

Nothing here reads an answer's table, which is where most charts get their values. The cases are
chosen so that no two of a table's columns agree.
"""

import html
import re
from collections import Counter
from itertools import accumulate, pairwise, product
from operator import mul

import pytest

from rules_lib import ask, compare, rank_rulings, solve, sweep
from rules_lib._workbook.display import charts
from rules_lib._workbook.topics import QUESTIONS

CAR = "compact-groundcar"
DRIVER = {"agility": 20, "instinct": 15, "skill": 22}
BANDS = ("Stopped", "Idle", "Very Slow", "Slow", "Medium", "High", "Fast", "Very Fast", "Subsonic")
TOPS = (0, 20, 50, 100, 200, 300, 500, 800, 1200)
LOWS = (0, *(top + 1 for top in TOPS[:-1]))
STOCK = {  # HP, Combat MOVE and mph.
    "Roadbike": (35, 20, 100),
    "Superbike": (35, 60, 300),
    "Compact groundcar": (50, 20, 100),
    "High-performance groundcar": (50, 40, 200),
    "Super groundcar": (50, 60, 300),
    "Jetski": (35, 20, 60),
    "Speedboat": (50, 20, 60),
    "Gyrocopter": (35, 20, 100),
    "Helicopter": (60, 40, 200),
    "AV-4": (100, 40, 200),
    "AV-9": (60, 60, 300),
}
ORANGE = "#e69f00"
CHECKS = []


def chart_of(question, **inputs):
    """Registers a check. It gets the figure, the results, and a way to ask with other inputs."""

    def register(check):
        CHECKS.append(pytest.param(question, inputs, check, id=question))
        return check

    return register


def near(values, within=1e-9):
    return pytest.approx(tuple(values), abs=within)


def words(markup):
    return " ".join(html.unescape(re.sub(r"</?(b|i|br)>", " ", markup)).split())


def numbers(markup):
    text = words(markup).replace("−", "-").replace(",", "")
    return tuple(float(n) for n in re.findall(r"-?\d+(?:\.\d+)?", text))


def says(label, chance):
    """Whether the label ends in this chance, rounded or as a bound such as "over 99.9%"."""
    shown, text = numbers(label)[-1], words(label)
    if re.search("<|under", text):
        return chance * 100 < shown <= 0.1
    if re.search(">|over", text):
        return chance * 100 > shown >= 99.9
    return abs(chance * 100 - shown) <= 0.0501


def names(axis):
    """The labels at 0, 1, 2…"""
    assert axis.tickvals == tuple(range(len(axis.ticktext)))
    return [words(text) for text in axis.ticktext if text]


def trace(figure, name):
    (found,) = [t for t in figure.data if (t.name or "").startswith(name)]
    return found


def highlighted(bars):
    (place,) = [n for n, color in enumerate(bars.marker.color) if color == ORANGE]
    return place


def held(bands, rounds):
    return tuple(bands[min(n, len(bands) - 1)] for n in range(rounds + 1))


def d6(dice):
    odds = Counter({0: 1.0})
    for _ in range(dice):
        before, odds = odds, Counter()
        for (total, p), face in product(before.items(), range(1, 7)):
            odds[total + face] += p / 6
    return odds


def hits(target, sides=1):
    """The odds of each number of Hits. One side is as good as no Handling die."""
    rolls = product(range(1, 101), range(1, sides + 1))
    ways = Counter(1 + (target - r) // 10 + face // 4 if r <= target else 0 for r, face in rolls)
    return {n: ways[n] / (100 * sides) for n in sorted(ways)}


def assert_labels(labels, chances):
    wrong = [pair for pair in zip(labels, chances, strict=True) if not says(*pair)]
    assert wrong == []


def assert_points(line, x, y):
    assert line.x == near(x)
    assert line.y == near(y)


def assert_chances(bars, places, chances):
    places, chances = list(places), list(chances)
    assert_points(bars, *((chances, places) if bars.orientation == "h" else (places, chances)))
    assert_labels(bars.text, chances)
    assert_labels(bars.hovertext, chances)


def assert_by_turn(figure, chances):
    assert len(set(chances)) > 2
    (bars,) = figure.data
    assert_chances(bars, range(1, len(chances) + 1), chances)


def assert_strip(bars, place, shares):
    """One bar, cut into named shares."""
    assert_points(bars, shares.values(), [place] * len(shares))
    assert bars.base == near([0, *accumulate(shares.values())][:-1])
    assert [text.split(":")[0] for text in bars.hovertext] == list(shares)
    assert all(text in ("", name) for text, name in zip(bars.text, shares, strict=True))
    assert_labels(bars.hovertext, shares.values())


def assert_band_axis(axis):
    assert names(axis) == [f"{name} {band}" for band, name in enumerate(BANDS)]


def assert_in_view(figure):
    """No axis cuts a value off. Dashed lines and floating bars may run past the edge."""
    for t, side in product(figure.data, "xy"):
        limits = figure.layout[(t[f"{side}axis"] or side).replace(side, f"{side}axis")].range
        runs_on = (t.type == "scatter" and t.line.dash) or (t.type == "bar" and t.base)
        if limits and t[side] and not runs_on:
            assert min(limits) <= min(t[side]) <= max(t[side]) <= max(limits), t.name


def ticked(figure):
    """A checklist's questions, each with the answer that is ticked."""
    rows = names(figure.layout.yaxis)
    return {rows[t.y[0]]: words(text)[2:] for t in figure.data for text in t.text if "✓" in text}


def yes(holds):
    return "Yes" if holds else "No"


def assert_line_up(figure, chosen, panels):
    assert names(figure.layout.yaxis) == list(STOCK)
    for bars, (title, values) in zip(figure.data, panels.items(), strict=True):
        assert words(figure.layout[bars.xaxis.replace("x", "xaxis")].title.text) == title
        assert_points(bars, values, range(len(STOCK)))
        assert [numbers(text) for text in bars.text] == [(value,) for value in values]
        assert list(STOCK)[highlighted(bars)] == chosen


@chart_of("test-needed", vehicle_type="walker", uncertain=True, consequences=False)
@chart_of("test-needed", vehicle_type="car", uncertain=False, consequences=True)
@chart_of("test-needed", vehicle_type="boat", task="repairs", uncertain=True, consequences=True)
@chart_of("test-needed", vehicle_type="truck", uncertain=True, consequences=True)
def a_test_is_needed(figure, results, again):
    assert ticked(figure) == {
        # Each is ticked exactly when supplying the other one would make it a Test.
        "In doubt?": yes(again(consequences=True)["needs_test"]),
        "A cost to failing?": yes(again(uncertain=True)["needs_test"]),
        "So, a Test?": yes(results["needs_test"]),
        "Operating Skill": results["skill"],
        "Handling die?": yes(results["handling_applies"]),
    }


@chart_of("vehicle-test", **DRIVER, handling=3)
def vehicle_test(figure, results, again):
    odds, plain = hits(57, 8), hits(57)
    assert_chances(trace(figure, "Failure"), [0], [1 - results["p_success"]])
    assert_chances(trace(figure, "Success"), list(odds)[1:], list(odds.values())[1:])
    edges = [n - 0.5 for n in range(1, 8)]
    assert_points(trace(figure, "Without the die"), edges, [*list(plain.values())[1:], 0])


@chart_of("handling-compared", **DRIVER)
def handling_compared(figure, results, again):
    rows = zip(figure.data, names(figure.layout.yaxis), (4, 6, 8, 10, 12), strict=True)
    for place, (bars, name, sides) in enumerate(rows):
        assert_strip(bars, place, {str(n or "Failure"): p for n, p in hits(57, sides).items()})
        mean = results["mean_hits_by_handling"][place]
        assert numbers(name) == near([place + 1, sides, mean], 0.0051)
    assert figure.layout.shapes[0].x0 == pytest.approx(1 - results["p_success"])


@chart_of("speed-band", speed=112.5)
def speed_band(figure, results, again):
    rungs, marker = figure.data
    assert_band_axis(figure.layout.yaxis)
    assert_points(marker, [results["kmh"]], [results["band"]])
    assert numbers(marker.name) == near([results["kmh"]], 0.005)
    assert highlighted(rungs) == results["band"]
    assert rungs.y == tuple(range(9))
    assert rungs.base[1:] == TOPS[:-1]
    assert rungs.x[1:] == tuple(top - below for below, top in pairwise(TOPS))
    spans = [(0,), *zip(LOWS[1:], TOPS[1:], strict=True)]
    assert [numbers(text) for text in rungs.hovertext] == spans
    assert [(n.y, numbers(n.text)) for n in figure.layout.annotations] == list(enumerate(spans))
    assert [n.y for n in figure.layout.annotations if "Sports car" in n.text] == [5]


@chart_of("accelerate", current=1, goal=6, listed_speed=7, acceleration=2)
def accelerate(figure, results, again):
    assert_band_axis(figure.layout.yaxis)
    assert_points(trace(figure, "Current Speed"), range(4), results["bands"])
    assert trace(figure, "Listed Speed").y == (7, 7)


@chart_of("drag-race", first="dirt-bike", second="sports-car")
def drag_race(figure, results, again):
    assert_band_axis(figure.layout.yaxis)
    bike = trace(figure, "Dirt bike: Speed 4, Acceleration 3")
    car = trace(figure, "Sports car: Speed 5, Acceleration 2")
    assert_points(bike, range(9), held(results["first_bands"], 8))
    assert_points(car, range(9), held(results["second_bands"], 8))


def minutes_in(label):
    units = {"h": 60, "min": 1, "s": 1 / 60}
    return sum(float(n) * units[unit] for n, unit in re.findall(r"([\d.]+) (h|min|s)", label))


@chart_of("travel-time", distance_km=40, band=3)
def travel_time(figure, results, again):
    (bars,), layout = figure.data, figure.layout
    assert_band_axis(layout.yaxis)
    assert bars.y == tuple(range(1, 9))
    assert bars.y[highlighted(bars)] == 3
    rows = zip(bars.y, bars.base, bars.x, bars.hovertext, layout.annotations, strict=True)
    for band, start, length, label, note in rows:
        span = (40 * 60 / TOPS[band], 40 * 60 / LOWS[band])
        assert (10**start, 10 ** (start + length)) == near(span)
        assert tuple(map(minutes_in, label.split(" to "))) == pytest.approx(span, rel=0.02)
        assert (note.y, note.text) == (band, label)
    ticks = layout.xaxis
    assert tuple(10**place for place in ticks.tickvals) == near(map(minutes_in, ticks.ticktext))


@chart_of(
    "conditions",
    conditions=[
        {"name": "Fog", "problem": "sight", "modifier": -20},
        {"name": "Night", "problem": "sight", "modifier": -10},
        {"name": "Mud", "problem": "grip", "modifier": -15},
    ],
    traits=[{"name": "Tires", "problem": "grip", "shift": 10}],
)
def conditions(figure, results, again):
    given, counted, total = trace(figure, "Set by the GM"), trace(figure, "Counts"), figure.data[2]
    assert names(figure.layout.yaxis) == ["Fog sight", "Night sight", "Mud grip", "Total"]
    assert_points(given, [-20, -10, -15], range(3))
    assert_points(counted, [-20, 0, -5], range(3))
    assert_points(total, [results["modifier"]], [3])
    for bars in figure.data:
        assert numbers(" ".join(bars.hovertext)) == bars.x
    notes = [(note.y, *numbers(note.text)) for note in figure.layout.annotations]
    assert notes == list(enumerate([-20, 0, -5, results["modifier"]]))


@chart_of("same-ground", ground="mud", modifier=-20, test_target=65)
def same_ground(figure, results, again):
    chances = [results[name] for name in ("p_tracked", "p_ordinary", "p_low_slung")]
    assert_chances(figure.data[0], range(3), chances)
    labels = ["Tracked carrier −10", "Family car −20", "Low-slung car −30"]
    assert names(figure.layout.xaxis) == labels


@chart_of(
    "crew",
    required=["operator", "gunner", "commander"],
    people=[
        {"name": "Mara", "position": "operator"},
        {"name": "Doc", "position": "passenger"},
        {"name": "Osk", "position": "gunner", "exposed": True},
    ],
)
def crew(figure, results, again):
    axis = figure.layout.yaxis
    levels = dict(zip(axis.tickvals, map(words, axis.ticktext), strict=True))
    seats = {
        words(label): (x, t.name, levels[min(levels, key=lambda level: abs(level - y))])
        for t in figure.data
        for label, x, y in zip(t.text, t.x, t.y, strict=True)
    }
    assert seats == {
        "Mara operator": (0, "Counts as Crew", "Inside"),
        "Doc passenger": (1, "Doesn't count", "Inside"),
        "Osk gunner": (2, "Counts as Crew", "In the open"),
        "nobody commander": (3, "Required, but empty", "Inside"),
    }


@chart_of("uncontrolled", current=0, operator="absent")
@chart_of("uncontrolled", current=0, airborne=True, operator="unconscious")
@chart_of("uncontrolled", current=1, operator="in-control")
def uncontrolled(figure, results, again):
    assert ticked(figure) == {
        "Moving?": yes(again(operator="absent")["uncontrolled"]),
        "Nobody in control?": yes(again(current=3)["uncontrolled"]),
        "So, Uncontrolled?": yes(results["uncontrolled"]),
    }


@chart_of("coasting", current=4)
def coasting(figure, results, again):
    (line,) = figure.data
    assert_band_axis(figure.layout.yaxis)
    assert_points(line, range(5), results["bands"])
    least, most = (accumulate([kmh[b] / 3.6 * 6 for b in (4, 3, 2, 1)]) for kmh in (LOWS, TOPS))
    for label, *span in zip(line.text[1:], least, most, strict=True):
        assert numbers(label) == near(span, 0.5)


PLANE = {"aircraft": "fixed-wing", "listed_speed": 7, "current": 7}


@chart_of("descent", **PLANE)
def descent_without_height(figure, results, again):
    assert_band_axis(figure.layout.yaxis)
    assert_points(trace(figure, "Current Speed"), range(9), held(results["bands"], 8))
    assert trace(figure, "Target Speed").y == (results["target"],) * 2


@chart_of("descent", **PLANE, altitude_m=400, test_target=60, first_attempt_round=2, attempts=3)
def descent(figure, results, again):
    impact = results["impact_round"]
    bands = held(results["bands"], impact)
    assert_points(trace(figure, "Current Speed"), range(impact + 1), bands)
    sunk = accumulate((0.1 * (LOWS[b] + TOPS[b]) / 2 / 3.6 * 6 for b in bands[:-1]), initial=0)
    assert_points(trace(figure, "Height"), range(impact + 1), [max(0, 400 - m) for m in sunk])
    # The first round's fall is too short to reach its top speed, and the second ends it.
    assert_points(trace(figure, "With the wings gone"), range(3), [400, 400 - 9.8 * 6**2 / 2, 0])
    assert numbers(figure.layout.annotations[0].text) == (impact,)
    assert names(figure.layout.xaxis3) == ["2", "3", "4"]
    assert_chances(figure.data[-1], range(3), [again(attempts=n)["p_recovered"] for n in (1, 2, 3)])


@chart_of("descents-compared", listed_speed=5, current=1, wind=6, altitude_m=300)
def descents_compared(figure, results, again):
    assert_band_axis(figure.layout.yaxis)
    kinds = ("Drift", "Autorotation", "Glide", "Drag-heavy", "Uncontrolled", "Streamlined")
    for kind, target, impact in zip(
        kinds, results["targets"], results["impact_rounds"], strict=True
    ):
        line, bands = trace(figure, kind), held(range(1, target + 1), min(impact, 8))
        assert numbers(line.name) == (target, impact)
        assert line.x == tuple(range(len(bands)))
        assert line.y == near(bands, 0.25)  # The lines are set a little apart.
        assert numbers(" ".join(line.hovertext)) == bands


@chart_of(
    "d100-scene",
    vehicles=[
        {"name": "Truck", "vehicle": "cargo-truck", "current": 2, "position_m": 10},
        {"name": "Jet", "vehicle": "courier-jet", "current": 4, "position_m": 300}
        | {"aircraft": "fixed-wing", "altitude_m": 150},
    ],
    people=[{"name": "Mara", "aboard": "Truck"}, {"name": "Osk", "aboard": "Jet"}],
    steps=[{"action": "end-round"}],
)
def d100_scene(figure, results, again):
    jet, truck = (
        [start + kmh[band] / 3.6 * 6 for kmh in (LOWS, TOPS)] for start, band in ((300, 4), (10, 2))
    )
    assert names(figure.layout.yaxis) == [
        "Jet band 4 (Medium), 150 m up",
        "Truck band 2 (Very Slow)",
    ]
    for line in figure.data:
        assert_points(line, [sum(jet) / 2, sum(truck) / 2], range(2))
    assert figure.data[-1].error_x.array == near((most - least) / 2 for least, most in (jet, truck))
    (gap,) = figure.layout.annotations
    assert numbers(gap.text) == near([jet[0] - truck[1], jet[1] - truck[0]], 0.5)
    assert gap.text.endswith("behind")


@chart_of("getaway", vehicle=CAR, ref=5, skill=4)
def getaway(figure, results, again):
    rows, turns = names(figure.layout.yaxis), figure.layout.xaxis
    assert {rows[round(bars.y[0])]: bars.text for bars in figure.data} == {
        "Action": ("Get in", "Start", "Check", "Check", "Check"),
        "Distance": ("0 m", "0 m", "40 m", "80 m", "120 m"),
        "Hands free": ("2", "1", "1", "1", "1"),
    }
    assert {(bars.base, bars.x) for bars in figure.data} == {((0, 1, 2, 3, 4), (1,) * 5)}
    assert turns.tickvals == near(int(turn) - 0.5 for turn in turns.ticktext)
    assert turns.tickvals[0] == 0.5


@chart_of(
    "initiative",
    people=[
        {"name": "Jolt", "ref": 8},
        {"name": "Solo", "ref": 5},
        {"name": "Guard", "ref": 3, "driving": True},
    ],
)
def initiative(figure, results, again):
    # The driver leads, so second place goes to whoever would be first without him.
    jolt = again(people=[{"name": "Jolt", "ref": 8}, {"name": "Solo", "ref": 5}])["p_first"]
    places = [results["p_first_each"], [jolt, 1 - jolt, 0], [1 - jolt, jolt, 0]]
    assert names(figure.layout.yaxis) == ["1", "2", "3"]
    for place, (bars, odds) in enumerate(zip(figure.data, places, strict=True)):
        assert_strip(bars, place, dict(zip(("Jolt", "Solo", "Guard"), odds, strict=True)))


@chart_of("driving", ref=5, skill=3, turns=5)
def driving(figure, results, again):
    assert_by_turn(figure, [again(turns=n)["p_keep_control"] for n in range(1, 6)])


@chart_of("driving-cliff", turns=3, modifier=-1)
def driving_cliff(figure, results, again):
    checking = [ask("driving", ref=n, skill=0, turns=3, modifier=-1).results for n in range(2, 10)]
    chances = [driver["p_keep_control"] for driver in checking]
    assert_chances(trace(figure, "Action spent"), range(2, 10), chances)
    assert_chances(trace(figure, "No check"), range(10, 14), [1] * 4)


@chart_of("maneuver-odds", rating=11, wounds="serious")
def maneuver_odds(figure, results, again):
    ratings = range(2, 21)
    for name, dv, result in (("Swerve", 13, "p_swerve"), ("Drift", 17, "p_jump")):
        line = trace(figure, name)
        assert numbers(line.name) == (dv,)
        assert_points(line, ratings, [again(rating=n)[result] for n in ratings])
    assert figure.layout.shapes[0].x0 == 11


@chart_of("maneuvers", vehicle=CAR, ref=7, skill=4, maneuvers=["swerve", "jump", "sharp-turn"])
def maneuvers(figure, results, again):
    each = results["p_each"]
    assert names(figure.layout.xaxis) == ["Swerve DV 13", "Jump DV 17", "Sharp turn DV 13"]
    assert_chances(trace(figure, "This one alone"), [-0.2, 0.8, 1.8], each)
    assert_chances(trace(figure, "Clean so far"), [0.2, 1.2, 2.2], accumulate(each, mul))


@chart_of("vehicle-table", vehicle="jetski")
def vehicle_table(figure, results, again):
    columns = zip(*STOCK.values(), strict=True)
    assert_line_up(figure, "Jetski", dict(zip(("HP", "Combat MOVE", "mph"), columns, strict=True)))


@chart_of("vehicle-card", vehicle="speedboat", range_m=20)
def vehicle_card(figure, results, again):
    cards = [again(vehicle=name) for name in STOCK]
    panels = {
        "mph": [mph for *_, mph in STOCK.values()],
        "Rams survived": [card["rams_survived"] for card in cards],
        "Turns under fire": [card["turns_under_fire"] for card in cards],
    }
    assert_line_up(figure, "Speedboat", panels)


@chart_of("ram", vehicle=CAR, hp=21, target="pedestrian", target_hp=25, target_sp=4, dodge_base=6)
def ram(figure, results, again):
    struck = {roll - 4 + 5: p * (1 - results["p_dodged"]) for roll, p in d6(6).items()}
    for name, damages in (("Target stands", range(7, 25)), ("Target down", range(25, 38))):
        assert_chances(trace(figure, name), damages, [struck[n] for n in damages])
    endings = {
        "Dodged": results["p_dodged"],
        "Target down": results["p_target_down"],
        "You are wrecked": results["p_wrecked"],
        "You keep going": results["p_keeps_going"],
    }
    assert len(set(endings.values())) == 4
    assert names(figure.layout.yaxis2) == list(endings)
    assert_chances(figure.data[-1], range(4), endings.values())
    (line,), (note,) = figure.layout.shapes, figure.layout.annotations
    assert (line.x0, note.x, words(note.text)) == (24.5, 24.5, "25 HP")


@chart_of("ram", vehicle=CAR, hp=30, target="cover", target_hp=20)
def ram_without_a_dodge(figure, results, again):
    assert names(figure.layout.yaxis2) == ["Target down", "You are wrecked", "You keep going"]
    chances = [results[name] for name in ("p_target_down", "p_wrecked", "p_keeps_going")]
    assert_chances(figure.data[-1], range(3), chances)


# With so few HP the car is often wrecked, so breaking through and driving on differ.
@chart_of("break-cover", vehicle=CAR, hp=24, cover="thick-wood")
def break_cover(figure, results, again):
    (bars,), rows = figure.data, names(figure.layout.yaxis)
    hps = [numbers(row)[0] for row in rows]
    assert hps == [50, 40, 30, 25, 25, 20, 20, 15, 15, 10, 5, 0]
    chances = [sum(p for roll, p in d6(6).items() if roll >= hp) for hp in hps]
    assert_chances(bars, range(12), chances)
    assert bars.x == near(again(cover=row.split(",")[0])["p_breaks"] for row in rows)
    assert rows[highlighted(bars)] == "Thick wood, 20 HP"


@chart_of("rams-survived", vehicle=CAR, sp=7, rams=5)
def rams_survived(figure, results, again):
    assert_by_turn(figure, results["p_running_by_ram"])


@chart_of("shooting", vehicle=CAR, weapon="assault-rifle", base=11, range_m=20, turns=6)
def shooting(figure, results, again):
    assert_by_turn(figure, results["p_wrecked_by_turn"])


@chart_of("shoot-occupant", weapon="heavy-pistol", base=8, range_m=10, glass="bulletproof", turns=4)
def shoot_occupant(figure, results, again):
    assert_by_turn(figure, results["p_struck_by_turn"])


UNDER_FIRE = {"vehicle": CAR, "sp": 7, "base": 14, "turns": 10}


@chart_of("weapons-compared", **UNDER_FIRE, range_m=250)
def weapons_compared(figure, results, again):
    (bars,), rows = figure.data, names(figure.layout.yaxis)
    assert bars.y == tuple(range(len(rows)))
    plotted = dict(zip(rows, zip(bars.x, bars.text, strict=True), strict=True))
    assert plotted["Heavy pistol"] == (10, "can't hit")
    assert plotted["Light melee weapon"] == (10, "more than 10")
    for name in ("Sniper rifle", "Heavy melee weapon", "Very heavy melee weapon"):
        weapon = name.removesuffix(" weapon")
        alone = ask("shooting", **UNDER_FIRE, weapon=weapon, range_m=250 * ("melee" not in name))
        turns = alone.results["median_turns_to_wreck"]
        assert plotted[name] == (turns, str(turns))
    assert sum(label.isdigit() for label in bars.text) == results["weapons_that_can"]
    # A bar that never gets there is as long as any, so only its look tells it apart.
    looks = set(zip(map(str.isdigit, bars.text), bars.marker.color, bars.textposition, strict=True))
    assert len(looks) == len({color for _, color, _ in looks}) == len({s for *_, s in looks}) == 2
    assert min(bars.x) == results["fewest_turns"]


AIMING = {"vehicle": CAR, "weapon": "assault-rifle", "range_m": 30, "turns": 3}


@chart_of("weak-spot-map", **AIMING, base=17, sp=4)
def weak_spot_map(figure, results, again):
    (heat,), (box,) = figure.data, figure.layout.shapes
    bases, sps = list(range(8, 24)), [int(n) for n in names(figure.layout.yaxis)]
    named = {place: int(text) for place, text in enumerate(figure.layout.xaxis.ticktext) if text}
    assert named == {bases.index(base): base for base in bases[::2]}
    assert [len(row) for row in heat.z] == [len(bases)] * len(sps)
    for base, sp in product((bases[0], 17, bases[-1]), (sps[0], 4, sps[-1])):
        aimed, plain = (
            ask("shooting", **AIMING, base=base, sp=sp, weak_spot=aim).results["p_wrecked"]
            for aim in (True, False)
        )
        assert heat.z[sps.index(sp)][bases.index(base)] == pytest.approx(aimed - plain, abs=5e-4)
    assert ((box.x0 + box.x1) / 2, (box.y0 + box.y1) / 2) == (bases.index(17), sps.index(4))
    scale = heat.colorbar
    assert numbers(" ".join(scale.ticktext)) == near(100 * gain for gain in scale.tickvals)
    assert scale.ticktext[-1].startswith("Aim")


@chart_of("when-to-aim", **AIMING | {"turns": 1}, base=17, sp=4, hp=30)
def when_to_aim(figure, results, again):
    (heat,), (box,) = figure.data, figure.layout.shapes
    assert (heat.x, names(figure.layout.yaxis)) == (tuple(range(1, 31)), [*"01234"])
    last_turn = AIMING | {"turns": 1, "base": 17}
    for hp, sp in product((1, 17, 30), (0, 4)):
        aimed, plain = (
            ask("shooting", **last_turn, hp=hp, sp=sp, weak_spot=aim).results["p_wrecked"]
            for aim in (True, False)
        )
        assert heat.z[sp][hp - 1] == pytest.approx(aimed - plain, abs=5e-4)
    assert ((box.x0 + box.x1) / 2, (box.y0 + box.y1) / 2) == (30, 4)


@chart_of(
    "red-scene",
    vehicles=[
        {"name": "Van", "vehicle": CAR, "position_m": 20, "hp": 41, "sp": 13},
        {"name": "Bike", "vehicle": "roadbike", "position_m": 130},
    ],
    people=[
        {"name": "Jolt", "aboard": "Van", "ref": 7},
        {"name": "Guard", "position_m": 55, "ref": 5, "hp": 30, "sp": 7},
    ],
    steps=[{"action": "set-hp", "target": "Bike", "hp": 12}],
)
def red_scene(figure, results, again):
    lanes = ["Bike 12 HP, off", "Guard 30 HP, SP 7", "Van 41 HP, SP 13, off"]
    assert names(figure.layout.yaxis) == lanes
    for line in figure.data:
        assert_points(line, [130, 55, 20], range(3))
    assert [(note.y, note.text) for note in figure.layout.annotations] == [
        (0.5, "75 m behind"),
        (1.5, "35 m behind"),
    ]


@chart_of(
    "red-encounter",
    vehicles=[
        {
            "name": "Van",
            "vehicle": CAR,
            "position_m": 20,
            "driver": "Jolt",
            "hp": 22,
            "plan": "hold",
        },
        {"name": "Tank", "vehicle": "av-4", "driver": "Sarge", "plan": "ram"},
    ],
    people=[
        {"name": "Jolt", "aboard": "Van", "ref": 7, "skill": 7},
        {"name": "Sarge", "aboard": "Tank", "ref": 7, "skill": 7},
    ],
    rounds=2,
    fights=200,
)
def red_encounter(figure, results, again):
    first = again(rounds=1)["p_caught"]
    assert_points(
        trace(figure, "The quarry is caught"), [1, 2], [first, results["p_caught"] - first]
    )
    assert names(figure.layout.yaxis2) == ["Van", "Tank", "Jolt", "Sarge"]
    assert_points(figure.data[-1], [results["p_caught"], 0, 0, 0], range(4))


DART = {"name": "Dart", "type": "air", "hp": 9, "seats": 1, "move": 30, "mph": 500}


@chart_of("two-games", vehicle=DART)
def two_games_with_a_faster_vehicle(figure, results, again):
    assert names(figure.layout.yaxis)[-1] == "Dart"
    assert [line.x[-1] for line in figure.data] == pytest.approx([30 * 2 / 3 * 3.6, 500 * 1.609344])


@chart_of("two-games", vehicle="jetski")
def two_games(figure, results, again):
    layout, rows = figure.layout, range(len(STOCK))
    assert names(layout.yaxis) == list(STOCK)
    assert [words(name) for name in layout.yaxis.ticktext if "<b>" in name] == ["Jetski"]
    combat = [move * 2 / 3 * 3.6 for _, move, _ in STOCK.values()]
    assert_points(trace(figure, "Combat MOVE"), combat, rows)
    assert_points(trace(figure, "Top speed"), [mph * 1.609344 for *_, mph in STOCK.values()], rows)
    bands = [(int(words(note.text)), sum(t < note.x for t in TOPS)) for note in layout.annotations]
    assert bands == [(band, band) for band in range(1, 8)]
    assert [(s.x0, s.x1) for s in layout.shapes[:3]] == [(0, 20), (50, 100), (200, 300)]


@chart_of("collision-draft", draft="per-band", collision="head-on", current=3, toughness=25)
def collision_draft(figure, results, again):
    bands, spans, chances = range(9), trace(figure, "Least to most"), figure.data[-1]
    assert names(figure.layout.xaxis) == [str(band) for band in bands]
    # The damage is 2d6 for each band.
    assert spans.base == tuple(2 * band for band in bands)
    assert_points(spans, bands, [10 * band for band in bands])
    assert_points(trace(figure, "Average"), bands, [7 * band for band in bands])
    assert [numbers(text) for text in spans.hovertext] == [(2 * b, 12 * b, 7 * b) for b in bands]
    assert trace(figure, "Toughness").y == (25, 25)
    wrecks = [sum(p for damage, p in d6(2 * band).items() if damage >= 25) for band in bands]
    assert_chances(chances, bands, wrecks)
    assert highlighted(spans) == highlighted(chances) == results["closing_band"]


def test_every_question_has_a_chart_check():
    assert {check.id for check in CHECKS} == set(QUESTIONS), "Add a @chart_of check here"


@pytest.mark.parametrize(("question", "inputs", "check"), CHECKS)
def test_a_chart_plots_its_answer(question, inputs, check):
    answer = ask(question, **inputs)
    figure = answer.figure()
    check(figure, answer.results, lambda **new: ask(question, **inputs | new).results)
    assert_in_view(figure)


def a_test(**changes):
    return ask("vehicle-test", **DRIVER | {"handling": 3} | changes)


def test_a_sweep_draws_a_line_for_each_value_of_its_second_input():
    skills = [10, 25, 45]
    figure = sweep(a_test(), {"skill": skills, "handling": [1, 5]}, "mean_hits").figure()
    for line, handling in zip(figure.data, (1, 5), strict=True):
        means = [a_test(skill=n, handling=handling).results["mean_hits"] for n in skills]
        assert line.name == f"Handling: {handling}"
        assert_points(line, skills, means)
        for label, skill, mean in zip(line.hovertext, skills, means, strict=True):
            assert numbers(label) == near([skill, handling, mean], 0.0051)


def test_a_sweep_of_named_values_puts_each_over_its_name():
    case = {"vehicle": CAR, "cover": "thick-wood"}
    figure = sweep(ask("break-cover", **case), {"cover": ["thin-steel", "thin-stone"]}).figure()
    assert names(figure.layout.xaxis) == ["Thin steel", "Thin stone"]
    chances = [sum(p for roll, p in d6(6).items() if roll >= hp) for hp in (25, 20)]
    assert_points(figure.data[0], range(2), chances)


def test_a_sweep_of_many_lines_is_a_map():
    skills, modifiers = [10, 25, 45], list(range(-24, 0, 3))
    (heat,) = sweep(a_test(), {"skill": skills, "modifier": modifiers}, "p_success").figure().data
    assert_points(heat, skills, modifiers)
    for modifier, row, labels in zip(modifiers, heat.z, heat.text, strict=True):
        chances = [(35 + skill + modifier) / 100 for skill in skills]
        assert tuple(row) == near(chances)
        assert_labels(labels, chances)


def test_a_solution_marks_the_values_that_meet_the_goal():
    figure = solve(a_test(), "skill", "p_success", at_least=0.6, among=list(range(22, 28))).figure()
    assert_points(trace(figure, "Goal"), [22, 27], [0.6, 0.6])
    assert_points(trace(figure, "Tried"), range(22, 28), [0.57, 0.58, 0.59, 0.6, 0.61, 0.62])
    assert_points(trace(figure, "Meets it"), [25, 26, 27], [0.6, 0.61, 0.62])


@pytest.mark.parametrize(
    ("mode", "counts"),
    [("exactly", int.__eq__), ("at-least", int.__ge__), ("at-most", int.__le__)],
)
def test_a_comparison_draws_both_distributions(mode, counts):
    figure = compare(a_test(handling=1), a_test(handling=5, skill=30), mode).figure()
    values = range(max(hits(65, 12)) + 1)
    for name, odds, shift in (("Pinned", hits(57, 4), -0.2), ("Now", hits(65, 12), 0.2)):
        chances = [sum(p for n, p in odds.items() if counts(n, value)) for value in values]
        assert_chances(trace(figure, name), [value + shift for value in values], chances)
    assert mode.replace("-", " ") in figure.layout.yaxis.title.text


def test_a_comparison_draws_wide_distributions_as_lines():
    case = {"draft": "flat", "collision": "head-on", "current": 3}
    pinned, now = (ask("collision-draft", **case, damage_dice=n) for n in (10, 12))
    figure, values = compare(pinned, now).figure(), range(10, 73)
    for name, odds in (("Pinned", d6(10)), ("Now", d6(12))):
        assert_points(trace(figure, name), values, [odds[value] for value in values])


def test_a_comparison_without_distributions_scales_each_pair_of_results():
    pinned, now = (ask("travel-time", distance_km=km, band=b) for km, b in ((51, 3), (21, 2)))
    figure = compare(pinned, now).figure()
    assert names(figure.layout.yaxis) == ["Minutes, at best", "Minutes, at worst"]
    for name, minutes, shift in (("Pinned", (30.6, 60), -0.2), ("Now", (25.2, 60), 0.2)):
        bars = trace(figure, name)
        assert_points(bars, [minutes[0] / 30.6, 1], [shift, 1 + shift])
        assert numbers(" ".join(bars.text)) == minutes


def test_a_comparison_leaves_chances_unscaled():
    case = {"ground": "mud", "modifier": -20}
    figure = compare(*(ask("same-ground", **case, test_target=n) for n in (65, 80))).figure()
    assert_chances(trace(figure, "Pinned"), [-0.2, 0.8, 1.8], [0.55, 0.45, 0.35])
    assert_chances(trace(figure, "Now"), [0.2, 1.2, 2.2], [0.7, 0.6, 0.5])


def test_a_ranking_spans_each_rulings_lowest_and_highest_result():
    answer = a_test()
    figure = rank_rulings(answer, "mean_hits").figure()
    (bars,), titles = figure.data, {rule.title: rule.id for rule in answer.rules}
    labels = zip(names(figure.layout.yaxis), bars.text, strict=True)
    rows = [titles[label[: label.index(f" {span}")]] for label, span in labels]
    assert bars.y == tuple(range(len(rows)))
    for ruling, values in (
        ("hits", ("margin", "tens-digit", "flat")),
        ("bonus_hits", ("per-four", "four-plus", "half")),
        ("d100_success", ("at-or-under", "under")),
    ):
        means = [a_test(rulings={ruling: value}).results["mean_hits"] for value in values]
        span, row = (min(means), max(means)), rows.index(ruling)
        assert (bars.base[row], bars.base[row] + bars.x[row]) == near(span)
        assert numbers(bars.text[row]) == near(span, 0.0051)
    assert figure.layout.shapes[0].x0 == pytest.approx(answer.results["mean_hits"])


def test_rolls_hide_a_bars_label_only_while_they_are_drawn():
    bar = charts.chance_bars("", [0], [0.5])

    def label(rolls):
        spec = charts.hide_labels_under_rolls({"data": [bar]}, charts.Sample(rolls))
        return spec["data"][0]["textposition"]

    assert [label(0), label(1), label(0)] == ["outside", "none", "outside"]
