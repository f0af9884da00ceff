"""A check, in words."""

from functools import lru_cache

from rules_lib.dice.rule import Rule, Step, step
from rules_lib.red.checks import Check
from rules_lib.red.statements import core

CHECK_RULES = (core.TIES, core.CRITICALS)


@lru_cache(maxsize=4096)  # A simulation rolls the same few checks over and over.
def check_step(check: Check, what: str, rule: Rule) -> Step:
    cited = [core.CRITICALS] if check.die.extra else []
    cited += [core.TIES] if check.total == check.dv else []
    return step(f"{what}: {check}.", rule, *cited)
