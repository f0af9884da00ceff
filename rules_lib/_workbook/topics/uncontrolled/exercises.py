"""Exercises on Uncontrolled vehicles."""

from rules_lib._common.phrases import signed
from rules_lib._workbook.topics.problem import Problem, ProblemContext, Topic, compare
from rules_lib.d100 import FALLS, band_after, descent_kind

MISHAPS = (
    ("A driver faints in a parked van.", 0, False, "unconscious"),
    ("A driver is stunned, wide awake, as her truck rolls downhill.", 2, False, "cannot-act"),
    ("A pilot leaves the seat of a hovering helicopter.", 0, True, "absent"),
    ("A wounded driver keeps steering his burning car.", 4, False, "in-control"),
    ("A skipper goes overboard from a speeding boat.", 3, False, "absent"),
    ("A skipper dozes off in a boat that is tied up.", 0, False, "unconscious"),
    ("A driver is handcuffed to the back seat of his rolling car.", 2, False, "cannot-act"),
    ("A pilot glides on with a dead engine, hands on the stick.", 4, True, "in-control"),
    ("A failed Test costs a driver control of her speeding van.", 4, False, "control-lost"),
    ("A driver steps out of her stopped truck, leaving the engine on.", 0, False, "absent"),
)
CRAFT = (
    ("A plane's engine dies, but its wings are whole.", "fixed-wing", True, True),
    ("A plane loses a wing.", "fixed-wing", False, True),
    ("A helicopter, built to autorotate, loses power.", "rotorcraft", True, True),
    ("A quadcopter has whole rotors, but isn't built to autorotate.", "rotorcraft", True, False),
    ("A helicopter, built to autorotate, has its rotor shot off.", "rotorcraft", False, True),
    ("A sailplane in perfect order loses its pilot.", "fixed-wing", True, True),
    ("A jet's wings are shredded by flak.", "fixed-wing", False, True),
    ("A gyrocopter, made to autorotate, runs out of fuel.", "rotorcraft", True, True),
    ("A flying car with no wings or rotor loses its thrusters.", "other", True, True),
    (
        "A cargo drone that could autorotate clips a mast and loses its blades.",
        "rotorcraft",
        False,
        True,
    ),
)


def _next_round(s: ProblemContext, listed: int, current: int) -> Problem:
    answer = s.ask("descent", aircraft="fixed-wing", listed_speed=listed, current=current)
    target = answer.results["target"]
    return Problem.decision(
        f"A plane with listed Speed {listed} is in band {current} when its pilot passes out. Its "
        "wings are whole. What happens to its speed as the round ends?",
        answer,
        compare(band_after(answer.results["bands"], 1), current),
        {
            -1: ("It slows down", f"A car would. A plane heads for its target, band {target}."),
            0: ("It stays the same", f"It only holds steady once it is at band {target}."),
            1: ("It speeds up", f"Only if it is below its target, which is band {target}."),
        },
    )


def slow_jet(s: ProblemContext) -> Problem:
    return _next_round(s, 7, 3)


def faster_or_slower(s: ProblemContext) -> Problem:
    listed = s.between(4, 8)
    return _next_round(s, listed, s.between(2, listed))


def is_it_uncontrolled(s: ProblemContext) -> Problem:
    mishap, current, airborne, operator = s.pick(MISHAPS)
    answer = s.ask("uncontrolled", current=current, airborne=airborne, operator=operator)
    return Problem.decision(
        f"{mishap} Is the vehicle Uncontrolled?",
        answer,
        answer.results["uncontrolled"],
        {
            True: ("Yes", "It must be moving, and nobody must be able to operate it."),
            False: ("No", "It counts as moving, and nobody is able to operate it."),
        },
    )


def which_descent(s: ProblemContext) -> Problem:
    story, aircraft, intact, can = s.pick(CRAFT)
    answer = s.ask(
        "descent",
        aircraft=aircraft,
        listed_speed=5,
        current=4,
        lift_intact=intact,
        can_autorotate=can,
    )
    kind = descent_kind(aircraft, intact, can)
    return Problem.decision(
        f"{story} Nobody is flying it. How does it come down?",
        answer,
        "fall" if kind in FALLS else kind,
        {
            "glide": ("It glides", "Only a fixed-wing aircraft with working wings can glide."),
            "autorotation": (
                "It autorotates",
                "That takes a whole rotor and a design that allows it.",
            ),
            "fall": ("It falls", "It still has what it needs to come down gently."),
        },
    )


def band_in_a_while(s: ProblemContext) -> Problem:
    current, rounds = s.between(3, 6), s.between(1, 4)
    answer = s.ask("coasting", current=current)
    return Problem.figure(
        f"A boat in band {current} loses its skipper. Which band is it in once "
        f"{rounds} of its rounds {'has' if rounds == 1 else 'have'} ended?",
        answer,
        band_after(answer.results["bands"], rounds),
        "Band",
        [(current - rounds * s.rules.coast_loss, "It can't go below Stopped.")],
    )


def grab_the_stick(s: ProblemContext) -> Problem:
    target, current, first = s.between(50, 80, 5), s.between(6, 8), s.between(2, 3)
    case = {"aircraft": "fixed-wing", "listed_speed": 8, "current": current, "altitude_m": 5000}
    answer = s.ask("descent", **case, test_target=target, first_attempt_round=first)
    return Problem.chance(
        f"High up, a jet with listed Speed 8 starts to glide from band {current}. You reach the "
        f"controls at the start of round {first}. Your Target is {target}, and our ruling is "
        f"{signed(s.rules.recovery_per_band)} for each band. What is your chance in one try?",
        answer,
        answer.results["p_recovered"],
        [(target / 100, "That leaves out the Current Speed.")],
    )


TOPIC = Topic(
    slow_jet, (is_it_uncontrolled, band_in_a_while, which_descent, faster_or_slower, grab_the_stick)
)
