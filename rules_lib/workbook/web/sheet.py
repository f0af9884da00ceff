"""One game's rules on one printed page, under the table's rulings and house rules."""

from markupsafe import Markup

from rules_lib.basics.names import find
from rules_lib.d100.speed import BANDS, limits_label
from rules_lib.red.cover import COVERS
from rules_lib.red.vehicles import STOCK
from rules_lib.red.weapons import RANGES_M, WEAPONS
from rules_lib.workbook.catalogue import CATALOGUE
from rules_lib.workbook.inputs.d100 import band_cell
from rules_lib.workbook.showing.data_table import DataTable
from rules_lib.workbook.table import Rules, Table
from rules_lib.workbook.web.html import asset, page, style

GAMES = ("d100", "RED")


def _tables(game: str, rules: Rules) -> dict[str, DataTable]:
    """By the rule that each belongs to."""
    if game == "d100":
        return {
            "D7": DataTable(
                [("Band", band_cell), "km/h"], [(b, limits_label(b, rules)) for b in BANDS]
            )
        }
    covers = list(COVERS.values())
    bursts = [WEAPONS[name].burst for name in ("smg", "assault-rifle")]
    blank = [None] * len(RANGES_M)
    return {
        "R17": DataTable(
            ["Vehicle", "HP", "Seats", "MOVE", "mph"],
            [(v.name, v.hp, v.seats, v.move, v.mph) for v in STOCK],
        ),
        "weapons": DataTable(
            ["DV up to (m)", "d6", *map(str, RANGES_M)],
            [
                (
                    w.label.removesuffix(" weapon").replace("Assault rifle on", "Rifle on"),
                    f"{w.d6} ×{w.attacks}" if w.attacks > 1 else str(w.d6),
                    *[*w.dvs, *blank][: len(blank)],
                )
                for w in (*WEAPONS.values(), *filter(None, bursts))
            ],
        ),
        "cover": DataTable(
            ["HP", "Thick", "Thin"],
            [
                (thick.label.removeprefix("Thick "), thick.hp, thin.hp)
                for thick, thin in zip(covers[::2], covers[1::2], strict=True)
            ],
        ),
    }


def sheet(game: str, table: Table) -> str:
    game, rules = find(game, GAMES, "game", "game"), table.rules
    own = [rule for rule in CATALOGUE.values() if rule.game == game]
    return page(
        "sheet.html",
        game=game,
        rules=rules,
        stated=[rule for rule in own if rule.origin != "assumed"],
        rulings=[rule for rule in own if rule.origin == "assumed" and rule.is_ruling(rules)],
        tables={rule: Markup(shown.html()) for rule, shown in _tables(game, rules).items()},
        style=Markup(style() + asset("sheet.css")),
    )
