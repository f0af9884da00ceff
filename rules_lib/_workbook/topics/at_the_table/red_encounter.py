"""A RED pursuit, played to its end thousands of times. The only question whose odds are sampled."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Annotated, ClassVar

from rules_lib import red
from rules_lib._common.arguments import whole
from rules_lib._common.fields import Choice, Rows, Whole
from rules_lib._common.phrases import Estimate, capital, count, listing, number, percent
from rules_lib._workbook.answers import DataTable, Distribution, Working
from rules_lib._workbook.answers.job import Job, Progress
from rules_lib._workbook.answers.question import Fight, PursuitQuestion
from rules_lib._workbook.answers.working import PursuitWorking
from rules_lib._workbook.display import charts as c
from rules_lib._workbook.inputs import left_out
from rules_lib._workbook.scenes.play import MOST_ON_STAGE, MOST_STEPS, play
from rules_lib._workbook.scenes.red import ACTIONS, RedStep
from rules_lib._workbook.scenes.red.casting import set_stage
from rules_lib._workbook.scenes.red.plans import (
    WINS,
    Ending,
    busy_driving,
    check_sides,
    check_targets,
    plan_of,
    who_lets_go,
    whom_they_fire_at,
)
from rules_lib._workbook.scenes.red.pursuit import Pursuit
from rules_lib._workbook.scenes.red.sheets import (
    AIMS,
    NEW_PERSON,
    Character,
)
from rules_lib._workbook.scenes.red.stage import Stage
from rules_lib._workbook.scenes.red.turns import everything, on_the_line
from rules_lib._workbook.topics.at_the_table.red_scene import (
    EscapeM,
    RedScene,
    Rounds,
    Vehicles,
    rounds_left,
)
from rules_lib.dice.rule import Step, step
from rules_lib.errors import InputError
from rules_lib.red.statements import assumed, core, written

ENDINGS: dict[Ending, tuple[str, str]] = {
    "escaped": ("The quarry escapes", c.GREEN),
    "beaten": ("The pursuers are beaten", c.SKY),
    "caught": ("The quarry is caught", c.RED),
    "undecided": ("Undecided", c.GREY),
}
BATCH = 20
Fights = Annotated[int, Whole("Fights", 1, 100_000, slider=(500, 10_000), step=500)]


class Fighter(Character):
    aims_at: Annotated[str, Choice("Aims at", AIMS)] = "nothing"


class Tally:
    """Counts of how the fights so far ended, whose size doesn't grow with the number of fights."""

    def __init__(self, start: Stage) -> None:
        self.pieces, self.fights = everything(start), 0
        self.ends: Counter[tuple[Ending, int]] = Counter()
        self.first: dict[Ending, int] = {}
        self._losses: list[Counter[int]] = [Counter() for _ in self.pieces]

    def add(self, ending: Ending, pursuit: Pursuit) -> None:
        self.fights += 1
        self.ends[ending, pursuit.rounds] += 1
        self.first.setdefault(ending, self.fights)
        for was, now, losses in zip(
            self.pieces, everything(pursuit.stage), self._losses, strict=True
        ):
            losses[was.hp - now.hp] += 1

    def share(self, fights: int) -> Estimate:
        return Estimate.of_chance(fights / self.fights, self.fights)

    def odds(self, label: str, counts: Counter[int]) -> Distribution:
        return Distribution(label, counts, plays=self.fights)

    def fates(self) -> list[tuple[str, Estimate, float]]:
        """Return each vehicle's and person's name, chance to go down, and average HP lost."""
        return [
            (
                piece.name,
                self.share(sum(n for lost, n in losses.items() if red.is_down(piece.hp - lost))),
                self.odds("HP lost", losses).mean,
            )
            for piece, losses in zip(self.pieces, self._losses, strict=True)
        ]


def _chart(
    ends: dict[tuple[Ending, int], Estimate], fates: Sequence[tuple[str, Estimate, float]]
) -> c.Spec:
    traces, stacked = [], dict.fromkeys((when for _, when in ends), 0.0)
    for ending, (label, color) in ENDINGS.items():
        shares = {when: share for (kind, when), share in ends.items() if kind == ending}
        base = [stacked[when] for when in shares]
        bars = c.chance_bars(label, [*shares], [*shares.values()], color, base=base)
        traces.append(bars | {"textposition": "none"})
        stacked |= {when: stacked[when] + share for when, share in shares.items()}
    names, down, _ = zip(*fates, strict=True)
    words = [f"{percent(p)},<br>losing {number(float(lost), 0)} HP" for _, p, lost in fates]
    below: c.Spec = {"xaxis": "x2", "yaxis": "y2"}
    traces.append(c.bars("", range(len(names)), [*map(float, down)], words, c.PINK, True, **below))
    rows = 30 * len(names)
    return c.figure(
        traces,
        height=300 + rows,
        xaxis=c.count_axis("Round in which it ends", min(stacked), max(max(stacked), 5)),
        yaxis=c.chance_axis(top=max(stacked.values()), domain=[(rows + 55) / (rows + 215), 1]),
        xaxis2=c.chance_axis(
            "Goes down, and average damage", 1.5, anchor="y2", tickvals=[0, 0.5, 1]
        ),
        yaxis2=c.row_axis(
            "",
            [f"{c.text(name[:20])} " for name in names],
            domain=[0, rows / (rows + 215)],
            anchor="x2",
        ),
    )


