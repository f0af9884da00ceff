"""The moves of whoever must choose in a RED scene, ranked by their side's chance of winning."""

import math
import re
from copy import deepcopy
from functools import partial
from itertools import accumulate
from textwrap import wrap

from rules_lib import red
from rules_lib._common.phrases import Estimate, count, listing, percent
from rules_lib._common.record import Record
from rules_lib._workbook.answers.answer import Answer
from rules_lib._workbook.answers.job import Job, Progress, finish
from rules_lib._workbook.display import charts as c
from rules_lib._workbook.display.data_table import DataTable
from rules_lib._workbook.scenes.red.options import Option, options, played_out
from rules_lib._workbook.scenes.red.plans import (
    WINS,
    check_sides,
    in_the_fight,
    who_lets_go,
    whom_they_fire_at,
)
from rules_lib._workbook.scenes.red.pursuit import Pursuit
from rules_lib._workbook.scenes.red.stage import Person, Stage
from rules_lib._workbook.studies.race import Candidate, Race
from rules_lib._workbook.studies.study import Study
from rules_lib._workbook.topics.at_the_table.red_encounter import Fights
from rules_lib._workbook.topics.at_the_table.red_scene import EscapeM, RedScene, Rounds, rounds_left
from rules_lib.errors import InputError

TURNS_A_FIGHT = 90
"""The search's budget, in turns played for each of `fights`, however many moves there are."""
CHARTED, CHART_LETTERS = 8, 38
HARDLY_MATTERS = 0.05
HARMLESS_SKIDS = "Here a skid hits nothing (assumed). Your GM may be less kind."


class Limits(Record):
    escape_m: EscapeM
    rounds: Rounds
    fights: Fights


def can_advise(stage: object) -> bool:
    return isinstance(stage, Stage) and bool(stage.prompt or "shoot" in stage.offered())


def _chooser(stage: Stage) -> Person:
    return (stage.prompt and stage.prompt.person) or stage.actor


def _check_there_is_a_fight(stage: Stage) -> None:
    check_sides(stage)
    if not stage.prompt and red.is_down(stage.actor.hp):
        problem = f"{stage.actor.name} is below 1 HP, which a simulation counts as out."
        raise InputError("", f"{problem} The GM can take them out, or set their HP.")
    for side in WINS:
        if all(piece.side != side for piece in in_the_fight(stage)):
            problem = f"This pursuit is over: nobody is left in it on the side of the {side}."
            raise InputError("", f"{problem} Anyone who gets out of a wreck fights on, on foot.")


def _too_close(candidate: Candidate[Option], best: Candidate[Option]) -> bool:
    """Return whether the best move fails a paired test against this one, at 95%.

    Both had the same dice, so only the fights in which they differ are counted.
    """
    ahead, behind = candidate.against(best)
    if not behind:
        return True
    share = Estimate.of_chance(behind / (ahead + behind), ahead + behind)
    return share - share.margin <= 0.5


