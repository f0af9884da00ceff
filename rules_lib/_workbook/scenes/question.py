"""A scene as a question: a set-up, and the steps played from it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Annotated, Any, ClassVar, Generic, Self

from rules_lib._common.fields import Changes, Rows
from rules_lib._common.record import Record, plain
from rules_lib._engine.plays import ReadRecorder
from rules_lib._workbook.answers import DataTable, Question, Results, Working
from rules_lib._workbook.answers.case import Said, said_in
from rules_lib._workbook.answers.working import SceneWorking
from rules_lib._workbook.catalogue import CATALOGUE
from rules_lib._workbook.scenes import cast
from rules_lib._workbook.scenes.board import Board
from rules_lib._workbook.scenes.play import Action, Move, Stage, StageT, play
from rules_lib._workbook.table import Rules, Table, split_settings
from rules_lib.dice.rule import Rule, Step
from rules_lib.dice.throws import Dice
from rules_lib.errors import InputError


class SceneStep(Move):
    """A step of one game's scene, whose `actions` say what it can be."""

    actions: ClassVar[Mapping[str, Action[Any, Any]]]
    settings: Annotated[dict[str, Any] | None, Changes("Rulings and house rules", Rules)] = None

    def with_names(self, names: Mapping[str, str]) -> Self:
        """Return this step with its references renamed, from each old name to its new one."""

        def following(values: Mapping[str, Any]) -> dict[str, Any]:
            mentions = values.keys() & {"other", *cast.MENTIONS}
            inner: dict[str, Any] = {
                n: v | following(v) for n, v in values.items() if isinstance(v, dict)
            }
            if crew := values.get("crew"):
                inner["crew"] = tuple(p.model_copy(update=following(dict(p))) for p in crew)
            return inner | {name: names.get(values[name], values[name]) for name in mentions}

        return self.model_copy(update=following(dict(self)))

    def plain(self) -> Any:
        values = super().plain()
        for name, field in self.fields().items():
            if isinstance(field, Changes) and name in values:
                parts = field.model.fields()
                unsaid = {n: parts[n].unset for n, v in getattr(self, name).items() if v is None}
                values[name] |= {n: word for n, word in unsaid.items() if word}
        kept = ("action", *self.actions[values["action"]].needs, "dice")
        if not values.get("crew"):
            values.pop("crew", None)
        return {name: values[name] for name in kept if name in values}


def _set_rules(stage: Stage, move: SceneStep, dice: Dice) -> list[Step]:
    if not move.settings:
        raise InputError("settings", "is missing. Give the rulings or numbers that change.")
    stage.rules = Table(stage.rules).with_settings(*split_settings(plain(move.settings))).rules
    return [
        Step(
            f"From now on, {stage.rules.in_words(name)}.",
            tuple(rule for rule in CATALOGUE.values() if name in (rule.id, *rule.numbers))[:1],
        )
        for name in move.settings
    ]


SET_RULES: dict[str, Action[Any, Any]] = {
    "set-rules": Action("Change a ruling", _set_rules, ("settings",), kind="edit")
}


class SceneQuestion(Question, Generic[StageT]):
    step_type: ClassVar[type[SceneStep]]
    relies_on: ClassVar[Sequence[Rule]]
    """Every ruling and written number that a step might use, so that a lab offers them all."""
    blank: ClassVar[Mapping[str, Any]]
    """The set-up that a new scene starts from."""
    limits: ClassVar[Sequence[str]] = ()
    """The inputs that only odds and advice read, so changing one during play adds no step."""

    def set_stage(self, rules: Rules) -> tuple[StageT, list[Step]]:
        raise NotImplementedError

    def status(self, stage: StageT) -> tuple[Results, DataTable]:
        raise NotImplementedError

    def board(self, stage: StageT) -> Board:
        raise NotImplementedError

    @staticmethod
    def as_it_stands(stage: StageT) -> Said:
        """Return the set-up that would begin a new scene from this state of play."""
        raise NotImplementedError

    @classmethod
    def edits(cls, before: Said, after: Said) -> Iterator[tuple[str, Said]]:
        """Yield the steps that change the set-up in mid-scene, each with its row's path."""
        return cast.edits(before, after, cls._sheets())

    @classmethod
    def _sheets(cls) -> dict[str, type[Record]]:
        rows = {n: f.item for n, f in cls.fields().items() if isinstance(f, Rows)}
        return {name: row for name, row in rows.items() if isinstance(row, type)}

    @classmethod
    def said_by(cls, move: SceneStep) -> Said:
        """Return a step's fields, with each row that it adds filled in as a lab holds it."""
        said = dict(move)
        for key, noun in cast.LISTS.items():
            if move.action == f"add-{noun}":
                said[noun] = said_in(cls._sheets()[key].read(said[noun]))
        return said | {"crew": [*map(said_in, said["crew"])]}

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

    def unread(self, rules: Rules) -> Collection[str]:
        # A step that changes the rules replaces the watched object, so later reads would be missed.
        if any(move.settings for move in self.moves):
            return ()
        watched: Any = ReadRecorder(rules)
        working = self.work_out(watched)
        read, settings = watched.notes(), rules.fields().keys()
        cited = {n for step in working.steps for r in step.rules for n in (r.id, *r.numbers)}
        # If a method of the rules was called, it may have read any setting.
        return settings - read - cited if read <= settings else ()

    def snapshots(self, rules: Rules) -> Iterator[Working]:
        """Yield a working for the set-up and for each step.

        They all share one stage, which changes, so use each before asking for the next.
        """
        stage, opening = self.set_stage(rules)
        yield self._snapshot(stage, opening, opening)
        for _, latest in play(stage, self.step_type.actions, self.moves, None):
            yield self._snapshot(stage, latest, latest)

    def _snapshot(self, stage: StageT, log: Sequence[Step], latest: Sequence[Step]) -> SceneWorking:
        (results, table), board = self.status(stage), self.board(stage)
        return SceneWorking(
            stage.headline(),
            results,
            log,
            table,
            lambda _: board.chart(),
            latest,
            self.relies_on,
            stage=stage,
            board=board,
        )
