"""An answer names what the workbook leaves out, where that could move it and nowhere else."""

import pytest
from helpers import FEW, command, text_of, words_of

from rules_lib import Workbook, ask, save, save_page
from rules_lib._workbook.files.post import as_post
from rules_lib._workbook.topics import question_named


def example(question, **changes):
    return ask(question, **{**question_named(question).example, **FEW.get(question, {}), **changes})


@pytest.mark.parametrize(
    ("question", "words", "matters", "doesnt"),
    [
        ("shooting", "reloading", {}, {"turns": 1}),
        ("shooting", "reloading", {}, {"weapon": "heavy-melee"}),
        ("shooting", "reloading", {}, {"range_m": 900}),
        ("shooting", "blast's area", {"weapon": "rocket-launcher"}, {}),
        ("shooting", "Luck", {}, {"weapon": "heavy-melee", "moving": False}),
        ("weak-spot-map", "reloading", {}, {"turns": 1}),
        ("weapons-compared", "blast's area", {}, {"range_m": 900}),
        ("shoot-occupant", "head shots", {"hp": 40}, {}),
        ("shoot-occupant", "death saves", {"hp": 40}, {}),
        ("red-encounter", "Critical Injuries", {}, {"rulings": {"critical_damage": False}}),
        ("red-scene", "Critical Injuries", {}, {"rulings": {"critical_damage": False}}),
        ("ram", "death saves", {"target": "pedestrian"}, {}),
        ("driving", "Luck", {}, {"ref": 8}),
        ("coasting", "obstacles", {}, {"current": 0}),
        ("descent", "core rules", {"altitude_m": 500, "test_target": 50}, {"altitude_m": 500}),
    ],
)
def test_an_omission_is_named_only_where_it_matters(question, words, matters, doesnt):
    assert words in "; ".join(example(question, **matters).left_out)
    assert words not in "; ".join(example(question, **doesnt).left_out)


def test_every_copy_of_an_answer_names_them(tmp_path):
    answer = example("shoot-occupant", hp=40)
    save(answer, tmp_path / "case.toml")
    save_page(answer, tmp_path / "page.html", controls=["glass"])
    copies = {
        "lab": text_of(Workbook().lab("shoot-occupant", hp=40)),
        "cell": words_of(answer.html()),
        "run": command("run", tmp_path / "case.toml").stdout,
        "page": (tmp_path / "page.html").read_text("utf-8"),
        "post": as_post(answer),
        "Markdown": answer.markdown(),
    }
    named = "Left out: the effects of Critical Injuries; death saves; head shots; reloading"
    assert [copy for copy, text in copies.items() if named not in text] == []
