"""What to do and what matters at a rule's choices, against a plain search of small games."""

import csv
import io
import re
from collections import Counter
from fractions import Fraction
from functools import cache
from urllib.parse import unquote

import pytest

from rules_lib import Table, Workbook, ask, question, sweep
from rules_lib._engine.chains.strategy import Strategy
from rules_lib._workbook.exports.export import export
from rules_lib.errors import InputError

FACTS = "round", "gap", "nitro"
STEPS = {"cruise": (1, 2), "swerve": (0, 0, 4), "boost": (2, 3), "stall": (0, 1)}


def on_offer(nitro):
    return [move for move in STEPS if nitro or move != "boost"]


@question
def race(dice, rounds: int = 3, gap: int = 2):
    nitro = 1
    for _ in range(rounds):
        hers = dice.choose(on_offer(nitro), "thief", most="away")
        nitro -= hers == "boost"
        gap += dice.pick(STEPS[hers])
        gap -= dice.pick(STEPS[dice.choose(on_offer(0), "police", least="away")])
        if gap <= 0:
            break
    return {"away": gap >= 3}


class Search:
    """A state is whose move it is, the round, the gap and the nitro."""

    start = "thief", 1, 2, 1

    def __init__(self, allowed=lambda state, moves: moves):
        self.allowed, self.worths = allowed, cache(self._worths)

    def after(self, state, move):
        side, turn, gap, nitro = state
        if side == "thief":
            return [("police", turn, gap + n, nitro - (move == "boost")) for n in STEPS[move]]
        ends = [gap - n for n in STEPS[move]]
        return [g >= 3 if g <= 0 or turn == 3 else ("thief", turn + 1, g, nitro) for g in ends]

    def _worths(self, state):
        moves = self.allowed(state, on_offer(state[3] and state[0] == "thief"))
        return {
            move: Fraction(sum(map(self.value, self.after(state, move))), len(STEPS[move]))
            for move in moves
        }

    def best(self, state):
        worths = self.worths(state)
        return (max if state[0] == "thief" else min)(worths, key=worths.get)

    def value(self, state=start):
        return state if isinstance(state, bool) else self.worths(state)[self.best(state)]

    def faced(self):
        found, waiting = Counter(), [(self.start, Fraction(1))]
        for state, chance in waiting:
            if not isinstance(state, bool):
                found[state] += chance
                after = self.after(state, self.best(state))
                waiting += [(each, chance / len(after)) for each in after]
        return found


def records(table):
    return list(csv.DictReader(io.StringIO(table.csv())))


def verdicts(rule):
    return {row["Option"]: row["Verdict"] for row in records(ask(question(rule)).choices)}


def test_the_sentence_says_what_it_assumes():
    assert ask(race).sentence.endswith("That assumes best play, with nothing hidden.")
    assert "assumes its own best play" in sweep(ask(race), {"gap": [1, 2]}).markdown()


def test_the_policy_has_each_situation_that_best_play_reaches():
    search, policy = Search(), ask(race).policy
    assert {*policy.headings[: policy.headings.index("Best option")]} == {"Choice", *FACTS}
    faced = search.faced()
    for row in records(policy):
        worths = {move: float(row[f"Worth of {move}"]) for move in STEPS if row[f"Worth of {move}"]}
        # A variable is blank once the rule has no more use for it.
        states = [
            state
            for state in faced
            if state[0] == row["Choice"] and search.worths(state).keys() == worths.keys()
            if all(row[name] in ("", str(n)) for name, n in zip(FACTS, state[1:], strict=True))
        ]
        assert {search.best(state) for state in states} == {row["Best option"]}
        assert all(worths == pytest.approx(search.worths(state)) for state in states)
        assert float(row["Times a play"]) == pytest.approx(sum(map(faced.pop, states)))
    assert not faced


def test_each_option_has_its_share_and_the_cost_of_its_ban():
    search, rows = Search(), ask(race).choices.frame().values.tolist()
    assert len(rows) == 7
    for side, move, share, times, lost, _ in rows:
        faced = {s: n for s, n in search.faced().items() if s[0] == side}
        taken = sum(n for state, n in faced.items() if search.best(state) == move)
        offered = sum(n for state, n in faced.items() if move in search.worths(state))
        banned = Search(lambda s, moves, ban=(side, move): [m for m in moves if (s[0], m) != ban])
        expected = taken / offered, taken, abs(banned.value() - search.value())
        assert (share, times, lost) == pytest.approx(expected)


def holds(band, value):
    low, *high = (int(n) for n in re.findall(r"-?\d+", band.replace("−", "-")))
    if band.endswith(("less", "more")):
        return value <= low if band.endswith("less") else value >= low
    return low <= value <= [low, *high][-1]


