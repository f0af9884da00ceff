"""A link to a case of a designer's own rule."""

import math
from dataclasses import replace
from typing import Any, NamedTuple

from rules_lib._workbook.answers.answer import Answer, answer_to
from rules_lib._workbook.custom_rules.standalone_code.code import defined_by, fingerprint
from rules_lib._workbook.custom_rules.standalone_code.gathering import gathered
from rules_lib._workbook.files import link, site_rules
from rules_lib._workbook.files.scenario import to_text
from rules_lib.errors import InputError

REMEDY = "Restart the kernel, run every cell in order, and try again. Or send the notebook."


class RuleLink(NamedTuple):
    address: str
    code: str
    """The code in the link. It is empty if the site already has the rule."""
    case: str


def _figures(answer: Answer) -> dict[Any, Any]:
    every = answer.distributions.items()
    chances = {(name, value): chance for name, odds in every for value, chance in odds.items()}
    return {**answer.results, **chances}


def _is_close(ours: Any, theirs: Any) -> bool:
    if isinstance(ours, int | float) and isinstance(theirs, int | float):
        return math.isclose(ours, theirs, rel_tol=1e-9, abs_tol=1e-11)
    return bool(ours == theirs)


def _check(code: str, answer: Answer) -> None:
    """The code, run afresh, must give the odds that the sender is looking at."""
    try:
        model = defined_by(code, answer.question)
        again = answer_to(replace(answer.case, question=model))
    except Exception as error:
        why = error.problem if isinstance(error, InputError) else f"{error!r}."
        problem = f"Run by itself, the code for a link fails. {why}"
        raise InputError(answer.question, f"{problem} {REMEDY}") from None
    ours, theirs = _figures(answer), _figures(again)
    if not all(_is_close(ours.get(key, 0), theirs.get(key, 0)) for key in {*ours, *theirs}):
        problem = "Run by itself, the code for a link gives other odds, so no link is offered."
        raise InputError(answer.question, f"{problem} {REMEDY}")


def rule_link(site: str, answer: Answer, *, is_this_site: bool = False) -> RuleLink:
    answer.check_current()
    code = gathered(type(answer.asked))
    _check(code, answer)
    if is_this_site and code in site_rules.versions_of(answer.question):
        case = to_text(answer, fingerprint(code))
        return RuleLink(link.to_link(site, case), "", case)
    case = to_text(answer, in_code=answer.asked.example)
    return RuleLink(link.to_code_link(site, link.LinkedCode(code, case)), code, case)
