"""Weapons and the range table."""

from bisect import bisect_left
from typing import NamedTuple

from rules_lib.dice import Throw

RANGES_M = (6, 12, 25, 50, 100, 200, 400, 800)


class Weapon(NamedTuple):
    label: str
    d6: int
    attacks: int
    dvs: tuple[int, ...] = ()
    """One for each of RANGES_M that it reaches. A melee weapon has none."""
    explosive: bool = False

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
        """None when out of range."""
        bracket = bisect_left(RANGES_M, range_m)
        return self.dvs[bracket] if bracket < len(self.dvs) else None


_PISTOL = (13, 15, 20, 25, 30, 30)
_SMG = (15, 13, 15, 20, 25, 25, 30)
WEAPONS = {
    "medium-pistol": Weapon("Medium pistol", 2, 2, _PISTOL),
    "heavy-pistol": Weapon("Heavy pistol", 3, 2, _PISTOL),
    "very-heavy-pistol": Weapon("Very heavy pistol", 4, 1, _PISTOL),
    "smg": Weapon("SMG", 2, 1, _SMG),
    "heavy-smg": Weapon("Heavy SMG", 3, 1, _SMG),
    "shotgun": Weapon("Shotgun (slug)", 5, 1, (13, 15, 20, 25, 30, 35)),
    "assault-rifle": Weapon("Assault rifle", 5, 1, (17, 16, 15, 13, 15, 20, 25, 30)),
    "sniper-rifle": Weapon("Sniper rifle", 5, 1, (30, 25, 25, 20, 15, 16, 17, 20)),
    "bow": Weapon("Bow", 4, 1, (15, 13, 15, 17, 20, 22)),
    "grenade-launcher": Weapon("Grenade launcher", 6, 1, (16, 15, 15, 17, 20, 22, 25), True),
    "rocket-launcher": Weapon("Rocket launcher", 8, 1, (17, 16, 15, 15, 20, 20, 25, 30), True),
    "light-melee": Weapon("Light melee weapon", 1, 2),
    "medium-melee": Weapon("Medium melee weapon", 2, 2),
    "heavy-melee": Weapon("Heavy melee weapon", 3, 2),
    "very-heavy-melee": Weapon("Very heavy melee weapon", 4, 1),
}
