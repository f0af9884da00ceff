"""Exercises on Tests and Handling."""

from statistics import fmean

from rules_lib import d100
from rules_lib._common.phrases import count, percent, signed
from rules_lib._workbook.topics.problem import Problem, ProblemContext, Topic, compare
from rules_lib.d100.handling import bonus_hits

ONLY_HITS = "The die only adds Hits to a success, and never closes the gap to one."

MOMENTS = (
    ("You drive to the depot along a dry, empty road.", "steering", False, False),
    ("You take an icy hairpin at speed, above a ravine.", "steering", True, True),
    ("You try handbrake turns on an empty salt flat, for fun.", "maneuvering", True, False),
    ("You crawl down a wide, dry street with a priceless vase aboard.", "steering", False, True),
    ("You pick a route through a sandstorm, with the fuel nearly gone.", "navigation", True, True),
    ("You fire the roof gun at a raider who is about to ram you.", "mounted-weapon", True, True),
    ("A tire bursts in heavy traffic, and you fight the wheel.", "control", True, True),
    ("You splice a fuel line as you roll, before the engine dies.", "repairs", True, True),
    ("You ride a motorcycle along a wet girder, ten floors up.", "balance", True, True),
    ("You follow a mapped highway, and nobody is expecting you.", "navigation", False, False),
)

RIDES = (
    ("a bulldozer", "tracked"),
    ("a tank", "tracked"),
    ("a minisub", "submersible"),
    ("a four-legged cargo walker", "walker"),
    ("a VTOL air taxi", "vtol"),
    ("a motorcycle and sidecar", "motorcycle"),
    ("a fishing trawler", "boat"),
    ("a crop duster", "aircraft"),
    ("a fuel truck", "truck"),
    ("a limousine", "car"),
)


def better_car(s: ProblemContext) -> Problem:
    driver = {"agility": 20, "instinct": 15, "skill": 20}
    truck, racer = (s.ask("vehicle-test", **driver, handling=h).results for h in (1, 5))
    return Problem.decision(
        "The same driver takes the same bend in a Handling 1 truck, then in a Handling 5 racer. "
        "In which is she more likely to make it round?",
        s.ask("handling-compared", **driver),
        compare(racer["p_success"], truck["p_success"]),
        {
            1: (
                "The racer",
                "Most people say so. But its die is read only after the d100 succeeds.",
            ),
            -1: ("The truck", "A small die is no penalty, but it is no help either."),
            0: ("It makes no difference", "Compare the two chances."),
        },
    )


def call_for_a_roll(s: ProblemContext) -> Problem:
    moment, task, uncertain, consequences = s.pick(MOMENTS)
    answer = s.ask(
        "test-needed", vehicle_type="car", task=task, uncertain=uncertain, consequences=consequences
    )
    needed, doing = answer.results["needs_test"], d100.TASKS[task].label.lower()
    missing = "nothing is at stake" if uncertain else "the outcome isn't in doubt"
    no_test = f"There is no Test at all, because {missing}."
    no_die = f"It is a Test, but {doing} isn't controlling the vehicle."
    return Problem.decision(
        f"{moment} What does the GM call for?",
        answer,
        (needed, answer.results["handling_applies"]),
        {
            (False, False): (
                "No roll",
                "This is in doubt and failing would hurt, so it is a Test.",
            ),
            (True, True): (
                "A Test with the Handling die",
                no_die if needed else f"The die only ever joins a Test. {no_test}",
            ),
            (True, False): (
                "A Test without the Handling die",
                f"It is a Test, and {doing} is just what Handling is for." if needed else no_test,
            ),
        },
    )


def which_skill(s: ProblemContext) -> Problem:
    ride, kind = s.pick(RIDES)
    answer = s.ask("test-needed", vehicle_type=kind, uncertain=True, consequences=True)
    return Problem.decision(
        f"You have to get away in {ride}. Which Skill do you roll?",
        answer,
        answer.results["skill"],
        {
            "Driving": ("Driving", "Driving is only for conventional ground vehicles."),
            "Boating": ("Boating", "Boating is only for craft on or under the water."),
            "Piloting": ("Piloting", "Piloting is for aircraft, and for oddities such as walkers."),
        },
    )


