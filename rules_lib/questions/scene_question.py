"""A scene as a question: a set-up, and the steps played from it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, ClassVar, Self

from rules_lib import scene
from rules_lib.fields import Text, Whole
from rules_lib.names import fold
from rules_lib.questions.data_table import DataTable
from rules_lib.questions.question import Question, Working
from rules_lib.record import Record
from rules_lib.rule import Rule, Step
from rules_lib.table import Rules

MENTIONS = ("aboard", "driver", "target", "other")
Name = Annotated[str, scene.NAME]
Aboard = Annotated[str, Text("Aboard (vehicle's name)", 80, blank=True)]
POSITION = Whole("Place on the line (m)", -scene.FURTHEST_M, scene.FURTHEST_M, slider=(-100, 300))
Position = Annotated[int, POSITION]
Target = Annotated[str, Text("Who or what", 80, blank=True)]
Other = Annotated[str, Text("Measured from", 80, blank=True)]
Metres = Annotated[
    int, Whole("Metres (back is negative)", -scene.FURTHEST_M, scene.FURTHEST_M, slider=(-120, 120))
]


class SceneStep(Record):
    """One step. Its action says which of the other fields it reads."""

    actions: ClassVar[Mapping[str, scene.Action]]

    def plain(self) -> Any:
        values = super().plain()
        kept = ("action", *self.actions[values["action"]].needs, "dice")
        return {name: values[name] for name in kept if name in values}


class SceneQuestion(Question):
    step_type: ClassVar[type[SceneStep]]
    relies_on: ClassVar[Sequence[Rule]]
    """Includes every ruling and written number that a step might use, to have them on offer."""

    def set_stage(self, rules: Rules) -> tuple[Any, list[Step]]:
        raise NotImplementedError

    def status(self, stage: Any) -> tuple[Mapping[str, Any], DataTable]:
        raise NotImplementedError

    @staticmethod
    def follow_rename(before: Mapping[str, Any], after: Mapping[str, Any]) -> dict[str, Any]:
        """If one vehicle or person has been renamed, the lists with every mention changed too."""
        old, new = (
            [dict(item)["name"] for key in ("vehicles", "people") for item in side[key]]
            for side in (before, after)
        )
        changes = [(a, b) for a, b in zip(old, new, strict=False) if a != b]
        if len(old) != len(new) or len(changes) != 1 or changes[0][1] in old:
            return {}
        ((was, now),) = changes

        def renamed(item: Any) -> Any:
            mentions = {
                k: now for k, v in dict(item).items() if k in MENTIONS and fold(v) == fold(was)
            }
            return item.model_copy(update=mentions) if isinstance(item, Record) else item | mentions

        return (
            {key: tuple(map(renamed, after[key])) for key in ("vehicles", "people", "steps")}
            if now.strip()
            else {}
        )

    @property
    def moves(self) -> tuple[Any, ...]:
        return tuple(dict(self)["steps"])

    def completed(self, rules: Rules, seed: int | None) -> Self:
        if seed is None:
            return self
        played = scene.play(self.set_stage(rules)[0], self.step_type.actions, self.moves, seed)
        return self.model_copy(update={"steps": tuple(move for move, _ in played)})

    def work_out(self, rules: Rules) -> Working:
        stage, log = self.set_stage(rules)
        latest = list(log)
        for _, latest in scene.play(stage, self.step_type.actions, self.moves, None):
            log += latest
        return self._snapshot(stage, log, latest)

    def snapshots(self, rules: Rules) -> Iterator[Working]:
        """The set-up, then each step alone. They share one stage, so use each before the next."""
        stage, opening = self.set_stage(rules)
        yield self._snapshot(stage, opening, opening)
        for _, latest in scene.play(stage, self.step_type.actions, self.moves, None):
            yield self._snapshot(stage, latest, latest)

    def _snapshot(self, stage: Any, log: Sequence[Step], latest: Sequence[Step]) -> Working:
        results, table = self.status(stage)
        return Working(stage.headline(), results, log, table, latest, self.relies_on, stage=stage)
