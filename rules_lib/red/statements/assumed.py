"""What this workbook assumes where RED is silent. A ruling's id is its name."""

from functools import partial

from rules_lib.dice.rule import Rule
from rules_lib.red.rules import ram_sides_alike

_rule = partial(Rule, "RED", "assumed")

RAM_ROLLS = _rule(
    "ram_rolls",
    "One roll or two",
    "Ramming",
    lambda r: (
        "Both sides of a ram take the same dice, but nothing says whether those are rolled once or "
        "once for each."
        if ram_sides_alike(r)
        else "One roll can serve both sides of a ram only if their formulas are the same. Here "
        "they differ, so each side has its own roll, and this ruling does nothing."
    ),
    why="It is one crash, and the fan tools that were checked roll it once.",
    brief=lambda r: (
        "In a ram, one damage roll serves both sides."
        if r.ram_rolls == "shared" and ram_sides_alike(r)
        else "In a ram, each side rolls its own damage."
    ),
    asked_as="Do we roll the crash damage once or twice?",
)
RAM_ARMOR = _rule(
    "ram_armor",
    "Armor in a ram",
    "Ramming",
    "The ramming rule doesn't mention armor. If it counts, each side subtracts its own SP. If not, "
    "all SP is ignored, even what a pedestrian wears.",
    why="Armor reduces damage unless a rule says that it doesn't.",
    brief=lambda r: (
        "In a ram, each side subtracts its SP (armor) from the damage."
        if r.ram_armor
        else "In a ram, all armor is ignored."
    ),
    asked_as="Does armor protect against being rammed?",
)
WRECK_STOPS = _rule(
    "wreck_stops",
    "A wrecked rammer",
    "Ramming",
    "One rule says that you drive on, and another that a wreck doesn't run. Nothing says which "
    "wins when your own ram wrecks you.",
    why="A vehicle that doesn't run can hardly drive on.",
    brief=lambda r: (
        f"A vehicle wrecked by its own ram {'stops' if r.wreck_stops else 'may still go on'}."
    ),
    asked_as="What if the ram wrecks my own car?",
)
VEHICLE_ABLATION = _rule(
    "vehicle_ablation",
    "Wear on vehicle armor",
    "Shooting at vehicles",
    "Nothing says whether a vehicle's SP wears down as body armor does.",
    why="It treats all armor alike. Fan tools are evenly split.",
    brief=lambda r: (
        f"Vehicle SP {'wears like any armor' if r.vehicle_ablation else 'never wears down'}."
    ),
    asked_as="Does a car's armor ablate?",
)

BETWEEN_RANGES = _rule(
    "between-ranges",
    "Between two ranges",
    "Shooting at vehicles",
    "A range in the gap between two brackets, such as 6.5 m, belongs to the longer one.",
    why="It has passed the shorter bracket's limit.",
    asked_as="Which range bracket is 6.5 m in?",
)
THRESHOLD = _rule(
    "threshold",
    "What counts toward ordinary driving",
    "Ordinary driving",
    "Only REF, after any armor penalty, and skill decide whether you must check. Wounds, role "
    "bonuses and other modifiers change just the roll. A maneuver takes the place of that turn's "
    "ordinary check.",
    why="The summary names REF and skill, and nothing else.",
    asked_as="Do wounds or bonuses change whether I must check?",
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
    numbers=("melee_dv",),
    asked_as="Can I punch or hack at a parked car?",
)
MELEE_HANDS = _rule(
    "melee-hands",
    "Melee at the wheel",
    "Boarding and starting",
    "A melee weapon takes one hand, so a driver can swing it without letting go.",
    why="Some take one hand and some two, and the workbook knows only a weapon's size.",
    asked_as="Can the driver swing a sword?",
)
TIED_BURST = _rule(
    "tied-burst",
    "A burst that ties",
    "Shooting at vehicles",
    "At a table where meeting the DV is enough, a burst that only meets it is multiplied by 1.",
    why="It has hit, so it should do something.",
    asked_as="What if a burst only meets the DV?",
)
NO_CRITICAL_DAMAGE = _rule(
    "two-sixes",
    "Two sixes",
    "Ramming",
    "Rolling a pair of sixes causes no extra injury in a ram, and none to a vehicle. Someone who "
    "already has Whiplash doesn't get it again.",
    why="Critical Injuries are for bodies, and a ram already hands one out.",
    asked_as="Can a vehicle take a Critical Injury?; Does Whiplash stack?",
)
NO_RELOADING = _rule(
    "no-reloading",
    "Steady fire",
    "Shooting at vehicles",
    "The attacker attacks every turn from the same range, and never stops to reload.",
    why="It keeps weapons comparable. Small magazines are slower in play.",
    asked_as="ammunition; Do the odds count reloading?",
)

