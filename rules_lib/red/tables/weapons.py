"""Weapons and the range table."""

from bisect import bisect_left
from collections.abc import Mapping
from typing import Annotated, NamedTuple, Self

from pydantic import model_validator

from rules_lib._common.fields import Flag, Text, Whole, Wholes
from rules_lib._common.names import find
from rules_lib._common.phrases import count
from rules_lib._common.record import Record
from rules_lib.dice.throws import Throw
from rules_lib.errors import InputError, within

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
    own: bool = False
    """Whether the figures are a GM's own."""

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
        """The DV of a shot at `range_m` metres, or None if that is out of range (core).

        A range between two brackets is in the longer one (assumed).

        >>> [WEAPONS["heavy-pistol"].range_dv(metres) for metres in (6, 6.5, 300)]
        [13, 15, None]
        """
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


def _dvs(label: str) -> Wholes:
    return Wholes(f"{label} at {', '.join(map(str, RANGES_M))} m", 1, 100)


class OwnWeapon(Record):
    """A GM's own line for the weapon table: a `name`, and how many `d6` of damage it deals.

    `dvs` has its DV at each of RANGES_M that it reaches, and with none it is a melee weapon. It
    makes `attacks` attacks a turn, takes 1 or 2 `hands`, and may be `explosive`. A burst has
    `autofire_dvs`, and multiplies its damage by up to `autofire_multiplier`.
    """

    name: Annotated[str, Text("Its name", 80)]
    d6: Annotated[int, Whole("d6 of damage", 1, 20, slider=(1, 10))]
    attacks: Annotated[int, Whole("Attacks in a turn", 1, 4)] = 1
    dvs: Annotated[tuple[int, ...], _dvs("DVs (none for melee)")] = ()
    hands: Annotated[int, Whole("Hands", 1, 2)] = 1
    explosive: Annotated[bool, Flag("Explosive")] = False
    autofire_dvs: Annotated[tuple[int, ...], _dvs("Autofire DVs, if it has any,")] = ()
    autofire_multiplier: Annotated[
        int, Whole("Highest autofire multiplier", 1, 6, when=lambda v: bool(v["autofire_dvs"]))
    ] = 3

    @model_validator(mode="after")
    def _fits_the_table(self) -> Self:
        for name in ("dvs", "autofire_dvs"):
            if len(getattr(self, name)) > len(RANGES_M):
                raise InputError(name, f"has more DVs than the {len(RANGES_M)} ranges.")
        if not self.dvs and (self.explosive or self.autofire_dvs):
            raise InputError("dvs", "is missing. Only a ranged weapon explodes or has autofire.")
        if self.explosive and self.autofire_dvs:
            raise InputError("autofire_dvs", "no rule covers a burst of explosives. Leave it out.")
        return self

    def describe(self) -> str:
        facts = [f"{self.d6}d6", count(self.attacks, "attack"), count(self.hands, "hand")]
        facts.append(f"DV {'/'.join(map(str, self.dvs))}" if self.dvs else "melee")
        facts += ["explosive"] if self.explosive else []
        if bursts := "/".join(map(str, self.autofire_dvs)):
            facts.append(f"autofire DV {bursts} up to × {self.autofire_multiplier}")
        return f"{self.name} ({', '.join(facts)})"

    @property
    def line(self) -> Weapon:
        single = Weapon(self.name, self.d6, self.attacks, self.dvs, self.hands, self.explosive)
        burst = _SMG_BURST._replace(
            label=f"{self.name} on autofire",
            dvs=self.autofire_dvs,
            hands=self.hands,
            most_multiplier=self.autofire_multiplier,
            own=True,
        )
        return single._replace(burst=burst if self.autofire_dvs else None, own=True)


AnyWeapon = str | OwnWeapon | Mapping[str, object]
"""A name from WEAPONS, or a GM's own figures."""


def weapon_named(weapon: AnyWeapon) -> Weapon:
    if isinstance(weapon, str) or not isinstance(weapon, OwnWeapon | Mapping):
        return WEAPONS[find(weapon, WEAPONS, "weapon", "weapon")]
    with within("weapon"):
        return OwnWeapon.read(weapon).line


def between_brackets(range_m: float) -> bool:
    return any(top < range_m < top + 1 for top in RANGES_M)
