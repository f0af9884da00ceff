"""What a designer pastes into a manuscript, a post or a spreadsheet, or hands out."""

import csv
import html
import io
import re
from typing import Literal

import pytest
from helpers import RAM, command, written

from rules_lib import InputError, ask, compare, d100, question, save_page, solve, sweep
from rules_lib._workbook.files.post import as_post
from rules_lib._workbook.files.scenario import load_all, shareable

WALL = {"vehicle": "roadbike", "target": "cover", "target_hp": 20}


@question
def hop(dice, skill: int = 0, gap: int = 3):
    roll = dice.roll("d4") + skill
    return {"clears": roll >= gap, "roll": roll}


def outline(path):
    found = re.findall(r"<h[1-3]>([^<]*)|<div class=\"prose\"><p>([^<]*)", path.read_text("utf-8"))
    return [html.unescape(heading or text).strip() for heading, text in found]


def test_a_sweep_over_two_inputs_is_a_grid_of_the_chosen_result():
    swept = sweep(ask(hop), {"skill": [0, 1], "gap": [3, 4, 5]})
    assert re.findall(r"(?m)^\| (.*) \|$", swept.markdown()) == [
        "Gap ↓ / Skill → | 0 | 1",
        "--- | --- | ---",
        "3 | 50% | 75%",
        "4 | 25% | 50%",
        "5 | 0% | 25%",
    ]
    assert "Chance: clears" in swept.markdown() and "Average" not in swept.markdown()
    assert re.search(r"\n4 +25% +50%\n", as_post(shareable(swept), swept))
    assert swept.frame().shape == (6, 4)


def test_a_grid_says_why_it_has_a_gap():
    shot = ask("shooting", vehicle="roadbike", weapon="bow", base=12, range_m=30, turns=2)
    text = sweep(shot, {"weapon": "bow, rocket-launcher", "weak_spot": "all"}).markdown()
    assert text.count("| – |") == 1 and "can't be aimed" in text


def test_a_post_names_no_ruling_of_a_game_that_the_rule_never_read():
    @question
    def steer(dice, rules, target: int = 50):
        return {"hits": d100.roll_test(target, dice=dice, rules=rules).hits}

    plain, reading = sweep(ask(hop), {"gap": [3, 4]}), sweep(ask(steer), {"target": [40, 50]})
    assert "ruling" not in as_post(shareable(plain), plain)
    post = as_post(shareable(reading), reading)
    assert "hits_per = 10" in post and "ram_rolls" not in post


def test_only_texts_with_an_order_have_an_at_least_column():
    @question
    def struck(dice):
        return dice.pick(["wheel", "door", "engine", "roof"])

    @question
    def harmed(dice) -> Literal["none", "light", "grave"]:
        return dice.pick(["grave", "none", "light", "none"])

    for answer in (ask(struck), ask(struck).viewed("exactly")):
        assert "At least" not in as_post(answer) + answer.markdown()
    assert "At least" in as_post(ask(struck).viewed("at-least"))
    assert "| Result | light | 25% | 50% |" in ask(harmed).markdown()


def test_a_csv_has_every_vehicle_by_its_name():
    van = {"name": "Old Van", "type": "land", "hp": 9, "seats": 1, "move": 1, "mph": 1}
    rows = csv.DictReader(
        io.StringIO(sweep(ask("ram", **WALL), {"vehicle": ["roadbike", van]}).csv())
    )
    assert [row["vehicle"] for row in rows] == ["Roadbike", "Old Van"]


def test_a_comparisons_csv_says_what_changed():
    both = compare(
        ask("ram", **WALL), ask("ram", **WALL | {"target_hp": 25}, house_rules={"ram_dice": 8})
    )
    assert {row["changed"] for row in csv.DictReader(io.StringIO(both.csv()))} == {
        "Target's HP (20 → 25); d6 in a ram (6 → 8, a house rule)"
    }


def test_a_handout_has_text_between_its_items_and_a_heading_for_each(tmp_path):
    near, far, path = ask(hop), ask(hop, gap=4), tmp_path / "hops.html"
    items = [
        "Read this first.",
        near,
        far,
        """
        # Ranges
        Roll **2d6*2** <script>alert(1)</script>
        """,
        sweep(near, {"skill": [0, 1]}),
        solve(near, "skill", at_least=0.7, among="0..2"),
        compare(near, far),
        ("With help", ask(hop, skill=1)),
        "The end.",
    ]
    save_page(items, path, title="Hops")
    assert outline(path) == [
        "Hops",
        "Read this first.",
        "1. Hop (Gap: 3)",
        "2. Hop (Gap: 4)",
        "Ranges",
        "3. Hop. Chance: clears, by “Skill”",
        "4. Hop. Which “Skill” makes “Chance: clears” at least 70%?",
        "5. Hop. Changed: Gap (3 → 4)",
        "6. With help",
        "The end.",
    ]
    assert "<strong>2d6*2</strong> &lt;script&gt;" in path.read_text("utf-8")
    assert len(load_all(path)) == 6
    with pytest.raises(InputError, match="control characters"):
        save_page(["\x1b[2J", near], tmp_path / "bad.html")


def test_the_command_takes_markdown_files_and_still_reads_a_post_in_one(tmp_path):
    intro, page = written(tmp_path, "Mind the wall.", "intro.md"), tmp_path / "page.html"
    post = written(tmp_path, as_post(ask("ram", **WALL, title="Posted")), "post.md")
    assert command("export", written(tmp_path, RAM), intro, post, "-o", page).exit_code == 0
    assert outline(page)[1:] == ["1. Coupé", "Mind the wall.", "2. Posted"]
    assert command("export", intro, "-o", tmp_path / "none.html").exit_code == 2
    assert "lost.md" in command("export", tmp_path / "lost.md", "-o", page).stderr
