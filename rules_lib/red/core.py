"""The core rules of RED that its vehicle rules lean on.

Their source is public fan material rather than the rulebook. `section` is where the vehicle
summary needs each one.
"""

from functools import partial

from rules_lib.rule import Rule

_rule = partial(Rule, "RED", "core")

TIES = _rule(
    "ties",
    "Beating the DV",
    "Maneuvers",
    "In the core rules a check has to be higher than the DV, so a tie goes to the defender.",
)
CRITICALS = _rule(
    "criticals",
    "Tens and ones",
    "Maneuvers",
    "On a natural 10, roll one more d10 and add it. On a natural 1, keep the 1, roll one more d10 "
    "and subtract it. The extra die never triggers another.",
)
INITIATIVE = _rule(
    "initiative",
    "Initiative",
    "Boarding and starting",
    "Everyone rolls REF + d10, with the usual rule for tens and ones, and acts from the highest "
    "down.",
)
MOVE = _rule(
    "move",
    "MOVE and rounds",
    "Boarding and starting",
    "Each point of MOVE is 2 m in a turn. A round lasts about 3 seconds.",
)
WOUNDS = _rule(
    "wounds",
    "Wounds",
    "Ordinary driving",
    "Below half your HP (round the half up), checks are at −2. Below 1 HP they are at −4 instead. "
    "Initiative is not affected.",
)
ARMOR = _rule(
    "armor",
    "Armor",
    "Shooting at vehicles",
    "Subtract SP from the damage. If any gets through, the SP drops by 1. A melee weapon faces "
    "half the SP, rounded up. A vehicle has SP 0, or SP 13 with an armored chassis.",
)
WHIPLASH_INJURY = _rule(
    "whiplash",
    "What Whiplash does",
    "Ramming",
    "Whiplash deals 5 damage that armor doesn't stop, and raises the base death save penalty by 1. "
    "People inside a vehicle take only that, never the ram's dice.",
)
AIMED_ATTACK = _rule(
    "aimed-attack",
    "Aimed attacks",
    "Shooting at vehicles",
    "An aimed attack is a single attack, however fast the weapon is. Launchers hit an area, so "
    "they can't be aimed at a weak spot.",
)
DODGING_SHOTS = _rule(
    "dodging-shots",
    "Dodging a shot",
    "Shooting at vehicles",
    "Dodging gunfire is open only to those whose REF is at least 8, though anyone can try to dodge "
    "a car. The shooter must then beat their DEX + Evasion + d10, and not the range DV.",
)
BULLETPROOF_GLASS = _rule(
    "bulletproof-glass",
    "Bulletproof glass",
    "Shooting at vehicles",
    "Each bulletproof window is cover with 15 HP, or 30 if the upgrade is taken twice. Damage "
    "beyond what cover has left is lost, unless it comes from an explosive.",
)
UPGRADES = _rule(
    "upgrades",
    "Heavy chassis and combat plow",
    "Ramming",
    "A heavy chassis adds 20 HP, and fits anything but a bike, jetski or gyrocopter. A combat plow "
    "fits land and sea vehicles other than bikes and jetskis. Ram with the plow first, and you "
    "take no damage and nobody with you gets Whiplash.",
)
WEAPONS = _rule(
    "weapons",
    "Weapons and ranges",
    "Shooting at vehicles",
    "Attacking takes your Action, which buys one attack or two, by weapon. Each weapon has its "
    "damage dice, and a ranged one has a DV for each "
    "range that it can reach.",
)
COVER = _rule(
    "cover",
    "Cover",
    "Ramming",
    "Cover has HP, set by what it is made of and whether it is thick or thin.",
)