def chance_of_success(s: ProblemContext) -> Problem:
    driver = {name: s.between(10, 30) for name in ("agility", "instinct", "skill")}
    handling, modifier = s.between(2, 5), s.between(-25, -5, 5)
    answer = s.ask("vehicle-test", **driver, handling=handling, modifier=modifier)
    dry = s.ask("vehicle-test", **driver, handling=handling)
    faces = range(1, d100.handling_die(handling, s.rules).sides + 1)
    added = [
        s.ask("vehicle-test", **driver, handling=handling, modifier=modifier + face).results[
            "p_success"
        ]
        for face in faces
    ]
    return Problem.chance(
        f"Agility {driver['agility']}, Instinct {driver['instinct']}, Driving {driver['skill']}. "
        f"The car has Handling {handling}, and the GM sets {signed(modifier)} for rain. What is "
        "the chance of success?",
        answer,
        answer.results["p_success"],
        [
            (dry.results["p_success"], "That is the chance on a dry road. Count the rain."),
            (fmean(added), f"You added the Handling die to the Target. {ONLY_HITS}"),
            (added[-1], f"You added the Handling die's best face to the Target. {ONLY_HITS}"),
        ],
    )


def count_the_hits(s: ProblemContext) -> Problem:
    target, handling = s.between(45, 75, 5), s.between(3, 5)
    die = d100.handling_die(handling, s.rules)
    top = die.sides - 1 if s.rules.bonus_rerolls else die.sides  # The top face would be rerolled.
    roll, face = s.between(5, target + 20), s.between(min(4, top), top)
    case = {"agility": 20, "instinct": 20, "skill": target - 40, "handling": handling}
    answer = s.ask("vehicle-test", **case, dice=[roll, face])
    hits = d100.resolve_test(target, roll, [face], s.rules).hits
    without = d100.resolve_test(target, roll, [], s.rules).hits
    added = f"You let the Handling die move the d100 or the Target. {ONLY_HITS}"
    if hits:
        mistakes = [
            (without, "That is the d100 alone. Add the Bonus Hits."),
            (without + face, "You added the die's face. Count only the Bonus Hits that it gives."),
        ]
    else:
        mistakes = [(bonus_hits([face], s.rules), f"The d100 failed. {ONLY_HITS}")]
    mistakes += [
        (d100.resolve_test(target + up, max(1, roll - down), faces, s.rules).hits, added)
        for up, down in ((face, 0), (0, face))
        for faces in ([face], [])
    ]
    return Problem.figure(
        f"With Agility 20, Instinct 20 and Driving {target - 40}, your Target is {target}. You "
        f"swerve, and roll {roll} on the d100 and {face} on the Handling d{die.sides}. How many "
        "Hits? (A failure is 0.)",
        answer,
        hits,
        "Hits",
        mistakes,
        f"{count(hits, 'Hit')}.",
    )


def train_or_trade(s: ProblemContext) -> Problem:
    skill, extra, handling = s.between(10, 30, 5), s.between(2, 5), s.between(1, 2)
    driver = {"agility": 20, "instinct": 15}
    trained = s.ask("vehicle-test", **driver, skill=skill + extra, handling=handling)
    traded = s.ask("vehicle-test", **driver, skill=skill, handling=5)
    p_trained, p_traded = trained.results["p_success"], traded.results["p_success"]
    return Problem.decision(
        f"Tomorrow's jump is pass or die. You have Agility 20, Instinct 15, Driving {skill} and a "
        f"Handling {handling} van. You can train Driving by {extra}, or borrow a Handling 5 car. "
        "Which is safer?",
        trained,
        compare(p_trained, p_traded),
        {
            1: ("Train", "Compare the two chances."),
            -1: ("Borrow the car", "It would give a finer landing, but no better chance of one."),
            0: (
                "They are equally safe",
                "Each point of Skill raises the Target. Handling doesn't.",
            ),
        },
        f"Training gives {percent(p_trained)}. The car leaves you at {percent(p_traded)}.",
    )


TOPIC = Topic(
    better_car, (call_for_a_roll, which_skill, chance_of_success, count_the_hits, train_or_trade)
)
