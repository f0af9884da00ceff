"""An input that names one of the table's vehicles, or gives a vehicle's figures."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import GetCoreSchemaHandler
from pydantic_core import CoreSchema, core_schema

from rules_lib._common.fields import Field
from rules_lib._common.names import find
from rules_lib._common.vehicle import NamedVehicle
from rules_lib._workbook.table import Table


def vehicles_in(value: object) -> Iterator[NamedVehicle]:
    """Yield every vehicle in some inputs, however deep it is in their lists and dicts."""
    if isinstance(value, NamedVehicle):
        yield value
    elif isinstance(value, Mapping | list | tuple):
        for part in value.values() if isinstance(value, Mapping) else value:
            yield from vehicles_in(part)


@dataclass(frozen=True, eq=False)
class VehicleInput(Field):
    kind: type[NamedVehicle]

    @property
    def allowed(self) -> str:
        return f"a vehicle's name, such as {self.kind.stock()[0].id}, or a table of its figures"

    def describe(self, value: Any) -> str:
        return str(value.name if value.is_stock else value.describe())

    def choices(self, table: Table) -> dict[str, NamedVehicle]:
        return {v.id: v for v in table.vehicles if isinstance(v, self.kind)}

    def pick(self, value: Any, table: Table) -> NamedVehicle:
        if isinstance(value, Mapping | self.kind):
            return self.kind.read(value)
        choices = self.choices(table)
        return choices[find(value, choices, "", "vehicle")]

    def __get_pydantic_core_schema__(self, _: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.with_info_plain_validator_function(
            lambda value, info: self.pick(value, info.context or Table())
        )
