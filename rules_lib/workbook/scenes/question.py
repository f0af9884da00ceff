"""A scene as a question: a set-up, and the steps played from it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, ClassVar, Generic, Self

from rules_lib.basics.fields import Text, Whole
from rules_lib.basics.names import fold
from rules_lib.basics.record import Record
from rules_lib.basics.rule import Rule, Step
from rules_lib.workbook.asking import DataTable, Question, Results, Working
from rules_lib.workbook.scenes.play import FURTHEST_M, NAME, Action, Move, StageT, play
from rules_lib.workbook.showing.charts import Spec
from rules_lib.workbook.table import Rules

MENTIONS = ("aboard", "driver", "target", "other")
Name = Annotated[str, NAME]
Aboard = Annotated[str, Text("Aboard (vehicle's name)", 80, blank=True)]
POSITION = Whole("Place on the line (m)", -FURTHEST_M, FURTHEST_M, slider=(-100, 300))
Position = Annotated[int, POSITION]


class SceneStep(Move):
    """A move that knows its game's actions."""

    actions: ClassVar[Mapping[str, Action[Any, Any]]]

    def plain(self) -> Any:
        values = super().plain()
        kept = ("action", *self.actions[values["action"]].needs, "dice")
        return {name: values[name] for name in kept if name in values}


class SceneQuestion(Question, Generic[StageT]):
    step_type: ClassVar[type[SceneStep]]
    relies_on: ClassVar[Sequence[Rule]]
    """Includes every ruling and written number that a step might use, to have them on offer."""

    def set_stage(self, rules: Rules) -> tuple[StageT, list[Step]]:
        raise NotImplementedError

    def status(self, stage: StageT) -> tuple[Results, DataTable]:
        raise NotImplementedError

    def chart(self, stage: StageT) -> Spec:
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
    def moves(self) -> tuple[SceneStep, ...]:
        return tuple(dict(self)["steps"])

    def completed(self, rules: Rules, seed: int | None) -> Self:
        if seed is None:
            return self
        played = play(self.set_stage(rules)[0], self.step_type.actions, self.moves, seed)
        return self.model_copy(update={"steps": tuple(move for move, _ in played)})

    def work_out(self, rules: Rules) -> Working:
        stage, log = self.set_stage(rules)
        latest = list(log)
        for _, latest in play(stage, self.step_type.actions, self.moves, None):
            log += latest
        return self._snapshot(stage, log, latest)

    def snapshots(self, rules: Rules) -> Iterator[Working]:
        """The set-up, then each step alone. They share one stage, so use each before the next."""
        stage, opening = self.set_stage(rules)
        yield self._snapshot(stage, opening, opening)
        for _, latest in play(stage, self.step_type.actions, self.moves, None):
            yield self._snapshot(stage, latest, latest)

    def _snapshot(self, stage: StageT, log: Sequence[Step], latest: Sequence[Step]) -> Working:
        results, table = self.status(stage)
        return Working(
            stage.headline(),
            results,
            log,
            table,
            lambda _: self.chart(stage),
            latest,
            self.relies_on,
            stage=stage,
        )
