"""Links. Those in tests/links were made by a release, and never change."""

import base64
import tracemalloc
import zlib
from textwrap import wrap
from urllib.parse import quote

import pytest
from helpers import RAM, ROOT, click, command, text_of, written

from rules_lib import InputError, Table, Workbook, load, question
from rules_lib._workbook.answers.job import finish
from rules_lib._workbook.files.link import to_link
from rules_lib._workbook.files.scenario import opening_link
from rules_lib._workbook.files.table_file import load_table, table_text

LINKS, SITE = ROOT / "tests" / "links", "https://example.org/rules/"


def from_link(text):
    return finish(opening_link(text))


def fragment(raw):
    return "v1." + base64.urlsafe_b64encode(zlib.compress(raw)).decode().replace("_", ".")


def test_released_links_open():
    van = load(LINKS / "own-van.txt")
    assert (van.title, van.notes) == ("Coupé 🚗", "Two dice, and no armor.")
    assert (van.asked.vehicle.name, van.in_force.ram_armor) == ("Our van", False)
    assert van.results["p_target_down"] == pytest.approx(6 / 36)  # 10 or more on 2d6.
    scene = load(LINKS / "the-ramp.txt")
    assert len(scene.asked.moves) == 14
    assert "It is a wreck" in repr(scene.steps)


@pytest.mark.parametrize("form", ["{}", " {}\r\n", "<{}>", "{}.", "{}),", "\ufeff{}"])
def test_a_link_opens_as_it_is_pasted(tmp_path, form):
    answer = load(written(tmp_path, form.format(to_link(SITE, RAM))))
    assert (answer.title, answer.inputs["target_hp"]) == ("Coupé", 25)


LINK = to_link(SITE, RAM)
PASTED = {
    "among words": f"Look at this: {LINK} and tell me what you think",
    "quoted": f"“{LINK}”, she said. '{LINK}'",
    "wrapped": "\r\n".join(wrap(LINK, 13, break_on_hyphens=False)) + "\nThanks",
    "in a reply": "On Monday you wrote:\n> > " + "\n> > ".join(wrap(LINK, 39)),
    "Markdown": f"# Rams\nSee **[the ram]({LINK})**.",
    "shortened": f"[{LINK[:60]}…]({LINK})",
    "escaped": LINK.replace("-", "\\-").replace(".", "\\.").replace("#", "\\#"),
    "encoded": quote(LINK, safe=""),
    "redirected": f"https://example.org/out?to={quote(quote(LINK, safe=''))}&from=mail",
}


@pytest.mark.parametrize("way", PASTED)
def test_a_link_opens_however_it_was_passed_on(tmp_path, way):
    assert load(written(tmp_path, PASTED[way])).title == load(PASTED[way]).title == "Coupé"
    assert "Coupé" in command("run", PASTED[way]).stdout


def test_an_address_bar_may_encode_or_break_the_fragment():
    whole = LINK.partition("#")[2]
    for given in (whole.replace(".", "%2E"), f"{whole[:30]}%0A%3E%20{whole[30:]}%22)%20thanks"):
        assert from_link(given).title == "Coupé"


def test_a_file_that_mentions_a_link_is_still_that_file(tmp_path):
    file = RAM.replace('"Coupé"', f'"Mine"\nnotes = "Unlike {LINK}"')
    assert load(written(tmp_path, file)).title == "Mine"
    with pytest.raises(InputError, match="links to 2 examples"):
        load(written(tmp_path, f"{LINK} or {to_link(SITE, file)}"))


def test_no_part_of_a_link_opens_as_something_else():
    whole = to_link(SITE, RAM).partition("#")[2]
    for end in range(3, len(whole) - 2):
        with pytest.raises(InputError, match="cut short or changed"):
            from_link(whole[:end])
    with pytest.raises(InputError, match="cut short or changed"):
        from_link(whole[:40] + whole[40:60].swapcase() + whole[60:])


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ("top", "holds no example"),
        ("v3.abc", "newer workbook"),
        ("v1." + "A" * 50_000, "limit of 50,000 characters"),
        (fragment(b"\xff\xfe"), "isn't UTF-8"),
        (fragment(b'format = 2\nquestion = "own:__import__"'), "holds no code"),
    ],
    ids=range(5),
)
def test_a_bad_link_says_why(given, words):
    with pytest.raises(InputError, match=words):
        from_link(given)


def test_a_link_is_never_unpacked_past_the_limit():
    bomb = fragment(b" " * 30_000_000)
    tracemalloc.start()
    with pytest.raises(InputError, match="limit of 1 MB"):
        from_link(bomb)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5e6


@pytest.mark.parametrize(
    "typed", [SITE, SITE[:-1], f"{SITE}index.html", f" {SITE}06_ramming.html?x#y "]
)
def test_the_table_names_its_site_and_keeps_it(tmp_path, typed):
    path = written(tmp_path, f'format = 1\nSite = "{typed}"\n')
    path.write_text(
        table_text(load_table(path).with_house_rules({"ram_dice": 7}), path.read_text())
    )
    assert f'Site = "{typed}"' in path.read_text()
    assert load_table(path).site == SITE


@pytest.mark.parametrize("typed", ['"example.org"', '"javascript:alert(1)"', "3", '"http://[x"'])
def test_a_site_must_be_a_web_address(tmp_path, typed):
    path = written(tmp_path, f"format = 2\nsite = {typed}\n")
    refused = command("sheet", "red", "--table", path, "-o", tmp_path / "sheet.html")
    assert refused.exit_code == 2 and "site: " in refused.output


def copied_by(lab):
    lab.open_tab("Share")
    click(lab, "Copy link")
    return text_of(lab)


def test_a_lab_offers_a_link_once_the_table_names_a_site(tmp_path):
    @question
    def coin(dice):
        return {"heads": dice.roll("d2") == 1}

    assert "A link needs a site" in copied_by(Workbook().lab("ram"))
    book = Workbook(Table(site=SITE))
    click(book.garage(), "Remove them all")
    shown = copied_by(book.lab("ram", target_hp=31, rulings={"ram_armor": False}))
    opened = load(written(tmp_path, shown[shown.index(SITE) :].split()[0]))
    assert (opened.inputs["target_hp"], opened.in_force.ram_armor) == (31, False)
    assert f"{SITE}try.html#v2." in copied_by(book.lab(coin))
