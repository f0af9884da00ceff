"""What the workbook leaves out, in the few words that an answer names it by."""

from collections.abc import Iterable

from rules_lib import red

TEST_RULES = "whatever the game's core rules add to a Test"
CHASE_RULES = "the game's chase rules"
HAZARDS = "terrain, currents, obstacles and damage"
GROUND = "hills and obstacles on the way down"

LUCK = "spending Luck"
INITIATIVE_BONUSES = "bonuses to Initiative"
RELOADING = "reloading and jams"
BLAST_AREA = "a blast's area, and where a miss lands"
HEAD_SHOTS = "head shots"
INJURIES = "the effects of Critical Injuries"
DEATH_SAVES = "death saves"
REPAIRS = "repairs"
MELEE = "melee between people"


def of_attacks(attacks: Iterable[red.Attack], turns: int, rules: red.Rules) -> list[str]:
    """Return what is left out of some attacks. Nothing can affect one that is out of range."""
    made = [attack for attack in attacks if attack.dv(rules) is not None]
    matters = {
        RELOADING: any(not attack.fired.melee and turns * attack.per_turn > 1 for attack in made),
        BLAST_AREA: any(attack.fired.explosive for attack in made),
        LUCK: any(not attack.automatic for attack in made),
    }
    return [words for words, applies in matters.items() if applies]


def of_wounds(rules: red.Rules) -> list[str]:
    """Return what is left out when a person is shot at until they drop."""
    return [*([INJURIES] if rules.critical_damage else []), DEATH_SAVES, HEAD_SHOTS]


def of_a_fight(rules: red.Rules) -> list[str]:
    return [*of_wounds(rules), RELOADING, BLAST_AREA, MELEE, INITIATIVE_BONUSES, LUCK]
