"""Exercises on conditions and crews."""

from rules_lib._common.phrases import listing, percent, signed
from rules_lib._workbook.topics.problem import Problem, ProblemContext, Topic, compare
from rules_lib._workbook.topics.terrain_and_crew.same_ground import GROUNDS
from rules_lib.d100 import system_at


def _night_drive(fog: int, dark: int, mud: int) -> list[dict[str, object]]:
    return [
        {"name": "Fog", "problem": "visibility", "modifier": fog},
        {"name": "Darkness", "problem": "visibility", "modifier": dark},
        {"name": "Mud", "problem": "traction", "modifier": mud},
    ]


def fog_dark_and_mud(s: ProblemContext) -> Problem:
    answer = s.ask("conditions", conditions=_night_drive(-20, -10, -15))
    return Problem.decision(
        "The GM rates the fog at −20, the darkness at −10 and the mud at −15. What is the "
        "modifier for all three at once?",
        answer,
        answer.results["modifier"],
        {
            -45: ("−45: all of them", "Fog and darkness are one problem: you can't see."),
            -35: ("−35: two of them", "Count each separate problem once."),
            -20: ("−20: only the worst", "Mud is a problem of its own, fog or no fog."),
        },
    )


def add_them_up(s: ProblemContext) -> Problem:
    fog, dark, mud, tires = (s.between(-30, -10, 5) for _ in range(4))
    conditions = _night_drive(fog, dark, mud)
    trait = {"name": "Mud tires", "problem": "traction", "shift": -tires}
    answer = s.ask("conditions", conditions=conditions, traits=[trait])

    def with_only(conditions: list[dict[str, object]], *traits: object) -> int:
        return int(s.ask("conditions", conditions=conditions, traits=traits).results["modifier"])

    # As though the darkness were a problem of its own.
    apart = [conditions[0], conditions[1] | {"problem": "darkness"}, conditions[2]]
    kept_adding = (
        "You kept adding. Fog and darkness are the same problem, so only the worse counts."
    )
    return Problem.figure(
        f"Fog is {signed(fog)}, darkness {signed(dark)} and mud {signed(mud)}. Your tires ease "
        f"mud by {-tires}. What is the modifier?",
        answer,
        answer.results["modifier"],
        "Modifier",
        [
            (with_only(apart), f"{kept_adding} You left out the tires too."),
            (with_only(conditions), "You left out the tires."),
            (
                min(fog, dark) + mud - tires,
                "A Trait can cancel a penalty, but not make it a bonus.",
            ),
            (with_only(apart, trait), kept_adding),
        ],
    )


def which_vehicle(s: ProblemContext) -> Problem:
    ground, modifier = s.pick(list(GROUNDS)), s.between(-30, -10, 5)
    answer = s.ask("same-ground", ground=ground, modifier=modifier, test_target=70)
    tracked, low = answer.results["p_tracked"], answer.results["p_low_slung"]
    return Problem.decision(
        f"The way ahead is {GROUNDS[ground].lower()}, at {signed(modifier)} to your Target of 70. "
        "With this chapter's example Traits, do you take the tracked carrier or the low-slung car?",
        answer,
        compare(tracked, low),
        {
            1: ("The carrier", "A Trait helps only with its own problem. Tracks slide on ice too."),
            -1: ("The car", f"It gets {percent(low)}, against the carrier's {percent(tracked)}."),
            0: ("It makes no difference", "Each has a Trait that acts on this ground."),
        },
    )


def is_it_crewed(s: ProblemContext) -> Problem:
    needed = s.pick(["navigator", "engineer", "gunner"])
    doing, position, working = s.pick(
        [
            (f"is working as {needed}", needed, True),
            (f"is asleep in the {needed}'s seat", needed, False),
            ("is a skilled passenger in the back", "passenger", True),
            ("is working as commander", "commander", True),
        ]
    )
    people = [
        {"name": "Mara", "position": "operator"},
        {"name": "Osk", "position": position, "working": working},
    ]
    answer = s.ask("crew", required=["operator", needed], people=people)
    return Problem.decision(
        f"A boat has Crew 2: operator and {needed}. Mara is the operator. Osk {doing}. Is it "
        "fully crewed?",
        answer,
        answer.results["crewed"],
        {
            True: ("Yes", "Heads don't count. Only people working a required position do."),
            False: ("No", "Both required positions are being worked."),
        },
    )


def who_can_do_it(s: ProblemContext) -> Problem:
    names, roles = ["Mara", "Osk", "Doc"], ["operator", "gunner", s.pick(["navigator", "engineer"])]
    turn = s.between(0, 2)
    seats = dict(zip(names, roles[turn:] + roles[:turn], strict=True))
    system = system_at(s.pick(roles))
    answer = s.ask(
        "crew", required=roles, people=[{"name": n, "position": p} for n, p in seats.items()]
    )
    able = next(name for name, position in seats.items() if system_at(position) == system)
    return Problem.decision(
        f"{listing(f'{n} is {p}' for n, p in seats.items())}. Someone must use {system} right "
        "now. Who can, without moving?",
        answer,
        able,
        {n: (n, f"As {p}, {n} has only {system_at(p)} to hand.") for n, p in seats.items()},
        f"{able}, who is {seats[able]}.",
    )


TOPIC = Topic(fog_dark_and_mud, (add_them_up, which_vehicle, is_it_crewed, who_can_do_it))
