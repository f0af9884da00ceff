"""What the summary of RED's vehicle combat says, in our own words. The rulebook wins over it."""

from functools import partial

from rules_lib._common.phrases import listing, signed
from rules_lib.dice.rule import Rule
from rules_lib.red.formulas import NAMES, names_in
from rules_lib.red.rules import Rules, has_ram_formula, ram_formulas, ram_sides_alike

_rule = partial(Rule, "RED", "written")

BOARDING = _rule(
    "R1",
    "Getting in and out",
    "Boarding and starting",
    "Climbing in costs your Action. Climbing out only costs movement.",
    brief="Getting aboard is an Action. Leaving is movement.",
    asked_as="boarding; Is getting in or out of a car an Action?; Can I jump out of a moving car?",
)
STARTING = _rule(
    "R2",
    "Starting and shutting off",
    "Boarding and starting",
    "It takes one Action to start a vehicle and one to shut it off, so nobody gets in and "
    "away in one turn. A driver with Interface Plugs can jack in as part of that Action, and then "
    "needs no hands to drive.",
    brief="Starting an engine (plus jacking in Interface Plugs) or shutting it off is an Action.",
    asked_as="Interface Plugs; jack in; ignition; Can I jump in and drive off in one turn?",
)
RUNNING = _rule(
    "R3",
    "A running vehicle",
    "Boarding and starting",
    "As the engine starts, the driver jumps to the top of the Initiative Queue. They use the "
    "vehicle's MOVE, untouched by any penalty to their own, and they can't Run.",
    brief="A running vehicle's driver acts first, uses its MOVE without personal penalties, "
    "and can't Run.",
    asked_as="Initiative Queue; Run; Does the driver go first?; Does a leg injury slow my car?",
)
HAND_ON_WHEEL = _rule(
    "R4",
    "A hand on the wheel",
    "Boarding and starting",
    "A driver who isn't jacked in must keep one hand on the wheel. If they let go, control is lost "
    "when their next turn begins.",
    brief="Without plugs, letting go of the wheel loses control as your next turn starts.",
    asked_as="hands-free; Can I take my hands off the wheel?; Can I use a two-handed gun while "
    "driving?",
)
ORDINARY_DRIVING = _rule(
    "R5",
    "Ordinary driving",
    "Ordinary driving",
    lambda r: (
        f"With REF + skill of {r.driving_threshold + 1} or more you just drive, and keep your "
        "Action. With less, each turn's Action goes on a check of REF + skill + d10 against "
        f"DV {r.driving_dv}, and a failure loses control."
    ),
    numbers=("driving_threshold", "driving_dv"),
    brief=lambda r: (
        f"With REF + skill of {r.driving_threshold + 1} or more, drive without checks. Otherwise "
        f"each turn's Action is a DV {r.driving_dv} driving check."
    ),
    asked_as="REF; Can I shoot while driving?; Do I need to roll just to drive?",
)
VEHICLE_SKILLS = _rule(
    "R6",
    "Three vehicle skills",
    "Ordinary driving",
    "Land, air and sea each have their own skill: Drive Land Vehicle, Pilot Air Vehicle and Pilot "
    "Sea Vehicle.",
    brief="A driving check is REF + d10 + skill (Drive Land, Pilot Air or Pilot Sea Vehicle).",
    asked_as="Drive Land Vehicle; Pilot Air Vehicle; Pilot Sea Vehicle; Which skill flies an AV?",
)
MANEUVERS = _rule(
    "R7",
    "Maneuvers",
    "Maneuvers",
    lambda r: (
        "A risky move uses up your Action and your Move Action, and needs a check of REF + skill + "
        f"d10. The DVs are: swerve {r.swerve_dv}, sharp turn {r.sharp_turn_dv}, emergency stop "
        f"{r.emergency_stop_dv}, landing {r.landing_dv}, drift {r.drift_dv}, jump {r.jump_dv} and "
        f"aerobatics {r.aerobatics_dv}. Landing and aerobatics are for aircraft. A "
        "failure loses control. The GM says what counts, and with nothing at risk nobody rolls."
    ),
    numbers=(
        "swerve_dv",
        "sharp_turn_dv",
        "emergency_stop_dv",
        "landing_dv",
        "drift_dv",
        "jump_dv",
        "aerobatics_dv",
    ),
    brief="A risky maneuver (GM's call) takes your Action, Move Action and a driving check.",
    asked_as="swerve; sharp turn; emergency stop; landing; drift; bootleg turn; jump; aerobatics; "
    "What is the DV for a stunt?; Can I shoot and maneuver?",
)
LOSING_CONTROL = _rule(
    "R8",
    "Losing control",
    "Maneuvers",
    "The GM moves the vehicle for this turn. If that takes it into something, resolve a ram.",
    brief="A failed driving check loses control: the GM steers this turn. Any collision is a ram.",
    asked_as="spin out; What happens if I fail a driving check?",
)


def _ram_damage(r: Rules, both: str) -> str:
    dealt, taken = ram_formulas(r)
    if ram_sides_alike(r):
        return f"{both} {dealt} damage."
    return f"it takes {dealt} damage. Your vehicle takes {taken}."


def _ram_names(r: Rules) -> str:
    names = listing(f"{name} is {NAMES[name]}" for name in names_in(*ram_formulas(r)))
    rounding = " Division rounds down." if "/" in "".join(ram_formulas(r)) else ""
    return (names and f" Here {names}.") + rounding


