"""A RED scene played to its end by plans, with the scene's own actions.

A plan only chooses steps. Whatever a rule forbids, the scene refuses, and the plan goes on without.
"""

from collections.abc import Hashable, Sequence
from copy import deepcopy
from functools import lru_cache, partial
from typing import Any

from rules_lib import red
from rules_lib._workbook.scenes.red import ACTIONS, RedStep
from rules_lib._workbook.scenes.red.keyed_dice import KeyedDice
from rules_lib._workbook.scenes.red.plans import (
    WINS,
    Ending,
    Piece,
    chosen_target,
    in_the_fight,
    plan_of,
)
from rules_lib._workbook.scenes.red.stage import Person, Ride, Stage
from rules_lib._workbook.scenes.red.turns import everything
from rules_lib.dice.throws import Dice
from rules_lib.errors import InputError
from rules_lib.red.formulas import BadFormula

USUAL_ANSWERS = {"skid": "gm-steer", "run-down": "dodge", "grab": "stay-put"}
TURNS_TO_SET_UP = 3
"""The cost, in turns, of copying the stage for a fight and looking it up in the cache."""


@lru_cache(maxsize=4096)
def _step(action: str, **details: Any) -> RedStep:
    return RedStep.model_construct(action=action, **details)


@lru_cache(maxsize=256)
def _shot(target: str, weak_spot: bool, autofire: bool) -> RedStep:
    return _step("shoot", target=target, weak_spot=weak_spot, autofire=autofire)


_END_TURN = _step("end-turn")


def try_step(stage: Stage, move: RedStep, dice: Dice) -> bool:
    """Play one step, and return whether the scene allowed it. A broken formula still raises."""
    try:
        ACTIONS[move.action].do(stage, move, dice)
    except BadFormula:
        raise
    except InputError:
        return False
    return True


def _dodging_helps(attack: red.Attack, dodge_base: int, rules: red.Rules) -> bool:
    return red.person_hit_chance(attack, dodge_base, rules) < red.hit_chance(attack, rules)


