"""What both games, and a rule of your own, are written with.

throws, typed          a throw of some dice; dice that are seeded, or read off the table
notation, terms        dice as people write them, such as 4d6kh3 + 2
rolling, choice        the `dice` that a rule of your own is given: roll, pool, pick, draw, choose
counting, ways, cards  every result of one throw, and in how many ways it comes up
distribution, damage   the odds of one result; notation as a damage roll
rule                   a rule with its origin, and a step of a play that cites it
"""

from rules_lib.dice.distribution import Distribution
from rules_lib.dice.rolling import SeededDice
from rules_lib.dice.rule import Rule, Step
from rules_lib.dice.throws import Dice, Throw, TypedDice

__all__ = ["Dice", "Distribution", "Rule", "SeededDice", "Step", "Throw", "TypedDice"]
