"""The house rules that an attack can bring with it."""

from rules_lib.dice.rule import Rule

PLAIN_EXPLOSIVES = Rule(
    "RED",
    "house rule",
    "plain-explosives",
    "Plain grenades and rockets",
    "Shooting at vehicles",
    "This launcher takes 1 off SP. In the core rules it is armor-piercing, and takes 2.",
)
OWN_WEAPON = Rule(
    "RED",
    "house rule",
    "own-weapon",
    "The GM's own weapon",
    "Shooting at vehicles",
    "This weapon's figures are the GM's own. It isn't in the game's weapon table.",
)
