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
        """Two vehicles with the same key can't be at one table."""
        return self.game, fold(self.name)

    @classmethod
    def listed(cls, *figures: Any) -> Self:
        """A vehicle from one of the workbook's own tables, which needs no checking."""
        return cls.model_construct(None, **dict(zip(cls.fields(), figures, strict=False)))

    @classmethod
    def stock(cls) -> tuple[Any, ...]:
        raise NotImplementedError

    def plain(self) -> Any:
        """A stock vehicle's id, or a custom one's figures, so that a saved file stands alone."""
        shared = self.without_notes()
        return self.id if shared.is_stock else shared.figures()

    def described(self) -> list[tuple[str, str, str]]:
        return [line for line in super().described() if line[0] != "notes"]

    def without_notes(self) -> Self:
        """As it may leave the table. No answer rests on notes, and a list's may be GM secrets."""
        return self.model_copy(update={"notes": ""}) if self.__dict__["notes"] else self

    @property
    def is_stock(self) -> bool:
        return self in self.stock()

    def __eq__(self, other: object) -> bool:
        """Pydantic's own is slow, and a menu compares every vehicle."""
        return type(other) is type(self) and self.__dict__ == other.__dict__

    def __hash__(self) -> int:
        return hash(self.name)

    def figures(self) -> dict[str, Any]:
        return {name: value for name, value in self if value not in (None, "")}
