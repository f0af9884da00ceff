"""One game's rules cards on one printed page, under the table's rules and with its vehicles."""

from markupsafe import Markup

from rules_lib.basics.names import find
from rules_lib.basics.rule import Rule
from rules_lib.workbook.catalogue import CATALOGUE
from rules_lib.workbook.reference.cards import OUTLINES, Card
from rules_lib.workbook.showing.html import render
from rules_lib.workbook.table import Table
from rules_lib.workbook.web.html import asset, page, style

GAMES = ("d100", "RED")


def sheet(game: str, table: Table) -> str:
    game, cards, shown = find(game, GAMES, "game", "game"), [], list[Rule]()
    for topic in OUTLINES:
        card = Card.of(topic, table, but=shown)
        if card.lines[0].rule.game == game:
            cards.append(Markup(render("card", card, True)))
            shown += [line.rule for line in card.lines]
    rest = [rule for rule in CATALOGUE.values() if rule.game == game and rule not in shown]
    return page(
        "sheet.html",
        game=game,
        cards=cards,
        rules=table.rules,
        rulings=[rule for rule in rest if rule.is_ruling(table.rules)],
        changed=table.changed(rule.id for rule in rest if rule.is_ruling(table.rules)),
        style=Markup(style() + asset("sheet.css")),
    )