def _firing(stage: Stage) -> list[Step]:
    aims = " ".join(whom_they_fire_at(stage))
    return [step(aims, assumed.PLANS)] if aims else []


def _not_firing(stage: Stage) -> list[Step]:
    """Name whoever isn't firing, and why. All are armed, so a reader expects them all to fire."""
    reasons: dict[str, list[str]] = {}
    for person in stage.people:
        if person.out or red.is_down(person.hp):
            why = "out of the fight"
        elif person.clinging:
            why = "clinging on"
        elif person.ride and person.ride.wrecked:
            why = "in a wreck"
        elif person.side not in WINS:
            why = "on foot, and on no side"
        elif person.sheet.aims_at == "nothing":
            why = "set to aim at nothing"
        elif busy_driving(person, stage.rules):
            why = "the Action goes on driving checks"
        else:
            continue
        reasons.setdefault(why, []).append(person.name)
    who = "; ".join(f"{listing(names)} ({why})" for why, names in reasons.items())
    return [step(f"Not firing: {who}.", assumed.PLANS)] if who else []


def _verdict(wins: dict[str, Estimate], odds: dict[Ending, Estimate], stage: Stage) -> str:
    """Say how often each side wins, the likelier first, and then how the quarry does it."""
    names = {side: listing(p.name for p in on_the_line(stage) if p.side == side) for side in WINS}
    quarry = f"the quarry ({names['quarry']}) wins {percent(wins['quarry'])}"
    pursuers = f"the pursuers ({names['pursuers']}) win {percent(wins['pursuers'])}"
    first, second = (pursuers, quarry) if wins["pursuers"] > wins["quarry"] else (quarry, pursuers)
    parts = [f"{capital(first)} of the time, and {second}."]
    ways = {"escaped": "escapes", "beaten": "beats its pursuers"}
    if won := [(ways[ending], odds[ending]) for ending in WINS["quarry"] if odds[ending]]:
        each = listing(f"{how} {percent(chance)}" for how, chance in won)
        parts.append(f"The quarry {each}." if won[1:] else f"When the quarry wins, it {won[0][0]}.")
    if odds["undecided"]:
        parts.append(f"Undecided: {percent(odds['undecided'])}.")
    return " ".join(parts)


