"""One game's rules cards on one printed page, under the table's rules and with its vehicles."""

from markupsafe import Markup

from rules_lib._common.names import find
from rules_lib._workbook.catalogue import CATALOGUE
from rules_lib._workbook.display.html import render
from rules_lib._workbook.exports.html import asset, page, style
from rules_lib._workbook.reference.cards import OUTLINES, Card
from rules_lib._workbook.table import Table
from rules_lib.dice.rule import Rule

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
