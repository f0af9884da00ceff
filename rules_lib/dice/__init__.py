"""What both games, and a rule of your own, are written with.

throws                 a throw of some dice, and what a rule needs of its `dice`
rolling                seeded dice, with all that your own rule can call: roll, pool, pick, …
typed, replay          dice read off the table; playing a rule with them
notation, terms        dice as people write them, such as 4d6kh3 + 2
damage                 notation as a damage roll
counting, ways         every result of a throw, or of a pick or draw, and how often it comes up
cards, choice          which cards are copies of each other; the checks on `dice.choose`
distribution, chances  the odds of one result; chances as floats
rule                   a rule with its origin, and a step of a play that cites it
"""

from rules_lib.dice.distribution import Distribution
from rules_lib.dice.rolling import SeededDice
from rules_lib.dice.rule import Rule, Step
from rules_lib.dice.throws import Dice, Throw
from rules_lib.dice.typed import TypedDice

__all__ = ["Dice", "Distribution", "Rule", "SeededDice", "Step", "Throw", "TypedDice"]
