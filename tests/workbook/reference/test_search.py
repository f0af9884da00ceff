import re
from pathlib import Path

import pytest

from rules_lib import Table
from rules_lib._workbook.catalogue import CATALOGUE
from rules_lib._workbook.reference.search import MOST_FOUND, NOTHING, search
from rules_lib._workbook.reference.words import read

TABLE = Table()
ASKED = read("asked_d100") | read("asked_red")
# Each line is a question, a tab, and the rules that answer it, or "none". Like the phrasings, these
# are model-written and model-labelled. They are held out: don't tune the search on them.
LINES = Path(__file__).with_name("fresh_questions.tsv").read_text("utf-8").splitlines()
FRESH = dict(line.split("\t") for line in LINES)


def first(words):
    found = search(words, TABLE)
    return "none" if found.left_out else found.entries[0].rule.id


@pytest.mark.parametrize(
    ("words", "rule"),
    [
        ("What happens when I hit another car?", "R9"),
        ("SDP", "R13"),
        ("manoeuvre", "R7"),
        ("windscreen", "R15"),
        ("ram", "R9"),
        ("initiative", "initiative"),
        ("intiative", "initiative"),
        ("d14", "D14"),
    ],
)
def test_the_right_rule_comes_first(words, rule):
    assert first(words) == rule


@pytest.mark.parametrize(
    ("words", "where"),
    [
        ("chases", "Hot Pursuit"),
        ("How do car chases work?", "Hot Pursuit"),
        ("Critical Injuries", "See the RED rulebook"),
        ("How much does a car cost?", "Prices"),
        ("How long do repairs take?", "repairs"),
        ("How does netrunning work?", "Only the vehicle rules"),
    ],
)
def test_a_topic_that_is_left_out_says_where_to_look(words, where):
    assert where in search(words, TABLE).left_out


@pytest.mark.parametrize(
    "words",
    ["", " \n", "?!", "what is the", "xyzzy", "purple monkey dishwasher", "the capital of France"],
)
def test_nonsense_fits_nothing(words):
    found = search(words, TABLE)
    assert (list(found.entries), found.left_out) == ([], NOTHING)


@pytest.mark.parametrize(("game", "rule"), [("d100", "D19"), ("RED", "R9")])
def test_it_keeps_to_one_game(game, rule):
    found = search("crash damage", TABLE, game).entries
    assert found[0].rule.id == rule
    assert {entry.rule.game for entry in found} == {game}


@pytest.mark.parametrize(
    "words",
    [
        "a" * 10**6,
        "ram the car " * 10**5,
        "9" * 5000,
        "\0\ud800",
        "🚗💥 車",
        "(.*[\\",
        "<b>ram</b>",
    ],
    ids=["long word", "long text", "long number", "unprintable", "not English", "regex", "markup"],
)
def test_odd_input_gets_an_answer(words):
    found = search(words, TABLE)
    assert found.entries or found.left_out
    assert len(found.entries) <= MOST_FOUND


def test_every_rule_has_phrasings():
    assert set(ASKED) == set(CATALOGUE), "List it in reference/asked_red.toml or asked_d100.toml"


def right(questions):
    return sum(first(question) in FRESH[question].split(",") for question in questions)


def unseen():
    """The held-out questions that aren't in the bank, capitals and punctuation aside."""

    def plain(text):
        return " ".join(re.findall(r"\w+", re.sub("['’]", "", text.casefold())))

    asked = [*ASKED.values(), *(out["asked"] for out in read("wording")["left_out"])]
    bank = [phrase for phrases in asked for phrase in phrases.split(";")]
    bank += [phrase for rule in CATALOGUE.values() for phrase in (rule.title, *rule.phrases)]
    known = set(map(plain, bank))
    return [question for question in FRESH if plain(question) not in known]


def test_held_out_questions_mostly_find_their_rule_first():
    """Measured: 189 of 200."""
    assert right(FRESH) / len(FRESH) >= 0.93


def test_held_out_questions_stay_out_of_the_bank():
    """56 match a phrasing by coincidence. Measured without them: 133 of 144."""
    questions = unseen()
    assert len(FRESH) - len(questions) <= 56
    assert right(questions) / len(questions) >= 0.9