@pytest.mark.parametrize("place, side", [(0, "thief"), (1, "police")])
def test_a_guide_read_from_its_table_is_worth_what_it_says(place, side):
    words, table, *_ = ask(race).review.what_to_do()[place]

    def as_written(state, moves):
        if state[0] != side:
            return moves
        facts = dict(zip(FACTS, state[1:], strict=True))
        (row,) = (row for row in table.rows if holds(row[0], facts[table.headings[0]]))
        (cell,) = (
            cell
            for heading, cell in zip(table.headings[1:], row[1:], strict=True)
            if heading == "Take" or holds(heading, facts[heading.split()[0]])
        )
        return [move for move in [*cell.split(", or else "), moves[0]] if move in moves][:1]

    guided, best = Search(as_written).value(), Search().value()
    kept = guided / best if side == "thief" else (1 - guided) / (1 - best)
    said = re.search(r"keeps ([\d.]+)%", words)
    assert float(said[1]) == pytest.approx(100 * kept, abs=0.05) if said else kept == 1


def test_a_guide_finds_the_threshold():
    @question
    def banking(dice):
        points = 0
        while points < 100 and dice.choose(["roll", "bank"]) == "roll":
            if (face := dice.roll("d8")) == 1:
                return 0
            points += face
        return points

    # A roll risks an eighth of the points to gain 35 eighths, so at 35 the two are equal.
    (guide,) = ask(banking).review.what_to_do()
    assert guide.table.rows == [["35 or less", "roll"], ["36 or more", "bank"]]
    assert "as well as best play" in guide.words


def test_an_option_that_is_always_or_never_worth_taking_is_named():
    def plain(dice):
        return dice.roll(dice.choose(["d4", "d8"]))

    assert verdicts(plain) == {"d4": "never worth taking", "d8": "always worth taking"}
    assert "no real choice. “d8” is always worth taking" in repr(ask(question(plain)).choices)


def test_ties_are_not_called_better():
    def twins(dice):
        return dice.roll(dice.choose(["d6", "d4 + 1", "d4"]))

    def idle(dice):
        dice.choose(["left", "right"])
        return dice.roll("d6")

    ties = "never better than another option"
    assert verdicts(twins) == {"d6": ties, "d4 + 1": ties, "d4": "never worth taking"}
    assert set(verdicts(idle).values()) == {"makes no difference"}


def test_what_best_play_never_reaches_is_not_called_useless():
    def detour(dice):
        lost = dice.choose(["road", "woods"], "the way") == "woods"
        pace = dice.choose(["run", "look"] + ["shout"] * lost, "the pace")
        return {"run": 1, "look": 2, "shout": 0}[pace] if lost else 5 + (pace == "run")

    found = verdicts(detour)
    assert (found["look"], found["shout"]) == ("best only after a mistake", "never comes up")


def test_a_threat_matters_though_it_is_never_carried_out():
    def deterred(dice):
        if dice.choose(["stay", "raid"], "raider", most="loot") == "stay":
            return {"loot": 1}
        return {"loot": 5 * (dice.choose(["yield", "fight"], "town", least="loot") == "yield")}

    fight = records(ask(question(deterred)).choices)[-1]
    assert (float(fight["Times a play"]), float(fight["Lost if banned"])) == (0, 4)
    assert "threat" in fight["Verdict"]


@pytest.mark.parametrize("moves", [("wait", "jump"), ("jump", "wait")])
def test_the_only_way_to_end_is_worth_taking(moves):
    def gust(dice):
        wind = dice.roll("d4")
        while dice.choose(moves) == "wait":
            wind = dice.roll("d4")
        return dice.roll("d6") > wind

    assert set(verdicts(gust).values()) == {"sometimes worth taking"}
    assert "Without “jump”, a play might never end" in repr(ask(question(gust)).choices)


def test_nothing_is_solved_again_until_it_is_asked_for(monkeypatch):
    monkeypatch.delattr(Strategy, "value_with")
    answer = ask(race)
    assert answer.html() and answer.policy.csv() and export(answer, sweep(answer, {"gap": [1, 2]}))


def test_a_rule_with_no_choice_says_so():
    with pytest.raises(InputError, match="makes no choice"):
        _ = ask(question(one_die)).choices


def one_die(dice):
    return dice.roll("d6")


def test_copies_have_it_all_and_keep_text_as_text():
    @question
    def odd(dice):
        face = dice.roll("d6")
        return face if dice.choose(["=keep|", "<b>again"], "<i>") == "=keep|" else dice.roll("d6")

    answer = ask(odd)
    page, markdown = export(answer), answer.markdown()
    for text in (page, markdown):
        assert "What to do" in text and "Is it a real choice?" in text
        assert "<b>again" not in text and "<i>" not in text
    assert r"| 4 or more | \=keep\| |" in markdown
    assert unquote(re.search(r'"data:text/csv[^,]*,([^"]*)', page)[1]) == answer.policy.csv()
    assert records(answer.choices)[0]["Option"] == "'=keep|"


def test_the_lab_offers_it_only_for_a_rule_that_chooses():
    book = Workbook(Table())
    assert "Choices" not in book.lab(question(one_die)).details.titles.options
    lab = book.lab(race)
    lab.what_to_do.click()
    before = lab.details.current.text.value
    lab.set(gap=4)
    assert before != lab.details.current.text.value == ask(race, gap=4).review.whole().html()


def test_running_out_of_work_is_not_taken_for_a_stall(monkeypatch):
    answer = ask(race, gap=3)
    monkeypatch.setattr("rules_lib._engine.chains.strategy.MORE_WORK", 0)
    text = repr(answer.review.whole())
    assert "too long to try banning" in text and "too long to work out" in text
    assert "never end" not in text
