"""The moves that a RED scene allows just now, each as its steps and in words.

This only proposes steps. The scene's own actions say which are legal.
"""

from collections.abc import Iterator
from copy import deepcopy
from functools import cache, cached_property
from itertools import product
from typing import Any, NamedTuple

from rules_lib import red
from rules_lib._common.phrases import capital
from rules_lib._workbook.scenes.red import ACTIONS, RedStep
from rules_lib._workbook.scenes.red.plans import Piece, in_the_fight, plan_of
from rules_lib._workbook.scenes.red.pursuit import USUAL_ANSWERS, try_step
from rules_lib._workbook.scenes.red.stage import Person, Ride, Stage
from rules_lib._workbook.scenes.red.turns import on_the_line
from rules_lib.dice.rolling import SeededDice
from rules_lib.dice.throws import Faces, Reading, Throw, UnusualThrow
from rules_lib.errors import InputError
from rules_lib.red.boarding import in_reach


class Leg(NamedTuple):
    """One step of a move."""

    words: str
    step: RedStep


Legs = tuple[Leg, ...]


class Option(NamedTuple):
    label: str
    legs: Legs

    @property
    def steps(self) -> list[RedStep]:
        return [leg.step for leg in self.legs]


class Shot(NamedTuple):
    target: Piece
    weak_spot: bool
    autofire: bool