DRIVE_ON_START = _rule(
    "drive_on_start",
    "Driving off as you start",
    "Boarding and starting",
    "Starting costs the Action, but nothing says whether the Move Action can then be spent on "
    "driving. A driver who must check has no Action left for it, and waits a turn either way.",
    why="The vehicle's MOVE is the driver's as soon as it runs.",
    brief=lambda r: (
        f"Having started an engine, you {'may' if r.drive_on_start else 'may not'} drive that turn."
    ),
    asked_as="Can I drive on the turn that I start the engine?",
)
QUEUE_ORDER = _rule(
    "queue-order",
    "Rival drivers",
    "Boarding and starting",
    "Drivers whose engines already run lead the queue in the order of their rolls, and one who "
    "starts or arrives later goes ahead of them all. Moving up never gives a second turn in a "
    "round.",
    why="The summary has only one driver in mind.",
    asked_as="Which of two drivers goes first?",
)
WINDOWS = _rule(
    "windows",
    "Shooting out a window",
    "Shooting at vehicles",
    "While a bulletproof window stands, shots meant for the person behind it hit the window, "
    "against the range table and with no dodge. That costs the vehicle no HP, and people "
    "inside can still shoot out.",
    why="The window is cover, and cover has to be destroyed first.",
    asked_as="Does breaking a window damage the car?",
)
ONE_LINE = _rule(
    "one-line",
    "Everyone on one line",
    "Ordinary driving",
    "A scene puts everyone on one line, so a range is just a gap. Boarding and melee need a gap of "
    "2 m or less. A vehicle has one MOVE a round, whoever drives it, and that is apart from "
    "anyone's own. It counts as moving from when it moves until it is stopped, shut off or left "
    "idle for a turn.",
    why="It is enough for a pursuit, and the GM can set any gap.",
    asked_as="How close must I be to board or strike?",
)
DELIBERATE_RAM = _rule(
    "deliberate-ram",
    "What a ram costs",
    "Ramming",
    "Ramming on purpose takes only the movement needed to get there, and can be done once a turn. "
    "Someone clinging to a vehicle counts as being aboard in a crash. A scene doesn't "
    "keep cover on its line, so the GM says whether what is left is still in the way.",
    why="The ramming rule names no Action and no roll to hit.",
    asked_as="Does ramming take an Action or a roll to hit?",
)
TAKING_OVER = _rule(
    "taking-over",
    "Changing drivers",
    "Boarding and starting",
    "It takes an Action to take the wheel of a running vehicle, or to jack into one. Climbing out "
    "of one that is moving counts as letting go. Lost control comes back on the next turn.",
    why="Starting costs an Action, and the GM has the vehicle only for this turn.",
    asked_as="Can a passenger take the wheel?; What if the driver bails out?",
)
LATECOMERS = _rule(
    "latecomers",
    "Joining and leaving a fight",
    "Boarding and starting",
    "Someone who joins rolls Initiative. One who is driving goes to the very front, like one who "
    "starts an engine. Anyone else goes after the drivers, and after anyone who rolled as much. If "
    "that place has passed, they wait for the next round. The GM says when someone is out of the "
    "fight, and a driver who goes out has let go of the wheel.",
    why="It leaves everyone else's turn where it was.",
    asked_as="reinforcements; What if someone joins late?; What if the driver is killed?",
)
PLANS = _rule(
    "plans",
    "Plans in a pursuit",
    "Ordinary driving",
    "Each driver moves by their vehicle's plan, and then everyone with an Action attacks what they "
    "aim at, on their chosen target or else the nearest enemy vehicle. They do so even if it means "
    "letting go of the wheel. The best driver aboard takes an empty seat. Whoever may dodge a shot "
    "does, if that makes it likelier to miss. People on foot stand and fire if they have a side, "
    "and dodge a ram. People in a vehicle that is out take no part.",
    why="Thousands of fights need players, and these ones are easy to predict.",
    asked_as="Will they get away?; Is this fight fair?; What is my best move?",
)
STAND_IN_GM = _rule(
    "stand-in-gm",
    "The GM's calls in a pursuit",
    "Maneuvers",
    "A skid hits nothing, and gains no ground. A person is out below 1 HP, and a vehicle when it "
    "is a wreck or has nobody left to drive it. The quarry escapes if a round ends with every "
    "pursuer beyond the escape distance. If both sides go out together, the quarry is caught. "
    "A side that has no vehicle to begin with is in the fight while its people on foot are.",
    why="These are the GM's to decide, and there is no GM in a simulation.",
    asked_as="When does a pursuit end?",
)
