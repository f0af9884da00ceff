"""The odds of a function that plays a rule once.

A small rule is played down every path through its dice. A larger one is compiled to a Markov chain,
in which equal states are merged. One that is too large for that is sampled.
"""

import gc
import math
import sys
from collections.abc import Generator, Hashable, Mapping
from importlib import import_module
from random import Random
from statistics import fmean
from typing import Any

from rules_lib._engine import limits
from rules_lib._engine.findings import Findings
from rules_lib._engine.judge import NOT_REPEATABLE, Judge, Play, Read
from rules_lib._engine.limits import (
    MOST_LEFT_OUT,
    CannotMerge,
    InvalidRule,
    LimitExceeded,
    OutsideChanged,
    RuleFailed,
    Task,
    Work,
    trampoline,
)
from rules_lib._engine.paths import LEFT_OUT, LIBRARY_DICE, PathDice
from rules_lib._engine.plays import ReadRecorder, ScriptedDice
from rules_lib._engine.state.outside import Outside
from rules_lib.dice.choice import bad_choice
from rules_lib.dice.counting import ways_of
from rules_lib.errors import InputError

SAMPLE, LEAST_SAMPLE, MOST_SAMPLED_ROLLS = 20_000, 500, 1_000_000
ROUGH_SAMPLE, LEAST_ROUGH_SAMPLE, MOST_ROUGH_ROLLS = 1_000, 10, 8_000
LIBRARY_ROLL = 4
"""A roll in one of the library's rules comes with its checks, and counts as this many."""
TRIALS, TRIAL_ROLLS = 3, 2_000
FEW_PATHS, FEW_UNSAFE_PATHS = 500, 2_000
"""A rule with this few paths is enumerated, which needs neither numpy nor any analysis."""
LEAST_COMPILE_WORK, PATH_WORK = 10_000_000, 300
Progress = tuple[float, str]


class RuleCache:
    """Work to reuse between cases of one rule, while all that the rule uses is unchanged."""

    def __init__(self) -> None:
        self._kept: Any = None
        self._watched: list[tuple[object, ReadRecorder]] = []
        if "numpy" in sys.modules:
            # With numpy loaded this is quick, and it would otherwise stall a slider's first drag.
            import_module("rules_lib._engine.merging")

    def take(self, outside: Outside) -> Any:
        """Removes the kept work until `give_back`, so that work left half done is never reused."""
        kept, self._kept = self._kept, None
        return kept if kept and outside.is_safe and kept[0].outside.is_still(outside) else None

    def give_back(self, runtime: Any, profile: Any) -> None:
        is_small = runtime.kept < limits.MOST_KEPT // 4
        self._kept = (runtime, profile) if is_small and not runtime.external else None

    def watched(self, values: object) -> ReadRecorder:
        """The same recorder for equal values, so that operations which were cached with it still
        match.
        """
        found = next((watched for seen, watched in self._watched if seen == values), None)
        if found is None:
            self._watched = [*self._watched[-15:], (values, found := ReadRecorder(values))]
        found.notes()
        return found


