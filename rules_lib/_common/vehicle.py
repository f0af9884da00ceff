"""What the vehicles of both games share: a name to find them by."""

from typing import Annotated, Any, ClassVar, Self

from rules_lib._common.fields import Text
from rules_lib._common.names import fold
from rules_lib._common.record import Record

Notes = Annotated[str, Text("Notes", 10_000, blank=True)]


class NamedVehicle(Record):
    name: Annotated[str, Text("Name", 80)]

    game: ClassVar[str]

    @property
    def id(self) -> str:
        return "-".join(self.name.lower().split())

    @property
    def key(self) -> tuple[str, str]:
        """What identifies a vehicle. A table can't hold two with the same key."""
        return self.game, fold(self.name)

    @classmethod
    def listed(cls, *figures: Any) -> Self:
        """A vehicle from the workbook's own tables: its `figures` in field order, unchecked.

        >>> from rules_lib.red import Vehicle
        >>> Vehicle.listed("Van", "land", 50, 4, 20)
        Vehicle(name='Van', type='land', hp=50, seats=4, move=20)
        """
        return cls.model_construct(None, **dict(zip(cls.fields(), figures, strict=False)))

    @classmethod
    def stock(cls) -> tuple[Any, ...]:
        """The vehicles that come with this game.

        >>> from rules_lib.red import Vehicle
        >>> Vehicle.stock()[0].name
        'Roadbike'
        """
        raise NotImplementedError

    def plain(self) -> Any:
        """A stock vehicle's id, or a custom one's figures, so that a saved file stands alone.

        >>> from rules_lib.red import Vehicle
        >>> Vehicle.stock()[0].plain()
        'roadbike'
        """
        shared = self.without_notes()
        return self.id if shared.is_stock else shared.figures()

    def described(self) -> list[tuple[str, str, str]]:
        return [line for line in super().described() if line[0] != "notes"]

    def without_notes(self) -> Self:
        """A copy that is safe to share. Notes may be the GM's secrets, and no answer reads them.

        >>> from rules_lib.red import Vehicle
        >>> Vehicle(name="Van", hp=50, seats=4, move=20, notes="Stolen").without_notes()
        Vehicle(name='Van', hp=50, seats=4, move=20)
        """
        return self.model_copy(update={"notes": ""}) if self.__dict__["notes"] else self

    @property
    def is_stock(self) -> bool:
        return self in self.stock()

    def __eq__(self, other: object) -> bool:
        """Replaces pydantic's comparison, which is too slow for a menu of many vehicles."""
        return type(other) is type(self) and self.__dict__ == other.__dict__

    def __hash__(self) -> int:
        return hash(self.name)

    def figures(self) -> dict[str, Any]:
        """Each figure that the vehicle has, by name.

        >>> from rules_lib.red import Vehicle
        >>> Vehicle(name="Van", hp=50, seats=4, move=20).figures()
        {'name': 'Van', 'hp': 50, 'seats': 4, 'move': 20, 'sp': 0}
        """
        return {name: value for name, value in self if value not in (None, "")}