class Pursuit:
    """Plays numbered fights from one moment of a scene. One number always gives the same fight."""

    def __init__(self, start: Stage, escape_m: int, rounds: int) -> None:
        self._start, self._escape_m = start, escape_m
        self._last_round = max(start.round, 1) + rounds - 1
        self._plans = {ride.name: plan_of(ride) for ride in start.rides}
        self._chosen = {
            person.name: everything(start).index(target)
            for person in start.people
            if (target := chosen_target(start, person))
        }
        self._sides_on_foot = WINS.keys() - {
            r.side for r in in_the_fight(start) if isinstance(r, Ride)
        }
        self._dice = KeyedDice()
        self._dodges = lru_cache(4096)(partial(_dodging_helps, rules=start.rules))
        self._endings: dict[Hashable, dict[int, Ending]] = {}
        self.stage = start
        self.steps: list[tuple[RedStep, int]] = []
        """The last fight's steps, each with the number of rolls made by its end."""
        self.rounds = 0
        self.turns = 0
        """The turns played in all fights, which measures work alike on any machine."""

    def played(self) -> list[RedStep]:
        """Return the last fight as the steps of a scene, each with its dice."""
        starts = [0, *(end for _, end in self.steps)]
        return [
            move.model_copy(update={"dice": tuple(self._dice.rolled[start:end]) or None})
            for (move, end), start in zip(self.steps, starts, strict=False)
        ]

    def play(self, fight: int) -> Ending:
        return self._begin(fight) or self._play_on(fight)

    def play_after(self, fight: int, first: Sequence[RedStep]) -> Ending:
        """Play a fight that starts with the steps `first`, after which all follow their plans.

        `first` is the rest of this turn, or the answer to a prompt. Many moves lead to the same
        state, as misses do, so the ending from each state is cached.
        """
        self._set_up(fight)
        stage = self.stage
        answers, place = bool(stage.prompt), stage.people.index(stage.actor)
        for move in first:
            # An attack gets the same dice whether it comes before a ram or after it.
            self._dice.turn_to(fight, stage.round, place, move.action == "shoot")
            self._do(move)
            self._answer_prompts()
        if ending := self._check_for_ending() or (None if answers else self._end_turn()):
            return ending
        endings = self._endings.setdefault(stage.fingerprint(), {})
        if fight not in endings:
            endings[fight] = self._play_on(fight)
        return endings[fight]

    def _set_up(self, fight: int) -> None:
        stage = self.stage = deepcopy(self._start)
        stage.narrated = False
        self.steps, self._dice.rolled, self.rounds = [], [], stage.round
        self.turns += TURNS_TO_SET_UP
        self._dice.turn_to(fight)

    def _begin(self, fight: int) -> Ending | None:
        self._set_up(fight)
        self._answer_prompts()
        ending = self._check_for_ending()
        if self.stage.waiting and not ending:
            self._do(_step("roll-initiative"))
        return ending

    def _play_on(self, fight: int) -> Ending:
        stage, ending = self.stage, None
        places = {person: place for place, person in enumerate(stage.people)}
        while not ending:
            self.rounds, actor = stage.round, stage.actor
            if stage.prompt:
                self._answer_prompts()
            if (actor.ride or actor) in self._enemies and not (actor.out or actor.clinging):
                self._dice.turn_to(fight, stage.round, places[actor])
                ending = self._act(actor)
            ending = ending or self._end_turn()
        return ending

    def _end_turn(self) -> Ending | None:
        self.turns += 1
        if not self._do(_END_TURN):  # A driver whose plan is over still owes the check.
            self._do(_step("drive"))
            self._answer_prompts()
            ended = self._do(_END_TURN)
            assert ended
        return self._round_ends() if self.stage.round > self.rounds else None

    def _do(self, move: RedStep) -> bool:
        """Play and record one step, if the scene allows it."""
        if allowed := try_step(self.stage, move, self._dice):
            self.steps.append((move, len(self._dice.rolled)))
        return allowed

    def _answer_prompts(self) -> None:
        while prompt := self.stage.prompt:
            if prompt.attack and prompt.person:
                dodges = self._dodges(prompt.attack, prompt.person.dodge)
                answered = self._do(_step("dodge-shot" if dodges else "sit-still"))
            else:
                answered = self._do(_step(USUAL_ANSWERS[prompt.kind]))
            assert answered

    def _check_for_ending(self) -> Ending | None:
        """Take out whoever is down, update each side's enemies, and return any ending."""
        stage, crewed, on_foot = self.stage, set(), []
        for person in stage.people:
            if red.is_down(person.hp) and not person.out:
                self._do(_step("take-out", target=person.name))
            elif not (person.out or person.clinging):
                crewed.add(person.ride)
                if not person.ride and person.side in WINS:
                    on_foot.append(person)
        left: list[Piece] = [ride for ride in stage.rides if ride in crewed and not ride.wrecked]
        if self._sides_on_foot:
            left += [person for person in on_foot if person.side in self._sides_on_foot]
        self._quarry = [piece for piece in left if piece.side == "quarry"]
        pursuers = [piece for piece in left if piece.side != "quarry"]
        self._enemies = dict.fromkeys(pursuers, self._quarry) | dict.fromkeys(
            self._quarry, pursuers
        )
        for person in on_foot:
            self._enemies[person] = pursuers if person.side == "quarry" else self._quarry
        return "caught" if not self._quarry else None if pursuers else "beaten"

    def _round_ends(self) -> Ending | None:
        gaps = (abs(r.position - p.position) for r in self._quarry for p in self._enemies[r])
        if min(gaps) > self._escape_m:
            return "escaped"
        return "undecided" if self.rounds >= self._last_round else None

    def _nearest(self, piece: Piece) -> Piece:
        enemies = self._enemies[piece]
        if len(enemies) == 1:
            return enemies[0]
        return min(enemies, key=lambda enemy: abs(enemy.position - piece.position))

    def _best_driver(self, ride: Ride) -> Person:
        if ride.driver:
            return ride.driver
        able = (p for p in self.stage.aboard(ride) if not (p.out or p.clinging))
        return max(able, key=lambda person: person.as_driver.base)

    def _act(self, actor: Person) -> Ending | None:
        ending = None
        if ride := actor.ride:
            plan = self._plans[ride.name]
            if not ride.driver and plan != "hold" and self._best_driver(ride) is actor:
                start = "jack-in" if actor.sheet.plugs else "start"
                self._do(_step("take-wheel" if ride.running else start))
            if ride.driver is actor:
                ending = self._drive(ride, plan)
        if ending or actor.sheet.aims_at == "nothing" or actor.out:
            return ending
        return self._attack(actor) if (ride or actor) in self._enemies else None

    def _drive(self, ride: Ride, plan: str) -> Ending | None:
        stage, enemy = self.stage, self._nearest(ride)
        left, gap = stage.metres_left, enemy.position - ride.position
        rams = plan == "ram" and abs(gap) <= left
        rams = rams and self._do(_step("ram", target=enemy.name, frontal=gap >= 0))
        metres = left if plan == "flee" else 0 if plan == "hold" else max(-left, min(left, gap))
        if not rams and (metres or stage.owes_check):
            self._do(_step("drive", metres=metres))
        if stage.prompt:
            self._answer_prompts()
        return self._check_for_ending() if rams else None

    def _chosen_by(self, actor: Person) -> Piece | None:
        """Return the actor's chosen target, while that is still in the fight."""
        target = everything(self.stage)[self._chosen[actor.name]]
        if isinstance(target, Ride):
            return target if target in self._enemies else None
        return target if not target.out and (target.ride or target) in self._enemies else None

    def _attack(self, actor: Person) -> Ending | None:
        chosen = self._chosen_by(actor) if actor.name in self._chosen else None
        target, aims_at = chosen or self._nearest(actor.ride or actor), actor.sheet.aims_at
        if aims_at == "driver" and isinstance(target, Ride):
            target = self._best_driver(target)
        aimed = aims_at == "weak-spot" and isinstance(target, Ride)
        self._do(_shot(target.name, aimed, actor.sheet.autofire))
        if self.stage.prompt:
            self._answer_prompts()
        return self._check_for_ending() if red.is_down(target.hp) else None
