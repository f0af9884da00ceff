"""What the vehicles of both games share: a name to find them by."""

from typing import Annotated, Any, Self

from rules_lib.fields import Text
from rules_lib.record import Record


class NamedVehicle(Record):
    name: Annotated[str, Text("Name", 80)]

    @property
    def id(self) -> str:
        return "-".join(self.name.lower().split())

    @classmethod
    def listed(cls, *figures: Any) -> Self:
        """A vehicle from one of the workbook's own tables, which needs no checking."""
        return cls.model_construct(None, **dict(zip(cls.fields(), figures, strict=False)))

    @classmethod
    def stock(cls) -> tuple[Any, ...]:
        raise NotImplementedError

    def plain(self) -> Any:
        """A stock vehicle's id, or a custom one's figures, so that a saved file stands alone."""
        return self.id if self in self.stock() else super().plain()
