"""The edges of RED's gunfire, each worked out on paper."""

from fractions import Fraction

import pytest

from rules_lib import InputError, red
from rules_lib.red.odds.wearing_down import ram_can_hurt, wrecked_by_base

RIFLE = red.Attack("assault-rifle", 8, range_m=30)
"""DV 13, so it needs a 6."""
NAIL_GUN = {"name": "Nail gun", "d6": 2, "dvs": [13]}


def cited(result):
    return [[rule.id for rule in each.rules] for each in result.steps]


@pytest.mark.parametrize(
    ("attack", "rule"),
    [
        (RIFLE, "R14"),
        (red.Attack("bow", 8, weak_spot=True), "R16"),
        (red.Attack("heavy-melee", 8, weak_spot=True), "R16"),
        (red.Attack("heavy-melee", 8), "unaimed-melee"),
    ],
)
def test_a_miss_cites_the_rule_for_that_attack(attack, rule):
    assert cited(red.roll_attack(attack, 50, dice=[2])) == [[rule]]


def test_a_gms_own_weapon_is_a_house_rule():
    nails = red.Attack(NAIL_GUN, 8)
    assert cited(red.roll_shot(nails, dice=[2])) == [["own-weapon"]]
    assert cited(red.roll_shot(RIFLE, dice=[2])) == [["weapons"]]
    assert red.wrecked_by_turn(nails, hp=1) == pytest.approx([0.5])
    with pytest.raises(InputError, match="give it autofire DVs"):
        red.Attack(NAIL_GUN, 8, autofire=True)
    with pytest.raises(InputError, match="use an SMG"):
        red.Attack("bow", 8, autofire=True)


@pytest.mark.parametrize(
    ("weapon", "piercing", "sp_after", "rules"),
    [
        ("bow", None, 9, []),
        ("bow", True, 8, ["armor-piercing"]),
        ("rocket-launcher", None, 8, ["armor-piercing"]),
        ("rocket-launcher", False, 9, ["plain-explosives"]),
    ],
)
def test_ammunition_wears_armor(weapon, piercing, sp_after, rules):
    attack = red.Attack(weapon, 30, armor_piercing=piercing)
    roll = red.roll_attack(attack, 50, 10, dice=[5, 11])
    assert (roll.hp, roll.sp) == (49, sp_after)
    assert cited(roll)[-1] == ["R13", "armor", "vehicle_ablation", *rules]


def test_a_wreck_stays_at_0_hp():
    assert red.roll_attack(RIFLE, 5, dice=[6, 20]).hp == 0


def test_a_wreck_gives_no_cover():
    assert [red.window_cover(15, vehicle_hp) for vehicle_hp in (1, 0)] == [15, 0]


@pytest.mark.parametrize(
    ("hp", "full_hp", "dodge"),
    [(18, 35, 12), (17, 35, 10), (20, 40, 12), (19, 40, 10), (1, 1, 12), (1, 35, 10), (0, 35, 8)],
)
def test_wounds_slow_a_dodge(hp, full_hp, dodge):
    assert red.wounded_dodge(12, hp, full_hp) == dodge


@pytest.mark.parametrize(
    ("weapon", "rolled", "blast", "window_hp", "hp_lost"),
    [
        ("assault-rifle", 14, "full", 1, 0),
        ("assault-rifle", 20, "full", 0, 0),
        ("grenade-launcher", 14, "full", 1, 0),
        ("grenade-launcher", 15, "full", 0, 15),
        ("grenade-launcher", 15, "rest", 0, 0),
        ("grenade-launcher", 16, "rest", 0, 1),
    ],
)
def test_only_a_blast_goes_through_a_window(weapon, rolled, blast, window_hp, hp_lost):
    behind = red.Exposure(15, dodge_base=40)
    rules = red.Rules(blast=blast)
    shot = red.roll_shot(red.Attack(weapon, 30), behind, dice=[5, rolled], rules=rules)
    assert shot[:3] == (red.Exposure(window_hp, dodge_base=40), hp_lost > 0, hp_lost)


def test_faces_are_wanted_only_where_two_sixes_could_reach_someone():
    """Anywhere else, a total may be typed in parts."""
    assert red.roll_shot(RIFLE, red.Exposure(1), dice=[6, [10, 5]]).after.window_hp == 0
    with pytest.raises(InputError, match="5 faces"):
        red.roll_shot(RIFLE, dice=[6, [10, 5]])


def test_the_last_point_of_a_window_takes_a_whole_shot():
    """It takes two hits, at an even chance each."""
    behind = red.Exposure(window_hp=1)
    assert red.struck_by_turn(RIFLE, behind, 3) == [0, 1 / 4, 1 / 2]
    assert red.down_by_turn(RIFLE, 1, behind, 3) == [0, 1 / 4, 1 / 2]