class BestMove(Study):
    """The moves of whoever must choose, best first, as `best_move` gives them.

    Making one checks the scene, and `work` then plays its fights.

    Attributes:
        chances: The chance that the chooser's side wins after each move, by the move's label.
        moves: Each move by its label. `moves[label].steps` are its steps in a scene.
        too_close: The moves that the best doesn't beat, at 95%, in the fights where they differ.
        margin: The most by which any move tried may be better than the first. It holds at 99% for
            each move by itself.
    """

    chances: dict[str, Estimate]
    moves: dict[str, Option]
    too_close: list[str]
    margin: float

    def __init__(
        self,
        answer: Answer,
        escape_m: int | None = None,
        rounds: int | None = None,
        fights: int = 1000,
    ) -> None:
        scene, stage = answer.asked, answer.scene and answer.scene.stage
        if not isinstance(scene, RedScene) or not isinstance(stage, Stage):
            raise InputError("", "The best move is for a RED scene. This answer isn't one.")
        if not can_advise(stage):
            raise InputError("", f"There is no move to choose yet. {stage.headline()}")
        self.answer, self._stage = answer, deepcopy(stage)
        self._limits = Limits.read(
            {
                "escape_m": scene.escape_m if escape_m is None else escape_m,
                "rounds": rounds_left(scene.rounds, stage) if rounds is None else rounds,
                "fights": fights,
            }
        )
        self._chooser = _chooser(self._stage)
        self.chooser_without_side = self._chooser.name if self._chooser.side not in WINS else ""
        """The name of whoever chooses, if they had no side and were counted as a pursuer."""
        if self.chooser_without_side:
            self._chooser.side_on_foot = "pursuers"
        _check_there_is_a_fight(self._stage)
        self._pursuit = Pursuit(self._stage, self._limits.escape_m, self._limits.rounds)

    @property
    def turns_played(self) -> int:
        return self._pursuit.turns

    def _wins(self, option: Option, fight: int) -> bool:
        return self._pursuit.play_after(fight, option.steps) in WINS[self._chooser.side]

    def work(self) -> Job["BestMove"]:
        found = []
        for option in options(self._stage):
            found.append(option)
            yield Progress(0, "Finding the moves.")
        race = Race(found, self._wins, self._limits.fights)
        budget, words = TURNS_A_FIGHT * self._limits.fights, f"Trying {count(len(found), 'move')}."
        standing: tuple[list[Candidate[Option]], float] | None = None
        for readable in race.run(lambda: self.turns_played / budget):
            if readable:
                standing = [Candidate(r.entry, r.fights, r.won) for r in race.ranked], race.margin
            so_far = standing and partial(self._ranked, *standing)
            yield Progress(min(self.turns_played / budget, 1), words, so_far)
        return self._ranked(race.ranked, race.margin)

    def _ranked(self, ranked: list[Candidate[Option]], margin: float) -> "BestMove":
        best, *rest = ranked
        self.moves = {candidate.entry.label: candidate.entry for candidate in ranked}
        self.chances = {candidate.entry.label: candidate.chance for candidate in ranked}
        self.too_close = [
            candidate.entry.label for candidate in rest if _too_close(candidate, best)
        ]
        self.margin = math.ceil(margin * 100 - 1e-9) / 100
        alike = bool(rest) and all(candidate.against(best) == (0, 0) for candidate in rest)
        self.verdict, self.how_sure = self._verdict(alike), self._how_sure(best.fights)
        self.sentence = f"{self.verdict} {self.how_sure}"
        verdicts = {best.entry.label: "best", **dict.fromkeys(self.too_close, "too close to call")}
        self.table = DataTable(
            ["Move", ("Their side wins", percent), "Verdict"],
            [
                (label, p, "no difference" if alike else verdicts.get(label, "worse"))
                for label, p in self.chances.items()
            ],
        )
        return self

    def _verdict(self, alike: bool) -> str:
        (best, p), *rest = self.chances.items()
        name, chance, prompt = self._chooser.name, percent(p), self._stage.prompt
        if prompt and prompt.kind == "skid":
            call = "A skid is the GM's call, and no player's move."
            return f"{call} If it hits nothing and gains no ground, {name}'s side wins {chance}."
        if not rest:
            return f"{name}'s only move is “{best}”: their side wins {chance}."
        if self.margin <= HARDLY_MATTERS:
            if alike:
                return f"No choice of {name}'s changed any fight. Their side wins {chance}."
            if len(self.too_close) == len(rest) > 1:
                return f"It hardly matters what {name} does. Their side wins about {chance}."
        if len(self.too_close) == len(rest) > 1:
            return f"No move of {name}'s stands out. With “{best}”, their side wins {chance}."
        return f"{name}'s best move is “{best}”: their side wins {chance}."

    def _how_sure(self, fights: int) -> str:
        words = []
        if 0 < len(self.too_close) <= 2:
            words.append(f"Too close to call: {listing(f'“{m}”' for m in self.too_close)}.")
        elif self.too_close:
            words.append(f"Too close to call: {len(self.too_close):,} other moves.")
        if len(self.chances) > 1:
            points = count(round(self.margin * 100), "point")
            words.append(f"Of {len(self.chances):,} moves, none is better by more than {points}.")
        words.append(f"Sampled from up to {count(fights, 'fight')} each, on assumed plans.")
        return " ".join(words)

    @property
    def assumptions(self) -> list[str]:
        """What the figures take for granted, in this scene."""
        stage, limits = self._stage, self._limits
        sides = "; ".join(f"{ride.name}: {ride.side}" for ride in stage.rides)
        idle = [p.name for p in stage.people if p.side not in WINS and not p.out]
        return [
            *(
                [f"{self.chooser_without_side} has no side, and is counted as a pursuer."]
                * bool(self.chooser_without_side)
            ),
            f"{sides}. The quarry escapes at more than {limits.escape_m:,} m, and has "
            f"{count(limits.rounds, 'round')} to do it.",
            "After this move, all follow their plans (assumed).",
            *whom_they_fire_at(stage),
            *self._letting_go(),
            *([f"On no side, and so left out: {listing(idle)}."] * bool(idle)),
        ]

    def _letting_go(self) -> list[str]:
        """Warn of drivers who fire two-handed, since their skids are assumed to hit nothing."""
        label, best = next(iter(self.moves.items()))
        now = who_lets_go(self._stage)
        later = who_lets_go(played_out(self._stage, best))
        warnings = now + [f"After “{label}”, {words}" for words in later if words not in now]
        return [*warnings, HARMLESS_SKIDS] if warnings else []

    def chart(self) -> c.Spec:
        """Draw a bar for each move. Its label goes above it, to have a phone's whole width."""
        labels = list(self.chances)[:CHARTED]
        colors = [c.BLUE if n == 0 or x in self.too_close else c.GREY for n, x in enumerate(labels)]
        lines = [wrap(re.sub(r"(?<=\d) m\b", "\xa0m", label), CHART_LETTERS) for label in labels]
        places = list(accumulate(len(words) + 1.6 for words in lines))
        above = {"xanchor": "left", "yanchor": "bottom", "align": "left"}
        chances = [self.chances[label] for label in labels]
        return c.figure(
            [c.chance_bars("", places, chances, colors, sideways=True)],
            round(70 + 17 * places[-1]),
            margin=c.NARROW_MARGINS,
            xaxis=c.chance_axis("Their side wins", 1.3, tickvals=[0, 0.5, 1], showgrid=False),
            yaxis={"range": [places[-1] + 1, 0], "visible": False},
            annotations=[
                c.note("<br>".join(map(c.text, words)), 0, place - 0.4, **above)
                for words, place in zip(lines, places, strict=True)
            ],
        )


