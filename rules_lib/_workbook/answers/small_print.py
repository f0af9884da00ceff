"""The inputs, rulings and notices that must go with any copy of an answer or of a study."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from typing import TYPE_CHECKING, Any

from rules_lib._common.phrases import listing
from rules_lib._common.record import Record
from rules_lib._common.vehicle import NamedVehicle
from rules_lib._workbook.answers.attribution import FULL_NAME, NOTICE, games_labelled
from rules_lib._workbook.answers.case import Path
from rules_lib._workbook.answers.vehicle_input import vehicles_in
from rules_lib._workbook.display.data_table import DataTable, as_markdown
from rules_lib._workbook.display.rule_text import Steps
from rules_lib.dice.rule import Rule

if TYPE_CHECKING:
    from rules_lib._workbook.answers.answer import Answer

EACH_AT_ITS_BEST = "Each case assumes its own best play, with nothing hidden."
MOST_LISTED = 60
"""The most characters to spend on listing the values of something that varies."""


def _sentences(groups: Mapping[str, Collection[str]]) -> list[str]:
    return [f"{name}: {'; '.join(dict.fromkeys(said))}." for name, said in groups.items() if said]


class Provenance:
    """The inputs and rules that some answers rest on, gathered one answer at a time."""

    def __init__(
        self, varied: Mapping[Path, str] | None = None, is_comparison: bool = False
    ) -> None:
        """`varied` has the label of each thing that a sweep's rows state for themselves.

        In a comparison, a value that differs is named together with the side that has it.
        """
        self._varied, self._is_comparison = varied or {}, is_comparison
        self.exact = True
        self._has_choices = False
        self.sides: dict[str, Provenance] = {}
        """In a comparison of different questions, each side's provenance, kept apart."""
        self.worked: dict[str, Answer] = {}
        """The answers whose steps are shown for the whole study, by their row or side."""
        self.standings: dict[Rule, str] = {}
        self.left_out: dict[str, None] = {}
        self._answers = 0
        self._labels: dict[tuple[str, str], str] = {}
        self._values: dict[tuple[str, str], dict[str, str]] = {}
        self._changed: set[str] = set()
        self._vehicles: dict[NamedVehicle, None] = {}
        self._caveats: dict[object, tuple[str, Steps]] = {}
        self._caveat_counts: Counter[str] = Counter()

    @classmethod
    def apart(cls, answers: Mapping[str, "Answer"]) -> "Provenance":
        """Return the provenance of answers to different questions, each under its own name."""
        whole = cls(is_comparison=True)
        for name, answer in answers.items():
            whole.add(answer, name).sides[name] = cls().add(answer)
        return whole

    def title(self, answer: "Answer") -> str:
        """Return the title for a copy of a study. Two different questions are both named."""
        if self.sides and answer.title in ("", *(side.title for side in self.worked.values())):
            return " against ".join(n.removesuffix(f" ({a.game})") for n, a in self.worked.items())
        return answer.title or answer.asked.heading

    def games(self, answer: "Answer") -> list[str]:
        return list(dict.fromkeys(side.game for side in (*self.worked.values(), answer)))

    def game(self, answer: "Answer") -> str:
        return " and ".join(self.games(answer))

    def add(self, answer: "Answer", place: str = "", values: Iterable[Any] = ()) -> "Provenance":
        """Add one answer. `place` names its row or side, and `values` are its varied inputs."""
        self._answers += 1
        self.exact &= answer.exact
        self._has_choices |= bool(answer.review)
        if self._is_comparison or not self.worked:
            self.worked[place] = answer
        self._vehicles |= {v: None for v in values if isinstance(v, NamedVehicle)}
        for name, label, words in answer.asked.described():
            self._note(("input", name), label, words, place)
        self.left_out |= dict.fromkeys(answer.left_out)
        self._changed.update(answer.house_rules)
        unread = answer.asked.unread(answer.in_force)
        for rule in answer.rules:
            if not (rule.origin == "assumed" and rule.id in unread):
                self._add_rule(rule, answer, place)
        self._caveat_counts.update({caveat.text for caveat in answer.working.caveats})
        kinds: Counter[object] = Counter()
        for caveat in answer.working.caveats:
            # A caveat may quote its own row's figures, so the first of each kind stands for all.
            kinds[caveat.rules] += 1
            kind = caveat.text if self._is_comparison else (caveat.rules, kinds[caveat.rules])
            self._caveats.setdefault(kind, (place, Steps([caveat], answer.in_force)))
        return self

    def _add_rule(self, rule: Rule, answer: "Answer", place: str) -> None:
        rules = answer.in_force
        if self.standings.get(rule) != "house rule":
            self.standings[rule] = rule.standing(rules)
        used: list[tuple[str, Record]] = [(name, rules) for name in rule.numbers]
        used += [(rule.id, rule.settled or rules)] if rule.is_ruling(rules) else []
        for name, source in used:
            field = source.fields()[name]
            self._note(("setting", name), field.label, field.describe(getattr(source, name)), place)

    def _note(self, key: tuple[str, str], label: str, words: str, place: str) -> None:
        self._labels[key] = label
        self._values.setdefault(key, {}).setdefault(words, place)

    def _words(self, key: tuple[str, str]) -> str:
        values = self._values[key]
        if len(values) == 1 or self._answers == 1:
            return ", then ".join(values)
        if self._is_comparison:
            return listing(f"{words} ({place.lower()})" for words, place in values.items())
        listed = listing(values)
        return f"varies by row ({listed})" if len(listed) <= MOST_LISTED else "varies by row"

    def _setting(self, name: str) -> str:
        return f"{self._labels['setting', name]}: {self._words(('setting', name))}"

    def inputs(self, base: "Answer") -> list[tuple[str, str]]:
        """Return the label and value of each input that the rows don't state themselves."""
        if self.sides:
            each = ((name, self.sides[name].inputs(side)) for name, side in self.worked.items())
            return [(name, ", ".join(map(" = ".join, said))) for name, said in each if said]
        inputs, saved = [], {name: words for name, _, words in base.asked.described()}
        for (kind, name), label in self._labels.items():
            if kind != "input" or (name,) in self._varied:
                continue
            words = self._words((kind, name))
            parts = [f"“{part}”" for path, part in self._varied.items() if path[0] == name]
            if parts and name in saved and len(self._values[kind, name]) > 1:
                words = f"{saved[name]}, but with {listing(parts)} as in each row"
            inputs.append((label, words))
        return inputs

    @property
    def own_vehicles(self) -> list[str]:
        """The figures of each vehicle that a row only names, and that isn't a stock one."""
        return list(dict.fromkeys(v.describe() for v in self._vehicles if not v.is_stock))

    @property
    def rulings(self) -> dict[Rule, str]:
        return {r: self._setting(r.id) for r in self.standings if self._is_ruling(r)}

    def _is_ruling(self, rule: Rule) -> bool:
        return rule.is_ruling(next(iter(self.worked.values())).in_force)

    @property
    def house_rules(self) -> list[str]:
        rulings = self.rulings
        house = [rule for rule, standing in self.standings.items() if standing == "house rule"]
        numbers = [name for kind, name in self._labels if kind == "setting"]
        said = [
            *(rulings[r] for r in house if r in rulings),
            *(r.title for r in house if r not in rulings and (r.settled or not r.numbers)),
            *(self._setting(name) for name in numbers if name in self._changed),
        ]
        return list(dict.fromkeys(said))

    @property
    def best_play(self) -> list[str]:
        """A note that a study assumes best play. A single answer says so in its own sentence."""
        return [EACH_AT_ITS_BEST] if self._has_choices and self._answers > 1 else []

    @property
    def remarks(self) -> list[str]:
        """The reasons why the figures may differ from the book's, to show wherever they go."""
        if self.sides:
            return [
                f"{n}. {' '.join(side.remarks)}" for n, side in self.sides.items() if side.remarks
            ]
        return self.best_play + _sentences(
            {
                "House rules": self.house_rules,
                "Left out": self.left_out,
                "Vehicles with figures of their own": self.own_vehicles,
            }
        )

    @property
    def caveats(self) -> list[Steps]:
        """The warnings. One that isn't true of every answer starts by naming its row or side."""
        return [
            steps
            if self._caveat_counts[caveat.text] == self._answers
            else Steps([caveat._replace(text=f"({place}) {caveat.text}")], steps.in_force)
            for place, steps in self._caveats.values()
            for caveat in steps
        ]