def test_two_sixes_follow_a_blast_through_the_last_point_of_a_window():
    grenade = red.Attack(NAIL_GUN | {"explosive": True}, 30)
    assert red.down_by_turn(grenade, 17, red.Exposure(1)) == [1 / 36]


def test_wounds_make_the_second_shot_likelier():
    """It takes two hits of 1d6 to cost 7 HP.

    Plain d10s at equal bases hit 45 times in 100, and 64 once the dodge is 2 lower. Of 7 HP, a
    first hit of 4 or more is a serious wound. 15 of the 21 pairs that make 7 or more start so.
    """
    dart = red.Attack({"name": "Dart", "d6": 1, "dvs": [13]}, 8)
    down = red.down_by_turn(dart, 7, red.Exposure(dodge_base=8), 2, red.Rules(criticals=False))
    assert down == pytest.approx([0, 0.45 * (15 * 0.64 + 6 * 0.45) / 36])


@pytest.mark.parametrize(
    ("attack", "bases", "wrecked"),
    [
        (red.Attack("bow", 3, 10, weak_spot=True), [16, 17], [1 - 0.5**3, 1 - 0.4**3]),
        (red.Attack("heavy-pistol", 3), [8, 9], [1 - 0.5**6, 1 - 0.4**6]),
        (red.Attack("smg", 3, autofire=True), [15, 16], [1 - 0.5**3, 1 - 0.4**3]),
    ],
)
def test_three_turns_at_a_last_hp_for_each_base(attack, bases, wrecked):
    assert wrecked_by_base(attack, bases, 1, 0, 3, red.DEFAULT) == pytest.approx(wrecked)


def test_a_better_base_makes_a_bigger_burst():
    """Base 40 always triples its 2d6, and only 12 × 3 makes 36."""
    burst = red.Attack("smg", 0, autofire=True)
    assert wrecked_by_base(burst, [40], 36, 0, 1, red.DEFAULT) == pytest.approx([1 / 36])


def test_a_ram_hurts_until_armor_stops_its_top_roll():
    rams = [red.Ram("cover", 25, 50, sp=sp) for sp in (35, 36)]
    assert [ram_can_hurt(ram, red.DEFAULT) for ram in rams] == [True, False]


@pytest.mark.parametrize(
    ("weak_spot", "sp", "shown"),
    [
        (False, 0, "10 damage"),
        (True, 0, "20 damage (10, then × 2)"),
        (False, 10, "0 damage (10 − 10 armor)"),
    ],
)
def test_a_blow_prints_only_the_arithmetic_that_it_had(weak_spot, sp, shown):
    assert repr(red.attack_blow(red.Attack("bow", 8, weak_spot=weak_spot), 10, sp)) == shown


def test_mean_damage_of_bursts():
    """At DV 20, base 20 beats it by its plain d10, which counts up to 3. 2d6 averages 7."""
    burst, plain = red.Attack("smg", 20, autofire=True), red.Rules(criticals=False)
    assert red.mean_damage(burst, rules=plain) == 7 * Fraction(1 + 2 + 3 * 8, 10)
    assert red.mean_damage(red.Attack("smg", 0, autofire=True), rules=plain) == 0


@pytest.mark.parametrize(
    ("ask", "argument"),
    [
        (lambda: red.Attack("bow", 8, range_m=-1), "range_m"),
        (lambda: red.attack_blow(RIFLE, -1), "rolled"),
        (lambda: red.attack_blow(RIFLE, 0, -1), "sp"),
        (lambda: red.wound_modifier(0, 0), "full_hp"),
        (lambda: red.person_hit_chance(red.Attack("heavy-melee", 8)), "weapon"),
        (lambda: red.person_hit_chance(red.Attack("bow", 8, weak_spot=True)), "weak_spot"),
        (lambda: red.person_hit_chance(RIFLE, 1.5), "dodge_base"),
        (lambda: red.roll_shot(RIFLE, red.Exposure(-1), dice=[2]), "window_hp"),
        (lambda: red.struck_by_turn(RIFLE, turns=0), "turns"),
        (lambda: red.down_by_turn(RIFLE, 0), "hp"),
        (lambda: red.wrecked_by_turn(RIFLE, 0), "hp"),
        (lambda: red.running_by_ram(0), "hp"),
    ],
)
def test_a_refusal_names_the_argument(ask, argument):
    with pytest.raises(InputError) as refusal:
        ask()
    assert refusal.value.field == argument
