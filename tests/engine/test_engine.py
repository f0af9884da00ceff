"""What the engine promises of a rule that is written as it is played."""

import doctest
import importlib
import subprocess
import sys
from dataclasses import dataclass

import icepool
import pytest
from proving import close_to, finished, worked_out, written

from rules_lib import InputError, ask, d100, question, red
from rules_lib._engine import limits
from rules_lib._engine.engine import Engine, RuleCache
from rules_lib._engine.limits import InvalidRule


def exactly(rule, memory=None, **inputs):
    found, doubt = worked_out(rule, memory, **inputs)
    assert (found.sample, doubt) == (0, "")
    return found.weights


def like(die):
    return close_to({repr(value): die.probability(value) for value in die.outcomes()})


def refusal(rule):
    with pytest.raises(InputError) as refused:
        ask(question(rule))
    return str(refused.value)


def line_of(rule, below):
    return rule.__code__.co_firstlineno + below


@pytest.mark.parametrize("mark", ["", "@question"])
def test_an_inner_rule_that_reads_a_changing_global(mark):
    names = written(f"""
        from rules_lib import question
        bonus = 0
        {mark}
        def swerves(dice):
            return dice.roll("d6") + bonus >= 6
        def rule(dice):
            global bonus
            passed = 0
            for bonus in (1, 4):
                passed += swerves(dice)
            return passed == 2
    """)
    assert exactly(names["rule"])["True"] == pytest.approx(2 / 6 * 5 / 6)
    assert names["bonus"] == 0


@pytest.mark.parametrize(
    ("before", "wound"),
    [
        ("hp = 6", "hp"),
        ("hp = [6]", "hp[0]"),
        ("hp = {'left': 6}", "hp['left']"),
        ("class hp: left = 6", "hp.left"),
        ("class Car: pass\nhp = Car(); hp.left = 6", "hp.left"),
        ("import numpy\nhp = numpy.array([6])", "hp[0]"),
        ("import numpy\nhp = numpy.array([1])", "hp[0]"),
    ],
)
def test_state_that_is_never_reset_is_refused_and_left_as_found(before, wound):
    names = written(
        f"{before}\ndef rule(dice):\n    global hp\n"
        f"    {wound} -= dice.roll('d6') // 3 * 3\n    return {wound} <= 0"
    )
    first = eval(wound, names)
    assert "It changes “hp” and doesn't set that back" in refusal(names["rule"])
    assert eval(wound, names) == first


def test_a_log_outside_changes_no_odds_and_is_left_as_found():
    log = ["mine"]

    def rule(dice):
        log.append(roll := dice.roll("d6"))
        return roll

    assert exactly(rule) == like(icepool.d6)
    assert log == ["mine"]


