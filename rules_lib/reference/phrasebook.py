"""For each rule: the terms that it defines, and the questions that it answers at the table."""

_PHRASES = {
    "D1": "routine operation; hazard; Do I have to roll?; Does autopilot replace skill?",
    "D2": "Driving; Boating; Piloting; Expertise Skill; Which skill for a tank, submarine or mech?",
    "D3": "control scheme; Can I fly something that I'm not trained for?; Can I drive untrained?",
    "D4": "Test; Attributes; Agility; Instinct; What do I roll?; What happens if I fail a Test?",
    "D5": "Handling; Bonus Die; Does Handling make success more likely?; Does a better car help?",
    "D6": "Do I get the Handling die when shooting, navigating or repairing?",
    "D7": "band; km/h; Idle; Subsonic; How fast is this band?; What band is my speed?",
    "D8": (
        "listed Speed; Current Speed; Acceleration; Surface Chase; top speed; How quickly can I"
        " speed up?; Where are the chase rules?"
    ),
    "D9": (
        "modifier; weather; visibility; Do fog and darkness stack?; Do penalties for rain, ice "
        "and mud add up?"
    ),
    "D10": "Trait; impassable; Can a tank cross rough ground?; Can my car go off road?",
    "D11": (
        "short crew; Can I run it alone?; Do passengers count as crew?; How many people does it"
        " need?"
    ),
    "D12": (
        "operator; gunner; navigator; engineer; commander; Can I swap seats?; Can the driver "
        "fire the turret?"
    ),
    "D13": "Cover; bodywork; Can passengers be targeted?; Am I protected inside?",
    "D14": (
        "Uncontrolled; What if the driver is knocked out, stunned or dead?; What if the "
        "driver or pilot dies?"
    ),
    "D15": "coast; How long until a driverless car or boat stops?",
    "D16": (
        "target Speed; glide; autorotation; fall; What if the plane loses a wing?; What happens"
        " when a helicopter loses its engine?"
    ),
    "D17": "descent; Does a falling aircraft speed up or slow down?; Does it land or crash?",
    "D18": "recovery; Can I grab the controls?; Can I pull out of the dive?",
    "D19": "impact; crash damage; How much damage does a d100 crash do?",
    "d100_success": "Target; Do I roll over or under?; Does rolling exactly the Target succeed?",
    "hits": "Hits; How many Hits did I get?",
    "hits_per": "margin; How far under the Target is another Hit?",
    "always_succeeds_to": "automatic success; Does a 1 always succeed?",
    "always_fails_from": "automatic failure; Is 100 a fumble?",
    "doubles_hits": "doubles; Is 22 or 33 special?",
    "bonus_rerolls": "exploding die; Does the top face roll again?",
    "bonus_hits": "Bonus Hits; What does the number on the Handling die give?",
    "braking": "brakes; How quickly can I slow down or stop?",
    "glide_from": "Is a glide worked out from listed or Current Speed?",
    "autorotation": "Does a helicopter settle at band 2 or 3?",
    "round_seconds": "How long is a d100 round?",
    "sink_glide": "How long can a plane glide?",
    "sink_autorotation": "How quickly does a helicopter lose height?",
    "sink_buoyant_mps": "How quickly does a balloon or airship come down?",
    "recovery_per_band": "How hard is it to regain control at speed?",
    "no-cap": "Can a Target go over 100?",
    "between-bands": "mph; How do I convert miles an hour?",
    "over-listed": "Can I go faster than my listed Speed?",
    "steady-travel": "travel time; How long does the trip take?; How far do we go in a round?",
    "example-vehicles": "Where are the d100 vehicle stats?",
    "worst-counts": "Which of two similar penalties applies?",
    "traits-stack": "Do two Traits stack?; Can a Trait give a bonus?",
    "wind": "envelope; What does wind do to a balloon?",
    "airborne": "hover; Is a hovering helicopter moving?",
    "height": "altitude; How many rounds until we hit the ground?",
    "recovery-timing": "Can I try again to regain control?; How many tries do I get?",
    "gap-range": "How far behind is the pursuer in d100?",
    "scene-round": "Can I change speed twice in a round?",
    "R1": "boarding; Is getting in or out of a car an Action?; Can I jump out of a moving car?",
    "R2": "Interface Plugs; jack in; ignition; Can I jump in and drive off in one turn?",
    "R3": "Initiative Queue; Run; Does the driver go first?; Does a leg injury slow my car?",
    "R4": (
        "hands-free; Can I take my hands off the wheel?; Can I use a two-handed gun while driving?"
    ),
    "R5": "REF; Can I shoot while driving?; Do I need to roll just to drive?",
    "R6": "Drive Land Vehicle; Pilot Air Vehicle; Pilot Sea Vehicle; Which skill flies an AV?",
    "R7": (
        "swerve; sharp turn; emergency stop; landing; drift; bootleg turn; jump; aerobatics; "
        "What is the DV for a stunt?; Can I shoot and maneuver?"
    ),
    "R8": "spin out; What happens if I fail a driving check?",
    "R9": (
        "ram; collision; How much damage does a crash do?; Does speed matter when I run someone"
        " over?"
    ),
    "R10": "Critical Injury; Who is hurt in a crash?; Does the driver get hurt too?",
    "R11": "Do I stop after a ram?; Can I drive through a wall?; Can they grab onto the hood?",
    "R12": "Evasion; Can I dodge a car?; Can I jump onto a passing car?",
    "R13": (
        "SDP; wreck; repair; Can I fix my car?; What happens to a car at 0 HP?; Can I hide "
        "behind a wreck?; Does it "
        "explode?"
    ),
    "R14": "range table; Can a car dodge bullets?; What is the DV to hit a moving car?",
    "R15": "windshield; Can I shoot the driver through the window?; Do I get cover in a car?",
    "R16": (
        "called shot; aimed shot; Can I shoot out the tires, engine or gas tank?; Is damage "
        "doubled before or after armor?"
    ),
    "R17": "Combat MOVE; seats; stats; How many HP does a car or bike have?; How fast is an AV?",
    "ties": "DV; Difficulty Value; Do I succeed if I equal the DV?",
    "criticals": "critical success; fumble; Do dice explode?; What happens on a natural 1 or 10?",
    "initiative": "turn order; Who goes first?",
    "move": "MOVE; Move Action; How far can I drive in a turn?; How long is a RED round?",
    "wounds": "seriously wounded; mortally wounded; Do wounds affect my driving?",
    "armor": "SP; Stopping Power; armored chassis; ablation; Do cars have armor?",
    "whiplash": (
        "Whiplash; death save; Do passengers take the 6d6?; Do occupants take the ram damage?"
    ),
    "aimed-attack": "rate of fire; Can I aim twice with a pistol?; Can I aim a rocket or grenade?",
    "dodging-shots": "Can a passenger or driver dodge bullets?",
    "bulletproof-glass": "How many HP does a bulletproof window have?",
    "upgrades": "heavy chassis; combat plow; Can I ram without taking damage?",
    "weapons": "pistol; SMG; shotgun; rifle; bow; launcher; melee; How far does my gun reach?",
    "cover": "concrete; steel; wood; barrier; How many HP does a wall have?",
    "ram_rolls": "Do we roll the crash damage once or twice?",
    "ram_armor": "Does armor protect against being rammed?",
    "wreck_stops": "What if the ram wrecks my own car?",
    "vehicle_ablation": "Does a car's armor ablate?",
    "between-ranges": "Which range bracket is 6.5 m in?",
    "threshold": "Do wounds or bonuses change whether I must check?",
    "unaimed-melee": "Can I punch or hack at a parked car?",
    "two-sixes": "Can a vehicle take a Critical Injury?; Does Whiplash stack?",
    "no-reloading": "ammunition; Do the odds count reloading?",
    "drive_on_start": "Can I drive on the turn that I start the engine?",
    "queue-order": "Which of two drivers goes first?",
    "initiative_ties": "What about tied Initiative?",
    "two_hands": "two-handed; Can the driver fire a rifle or shotgun?",
    "melee-hands": "Can the driver swing a sword?",
    "moto": "Moto; Does a Nomad get a bonus?",
    "blast": "explosion; Does a grenade or rocket go through a window?",
    "armor-piercing": "AP ammunition; How much SP does a grenade take off?",
    "autofire": "burst; full auto; Can an SMG get through an armored chassis?",
    "tied-burst": "What if a burst only meets the DV?",
    "windows": "Does breaking a window damage the car?",
    "one-line": "How close must I be to board or strike?",
    "deliberate-ram": "Does ramming take an Action or a roll to hit?",
    "taking-over": "Can a passenger take the wheel?; What if the driver bails out?",
}
PHRASEBOOK = {rule_id: phrases.split("; ") for rule_id, phrases in _PHRASES.items()}
