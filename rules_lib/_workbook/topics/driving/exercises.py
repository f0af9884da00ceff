"""Exercises on starting, driving and maneuvers."""

from rules_lib import red
from rules_lib._common.phrases import count, percent
from rules_lib._workbook.topics.problem import Problem, ProblemContext, Topic, compare

CAR = "compact-groundcar"


def do_plugs_help(s: ProblemContext) -> Problem:
    bare, plugged = (s.ask("getaway", vehicle=CAR, ref=7, skill=5, plugs=p) for p in (False, True))
    return Problem.decision(
        "Two good drivers are standing beside two parked cars. One has Interface Plugs. "
        "Who drives off first?",
        plugged,
        compare(bare.results["first_moving_turn"], plugged.results["first_moving_turn"]),
        {
            1: (
                "The one with plugs",
                "Jacking in shares the Action to start. It doesn't save one.",
            ),
            -1: ("The one without", "Jacking in costs nothing extra."),
            0: ("They leave together", "Count each one's Actions."),
        },
    )


def shoot_and_drive(s: ProblemContext) -> Problem:
    ref, skill, wounded = s.between(4, 7), s.between(2, 6), s.pick([True, False])
    answer = s.ask(
        "driving", ref=ref, skill=skill, modifier=red.WOUNDS["serious"] if wounded else 0
    )
    return Problem.decision(
        f"You have REF {ref} and Drive Land Vehicle {skill}, and you are "
        f"{'below half HP' if wounded else 'unhurt'}. Can you drive down the street and fire a "
        "pistol in the same turn?",
        answer,
        not answer.results["needs_check"],
        {
            True: ("Yes", "At that REF + skill, your Action goes on the driving check."),
            False: ("No", "REF + skill is high enough to need no check. Wounds don't count here."),
        },
    )


def make_the_maneuver(s: ProblemContext) -> Problem:
    name = s.pick(["swerve", "drift", "jump", "sharp-turn"])
    ref, skill = s.between(5, 8), s.between(3, 6)
    case = {"vehicle": CAR, "ref": ref, "skill": skill, "maneuvers": [name]}
    answer = s.ask("maneuvers", **case)
    with_ties = s.ask("maneuvers", **case, rulings={"ties": "meet"})
    return Problem.chance(
        f"With REF {ref} and skill {skill}, what is your chance at a "
        f"{red.MANEUVERS[name].label.lower()}?",
        answer,
        answer.results["p_clean"],
        [(with_ties.results["p_clean"], "You counted the tie. A check has to beat the DV.")],
    )


def jump_or_weave(s: ProblemContext) -> Problem:
    rating, swerves = s.between(9, 15), s.between(2, 5)
    driver = {"vehicle": CAR, "ref": 7, "skill": rating - 7}
    jump = s.ask("maneuvers", **driver, maneuvers=["jump"])
    weave = s.ask("maneuvers", **driver, maneuvers=["swerve"] * swerves)
    p_jump, p_weave = jump.results["p_clean"], weave.results["p_clean"]
    return Problem.decision(
        f"You have REF 7 and skill {rating - 7}. You can jump the roadworks, or go round them in "
        f"{count(swerves, 'swerve')}. Which is less likely to lose control?",
        weave,
        compare(p_jump, p_weave),
        {
            1: ("The jump", f"It works {percent(p_jump)} of the time. Multiply the swerves out."),
            -1: ("The swerves", f"You need every one, and together they are {percent(p_weave)}."),
            0: ("They are the same", "Work out each: the swerves' chances multiply."),
        },
        f"The jump is {percent(p_jump)}, and the swerves together are {percent(p_weave)}.",
    )


def turns_to_get_clear(s: ProblemContext) -> Problem:
    vehicle, metres = s.pick(red.STOCK[:5]), s.between(100, 300, 50)
    case = {"vehicle": vehicle, "ref": 7, "skill": 5, "distance_m": metres}
    answer, rolling = s.ask("getaway", **case), s.ask("getaway", **case, start="running")
    return Problem.figure(
        f"You have REF 7 and skill 5, and stand beside a parked {vehicle.name} "
        f"(MOVE {vehicle.move}). In which turn do you get {metres} m away?",
        answer,
        answer.results["turns_to_get_clear"],
        "Turn",
        [(rolling.results["turns_to_get_clear"], "That is with the engine already running.")],
    )


TOPIC = Topic(
    do_plugs_help, (shoot_and_drive, turns_to_get_clear, make_the_maneuver, jump_or_weave)
)
