"""Lists of steps and of rules, ready to display."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import overload

from rules_lib._common.record import Record
from rules_lib._workbook.display.shown import Shown
from rules_lib.dice.rule import Rule, Step


@dataclass(frozen=True, repr=False)
class Steps(Shown, Sequence[Step]):
    """Numbered lines of working, each with the rules that it follows."""

    template = "steps"

    steps: Sequence[Step]
    in_force: Record
    note: str = field(default="", kw_only=True)

    @overload
    def __getitem__(self, index: int) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> "Steps": ...
    def __getitem__(self, index: int | slice) -> "Step | Steps":
        if isinstance(index, slice):
            return Steps(self.steps[index], self.in_force)
        return self.steps[index]

    def __len__(self) -> int:
        return len(self.steps)

    def __repr__(self) -> str:
        lines = [self.note] if self.note else []
        for position, (text, rules) in enumerate(self.steps, 1):
            cited = "; ".join(rule.citation(self.in_force) for rule in dict.fromkeys(rules))
            lines.append(f"  {position}. {text}" + (f" [{cited}]" if cited else ""))
        return "\n".join(lines)


@dataclass(frozen=True, repr=False)
class Statements(Shown):
    """Some rules in full, each with its origin and its place in the source."""

    template = "statements"

    rules: Sequence[Rule]
    in_force: Record

    def __repr__(self) -> str:
        return "\n".join(
            f"[{rule.game}] {rule.citation(self.in_force)}: {rule.statement(self.in_force)} "
            f"[{rule.id}; {rule.section}]"
            for rule in self.rules
        )


class FoldedStatements(Statements):
    """Statements as a chapter shows them: the titles and origins in view, the rest on request."""

    template = "folded_statements"

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, str], dict[str, list[str]]]:
        """Put the rules' ids in the output's metadata, from which the index is built."""
        return {}, {"rules": [rule.id for rule in self.rules]}


@dataclass(frozen=True, repr=False)
class Source(Shown):
    """A function's source code."""

    template = "source"

    text: str

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        """Give the code as Markdown, which a notebook colours to suit its theme."""
        return {"text/markdown": f"```python\n{self.text}```"}

    def _repr_html_(self) -> None:  # type: ignore[override]
        return None

    def __repr__(self) -> str:
        return self.text.rstrip()
