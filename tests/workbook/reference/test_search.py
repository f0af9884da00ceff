import pytest

from rules_lib import Table
from rules_lib.workbook.catalogue import CATALOGUE
from rules_lib.workbook.reference.search import MOST_FOUND, NOTHING, _read, search

RULES = Table().rules
ASKED = _read("asked_d100") | _read("asked_red")


def first(words):
    found = search(words, RULES)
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
    assert where in search(words, RULES).left_out


@pytest.mark.parametrize(
    "words",
    ["", " \n", "?!", "what is the", "xyzzy", "purple monkey dishwasher", "the capital of France"],
)
def test_nonsense_fits_nothing(words):
    found = search(words, RULES)
    assert (list(found.entries), found.left_out) == ([], NOTHING)


@pytest.mark.parametrize(("game", "rule"), [("d100", "D19"), ("RED", "R9")])
def test_it_keeps_to_one_game(game, rule):
    found = search("crash damage", RULES, game).entries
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
    found = search(words, RULES)
    assert found.entries or found.left_out
    assert len(found.entries) <= MOST_FOUND


def test_every_rule_has_phrasings():
    assert set(ASKED) == set(CATALOGUE)
