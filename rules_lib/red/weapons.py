"""Weapons and the range table."""

from bisect import bisect_left
from typing import NamedTuple

from rules_lib.basics.dice import Throw
from rules_lib.basics.names import find

RANGES_M = (6, 12, 25, 50, 100, 200, 400, 800)


class Weapon(NamedTuple):
    """A line of the weapon table (core)."""

    label: str
    d6: int
    attacks: int
    dvs: tuple[int, ...] = ()
    """One for each of RANGES_M that it reaches. A melee weapon has none."""
    hands: int = 1
    explosive: bool = False
    burst: "Weapon | None" = None
    """Its figures on autofire, if it has that."""
    most_multiplier: int = 1

    @property
    def melee(self) -> bool:
        return not self.dvs

    @property
    def damage(self) -> Throw:
        return Throw(self.d6, 6)

    @property
    def reach_m(self) -> int:
        return RANGES_M[len(self.dvs) - 1]

    def range_dv(self, range_m: float) -> int | None:
        """None when out of range. A range between two brackets is in the longer (assumed)."""
        bracket = bisect_left(RANGES_M, range_m)
        return self.dvs[bracket] if bracket < len(self.dvs) else None


_PISTOL = (13, 15, 20, 25, 30, 30)
_SMG = (15, 13, 15, 20, 25, 25, 30)
_RIFLE = (17, 16, 15, 13, 15, 20, 25, 30)
_GRENADE = (16, 15, 15, 17, 20, 22, 25)
_ROCKET = (17, 16, 15, 15, 20, 20, 25, 30)
_SMG_BURST = Weapon("SMG on autofire", 2, 1, (20, 17, 20, 25, 30), most_multiplier=3)
_HEAVY_BURST = _SMG_BURST._replace(label="Heavy SMG on autofire")
_RIFLE_BURST = Weapon("Assault rifle on autofire", 2, 1, (22, 20, 17, 20, 25), 2, most_multiplier=4)
WEAPONS = {
    "medium-pistol": Weapon("Medium pistol", 2, 2, _PISTOL),
    "heavy-pistol": Weapon("Heavy pistol", 3, 2, _PISTOL),
    "very-heavy-pistol": Weapon("Very heavy pistol", 4, 1, _PISTOL),
    "smg": Weapon("SMG", 2, 1, _SMG, burst=_SMG_BURST),
    "heavy-smg": Weapon("Heavy SMG", 3, 1, _SMG, burst=_HEAVY_BURST),
    "shotgun": Weapon("Shotgun (slug)", 5, 1, (13, 15, 20, 25, 30, 35), hands=2),
    "assault-rifle": Weapon("Assault rifle", 5, 1, _RIFLE, hands=2, burst=_RIFLE_BURST),
    "sniper-rifle": Weapon("Sniper rifle", 5, 1, (30, 25, 25, 20, 15, 16, 17, 20), hands=2),
    "bow": Weapon("Bow", 4, 1, (15, 13, 15, 17, 20, 22), hands=2),
    "grenade-launcher": Weapon("Grenade launcher", 6, 1, _GRENADE, hands=2, explosive=True),
    "rocket-launcher": Weapon("Rocket launcher", 8, 1, _ROCKET, hands=2, explosive=True),
    "light-melee": Weapon("Light melee weapon", 1, 2),
    "medium-melee": Weapon("Medium melee weapon", 2, 2),
    "heavy-melee": Weapon("Heavy melee weapon", 3, 2),
    "very-heavy-melee": Weapon("Very heavy melee weapon", 4, 1),
}


def weapon_named(name: str) -> Weapon:
    return WEAPONS[find(name, WEAPONS, "weapon", "weapon")]


def between_brackets(range_m: float) -> bool:
    return any(top < range_m < top + 1 for top in RANGES_M)