def fixed_inputs(answer: "Answer", provenance: Provenance) -> str:
    fixed = [f"{label}: {words}" for label, words in provenance.inputs(answer)]
    return f"{'; '.join(fixed)}." if fixed else ""


def small_print(answer: "Answer", provenance: Provenance | None = None) -> list[str]:
    """Return a sentence on each departure from the written rules, for a copy with no working."""
    provenance = provenance or Provenance().add(answer)
    if provenance.sides:
        each = ((name, small_print(side)) for name, side in provenance.worked.items())
        return [f"{name}. {' '.join(said)}" for name, said in each if said]
    rules, said = provenance.standings, provenance.rulings
    sampled = [] if provenance.exact else ["the figures are from a sample"]
    groups = {
        "Assumed rulings": [said[r] for r in said if r.origin == "assumed"],
        "Also assumed": [r.title for r in rules if r.origin == "assumed" and r not in said],
        "Each ± or range is a 95% margin": sampled,
        "Draft": [r.title for r in rules if r.origin == "draft"],
    }
    return [*provenance.remarks, *_sentences(groups)]


def notice(answer: "Answer", provenance: Provenance | None = None) -> str:
    """Return R. Talsorian's notice if a copy holds RED's rules, its vehicles or its name."""
    labels: list[str] = [rule.game for rule in provenance.standings] if provenance else []
    words: list[str] = []
    for side in (answer, *(provenance.worked.values() if provenance else ())):
        labels += [side.game, *(rule.game for rule in side.rules)]
        labels += [vehicle.game for vehicle in vehicles_in(side.case.said)]
        words += [side.title, side.notes, *(step.text for step in side.working.steps)]
    is_named = any(FULL_NAME in text for text in words)
    return NOTICE if is_named or "RED" in games_labelled(labels) else ""


def page(
    answer: "Answer", sentence: str, table: DataTable, provenance: Provenance | None = None
) -> str:
    """Return a sentence and a table as Markdown, with the inputs, small print and any notice."""
    provenance = provenance or Provenance().add(answer)
    said = [
        text
        for side in (provenance.worked.values() if provenance.sides else [answer])
        for rule in side.rules
        if rule.origin == "own rule"
        and (text := rule.statement(side.in_force)).rstrip(".") != side.asked.heading
    ]
    parts = [*said, fixed_inputs(answer, provenance), sentence]
    heading = f"## {as_markdown(provenance.title(answer))} ({as_markdown(provenance.game(answer))})"
    notes = as_markdown(" ".join(small_print(answer, provenance)))
    lines = [heading, *map(as_markdown, parts), table.markdown(), notes, notice(answer, provenance)]
    return "\n\n".join(filter(None, lines)) + "\n"