def test_state_in_a_module_that_the_rule_imports(tmp_path, monkeypatch):
    (tmp_path / "garage_state.py").write_text("speed = 0\nbonus = 0\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "garage_state", raising=False)

    def rule(dice):
        import garage_state

        garage_state.speed = dice.roll("d3")
        skid = dice.roll("d20")
        return garage_state.speed + skid + garage_state.bonus

    memory = RuleCache()
    assert worked_out(rule, memory)[0].weights == like(icepool.d(3) + icepool.d20)
    sys.modules["garage_state"].bonus = 1
    assert worked_out(rule, memory)[0].weights == like(icepool.d(3) + icepool.d20 + 1)


def laps(dice, left):
    return dice.roll("d2") + laps(dice, left - 1) if left else 0


@pytest.mark.parametrize("depth", [30, 300])
def test_a_deep_recursion(depth):
    assert exactly(laps, left=depth) == like(depth @ icepool.d2)


def mine(dice):
    return "me" if dice.roll("d6") == 6 else yours(dice)


def yours(dice):
    return "you" if dice.roll("d6") == 6 else mine(dice)


def test_two_functions_that_call_each_other():
    assert exactly(mine) == close_to({"'me'": 6 / 11, "'you'": 5 / 11})


def test_a_recursion_that_branches():
    def dies_out(dice):
        return dice.roll("d4") > 1 or (dies_out(dice) and dies_out(dice))

    def explodes(dice):
        roll = dice.roll("d6")
        return roll + explodes(dice) if roll == 6 else roll

    assert exactly(dies_out) == close_to({"True": 1})
    odds = exactly(explodes)
    assert [odds["5"], odds["7"], odds["23"]] == pytest.approx([1 / 6, 1 / 36, 6**-4])


@dataclass
class Car:
    hp: int

    def shoot(self, dice, other):
        if dice.roll("d6") >= 3:
            other.hp -= dice.roll("d4")


def with_numbers(dice):
    me = you = 12
    while me > 0:
        you -= dice.roll("d4") if dice.roll("d6") >= 3 else 0
        print(f"{me} against {you}")
        if you <= 0:
            break
        if dice.roll("d6") < 3:
            continue
        me -= dice.roll("d4")
    return max(me, 0)


def with_a_list(dice):
    hp, turn = [12, 12], 1
    while min(hp) > 0:
        if dice.roll("d6") >= 3:
            hp[turn] -= dice.roll("d4")
        turn = 1 - turn
    return max(hp[0], 0)


def with_a_dict(dice):
    hp = {"you": 12, "me": 12}
    while True:
        for target in hp:
            if dice.roll("d6") >= 3:
                hp[target] -= dice.roll("d4")
            if hp[target] <= 0:
                return max(hp["me"], 0)


def with_methods(dice):
    me, you = Car(12), Car(12)
    while me.hp > 0 and you.hp > 0:
        me.shoot(dice, you)
        print(f"{you.hp} left of {you}")
        if you.hp > 0:
            you.shoot(dice, me)
    return max(me.hp, 0)


def with_a_closure(dice):
    me = you = 12

    def one_round():
        nonlocal me, you
        you -= dice.roll("d4") if dice.roll("d6") >= 3 else 0
        if you > 0 and dice.roll("d6") >= 3:
            me -= dice.roll("d4")

    while me > 0 and you > 0:
        one_round()
    return max(me, 0)


def with_recursion(dice, me=12, you=12):
    if you <= 0 or me <= 0:
        return max(me, 0)
    you -= dice.roll("d4") if dice.roll("d6") >= 3 else 0
    if you > 0 and dice.roll("d6") >= 3:
        me -= dice.roll("d4")
    return with_recursion(dice, me, you)


@pytest.fixture(scope="module")
def duel():
    def one_round(me, you, mine, yours):
        if me and you:
            you = max(you - mine, 0)
            me = max(me - yours, 0) if you else me
        return me, you

    shot = (icepool.d6 >= 3).if_else(icepool.d4, 0)
    return icepool.Die([(12, 12)]).map(one_round, shot, shot, star=True, repeat="inf").marginals[0]


@pytest.mark.parametrize(
    "rule", [with_numbers, with_a_list, with_a_dict, with_methods, with_a_closure, with_recursion]
)
def test_a_fight_to_the_end(rule, duel):
    assert exactly(rule) == like(duel)


def test_comprehensions_over_more_paths_than_could_be_played():
    d6 = icepool.d6
    for source, die in {
        'sum(dice.roll("d6") for _ in range(30))': 30 @ d6,
        'max([dice.roll("d6") for _ in range(30)])': d6.highest(30),
        'sum(sorted(dice.roll("d6") for _ in range(9))[-3:])': d6.highest(9, 3),
        'len([1 for _ in range(30) if dice.roll("d6") > 4])': 30 @ (d6 > 4),
        'sum(face > 4 for face in dice.pool("30d6"))': 30 @ (d6 > 4),
        'all(dice.roll("d6") > 1 for _ in range(30))': d6.lowest(30) > 1,
        'len({dice.roll("d6") for _ in range(12)})': d6.pool(12).unique().size(),
    }.items():
        assert exactly(written(f"def rule(dice): return {source}")["rule"]) == like(die), source


def test_python_runs_for_each_distinct_value_and_not_for_every_set_of_arguments():
    def rule(dice):
        return soaked(dice.roll("d100"), dice.roll("d8"), dice.roll("8d6"))

    memory, d100_, d8, d6 = RuleCache(), icepool.d100, icepool.d8, icepool.d6
    assert exactly(rule, memory) == like(icepool.map(soaked, d100_, d8, 8 @ d6))
    assert memory._kept[0].kept < 100 * 8 * 41 / 10


def soaked(test, handling, rolled):
    hits = 0 if test > 55 else 1 + (55 - test) // 10 + handling // 4
    return max(0, rolled - 3 * hits)


def sampled_soon(rule):
    """Gives the rest of the job."""
    engine = Engine(rule, {}, repr)
    for _, doing in (job := engine.odds()):
        if "sample" in doing:
            break
        assert engine._work.done < limits.MOST_WORK / 4
    assert "sample" in doing
    return job


def test_ties_that_are_rolled_again_for_ever_are_sampled_soon():
    def rule(dice):
        return red.roll_queue([red.Entrant("Ana", 6), red.Entrant("Bo", 6)], dice=dice).order[0]

    sampled_soon(rule)


def test_too_many_states_are_sampled_soon_and_the_variable_is_named():
    def rule(dice):
        history, fuel = [], 0
        for _ in range(12):
            history.append(dice.roll("d20"))
            fuel += 1
        return history[3] + history[-1] + fuel

    found = finished(sampled_soon(rule))
    assert found.sample
    assert found.why_sampled.startswith(f"line {line_of(rule, 2)} has too many states")
    assert "“history”. Keep a count, a total or the best few" in found.why_sampled


def test_a_loop_that_cannot_finish_is_sampled_soon_and_one_that_settles_is_not():
    def wanders(dice):
        place = 0
        for _ in range(3_000):
            place = max(0, place + dice.roll("d20") - 10)
        return place

    def arrives(dice):
        place = 0
        for _ in range(3_000):
            place = min(60, place + dice.roll("d20"))
        return place

    sampled_soon(wanders)
    assert exactly(arrives) == close_to({"60": 1})


def test_a_large_state_counts_for_more_than_a_small_one(monkeypatch):
    def rule(dice, length):
        track = [0] * length
        for _ in range(3):
            track[dice.roll("d12")] += 1
        return max(track)

    monkeypatch.setattr(limits, "MOST_KEPT", 20_000)
    monkeypatch.setattr("rules_lib._engine.paths.MOST_PATHS", 100)
    monkeypatch.setattr("rules_lib._engine.engine.SAMPLE", 10)
    assert exactly(rule, length=13)["3"] == pytest.approx(1 / 144)
    assert "from the values of “track”" in worked_out(rule, length=2_000)[0].why_sampled


def test_a_recursion_with_too_many_calls_is_named(monkeypatch):
    def rounds(dice, me=40, you=40):
        if min(me, you) <= 0:
            return 0
        return 1 + rounds(dice, me - dice.roll("d6"), you - dice.roll("d6"))

    monkeypatch.setattr(limits, "MOST_WORK", 5_000_000)
    monkeypatch.setattr("rules_lib._engine.engine.SAMPLE", 10)
    assert worked_out(rounds)[0].why_sampled.startswith(
        f"the recursion near line {line_of(rounds, 1)} makes too many different calls"
    )


def test_a_mistake_deep_in_a_loop_gives_its_line_and_dice_that_lead_there():
    def share(dice, gap):
        return dice.roll("d2") // (gap - 48)

    def rule(dice):
        gap = total = 0
        for _ in range(8):
            gap += dice.roll("d6", "the gap")
        total += share(dice, gap)
        return total

    said = refusal(rule)
    assert f"Line {line_of(share, 1)}, in share: “return dice.roll" in said
    assert "ZeroDivisionError" in said
    assert said.count("1d6 for the gap shows 6") == 8


def test_a_loop_that_can_be_trapped_is_no_answer():
    def rule(dice):
        stuck = dice.roll("d1000") == 7
        while stuck or dice.roll("d6") < 6:
            dice.roll("d2")
        return 1

    assert "doesn't seem to end" in refusal(rule)


CHASE = """\
def chase(dice):
    gap = 0
    for _ in range(30):
        gap += dice.roll("d2")
    return gap
"""
ASKED = "answer = ask(question(chase)); print(answer.exact, round(answer.results['mean_result']))"


@pytest.mark.parametrize("where", ["script", "notebook"])
def test_it_merges_wherever_the_rule_is_written(where, tmp_path):
    cells = ["from rules_lib import ask, question", f"n = 1\n{CHASE}", ASKED]
    shell = "from IPython import InteractiveShell as S\nfor c in {}: S.instance().run_cell(c)"
    (tmp_path / "run.py").write_text("\n".join(cells) if where == "script" else shell.format(cells))
    ran = subprocess.run([sys.executable, tmp_path / "run.py"], capture_output=True, text=True)
    assert ran.stdout == "True 45\n", ran.stderr


def test_it_merges_in_a_doctest():
    text = ">>> " + CHASE.strip().replace("\n", "\n... ") + f"\n>>> {ASKED}\nTrue 45\n"
    names = {"__name__": "__main__", "ask": ask, "question": question}
    example = doctest.DocTestParser().get_doctest(text, names, "chase", None, 0)
    assert doctest.DocTestRunner(verbose=False).run(example).failed == 0


def test_an_edited_file_is_not_taken_for_the_rule(tmp_path, monkeypatch):
    source = CHASE.replace("30", "3")
    (tmp_path / "edited_rule.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    rule = importlib.import_module("edited_rule").chase
    (tmp_path / "edited_rule.py").write_text(source.replace("d2", "d20"))
    assert worked_out(rule)[0].weights == like(3 @ icepool.d2)


def test_what_is_remembered_follows_every_change():
    names = written("""
        BONUS, TABLE = 0, {"skid": [0]}
        class Road: grip = 0
        def swerve(dice, luck=0):
            return dice.roll("d6") + BONUS + TABLE["skid"][0] + Road.grip + luck
        def rule(dice, rounds):
            return sum(swerve(dice) for _ in range(rounds))
    """)
    memory = RuleCache()
    changes = ["", "BONUS = 1", "TABLE['skid'][0] = 1", "Road.grip = 1", "swerve.__defaults__ = 1,"]
    for more, change in enumerate(changes):
        exec(change, names)
        for rounds in (2, 3, 2):
            assert exactly(names["rule"], memory, rounds=rounds) == like(
                rounds @ (icepool.d6 + more)
            )


def test_a_second_answer_lists_the_rulings_that_a_first_would():
    def rule(dice, rules, rounds: int = 1):
        return sum(d100.succeeds(55, dice.roll("d100"), rules) for _ in range(rounds))

    warm = question(rule)
    listed = {}
    for rounds in (2, 0, 3, 2):
        again, first = ask(warm, rounds=rounds), ask(question(rule), rounds=rounds)
        assert repr(again) == repr(first)
        listed[rounds] = set(again.rulings)
    assert listed[0] < listed[2] == listed[3]


def test_stopping_at_any_pause_leaves_all_as_it_was(monkeypatch):
    monkeypatch.setattr(limits, "SLICE_SECONDS", -1)
    names = written("""
        gap = "mine"
        def gain(dice):
            global gap
            gap += dice.roll("d2")
        def rule(dice):
            global gap
            gap = 0
            for _ in range(3):
                gain(dice)
            return gap
    """)
    memory = RuleCache()
    at_each_pause = [names["gap"] for _ in Engine(names["rule"], {}, repr).odds()]
    assert {*at_each_pause} == {"mine"}
    for stop_at in range(0, len(at_each_pause), len(at_each_pause) // 10):
        job = Engine(names["rule"], {}, repr, memory).odds()
        [*zip(range(stop_at), job, strict=False)]
        job.close()
        assert names["gap"] == "mine"
        assert exactly(names["rule"], memory) == like(3 @ icepool.d2)


def test_a_change_between_two_slices_is_no_answer(monkeypatch):
    monkeypatch.setattr(limits, "SLICE_SECONDS", -1)
    names = written("BONUS = 0\ndef rule(dice): return dice.roll('d6') + BONUS")
    job = Engine(names["rule"], {}, repr).odds()
    next(job)
    names["BONUS"] = 1
    with pytest.raises(InvalidRule, match="changed while"):
        finished(job)
    assert names["BONUS"] == 1


def explodes(dice):
    face = dice.roll("d6")
    return face + explodes(dice) if face == 6 else face


def tracked_beside_a_recursion(dice):
    total = 0
    for _ in range(8):
        total += explodes(dice)
        dice.track(total=total)
    return total


def tracked_in_one_piece(dice):
    total = 0
    for _ in range(8):
        total += explodes(dice)
        try:  # noqa: SIM105
            dice.track(total=total)
        except KeyError:
            pass
    return total


@pytest.mark.parametrize(
    ("rule", "sample"), [(tracked_beside_a_recursion, 0), (tracked_in_one_piece, 10)]
)
def test_tracking_never_costs_a_rule_its_exact_odds(rule, sample, monkeypatch):
    monkeypatch.setattr("rules_lib._engine.engine.SAMPLE", 10)
    found, _ = worked_out(rule)
    assert (found.sample, found.rounds_sample, len(found.rounds["total"])) == (0, sample, 8)
    assert sum(int(total) * p for total, p in found.weights.items()) == pytest.approx(8 * 4.2)


def test_cases_that_differ_after_a_loop_share_it_and_no_others_do():
    def siege(dice, rounds, die, enough):
        wall = 0
        for _ in range(rounds):
            wall += dice.roll(f"d{die}")
        return wall >= enough

    memory, work = RuleCache(), []
    for rounds, die, enough in ((40, 20, 400), (40, 20, 450), (41, 20, 450), (41, 12, 250)):
        engine = Engine(siege, {"rounds": rounds, "die": die, "enough": enough}, repr, memory)
        assert finished(engine.odds()).weights == like(rounds @ icepool.d(die) >= enough)
        work.append(engine.work_done)
    assert work[1] < work[0] / 3
