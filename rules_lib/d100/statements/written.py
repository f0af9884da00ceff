"""What the d100 vehicle text says, in our own words."""

from functools import partial

from rules_lib._common.phrases import listing
from rules_lib.d100.tables.bands import in_bands
from rules_lib.dice.rule import Rule

_rule = partial(Rule, "d100", "written")

TEST_NEEDED = _rule(
    "D1",
    "When a Test is needed",
    "Opening paragraphs; Vehicle Tests",
    "Roll when two things are both true: some hazard puts control in doubt, and failing would "
    "cost something. Routine operation with nothing at stake needs no roll. On-board systems can "
    "help the operator, but are no substitute for skill.",
    brief="Roll a Vehicle Test only when a hazard puts control in doubt and failure would cost "
    "something. On-board systems may help, but never replace skill.",
    asked_as="routine operation; hazard; Do I have to roll?; Does autopilot replace skill?",
)
OPERATING_SKILL = _rule(
    "D2",
    "Operating Skill",
    "Operating Skills",
    "The vehicle picks the Skill. Ordinary ground vehicles, tracked ones included, use Driving, a "
    "Core Skill. Anything on or under water uses Boating. Aircraft, VTOLs, walkers and other "
    "machines with specialized controls use Piloting. Those two are Expertise Skills.",
    brief="Ground vehicles, even tracked, use the Driving Skill. Watercraft use Boating. Aircraft, "
    "VTOLs and walkers use Piloting. Boating and Piloting are Expertise Skills.",
    asked_as="Driving; Boating; Piloting; Expertise Skill; Which skill for a tank, submarine or "
    "mech?",
)
UNFAMILIAR_CONTROLS = _rule(
    "D3",
    "Unfamiliar and specialized controls",
    "Operating Skills",
    "The GM may let you try controls that are new to you but close to ones you know, usually at a "
    "penalty. A very specialized vehicle may be of little use without its Expertise Skill.",
    brief="The GM may let you try unfamiliar but similar controls, usually at a penalty. "
    "Specialized vehicles may need their Expertise Skill.",
    asked_as="control scheme; Can I fly something that I'm not trained for?; "
    "Can I drive untrained?",
)
VEHICLE_TEST = _rule(
    "D4",
    "Vehicle Test",
    "Vehicle Tests",
    "The Test is normally Agility + Instinct + the operating Skill, though the GM may call for "
    "other Attributes. One roll normally covers a whole maneuver, hazard or hard stretch. Succeed, "
    "and Hits measure how well. Fail, and the consequence set for the Test happens.",
    brief="A Vehicle Test is normally Agility + Instinct + Skill, rolled once per maneuver, hazard "
    "or hard stretch. The GM may swap Attributes. Hits measure success. Failure brings the "
    "consequence set for it.",
    asked_as="Test; Attributes; Agility; Instinct; What do I roll?; What happens if I fail a Test?",
)
HANDLING_DIE = _rule(
    "D5",
    "Handling Bonus Die",
    "Handling",
    lambda r: (
        f"Handling 1 to 5 gives a Bonus Die: {listing((f'd{n}' for n in r.handling_dice), 'or')}. "
        "Its Bonus Hits count only when the d100 has already succeeded. It can't rescue a failure."
    ),
    numbers=("handling_dice",),
    brief="A vehicle's Handling die adds Bonus Hits, but only if the d100 succeeds.",
    asked_as="Handling; Bonus Die; Does Handling make success more likely?; "
    "Does a better car help?",
)
HANDLING_APPLIES = _rule(
    "D6",
    "When Handling applies",
    "Handling",
    "Roll the Handling die when the Test is about steering, maneuvering, balance or keeping "
    "control. Navigating, repairing and firing a mounted weapon normally go without it.",
    brief="Roll the Handling die with a Test of steering, maneuvering, balance or control. "
    "Navigation, repairs and mounted weapons normally go without.",
    asked_as="Do I get the Handling die when shooting, navigating or repairing?",
)
SPEED_BANDS = _rule(
    "D7",
    "Speed Bands",
    "Speed Bands",
    lambda r: (
        "Speed is one of nine bands. Band 0 is Stopped, and bands 1 to 8 reach up to "
        f"{listing(f'{n:,}' for n in r.band_limits)} km/h. The figures are a guide: a vehicle may "
        "stray outside its band for a moment when there is reason to."
    ),
    numbers=("band_limits",),
    brief="Speed is one of nine bands. Their limits are only benchmarks, which a vehicle may "
    "briefly pass or fall below.",
    asked_as="band; km/h; Idle; Subsonic; How fast is this band?; What band is my speed?",
)
ACCELERATION = _rule(
    "D8",
    "Listed Speed and Acceleration",
    "Speed Bands",
    "A vehicle normally can't pass the band listed as its Speed. In a Surface Chase it also has a "
    "Current Speed, which can rise by no more than its Acceleration in one round.",
    brief="Listed Speed is the highest band that a vehicle normally reaches, and Current Speed is "
    "the band that it is in now. In a Surface Chase, Acceleration is the most bands that it can "
    "gain in a round. The chase rules themselves aren't available.",
    asked_as="listed Speed; Current Speed; Acceleration; Surface Chase; top speed; "
    "How quickly can I speed up?; Where are the chase rules?",
)
CONDITIONS = _rule(
    "D9",
    "Terrain and conditions",
    "Terrain and Conditions",
    "The GM sets a modifier for ground, weather, traffic or visibility that makes a real "
    "difference. Penalties add up only if they are different problems. Two causes of the same "
    "problem don't stack.",
    brief="The GM sets a Test's modifier for ground, weather, traffic or visibility that matters. "
    "Add modifiers together only if they are for separate problems, such as poor sight and poor "
    "grip.",
    asked_as="modifier; weather; visibility; Do fog and darkness stack?; "
    "Do penalties for rain, ice and mud add up?",
)
TRAITS = _rule(
    "D10",
    "Traits",
    "Terrain and Conditions",
    "The same ground is not equally hard for every vehicle. A Trait may soften a penalty, cancel "
    "it or make it worse, and some vehicles can't cross some ground at all.",
    brief="A vehicle's Traits may reduce, ignore or worsen a penalty for terrain or conditions. "
    "Some ground stops some vehicles altogether.",
    asked_as="Trait; impassable; Can a tank cross rough ground?; Can my car go off road?",
)
CREW = _rule(
    "D11",
    "Crew",
    "Vehicle Crews and Passengers",
    "Crew is the fewest people who can run the vehicle normally. With fewer, those who double up "
    "may take penalties or lose the use of some systems. Riding along doesn't count: you have to "
    "be doing one of the required jobs.",
    brief="Crew is the fewest people who can run a vehicle normally. A short crew may take "
    "penalties or lose systems. A passenger counts only while working a required position.",
    asked_as="short crew; Can I run it alone?; Do passengers count as crew?; "
    "How many people does it need?",
)
POSITIONS = _rule(
    "D12",
    "Positions",
    "Vehicle Crews and Passengers",
    "You can normally use only what is at your own position. Under way, in a cramped cabin or on a "
    "violent ride, getting to another may take a Test, an action or some movement.",
    brief="Aboard a vehicle, you normally use only your own position's controls. Changing "
    "position under way may cost movement, an action or a Test, if the vehicle is cramped or the "
    "ride violent.",
    asked_as="operator; gunner; navigator; engineer; commander; Can I swap seats?; Can the driver "
    "fire the turret?",
)
EXPOSURE = _rule(
    "D13",
    "Exposed and enclosed passengers",
    "Vehicle Crews and Passengers",
    "Someone riding in the open can be targeted like anyone else. Someone inside has the bodywork, "
    "and whatever Cover it gives.",
    brief="Exposed passengers are targeted normally. Enclosed ones have the bodywork, and any "
    "Cover that it gives.",
    asked_as="Cover; bodywork; Can passengers be targeted?; Am I protected inside?",
)
UNCONTROLLED = _rule(
    "D14",
    "Becoming Uncontrolled",
    "Uncontrolled Vehicles",
    "A vehicle is Uncontrolled if it is moving and any one of these holds: nobody conscious is at "
    "the controls, its operator is unable to act, or some rule has taken control away.",
    brief="A moving vehicle is Uncontrolled if nobody conscious operates it, its operator can't"
    " act, or a rule says so.",
    asked_as="Uncontrolled; What if the driver is knocked out, stunned or dead?; "
    "What if the driver or pilot dies?",
)
COASTING = _rule(
    "D15",
    "Coasting on ground and water",
    "Uncontrolled Vehicles",
    lambda r: (
        "On ground or water, an Uncontrolled vehicle holds its course and drops "
        f"{in_bands(r.coast_loss)} as each round ends, down to a stop. Terrain, a current, an "
        "obstacle or damage may turn or halt it sooner."
    ),
    numbers=("coast_loss",),
    brief=lambda r: (
        "An Uncontrolled vehicle on ground or water holds course, and loses "
        f"{in_bands(r.coast_loss)} as each round ends. Terrain, currents, obstacles or damage may "
        "turn or halt it."
    ),
    asked_as="coast; How long until a driverless car or boat stops?",
)
DESCENT_TARGET = _rule(
    "D16",
    "An aircraft's target Speed",
    "Uncontrolled Vehicles",
    lambda r: (
        f"An Uncontrolled aircraft heads for a target Speed. Lighter than air: {r.buoyant_target}, "
        f"changed by wind. Autorotating: {r.autorotation_targets[0]} to "
        f"{r.autorotation_targets[1]}. Gliding: Speed − {r.glide_drop}, but at least "
        f"{r.glide_minimum}. Falling: {r.fall_targets[0]} if drag-heavy or partly supported, "
        f"{r.fall_targets[2]} if streamlined or very dense, otherwise {r.fall_targets[1]}. Wings "
        "must still work to glide. To autorotate, the rotor must be whole and the craft built for "
        "it. Without those, it falls."
    ),
    numbers=(
        "buoyant_target",
        "autorotation_targets",
        "glide_drop",
        "glide_minimum",
        "fall_targets",
    ),
    brief="An Uncontrolled aircraft heads for a target Speed, set by how it descends. A glide "
    "needs working wings. Autorotation (descending on an unpowered rotor) needs an intact rotor "
    "and a craft built for it. Otherwise it falls.",
    asked_as="target Speed; glide; autorotation; fall; What if the plane loses a wing?; "
    "What happens when a helicopter loses its engine?",
)
DESCENT = _rule(
    "D17",
    "One band a round",
    "Uncontrolled Vehicles",
    lambda r: (
        f"As each round ends, the aircraft shifts {in_bands(r.descent_step)} toward its target, "
        "whether that is slower or faster. It keeps coming down until someone regains control, or "
        "it lands or crashes."
    ),
    numbers=("descent_step",),
    brief=lambda r: (
        f"As each round ends, an Uncontrolled aircraft shifts {in_bands(r.descent_step)} toward "
        "its target Speed, faster or slower. It descends until control is regained, it lands or "
        "it crashes."
    ),
    asked_as="descent; Does a falling aircraft speed up or slow down?; Does it land or crash?",
)
REGAINING_CONTROL = _rule(
    "D18",
    "Regaining control",
    "Uncontrolled Vehicles",
    "Anyone who can get to the controls may try a Vehicle Test to take over. Current Speed, the "
    "state of the vehicle, its altitude and what is around it set the difficulty.",
    brief="Whoever reaches an Uncontrolled vehicle's controls may Test to regain control. Current "
    "Speed, condition, altitude and surroundings set the difficulty.",
    asked_as="recovery; Can I grab the controls?; Can I pull out of the dive?",
)
COLLISIONS = _rule(
    "D19",
    "Collisions",
    "Collisions",
    "There is no rule yet. The text holds a place for collision and impact damage, and says that "
    "they are unfinished.",
    brief="The vehicle rules have no collisions yet, so the GM must improvise.",
    absent=True,
    asked_as="impact; crash damage; How much damage does a d100 crash do?",
)
