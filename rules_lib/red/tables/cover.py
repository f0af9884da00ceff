"""The HP of cover."""

from typing import NamedTuple

from rules_lib._common.fields import Choice


class Cover(NamedTuple):
    """A line of the cover table: its `label` and its `hp` (core)."""

    label: str
    hp: int


_THICK_AND_THIN = {
    "steel": (50, 25),
    "stone": (40, 20),
    "bulletproof glass": (30, 15),
    "concrete": (25, 10),
    "wood": (20, 5),
    "plaster": (15, 0),  # Foam and plastic are the same.
}
COVERS = {
    f"{thickness} {material}".lower().replace(" ", "-"): Cover(f"{thickness} {material}", hp)
    for material, pair in _THICK_AND_THIN.items()
    for thickness, hp in zip(("Thick", "Thin"), pair, strict=True)
}
COVER = Choice("Cover", {name: cover.label for name, cover in COVERS.items()})