class PassingDice:
    """Fixed dice for trying a move. Checks roll their best, and each d6 of damage shows `face`."""

    def __init__(self, face: int) -> None:
        self._face = face

    @cached_property
    def _seeded(self) -> SeededDice:
        return SeededDice(self._face)

    def roll(self, throw: Throw, purpose: str) -> int:
        return sum(self.pool(throw, purpose))

    def pool(self, throw: Throw, purpose: str, reads: Reading = tuple) -> Faces:
        # Dice that always showed one face might explode, or be rerolled, for ever.
        if isinstance(throw, UnusualThrow):
            return self._seeded.pool(throw, purpose)
        if throw == (1, 10):
            return (10,)
        return (1 + (self._face - 1) * (throw.sides - 1) // 5,) * throw.number


def _leg(words: str, action: str, **details: Any) -> Leg:
    return Leg(words, RedStep.model_construct(action=action, **details))


def _after(stage: Stage, legs: Legs, face: int = 1) -> Stage | None:
    """Return the state of play after some steps, or None if the scene refuses one."""
    stage, dice = deepcopy(stage), PassingDice(face)
    stage.narrated = False
    for _, step in legs:
        if not try_step(stage, step, dice):
            return None
        while prompt := stage.prompt:
            answer = RedStep.model_construct(action=USUAL_ANSWERS.get(prompt.kind, "sit-still"))
            if not try_step(stage, answer, dice):
                return None
    return stage


def _travel(stage: Stage, metres: int, again: bool = False) -> Legs:
    if not metres:
        return ()
    onward, back = (" more", " further back") if again else ("", " back")
    way = f"{abs(metres):,} m{back if metres < 0 else onward}"
    if stage.actor.drives:
        return (_leg(f"drive {way}", "drive", metres=metres),)
    return (_leg(f"go {way} on foot", "walk", metres=metres),)


def _fire(shot: Shot, place: int) -> Leg:
    target, weak_spot, autofire = shot
    how = "aim at a weak spot on" if weak_spot else "fire a burst at" if autofire else "attack"
    words = f"{how} {target.name} from {abs(target.position - place):,} m"
    return _leg(words, "shoot", target=target.name, weak_spot=weak_spot, autofire=autofire)


class _Proposals:
    """What the actor might do with the rest of a turn, from the seat or the spot they are in."""

    def __init__(self, stage: Stage) -> None:
        self._stage, self._actor, self._here = stage, stage.actor, stage.actor.position
        self._enemies = sorted(
            (piece for piece in in_the_fight(stage) if piece.side != self._actor.side),
            key=lambda piece: (isinstance(piece, Person), abs(piece.position - self._here)),
        )
        self._reach = stage.metres_left if self._actor.drives or not self._actor.ride else 0
        self._dv = cache(self._dv_at)
        kinds = [(False, False), (True, False), (False, True)]
        self._shots = [
            Shot(enemy, *kind)
            for enemy, kind in product(self._enemies, kinds)
            if not (stage.turn.acted or stage.owes_check or (kind[0] and isinstance(enemy, Person)))
        ]

    def _dv_at(self, metres: int, autofire: bool) -> float:
        try:
            attack = red.Attack(self._actor.sheet.weapon, 0, metres, autofire=autofire)
        except InputError:
            return float("inf")
        dv = attack.dv(self._stage.rules)
        return float("inf") if dv is None or (attack.fired.melee and not in_reach(metres)) else dv

    def _distances(self) -> list[int]:
        """Return the distances to try: the plan's, flat out, level with each enemy, and none."""
        reach, ride = self._reach, self._actor.drives
        level = [max(-reach, min(reach, e.position - self._here)) for e in self._enemies]
        usual = {"flee": [reach], "hold": [0]}.get(plan_of(ride) if ride else "hold", level[:1])
        return list(dict.fromkeys([*usual, reach, *level, 0, -reach]))

    def _firing_points(self, shot: Shot, metres: int) -> list[int]:
        """Return how far into a move to try firing.

        That is at its end, at its start if the DV differs, and on the way if that DV beats both.
        """

        def dv(gone: int) -> float:
            return self._dv(abs(shot.target.position - self._here - gone), shot.autofire)

        points = [metres] if dv(0) == dv(metres) else [metres, 0]
        best = min(range(0, metres, 1 if metres > 0 else -1), key=dv, default=0)
        return [*points, best] if dv(best) < min(dv(0), dv(metres)) else points

    def _moves_and_attacks(self) -> Iterator[Legs]:
        stage = self._stage
        for metres in self._distances():
            for shot in self._shots:
                for gone in self._firing_points(shot, metres):
                    rest = _travel(stage, metres - gone, again=bool(gone))
                    yield *_travel(stage, gone), _fire(shot, self._here + gone), *rest
            if stage.owes_check and not metres:
                yield (_leg("drive 0 m, to stop", "drive", metres=0),)
            else:
                yield _travel(stage, metres)

    def _rams(self, ride: Ride) -> Iterator[Legs]:
        for target in on_the_line(self._stage):
            metres = target.position - self._here
            if target not in self._enemies or abs(metres) > self._reach:
                continue
            way = "ahead" if metres > 0 else "behind"
            where = f"{abs(metres)} m {way}" if metres else "alongside"
            ram = _leg(
                f"ram {target.name} ({where})", "ram", target=target.name, frontal=metres >= 0
            )
            onward = _travel(self._stage, self._reach - abs(metres), again=metres > 0)
            for tail in ((), onward) if onward and plan_of(ride) == "flee" else ((),):
                yield ram, *tail
                for shot in self._shots:
                    yield ram, _fire(shot, target.position), *tail
                    yield _fire(shot, self._here), ram, *tail

    def _boardings(self) -> Iterator[Legs]:
        for ride in self._stage.rides:
            if ride.side == self._actor.side and not ride.wrecked:
                metres = max(-self._reach, min(self._reach, ride.position - self._here))
                walk = _travel(self._stage, metres)
                yield *walk, _leg(f"get into {ride.name}", "board", target=ride.name)
                yield walk

    def __iter__(self) -> Iterator[Legs]:
        yield from self._moves_and_attacks()
        if ride := self._actor.drives:
            yield from self._rams(ride)
            # It frees the seat for a better driver, and both hands for a gun.
            for metres in self._distances():
                yield *_travel(self._stage, metres), _leg(f"shut off {ride.name}", "shut-off")
        elif not self._actor.ride or self._actor.clinging:
            yield from self._boardings()


def _openings(stage: Stage) -> Iterator[Legs]:
    """Yield the first steps, such as starting up, that change what the rest of a turn can hold."""
    yield ()
    if ride := stage.actor.ride:
        yield (_leg("jack in", "jack-in"),)
        yield (_leg(f"start {ride.name}", "start"),)
        yield (_leg("take the wheel", "take-wheel"),)
        # No rule here gives the cost of a leap from a moving vehicle, so none is advised.
        if not ride.moving:
            yield (_leg(f"get out of {ride.name}", "get-out"),)


def _in_words(legs: Legs) -> str:
    words = [leg.words for leg in legs] or ["end the turn"]
    if len(legs) > 1 and legs[0].step.action in ("jack-in", "start", "take-wheel", "get-out"):
        words[:2] = [" and ".join(words[:2])]
    return capital(", then ".join(words))


def _if_legal(stage: Stage, legs: Legs) -> Option | None:
    """Return a move as an option if it is legal. Its label warns if a ram's damage may stop it."""
    whole = (*legs, _leg("", "end-turn"))
    rams = any(step.action == "ram" for _, step in legs)
    legal = [bool(_after(stage, whole, face)) for face in (range(1, 7) if rams else [1])]
    if not any(legal):
        return None
    return Option(_in_words(legs) + ("" if all(legal) else ", if you still can"), legs)


def played_out(stage: Stage, option: Option) -> Stage:
    """Return one state of play that a move can lead to, with the least damage that allows it."""
    ways = (_after(stage, option.legs, face) for face in range(1, 7))
    return next(filter(None, ways), stage)


def options(stage: Stage) -> Iterator[Option]:
    """Yield the answers to a pending prompt, or else each way to spend the rest of the turn."""
    if prompt := stage.prompt:
        for answer in ["gm-steer"] if prompt.kind == "skid" else prompt.answers:
            label = ACTIONS[answer].label
            yield Option(label, (_leg(label, answer),))
        return
    seen = set()
    for opening in _openings(stage):
        opened = _after(stage, opening)
        for rest in _Proposals(opened) if opened else ():
            legs = (*opening, *rest)
            if (label := _in_words(legs)) not in seen:
                seen.add(label)
                if option := _if_legal(stage, legs):
                    yield option
