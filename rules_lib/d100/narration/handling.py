"""A Test in words."""

from rules_lib._common.phrases import count, number
from rules_lib.d100.handling import is_under, succeeds
from rules_lib.d100.outcomes import TestOutcome
from rules_lib.d100.rules import Rules
from rules_lib.d100.statements import assumed, written
from rules_lib.dice.rule import Rule, Step, step

SUCCESS_RULES = (assumed.SUCCESS, assumed.ALWAYS_SUCCEEDS, assumed.ALWAYS_FAILS)
HITS_RULES = (assumed.HITS, assumed.HITS_PER, assumed.DOUBLES)
BONUS_RULES = (assumed.BONUS_HITS, assumed.BONUS_REROLLS)


def hits_rules(rules: Rules) -> list[Rule]:
    """The rulings on Hits that matter under `rules`. Only "margin" reads `hits_per`."""
    return [rule for rule in HITS_RULES if rule is not assumed.HITS_PER or rules.hits == "margin"]


def verdict_step(opening: str, target: int, roll: int, rules: Rules) -> Step:
    success = succeeds(target, roll, rules)
    text = f"{opening} {roll} against a Target of {number(target)}: "
    text += "a success" if success else "a failure"
    if success == is_under(target, roll, rules):
        return step(f"{text}.", assumed.SUCCESS)
    rule = assumed.ALWAYS_SUCCEEDS if success else assumed.ALWAYS_FAILS
    return step(f"{text}, as that roll always is.", rule)


def outcome_steps(test: TestOutcome, rules: Rules) -> list[Step]:
    steps = [verdict_step("The d100 shows", test.target, test.roll, rules)]
    if not test.success:
        wasted = f"The Handling die shows {test.shown}, but it adds nothing to a failure."
        steps += [step(wasted, written.HANDLING_DIE)] if test.faces else []
        ending = "No Hits. The consequence set for this Test happens."
        return [*steps, step(ending, written.VEHICLE_TEST)]
    steps.append(step(f"That roll is worth {count(test.base_hits, 'Hit')}.", assumed.HITS))
    if test.doubles_hits:
        steps.append(step(f"Doubles add {count(test.doubles_hits, 'Hit')}.", assumed.DOUBLES))
    if test.faces:
        bonus = f"The Handling die shows {test.shown}: {count(test.bonus_hits, 'Bonus Hit')}."
        cited = BONUS_RULES if test.faces[1:] else [assumed.BONUS_HITS]
        steps.append(step(bonus, written.HANDLING_DIE, *cited))
    ending = f"The Test succeeds with {count(test.hits, 'Hit')}."
    return [*steps, step(ending, written.VEHICLE_TEST)]
