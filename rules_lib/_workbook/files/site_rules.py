"""The designers' rules that a site's chapters define, as the site was built with them."""

import json
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from rules_lib._workbook.answers import Question
from rules_lib._workbook.answers.registry import CUSTOM_QUESTIONS
from rules_lib._workbook.custom_rules.standalone_code.code import defined_by, fingerprint
from rules_lib._workbook.files import chapters, link, toml_file
from rules_lib._workbook.files.scenario import KEYS
from rules_lib._workbook.host import ON_SITE
from rules_lib.errors import InputError

FILE = "own-rules.json"


def defined_now() -> list[str]:
    """The rules defined so far, for the build: each a line with its name, and then its code."""
    found = []
    for name, model in CUSTOM_QUESTIONS.items():
        from rules_lib._workbook.custom_rules.standalone_code.gathering import gathered

        with suppress(Exception):  # Only this rule's link is lost, and Copy link will say why.
            found.append(f"{name}\n{gathered(model)}")
    return found


@cache
def _published() -> list[str]:
    path = chapters.originals() / FILE
    return json.loads(path.read_bytes()) if ON_SITE and path.exists() else []


def versions_of(name: str) -> list[str]:
    """The code of each rule of that name on this site, in the chapters' order."""
    parts = (each.partition("\n") for each in _published())
    return list(dict.fromkeys(code for called, _, code in parts if called == name))


class SitesRule(NamedTuple):
    rule: type[Question] | None = None
    remark: str = ""
    """A warning for the reader, if the rule may not be the one that the sender had."""


def sites_rule(fragment: str) -> SitesRule:
    """The rule in this site's chapters that a link names, if any. The code run is the site's."""
    try:
        values = toml_file.parse(toml_file.as_text(link.in_link(fragment)), KEYS)
    except InputError:
        return SitesRule()  # Opening it in the usual way says what is wrong.
    kind, _, name = str(values.get("question")).partition(":")
    if kind != "own" or not (versions := versions_of(name)):
        return SitesRule()
    same = [code for code in versions if fingerprint(code) == values.get("fingerprint")]
    CUSTOM_QUESTIONS[name] = defined_by((same or versions)[-1], name)
    how = "was made under another version of" if "fingerprint" in values else "only names"
    remark = (
        f"This link {how} the rule “{name}”. The odds below are from the one that is on this site "
        "now, and may not be those that the sender saw."
    )
    return SitesRule(CUSTOM_QUESTIONS[name], "" if same else remark)