class RedEncounter(PursuitQuestion):
    question = "red-encounter"
    heading = "Will they get away?"
    game = "RED"
    dials = ("vehicles.0.sp", "people.0.skill", "escape_m")
    example: ClassVar = {
        "vehicles": [
            {"name": "Getaway", "vehicle": "high-performance-groundcar", "driver": "Jolt"}
            | {"position_m": 20},
            {"name": "Cruiser", "vehicle": "compact-groundcar", "driver": "Sarge"},
        ],
        "people": [
            {"name": "Jolt", "aboard": "Getaway", "ref": 5, "skill": 1, "sp": 7},
            {"name": "Sarge", "aboard": "Cruiser", "ref": 6, "skill": 5, "sp": 7},
            {"name": "Gunner", "aboard": "Cruiser", "ref": 6, "weapon": "assault-rifle"}
            | {"base": 14, "aims_at": "vehicle"},
        ],
    }

    vehicles: Vehicles
    people: Annotated[
        tuple[Fighter, ...], Rows("People", Fighter, "person", MOST_ON_STAGE, start=NEW_PERSON)
    ]
    escape_m: EscapeM = 200
    rounds: Rounds = 20
    fights: Fights = 2000
    steps: Annotated[
        tuple[RedStep, ...], Rows("Steps already played", RedStep, "step", MOST_STEPS)
    ] = ()

    def _start(self, rules: red.Rules) -> Stage:
        stage = set_stage(self.vehicles, self.people, rules)
        for _ in play(stage, ACTIONS, self.steps, None):
            pass
        check_sides(stage)
        if self.steps:
            return stage
        check_targets(stage)
        for index, person in enumerate(stage.people):
            if person.side not in WINS and person.sheet.aims_at != "nothing":
                problem = "someone on foot is on no side. Give them one, or aim at nothing."
                raise InputError(f"people.{index}.aims_at", problem)
        return stage

    def _pursuit(self, start: Stage) -> Pursuit:
        return Pursuit(start, self.escape_m, rounds_left(self.rounds, start))

    def fight(self, rules: red.Rules, number: int) -> Fight:
        pursuit = self._pursuit(self._start(rules))
        ending = pursuit.play(whole("fight", number, 1, self.fights))
        inputs = {name: getattr(self, name) for name in ("vehicles", *RedScene.limits)}
        inputs["people"] = [dict(person) for person in self.people]
        inputs["steps"] = [*self.steps, *pursuit.played()]
        how = {
            "escaped": f"the quarry escapes, with a lead of more than {self.escape_m:,} m",
            "beaten": "the pursuers are beaten, as none has a vehicle and someone to drive it",
            "caught": "the quarry is caught, as it has no vehicle with someone to drive it",
            "undecided": "time is up, and it is undecided",
        }
        words = f"As simulated, this fight ends in round {pursuit.rounds}: {how[ending]}."
        return Fight(RedScene, inputs, words)

    def left_out(self, rules: red.Rules) -> list[str]:
        return ["maneuvers, terrain and the publisher's chase rules", *left_out.of_a_fight(rules)]

    def working(self, rules: red.Rules) -> Job[Working]:
        start = self._start(rules)
        pursuit, tally = self._pursuit(start), Tally(start)
        so_far = partial(self._summed_up, tally, start)
        for fight in range(1, self.fights + 1):
            tally.add(pursuit.play(fight), pursuit)
            if fight % BATCH == 0:
                yield Progress(fight / self.fights, f"{fight:,} of {self.fights:,} fights.", so_far)
        return so_far()

    def _summed_up(self, tally: Tally, start: Stage) -> Working:
        endings, rounds = Counter[Ending](), Counter[int]()
        for (ending, when), fights in tally.ends.items():
            endings[ending] += fights
            rounds[when] += fights
        odds = {ending: tally.share(endings[ending]) for ending in ENDINGS}
        ends = {key: tally.share(fights) for key, fights in sorted(tally.ends.items())}
        fates, lengths = tally.fates(), tally.odds("Rounds", rounds)
        _, down, lost = zip(*fates, strict=True)
        vehicles = len(start.rides)
        wins = {side: tally.share(sum(map(endings.__getitem__, WINS[side]))) for side in WINS}
        sample = (
            f"These odds are sampled, from {count(tally.fights, 'fight')} played by fixed plans. "
            "Each ± or range is a 95% margin."
        )
        caveats = [*_firing(start), *_not_firing(start)]
        caveats.append(step(sample, assumed.PLANS, assumed.STAND_IN_GM))
        if self.steps:
            caveats.insert(0, Step(f"From where a scene stands. {start.headline()}", ()))
        caveats += [step(words, core.TWO_HANDS) for words in who_lets_go(start)]
        return PursuitWorking(
            f"{_verdict(wins, odds, start)} A fight averages {count(lengths.mean, 'round')}.",
            {
                **{f"p_{ending}": (ENDINGS[ending][0], p) for ending, p in odds.items()},
                "mean_rounds": ("Rounds, on average", lengths.mean),
                "margin": ("The widest 95% margin", max(p.margin for p in odds.values())),
                "p_wrecked_each": ("Each vehicle is wrecked", down[:vehicles]),
                "p_down_each": ("Each person goes down", down[vehicles:]),
                "mean_vehicle_damage": ("Each vehicle's average damage", lost[:vehicles]),
                "mean_people_damage": ("Each person's average damage", lost[vehicles:]),
                "p_quarry_wins": ("The quarry wins, either way", wins["quarry"]),
            },
            self._steps(start),
            DataTable(
                ["What happens", ("Chance", percent), "Average HP lost"],
                [(f"{ENDINGS[kind][0]}, round {when}", p, None) for (kind, when), p in ends.items()]
                + [(f"{name} goes down", p, hp) for name, p, hp in fates],
            ),
            lambda _: _chart(ends, fates),
            caveats,
            [
                *RedScene.relies_on,
                core.INITIATIVE_TIES,
                core.TWO_HANDS,
                core.BLAST,
                assumed.UNAIMED_MELEE,
            ],
            distribution=lengths,
            exact=False,
            fights={ENDINGS[ending][0]: fight for ending, fight in tally.first.items()},
        )

    def _steps(self, start: Stage) -> list[Step]:
        steps = [
            step(f"{ride.name}: {ride.side}, with the plan to {plan_of(ride)}.", assumed.PLANS)
            for ride in start.rides
        ]
        steps += [
            step(f"{person.name} aims at {AIMS[person.sheet.aims_at].lower()}.", assumed.PLANS)
            for person in start.people
        ]
        text = (
            f"The quarry escapes at more than {self.escape_m:,} m. After "
            f"{count(rounds_left(self.rounds, start), 'round')}, a fight is undecided."
        )
        return [*steps, step(text, assumed.STAND_IN_GM, assumed.ONE_LINE, written.RUNNING)]
