"""An attack: the weapon, how it is used, and what follows from that before any dice."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from rules_lib._common.arguments import check_whole
from rules_lib._common.names import quoted
from rules_lib.dice.rule import Rule
from rules_lib.errors import InputError
from rules_lib.red.rules import Rules
from rules_lib.red.statements import assumed, core, house, written
from rules_lib.red.tables.weapons import AnyWeapon, OwnWeapon, Weapon, weapon_named


class Aim(NamedTuple):
    """All that decides whether an attack hits."""

    base: int
    dv: int | None
    """None if it is out of range."""
    automatic: bool
    most_multiplier: int


@dataclass(frozen=True)
class Attack:
    """A weapon, and how it is used.

    Args:
        weapon: A name from WEAPONS, or your own figures as an `OwnWeapon` or a mapping.
        base: All that is added to the d10, apart from a weak spot's −8.
        range_m: The distance to the target, in metres.
        weak_spot: Whether it is aimed at a vehicle's weak spot.
        moving: Whether the vehicle is moving, which matters only in melee.
        autofire: Whether it is a burst.
        armor_piercing: Whether the ammunition is. None means the weapon's standard ammunition.
    """

    weapon: AnyWeapon
    base: int
    range_m: float = 0
    weak_spot: bool = False
    moving: bool = True
    autofire: bool = False
    armor_piercing: bool | None = None

    def __post_init__(self) -> None:
        weapon = weapon_named(self.weapon)
        if weapon.own:  # An attack is used as a cache key, and a mapping isn't hashable.
            object.__setattr__(self, "weapon", OwnWeapon.read(self.weapon))
        check_whole(base=self.base)
        if not self.range_m >= 0:
            raise InputError("range_m", f"{quoted(self.range_m)} is not allowed. Give 0 or more.")
        _check_use(self, weapon)

    @cached_property
    def fired(self) -> Weapon:
        """The figures that it uses, which for a burst are the weapon's autofire ones."""
        weapon = weapon_named(self.weapon)
        return weapon.burst if self.autofire and weapon.burst else weapon

    @cached_property
    def source(self) -> Rule:
        """Where the weapon's figures come from."""
        return house.OWN_WEAPON if self.fired.own else core.WEAPONS

    @cached_property
    def per_turn(self) -> int:
        """An aimed attack is a single one, however fast the weapon (core)."""
        return 1 if self.weak_spot else self.fired.attacks

    @cached_property
    def automatic(self) -> bool:
        """Melee can't miss a vehicle that is standing still (R16, written; unaimed, assumed)."""
        return self.fired.melee and not self.moving

    @property
    def pierces(self) -> bool:
        return self.fired.explosive if self.armor_piercing is None else self.armor_piercing

    @cached_property
    def wear(self) -> int:
        """The SP that armor loses when this attack gets through it (core)."""
        return 2 if self.pierces else 1

    @cached_property
    def rule(self) -> Rule:
        """The rule that says how this attack hits."""
        if self.weak_spot:
            return written.WEAK_SPOTS
        return assumed.UNAIMED_MELEE if self.fired.melee else written.SHOOTING

    @property
    def ammunition_rules(self) -> list[Rule]:
        if self.pierces:
            return [core.ARMOR_PIERCING]
        return [house.PLAIN_EXPLOSIVES] if self.fired.explosive else []

    def dv(self, rules: Rules) -> int | None:
        """The range table's DV, as a vehicle never dodges (R14, written). None if out of range.

        A melee attack has the DV in `rules` instead (R16, written).

        >>> Attack("heavy-pistol", 12, range_m=10).dv(Rules())
        15
        """
        return self._range_dv if self.fired.dvs else rules.melee_dv

    @cached_property
    def _range_dv(self) -> int | None:
        return self.fired.range_dv(self.range_m)

    @property
    def out_of_range(self) -> bool:
        return not self.fired.melee and self._range_dv is None

    def aim(self, rules: Rules) -> Aim:
        """All that decides whether this hits under `rules`. A weak spot is at −8 (R16, written).

        >>> Attack("heavy-pistol", 12, range_m=10, weak_spot=True).aim(Rules())
        Aim(base=4, dv=15, automatic=False, most_multiplier=1)
        """
        base = self.base + rules.weak_spot_penalty if self.weak_spot else self.base
        return Aim(base, self.dv(rules), self.automatic, self.fired.most_multiplier)


def _check_use(attack: Attack, weapon: Weapon) -> None:
    """Refuse what this weapon can't do."""
    if attack.weak_spot and weapon.explosive:
        raise InputError(
            "weak_spot",
            f"a {weapon.label.lower()} hits an area, so it can't be aimed at a weak spot. "
            "Fire it unaimed, or use another weapon.",
        )
    if attack.autofire and not weapon.burst:
        raise InputError(
            "autofire",
            f"{weapon.label} has none. Turn it off, or give it autofire DVs."
            if weapon.own
            else f"the {weapon.label} has none. Turn it off, or use an SMG or an assault rifle.",
        )
    if attack.autofire and attack.weak_spot:
        raise InputError("autofire", "a burst can't be aimed at a weak spot. Choose one of them.")
    if attack.armor_piercing and weapon.melee:
        raise InputError("armor_piercing", "a melee weapon has no ammunition. Leave it out.")
