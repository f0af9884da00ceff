"""The vehicle table, and the upgrades that change it."""

from fractions import Fraction
from typing import Annotated

from rules_lib._common.arguments import check_whole
from rules_lib._common.fields import Choice, Number, Whole
from rules_lib._common.units import KMH_PER_MPH, KMH_PER_MPS
from rules_lib._common.vehicle import NamedVehicle, Notes
from rules_lib.errors import InputError

MOST_HP = 10_000
MOST_SP = 100
HEAVY_CHASSIS_HP = 20
METRES_PER_MOVE = 2
ROUND_SECONDS = 3
SKILLS = {"land": "Drive Land Vehicle", "sea": "Pilot Sea Vehicle", "air": "Pilot Air Vehicle"}
TOO_LIGHT = ("roadbike", "superbike", "jetski", "gyrocopter")
TYPE = Choice("Type", {name: name.title() for name in SKILLS}, switch="Has a type", start="land")
MPH = Number("Speed (mph)", 0, 100_000, slider=(0, 400), step=10, switch="Has a speed", start=100)


def metres_a_turn(move: int) -> int:
    """The metres that a `move` covers in a turn, at 2 m for each point of MOVE (core).

    >>> metres_a_turn(20)
    40
    """
    check_whole(0, move=move)
    return move * METRES_PER_MOVE


def stock_hp(*_: object) -> list[int]:
    return [vehicle.hp for vehicle in STOCK]


def common_sp(*_: object) -> tuple[int, ...]:
    """The SP of Kevlar, light armorjack and the armored chassis."""
    return 7, 11, 13


class Vehicle(NamedVehicle):
    """A line of the vehicle table (R17, written), or a vehicle of your own.

    It needs a `name`, `hp`, `seats` and its Combat `move`. It may have a `type` ("land", "sea" or
    "air"), a speed in `mph`, armor with `sp`, and `notes`.
    """

    game = "RED"

    type: Annotated[str | None, TYPE] = None
    hp: Annotated[int, Whole("HP", 1, MOST_HP, slider=(5, 150), step=5, landmarks=stock_hp)]
    seats: Annotated[int, Whole("Seats", 1, slider=(1, 12))]
    move: Annotated[int, Whole("Combat MOVE", 0, slider=(0, 80), step=5)]
    mph: Annotated[float | None, MPH] = None
    sp: Annotated[int, Whole("SP", 0, MOST_SP, slider=(0, 20), landmarks=common_sp)] = 0
    notes: Notes = ""

    @classmethod
    def stock(cls) -> tuple["Vehicle", ...]:
        return STOCK

    @property
    def takes_heavy_chassis(self) -> bool:
        return self.id not in TOO_LIGHT

    @property
    def takes_plow(self) -> bool:
        """A vehicle with no type counts, so that a lab offers the plow and then asks for one."""
        return self.takes_heavy_chassis and self.type != "air"

    @property
    def skill(self) -> str:
        return SKILLS[self.type] if self.type else "the driving or piloting skill"

    @property
    def metres_a_turn(self) -> int:
        return metres_a_turn(self.move)

    @property
    def combat_mph(self) -> Fraction:
        return Fraction(self.metres_a_turn, ROUND_SECONDS) * KMH_PER_MPS / KMH_PER_MPH

    def lacks(self, figure: str, purpose: str, field: str = "vehicle") -> InputError:
        """The error to raise when some `purpose` needs a `figure` that this vehicle lacks.

        `field` is the input that the error blames.

        >>> Vehicle(name="Cart", hp=9, seats=1, move=5).lacks("mph", "a trip").problem[:30]
        "a trip needs the vehicle's mph"
        """
        return InputError(
            field,
            f"{purpose} needs the vehicle's {figure}, and the {self.name} has none. Add {figure} "
            f"to its figures: {self.fields()[figure].allowed}.",
        )

    def full_hp(self, heavy_chassis: bool) -> int:
        """Its HP when undamaged, to which a `heavy_chassis` adds 20 (core).

        >>> Vehicle(name="Van", hp=50, seats=4, move=20).full_hp(heavy_chassis=True)
        70
        """
        return self.hp + HEAVY_CHASSIS_HP if heavy_chassis else self.hp

    def check_upgrades(self, heavy_chassis: bool, combat_plow: bool = False) -> None:
        """Raise InputError if it can't take a `heavy_chassis` or `combat_plow` that it has (core).

        >>> STOCK[0].check_upgrades(heavy_chassis=True)  # doctest: +ELLIPSIS
        Traceback (most recent call last):
        rules_lib.errors.InputError: heavy_chassis: the Roadbike can't have one. ...
        """
        if heavy_chassis and not self.takes_heavy_chassis:
            raise InputError(
                "heavy_chassis",
                f"the {self.name} can't have one. It fits anything but a bike, jetski or "
                "gyrocopter.",
            )
        if combat_plow and not self.takes_plow:
            raise InputError(
                "combat_plow",
                f"the {self.name} can't have one. It fits land and sea vehicles other than bikes "
                "and jetskis.",
            )
        if combat_plow and self.type is None:
            raise self.lacks("type", "fitting a combat plow", "combat_plow")


STOCK = tuple(
    Vehicle.listed(*row)
    for row in (
        ("Roadbike", "land", 35, 2, 20, 100),
        ("Superbike", "land", 35, 2, 60, 300),
        ("Compact groundcar", "land", 50, 4, 20, 100),
        ("High-performance groundcar", "land", 50, 4, 40, 200),
        ("Super groundcar", "land", 50, 2, 60, 300),
        ("Jetski", "sea", 35, 2, 20, 60),
        ("Speedboat", "sea", 50, 4, 20, 60),
        ("Gyrocopter", "air", 35, 2, 20, 100),
        ("Helicopter", "air", 60, 4, 40, 200),
        ("AV-4", "air", 100, 6, 40, 200),
        ("AV-9", "air", 60, 2, 60, 300),
    )
)
