"""R. Talsorian's notice goes with RED, and with nothing else."""

import pytest

from rules_lib import Workbook, ask, compare, question, red, save_page, sweep
from rules_lib._workbook.answers.attribution import NOTICE
from rules_lib._workbook.exports.export import export
from rules_lib._workbook.exports.notice import games_in_code, games_in_output
from rules_lib._workbook.files.post import as_post
from rules_lib._workbook.files.scenario import from_bytes, shareable
from rules_lib._workbook.labs.tabs.picture import picture
from rules_lib._workbook.topics import question_named


def example(name):
    return ask(name, **question_named(name).example)


@pytest.mark.parametrize(
    ("cells", "games"),
    [
        (["from rules_lib import d100, red", "import rules_lib.red"], set()),
        (["from rules_lib.red import Vehicle"], set()),
        (["red = dice.pool('2d100')\nred.count(6)  # red.Vehicle"], set()),
        (["def broken(:"], set()),
        (["from rules_lib import red as game", "game.Vehicle.stock()"], {"RED"}),
        (["from rules_lib.red import Vehicle", "def f(car: Vehicle): ..."], {"RED"}),
        (["from rules_lib.red import *"], {"RED"}),
        (["import rules_lib as lib\nlib.red.Vehicle, lib.d100.Vehicle"], {"RED", "d100"}),
    ],
)
def test_code_has_a_game_only_if_it_uses_it(cells, games):
    assert games_in_code(cells) == games


def test_a_stated_rule_tells_its_game():
    rule = next(rule for rule in example("ram").rules if rule.origin == "written")
    stated = Workbook().rules(rule.id)
    assert games_in_output(stated.html()) == games_in_output(repr(stated)) == {"RED"}


def test_an_export_has_the_notice_only_if_it_holds_red(tmp_path):
    @question
    def coin(dice):
        return {"left": dice.roll("d2")}

    @question
    def dent(dice, car: red.Vehicle):
        return {"left": car.hp - dice.roll("d6")}

    own, of_d100, of_red = ask(coin), example("vehicle-test"), example("ram")
    with_a_car = ask(dent, car="roadbike")
    for answer in (own, of_d100):
        assert "Talsorian" not in export(answer)
    assert 'data-part="rules"></div>' in export(own)
    for answer in (of_red, example("two-games"), with_a_car, ask(coin, notes="For Cyberpunk RED")):
        assert NOTICE in export(answer)
    for items in ([own, of_red], ["A hack of Cyberpunk RED.", own], compare(with_a_car, own)):
        save_page(items, tmp_path / "page.html", replace=True)
        assert NOTICE in (tmp_path / "page.html").read_text("utf-8")


def test_posts_markdown_and_pictures_have_the_notice_only_if_they_hold_red():
    def copies(answer, study=None):
        spec = {"layout": {"height": 300, "margin": {}}}
        drawn = picture(answer, "", spec, study and study.provenance)["layout"]["title"]["subtitle"]
        return as_post(answer, study), (study or answer).markdown(), drawn["text"]

    @question
    def coin(dice):
        return {"left": dice.roll("d2")}

    @question
    def dent(dice, car: red.Vehicle = "roadbike"):
        return {"left": car.hp - dice.roll("d6")}

    for answer in (ask(coin), example("vehicle-test")):
        assert "Talsorian" not in "".join(copies(answer))
    ram = example("ram")
    swept = sweep(ram, {"target_hp": range(1, 41)})
    for copied in (copies(ram), copies(ask(dent)), copies(shareable(swept), swept)):
        assert [text.replace("<br>", " ").count(NOTICE) for text in copied] == [1, 1, 1]
        assert len(copied[0]) <= 1900
    assert from_bytes(as_post(ram).encode(), "post").results == ram.results
