"""What this workbook assumes where RED is silent. A ruling's id is its name."""

from functools import partial

from rules_lib.rule import Rule

_rule = partial(Rule, "RED", "assumed")

RAM_ROLLS = _rule(
    "ram_rolls",
    "One roll or two",
    "Ramming",
    "Both sides of a ram take the same dice, but nothing says whether those are rolled once or "
    "once for each.",
    why="It is one crash, and the fan tools that were checked roll it once.",
)
RAM_ARMOR = _rule(
    "ram_armor",
    "Armor in a ram",
    "Ramming",
    "The ramming rule doesn't mention armor. If it counts, each side subtracts its own SP. If not, "
    "all SP is ignored, even what a pedestrian wears.",
    why="Armor reduces damage unless a rule says that it doesn't.",
)
WRECK_STOPS = _rule(
    "wreck_stops",
    "A wrecked rammer",
    "Ramming",
    "One rule says that you drive on, and another that a wreck doesn't run. Nothing says which "
    "wins when your own ram wrecks you.",
    why="A vehicle that doesn't run can hardly drive on.",
)
VEHICLE_ABLATION = _rule(
    "vehicle_ablation",
    "Wear on vehicle armor",
    "Shooting at vehicles",
    "Nothing says whether a vehicle's SP wears down as body armor does.",
    why="It treats all armor alike. Fan tools are evenly split.",
)

BETWEEN_RANGES = _rule(
    "between-ranges",
    "Between two ranges",
    "Shooting at vehicles",
    "A range in the gap between two brackets, such as 6.5 m, belongs to the longer one.",
    why="It has passed the shorter bracket's limit.",
)
THRESHOLD = _rule(
    "threshold",
    "What counts toward ordinary driving",
    "Ordinary driving",
    "Only REF, after any armor penalty, and skill decide whether you must check. Wounds, role "
    "bonuses and other modifiers change just the roll. A maneuver takes the place of that turn's "
    "ordinary check.",
    why="The summary names REF and skill, and nothing else.",
)
UNAIMED_MELEE = _rule(
    "unaimed-melee",
    "Unaimed melee",
    "Shooting at vehicles",
    lambda r: (
        "An ordinary melee attack always hits a vehicle that is standing still, and is "
        f"DV {r.melee_dv} against a moving one."
    ),
    why="It is the weak-spot rule without the penalty.",
)
NO_CRITICAL_DAMAGE = _rule(
    "two-sixes",
    "Two sixes",
    "Ramming",
    "Two sixes on the damage dice add nothing to a ram, or to damage that a vehicle takes. A "
    "second Whiplash adds nothing to the first.",
    why="Critical Injuries are for bodies, and a ram already hands one out.",
)
NO_RELOADING = _rule(
    "no-reloading",
    "Steady fire",
    "Shooting at vehicles",
    "The attacker attacks every turn from the same range, and never stops to reload.",
    why="It keeps weapons comparable. Small magazines are slower in play.",
)
