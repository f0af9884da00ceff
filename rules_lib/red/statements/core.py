"""The core rules of RED that its vehicle rules lean on.

Their source is public fan material rather than the rulebook. `section` is where the vehicle
summary needs each one.
"""

from functools import partial

from rules_lib.dice.rule import Rule

_rule = partial(Rule, "RED", "core")

TIES = _rule(
    "ties",
    "Beating the DV",
    "Maneuvers",
    "In the core rules a check has to be higher than the DV, so a tie goes to the defender.",
    brief=lambda r: (
        "Checks must beat the DV: ties fail."
        if r.ties == "beat"
        else "Checks must meet the DV: ties pass."
    ),
    asked_as="DV; Difficulty Value; Do I succeed if I equal the DV?",
)
CRITICALS = _rule(
    "criticals",
    "Tens and ones",
    "Maneuvers",
    "On a natural 10, roll one more d10 and add it. On a natural 1, keep the 1, roll one more d10 "
    "and subtract it. The extra die never triggers another.",
    brief=lambda r: (
        "A check's natural 10 adds another d10. A 1 subtracts a d10."
        if r.criticals
        else "A check's natural 10 or 1 is nothing special."
    ),
    asked_as="critical success; fumble; Do dice explode?; What happens on a natural 1 or 10?",
)
INITIATIVE = _rule(
    "initiative",
    "Initiative",
    "Boarding and starting",
    "Everyone rolls REF + d10, with the usual rule for tens and ones, and acts from the highest "
    "down.",
    brief="Initiative is REF + d10.",
    asked_as="turn order; Who goes first?",
)
INITIATIVE_TIES = _rule(
    "initiative_ties",
    "Tied Initiative",
    "Boarding and starting",
    "In the core rules, people who tie for Initiative roll again until the tie is broken.",
    brief=lambda r: (
        "Tied Initiative is rolled again."
        if r.initiative_ties == "reroll"
        else "Tied Initiative: first listed wins."
    ),
    asked_as="What about tied Initiative?",
)
TWO_HANDS = _rule(
    "two_hands",
    "Two-handed weapons",
    "Boarding and starting",
    "Pistols and SMGs take one hand. Shotguns, rifles, bows and launchers take two, so a driver "
    "who fires one without being jacked in has let go of the wheel.",
    brief=lambda r: (
        "Firing two-handed (shotgun, rifle, bow, launcher) "
        + ("is" if r.two_hands else "isn't")
        + " letting go of the wheel."
    ),
    asked_as="two-handed; Can the driver fire a rifle or shotgun?",
)
MOTO = _rule(
    "moto",
    "A Nomad's Moto",
    "Ordinary driving",
    "A Nomad's rank in Moto is added to every check to drive or pilot.",
    brief="Nomads add Moto ranks to driving checks.",
    asked_as="Moto; Does a Nomad get a bonus?",
)
MOVE = _rule(
    "move",
    "MOVE and rounds",
    "Boarding and starting",
    "On your turn you have one Action and one Move Action. Each point of MOVE is 2 m in a turn. A "
    "round lasts about 3 seconds.",
    brief="A turn is one Action and one Move Action (MOVE × 2 metres).",
    asked_as="MOVE; Move Action; How far can I drive in a turn?; How long is a RED round?",
)
WOUNDS = _rule(
    "wounds",
    "Wounds",
    "Ordinary driving",
    "Below half your HP (round the half up), checks are at −2. Below 1 HP they are at −4 instead. "
    "Initiative is not affected.",
    brief="Below half your own HP, checks take −2. Below 1 HP, −4.",
    asked_as="seriously wounded; mortally wounded; Do wounds affect my driving?",
)
ARMOR = _rule(
    "armor",
    "Armor",
    "Shooting at vehicles",
    "Subtract SP from the damage. If any gets through, the SP drops by 1. A melee weapon faces "
    "half the SP, rounded up. A vehicle has SP 0, or SP 13 with an armored chassis.",
    brief="Subtract SP from damage (half SP in melee, rounded up). Vehicles have SP 0, or 13 if "
    "armored.",
    asked_as="SP; Stopping Power; armored chassis; ablation; Do cars have armor?",
)
WHIPLASH_INJURY = _rule(
    "whiplash",
    "What Whiplash does",
    "Ramming",
    "Whiplash deals 5 damage that armor doesn't stop, and raises the base death save penalty by 1. "
    "People inside a vehicle take only that, never the ram's dice.",
    brief="Whiplash is 5 damage that ignores armor, and +1 to the base death save penalty. People "
    "inside take no other damage from a ram.",
    asked_as="Whiplash; death save; Do passengers take the 6d6?; Do occupants take the ram damage?",
)
AIMED_ATTACK = _rule(
    "aimed-attack",
    "Aimed attacks",
    "Shooting at vehicles",
    "An aimed attack is a single attack, however fast the weapon is. Launchers hit an area, so "
    "they can't be aimed at a weak spot.",
    brief="Aiming allows one attack. Launchers and autofire can't aim.",
    asked_as="rate of fire; Can I aim twice with a pistol?; Can I aim a rocket or grenade?",
)
DODGING_SHOTS = _rule(
    "dodging-shots",
    "Dodging a shot",
    "Shooting at vehicles",
    "Dodging gunfire is open only to those whose REF is at least 8, though anyone can try to dodge "
    "a car. The shooter must then beat their DEX + Evasion + d10, and not the range DV.",
    brief="Anyone with REF 8+, even aboard, may dodge shots: DEX + Evasion + d10 replaces the DV.",
    asked_as="Can a passenger or driver dodge bullets?",
)
BULLETPROOF_GLASS = _rule(
    "bulletproof-glass",
    "Bulletproof glass",
    "Shooting at vehicles",
    "Each bulletproof window is cover with 15 HP, or 30 if the upgrade is taken twice. Damage "
    "beyond what cover has left is lost, unless it comes from an explosive.",
    brief="Bulletproof windows have 15 HP (30 if upgraded twice). Only an explosive's damage "
    "carries through.",
    asked_as="How many HP does a bulletproof window have?",
)
BLAST = _rule(
    "blast",
    "Explosives and cover",
    "Shooting at vehicles",
    "In the core rules, an explosive that takes cover to 0 HP hits whoever was behind it with its "
    "whole roll.",
    brief=lambda r: (
        "An explosive that destroys cover deals "
        f"{'full damage' if r.blast == 'full' else 'the excess'} to anyone behind."
    ),
    asked_as="explosion; Does a grenade or rocket go through a window?",
)
CRITICAL_DAMAGE = _rule(
    "critical_damage",
    "Two sixes against a person",
    "Shooting at vehicles",
    "When two or more of an attack's damage dice show 6, the person hit suffers a Critical Injury "
    "and loses 5 more HP, even if nothing else got through. Those 5 ignore armor, don't wear it "
    "and aren't multiplied in a burst. A window that stops the shot stops them too. Which injury "
    "it is stays with the GM and the rulebook.",
    brief=lambda r: (
        "Two sixes on the damage dice cost a person "
        f"{'5 more HP, ignoring armor' if r.critical_damage else 'nothing more'}."
    ),
    asked_as="critical damage; bonus damage; What if I roll two sixes when I shoot someone?",
)
ARMOR_PIERCING = _rule(
    "armor-piercing",
    "Armor-piercing",
    "Shooting at vehicles",
    "When armor-piercing ammunition gets through, the SP drops by 2, not 1. The damage still "
    "faces all of the SP. Grenades and rockets are armor-piercing as standard.",
    brief="Penetrating damage wears SP down by 1, or 2 if armor-piercing, like grenades and "
    "rockets.",
    asked_as="AP ammunition; How much SP does a grenade take off?",
)
AUTOFIRE = _rule(
    "autofire",
    "Autofire",
    "Shooting at vehicles",
    "An SMG or an assault rifle can fire one burst a turn, with its own skill and DVs. It can't be "
    "aimed. Multiply 2d6 by the points that you beat the DV by, up to 3 for an SMG and 4 for the "
    "rifle. Then take off the armor.",
    brief="Autofire deals 2d6 × your margin over the DV (at most ×3 for SMGs, ×4 for assault "
    "rifles), before armor.",
    asked_as="burst; full auto; Can an SMG get through an armored chassis?",
)
UPGRADES = _rule(
    "upgrades",
    "Heavy chassis and combat plow",
    "Ramming",
    "A heavy chassis adds 20 HP, and fits anything but a bike, jetski or gyrocopter. A combat plow "
    "fits land and sea vehicles other than bikes and jetskis. Ram with the plow first, and you "
    "take no damage and nobody with you gets Whiplash.",
    brief="Upgrades: a heavy chassis adds 20 HP to a vehicle. With a combat plow, a frontal ram "
    "leaves your vehicle and its people unhurt.",
    asked_as="heavy chassis; combat plow; Can I ram without taking damage?",
)
WEAPONS = _rule(
    "weapons",
    "Weapons and ranges",
    "Shooting at vehicles",
    "Attacking takes your Action, which buys one attack or two, by weapon. Each weapon has its "
    "damage dice, and a ranged one has a DV for each range that it can reach.",
    brief="Weapon damage and range DVs.",
    asked_as="pistol; SMG; shotgun; rifle; bow; launcher; melee; How far does my gun reach?",
)
COVER = _rule(
    "cover",
    "Cover",
    "Ramming",
    "Cover has HP, set by what it is made of and whether it is thick or thin.",
    brief="Cover's HP, by material and thickness.",
    asked_as="concrete; steel; wood; barrier; How many HP does a wall have?",
)