class Engine:
    """Finds the odds of one rule with one set of inputs."""

    def __init__(
        self,
        function: Any,
        inputs: Mapping[str, Any],
        read: Read,
        cache: RuleCache | None = None,
        watching: str = "",
    ) -> None:
        """`read` turns what the rule returns into a hashable result.

        `watching` names an input. The attributes that the rule reads from it are recorded, so that
        an answer can say which rulings it rests on.
        """
        self._function, self._read, self._cache = function, read, cache or RuleCache()
        self._watched = self._cache.watched(inputs[watching]) if watching in inputs else None
        self._inputs = {**inputs, watching: self._watched} if self._watched else {**inputs}
        self._judge = Judge(function, inputs, read, Outside(function))
        self._work, self._doing = Work(), ""
        self._trials: list[Play] = []
        self._paths, self._rolls, self._chooses = 0.0, False, False
        self._so_far = Findings()

    @property
    def last(self) -> ScriptedDice:
        """The dice of the last whole play, which is the one that failed if any has."""
        return self._judge.last

    @property
    def size(self) -> float:
        """The average number of rolls in the trial plays."""
        return fmean(len(play.script) for play in self._trials)

    @property
    def work_done(self) -> int:
        return self._work.done

    def odds(self, sample_because: str = "", plays: int = 0) -> Generator[Progress, None, Findings]:
        """Yields its progress now and then, and returns the odds.

        Given a reason or a number of `plays`, it samples without trying for exact odds. At each
        pause, whatever the rule changes outside itself has been put back.
        """
        task = trampoline(self._odds(sample_because, plays))
        while True:
            self._work.resume()
            self._judge.work.resume()
            collecting = gc.isenabled()
            gc.disable()  # It would look through all the states again and again, and free none.
            try:
                next(task)
            except StopIteration as end:
                found: Findings = end.value
                return found
            finally:
                if collecting:
                    gc.enable()
                self._judge.outside.after_a_play()
            yield self._work.done / (self._work.done + 50_000_000), self._doing
            if self._judge.outside.is_rebound() or not self._judge.outside.is_as_found():
                raise InvalidRule("Something that it uses changed while it was being worked out.")

    @property
    def can_be_rough(self) -> bool:
        return (
            bool(self._trials) and not self._chooses and "choose" not in self._judge.outside.names
        )

    def rough(self) -> Findings:
        """A small sample, to show while the answer is being worked out."""
        if self._so_far.sample < LEAST_ROUGH_SAMPLE:
            judge = Judge(self._function, self._judge.inputs, self._read, self._judge.outside)
            self._so_far = Findings(rolls=self._rolls)
            for _ in self._sampling(
                judge, self._so_far, ROUGH_SAMPLE, LEAST_ROUGH_SAMPLE, MOST_ROUGH_ROLLS
            ):
                pass
        return self._so_far

    def _odds(self, why: str, plays: int) -> Task[Findings]:
        self._doing = "trying it"
        self._judge.refuse_other_chance()
        yield from self._play_trials()
        found = None
        if not (why or plays):
            found, why = yield from self._exact()
        if found is None:
            found = yield from self._sampled(plays, why)
        self._doing = "checking it"
        yield from self._judge.check_independent()
        found.rolls = self._rolls or bool(found.strategy)
        return found

    def _play_trials(self) -> Task[None]:
        """Plays the rule a few times, to estimate its paths and see whether it holds a choice."""
        judge, paths = self._judge, list[float]()
        while len(paths) < TRIALS and sum(len(play.script) for play in self._trials) < TRIAL_ROLLS:
            self._trials.append(play := judge.note(judge.play()))
            paths.append(judge.last.paths)
            self._rolls |= judge.last.has_rolled
            self._chooses |= judge.last.has_chosen
            judge.check_again(play)
            yield from judge.pause()
        self._paths = fmean(paths)
        if any(play.side_effects for play in self._trials):
            yield from judge.check_independent()

    def _exact(self) -> Task[tuple[Findings | None, str]]:
        """The exact odds, or else None and the reason why there are none."""
        few = FEW_PATHS if self._judge.outside.is_safe else FEW_UNSAFE_PATHS
        # The estimate of the paths is rough, so allow three times as many, of four rolls each.
        if self._paths <= few and not self._chooses:
            try:
                if (found := (yield from self._enumerated(3 * few, 12 * few))).left_out is None:
                    return found, ""
            except (LimitExceeded, CannotMerge):
                pass
        why = ""
        for method in (self._merged, self._enumerated_in_full):
            try:
                found = yield from method()
                if (found.left_out or 0) < MOST_LEFT_OUT:
                    return found, ""
                why = (
                    why or "too much of its chance is in very long plays. Cap its rounds or rerolls"
                )
            except CannotMerge as doubt:
                why = why or f"its states can't be merged, since {doubt}"
            except LimitExceeded as many:
                why = why or many.why or "it has too many states. Keep less from round to round"
        return None, why

    def _merged(self) -> Task[Findings]:
        if self._judge.outside.unsure:
            raise CannotMerge(self._judge.outside.unsure)
        self._work, self._doing = Work(), "merging its states"
        yield None  # Loading numpy can be slow, and whoever waits may want a rough figure first.
        try:
            return (yield from self._merging())
        except RuleFailed as fault:
            self._reproduce(fault)
            raise CannotMerge("it seems to catch an error that Python raises") from None
        except Exception as error:
            if isinstance(error, InputError | InvalidRule) or error is self._judge.error:
                self._judge.last = (
                    self.last if error is self._judge.error else ScriptedDice(Random())
                )
                raise
            # The rule isn't to blame for this, and the other ways may still give its odds.
            raise CannotMerge(f"the workbook met a {type(error).__name__} in it") from error

    def _merging(self) -> Task[Findings]:
        # Imported here, since these load numpy, which most rules never need.
        from rules_lib._engine.compiler.building import Profile
        from rules_lib._engine.compiler.operations import Runtime
        from rules_lib._engine.merging import Merging

        judge, tracks = self._judge, True
        kept = self._cache.take(judge.outside)
        while True:
            runtime, profile = kept or (Runtime(judge.outside, self._work), Profile())
            runtime.work, runtime.watched, profile.tracks = self._work, self._watched, tracks
            runtime.dice.rounds = None if tracks else []
            if self._watched:
                runtime.codes.keep(self._watched)
            merging = Merging(self._function, self._inputs, self._read, runtime, profile, judge)
            try:
                found = yield from merging.odds(self._trials, self._compile_budget())
            except OutsideChanged:
                judge.outside.has_changed()
                kept = None
                continue
            except (LimitExceeded, CannotMerge):
                if not (tracks and "track" in judge.outside.names):
                    raise
                # Tracking keeps more in each state, so try without it, and sample the rounds.
                self._work, tracks, kept = Work(), False, None
                continue
            if tracks:
                self._cache.give_back(runtime, profile)
            else:
                sample = yield from self._sampled(0, "", found.strategy)
                found.rounds, found.rounds_sample = sample.rounds, sample.sample
            return found

    def _compile_budget(self) -> float:
        """The work to allow for compiling, about what enumerating every path would cost."""
        walking = self._paths * PATH_WORK if not self._chooses else math.inf
        return min(max(LEAST_COMPILE_WORK, walking), self._work.most / 3)

    def _reproduce(self, fault: RuleFailed) -> None:
        """Plays the real function with the dice that failed, so that the error is Python's own."""
        self._judge.outside.restore()
        self._judge.play(fault.script)

    def _enumerated_in_full(self) -> Task[Findings]:
        if self._paths > 20 * limits.MOST_PATHS:
            raise LimitExceeded
        return self._enumerated(limits.MOST_PATHS, 12 * limits.MOST_PATHS)

    def _enumerated(self, most_plays: int, most_rolls: int) -> Task[Findings]:
        judge, dice, found, plays = self._judge, PathDice(ways_of), Findings(), list[Play]()
        self._work, self._doing, rolls = Work(), "playing every path", 0

        def once() -> tuple[Hashable, Any]:
            dice.rounds = []
            try:
                result = self._read(self._function(_FreshDice(dice), **self._inputs))
            finally:
                side_effects = judge.outside.after_a_play()
            return result, side_effects

        try:
            for ending, chance, script in dice.walk(once):
                if ending is LEFT_OUT:
                    found.left_out = (found.left_out or 0) + chance
                else:
                    found.weights[ending[0]] += chance
                    found.rounds.add_play(dice.rounds or (), chance)
                    plays.append(Play(ending[0], script, ending[1]))
                rolls += len(script)
                if len(plays) > most_plays or rolls > most_rolls:
                    raise LimitExceeded
                if self._work.spend(500):
                    yield None
        except RuleFailed as fault:
            self._reproduce(fault)
            raise InvalidRule(NOT_REPEATABLE) from None
        for play in plays:
            judge.note(play)
        found.notes = dice.notes | (self._watched.notes() if self._watched else set())
        return found

    def _sampled(self, plays: int, why: str, strategy: Any = None) -> Task[Findings]:
        judge, found = self._judge, Findings(why_sampled=why, rolls=self._rolls)
        if self._chooses and not strategy:
            judge.last = ScriptedDice(judge.random)  # No dice are to blame.
            raise _no_best_play(why)
        inputs, judge.inputs, judge.random = judge.inputs, self._inputs, Random(1)
        judge.strategy, self._work.most = strategy, sys.maxsize
        for play in self._sampling(
            judge, found, plays or SAMPLE, plays or LEAST_SAMPLE, MOST_SAMPLED_ROLLS
        ):
            if play.side_effects or found.sample < 100:
                judge.note(play)
            if found.sample > self._so_far.sample:
                self._so_far = found
            if self._work.spend(300 * len(play.script)):
                self._doing = f"a sample of {found.sample:,} plays so far"
                yield None
        judge.inputs, judge.strategy = inputs, None
        found.notes |= self._watched.notes() if self._watched else set()
        return found

    def _sampling(
        self, judge: Judge, found: Findings, most: int, least: int, most_rolls: int
    ) -> Generator[Play]:
        rolled = 0
        while found.sample < (most if rolled < most_rolls else least):
            play = judge.play()
            if judge.last.has_chosen and not judge.strategy:
                raise _no_best_play(found.why_sampled)
            found.weights[play.result] += 1
            found.rounds.add_play(judge.last.rounds, 1)
            if LIBRARY_DICE not in found.notes and judge.last.used_the_library:
                found.notes.add(LIBRARY_DICE)
            rolled += len(play.script) * (LIBRARY_ROLL if LIBRARY_DICE in found.notes else 1)
            found.sample = found.rounds_sample = found.sample + 1
            yield play


def _no_best_play(why: str) -> Exception:
    if not why:
        return bad_choice("best play can't be sampled. Leave out the number of plays.")
    return bad_choice(f"best play must be exact, and can't be here, because {why}.")


class _FreshDice:
    """A new object for each play, so that a cached helper can't mistake one play for another."""

    def __init__(self, dice: PathDice) -> None:
        self.roll, self.pool, self.pick = dice.roll, dice.pool, dice.pick
        self.draw, self.track, self.choose = dice.draw, dice.track, dice.choose