def best_move(
    scene: Answer, *, escape_m: int | None = None, rounds: int | None = None, fights: int = 1000
) -> BestMove:
    """Rank the moves of whoever must choose in a RED scene, by their side's chance to win.

    Each move is played, and then everyone follows their plan, which is assumed. The odds are
    sampled. Every move gets the same dice, and more fights go only to the moves that might still
    beat the leader, so a clear loser's figure stays rough.

    Args:
        scene: The answer to a "red-scene", at any point after Initiative is rolled.
        escape_m: The lead, in metres, past which the quarry has escaped. It defaults to the
            scene's.
        rounds: How many rounds are left before a fight is undecided, counting the one in progress.
            It defaults to what is left of the scene's.
        fights: The most fights that any one move gets. It also limits the whole search, to about 90
            turns played for each.

    Returns:
        A `BestMove`, which has `sentence`, `table`, `chances`, `moves`, `too_close`, `margin` and
        `assumptions`.

    >>> from rules_lib import ask
    >>> vehicles = [
    ...     {"name": "Bike", "vehicle": "roadbike", "driver": "Jolt", "position_m": 20},
    ...     {"name": "Car", "vehicle": "compact-groundcar", "driver": "Sarge", "plan": "hold"},
    ... ]
    >>> people = [
    ...     {"name": "Jolt", "aboard": "Bike", "ref": 7, "skill": 6},
    ...     {"name": "Sarge", "aboard": "Car", "ref": 6, "skill": 5},
    ... ]
    >>> steps = [{"action": "roll-initiative", "dice": [2, 9]}]
    >>> scene = ask("red-scene", vehicles=vehicles, people=people, steps=steps)
    >>> next(iter(best_move(scene, fights=50).chances))
    'Ram Bike (20 m ahead), then attack Bike from 0 m, if you still can'
    """
    return finish(BestMove(scene, escape_m, rounds, fights).work())