RAMMING = _rule(
    "R9",
    "Ramming",
    "Ramming",
    lambda r: (
        "Drive into anything that has HP, be it a person, cover or a vehicle, and "
        + _ram_damage(r, "each side takes")
        + (
            f"{_ram_names(r)} Neither a count of dice nor the damage goes below 0."
            if has_ram_formula(r)
            else " The rule makes no mention of speed."
        )
    ),
    numbers=("ram_dice", "ram_dealt", "ram_taken"),
    brief=lambda r: (
        "Ram a person, cover or a vehicle that has HP, and "
        + _ram_damage(r, "both it and your vehicle take")
        + _ram_names(r)
    ),
    asked_as="ram; collision; How much damage does a crash do?; "
    "Does speed matter when I run someone over?",
)
WHIPLASH = _rule(
    "R10",
    "Who gets Whiplash",
    "Ramming",
    "A ram gives the Whiplash Critical Injury to a pedestrian who is struck, and to everyone "
    "aboard any vehicle in the crash, the rammer's included.",
    brief="A ram gives Whiplash to a struck pedestrian, and to everyone in either vehicle.",
    asked_as="Critical Injury; Who is hurt in a crash?; Does the driver get hurt too?",
)
STOP_OR_GO = _rule(
    "R11",
    "Stop or keep going",
    "Ramming",
    "Destroy the cover or vehicle that you hit and you drive on. Leave it standing and you stop. A "
    "pedestrian never stops you, though one who lives may grab hold of the vehicle.",
    brief="Drive on if your ram destroys the cover or vehicle. Otherwise stop. A pedestrian never "
    "stops you, and may grab on if alive.",
    asked_as="Do I stop after a ram?; Can I drive through a wall?; Can they grab onto the hood?",
)
DODGING = _rule(
    "R12",
    "Dodging a vehicle",
    "Ramming",
    lambda r: (
        f"Someone on foot gets clear with DEX + Evasion + d10 against DV {r.dodge_dv}, and may "
        "leap aboard as they do."
    ),
    numbers=("dodge_dv",),
    brief=lambda r: (
        f"A pedestrian dodges a vehicle with DEX + Evasion + d10 against DV {r.dodge_dv}. On a "
        "success nobody is hurt, and they may jump onto the vehicle."
    ),
    asked_as="Evasion; Can I dodge a car?; Can I jump onto a passing car?",
)
WRECKS = _rule(
    "R13",
    "HP and wrecks",
    "Shooting at vehicles",
    "A vehicle works down to its last HP. At 0 it is a wreck, which neither runs nor gives cover. "
    "A wreck can be repaired.",
    brief="At 0 HP a vehicle becomes a repairable wreck, which gives no cover.",
    asked_as="SDP; wreck; repair; Can I fix my car?; What happens to a car at 0 HP?; Can I hide "
    "behind a wreck?; Does it explode?",
)
SHOOTING = _rule(
    "R14",
    "Shooting a vehicle",
    "Shooting at vehicles",
    "Vehicles never dodge, so the DV comes from the range table. Someone inside may still dodge a "
    "shot that is meant for them.",
    brief="To shoot a vehicle, roll stat + skill + d10 against the range DV. It never dodges.",
    asked_as="range table; Can a car dodge bullets?; What is the DV to hit a moving car?",
)
GLASS = _rule(
    "R15",
    "Glass",
    "Shooting at vehicles",
    "Ordinary windows stop nothing: they have no HP and aren't cover. Bulletproof ones are an "
    "upgrade that Nomads can get.",
    brief="Ordinary windows give no cover. Nomads can get bulletproof ones.",
    asked_as="windshield; Can I shoot the driver through the window?; Do I get cover in a car?",
)
WEAK_SPOTS = _rule(
    "R16",
    "Weak spots",
    "Shooting at vehicles",
    lambda r: (
        "Aiming for a tire, the engine or the fuel tank takes your whole Action, at "
        f"{signed(r.weak_spot_penalty)}. Take the armor off first, then multiply what is left by "
        f"{r.weak_spot_multiplier}. In melee you can't miss the weak spot of a vehicle that is "
        f"standing still. On a moving one it is DV {r.melee_dv}, with the same penalty."
    ),
    numbers=("weak_spot_penalty", "weak_spot_multiplier", "melee_dv"),
    brief=lambda r: (
        "Aiming at a tire, engine or fuel tank takes your whole Action, at "
        f"{signed(r.weak_spot_penalty)} to hit, for damage × {r.weak_spot_multiplier} after armor. "
        "Aimed melee always hits a stationary vehicle, and otherwise is "
        f"DV {r.melee_dv} at {signed(r.weak_spot_penalty)}."
    ),
    asked_as="called shot; aimed shot; Can I shoot out the tires, engine or gas tank?; Is damage "
    "doubled before or after armor?",
)
VEHICLES = _rule(
    "R17",
    "The vehicle table",
    "Shooting at vehicles",
    "Eleven vehicles are listed, each with HP, seats, a Combat MOVE and a top speed in mph.",
    brief="Vehicle statistics.",
    asked_as="Combat MOVE; seats; stats; How many HP does a car or bike have?; How fast is an AV?",
)
