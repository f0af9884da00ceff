"""Links to a designer's rule: who may run what, and what a page of one offers."""

from html import unescape

import pytest
from bs4 import BeautifulSoup
from helpers import ROOT, click, code_in_link, command, text_of

from rules_lib import InputError, Table, Workbook, ask, load, question, save_page
from rules_lib._workbook.answers.registry import CUSTOM_QUESTIONS
from rules_lib._workbook.custom_rules.standalone_code.code import defined_by
from rules_lib._workbook.files import site_rules
from rules_lib._workbook.files.link import to_link
from rules_lib._workbook.files.rule_link import rule_link
from rules_lib._workbook.files.site_rules import sites_rule

SITE, MARKING = "https://example.org/rules/", ROOT / "tests" / "links" / "leaves-a-mark.txt"


def coin_on(face):
    @question
    def coin(dice, sides: int = 2):
        return {"heads": dice.roll(f"d{sides}") <= face}

    return coin


@pytest.mark.parametrize("is_defined", [False, True])
def test_nothing_here_runs_a_links_code_or_answers_for_it(tmp_path, monkeypatch, is_defined):
    monkeypatch.chdir(tmp_path)
    lab, link = Workbook().lab(coin_on(1)), MARKING.read_text()
    if not is_defined:
        del CUSTOM_QUESTIONS["coin"]
    for given in (link, MARKING):
        with pytest.raises(InputError, match=r"Python code.*Open the link in a browser"):
            load(given)
        for words in (["run"], ["sweep"], ["export", "-o", "page.html"]):
            ran = command(*words, given)
            assert ran.exit_code == 2 and "Open the link in a browser" in ran.output
    lab.open_tab("Share")
    lab.details.current.opener.pasted.value = link
    click(lab, "Open pasted")
    assert "Open the link in a browser" in text_of(lab) and lab.answer.inputs == {"sides": 2}
    assert not [*tmp_path.iterdir()]
    defined_by(code_in_link(link).code, "coin")  # It would have left its mark.
    assert (tmp_path / "mark.txt").exists()


def test_a_labs_case_and_sweep_arrive():
    book = Workbook(Table(site=SITE))
    lab = book.lab(coin_on(3), sides=8, tab={"Sweep": {"vary": {"sides": [4, 6]}}})
    lab.open_tab("Share")
    click(lab, "Copy link")
    shown = unescape(lab.details.current.carried.value)
    code, case = code_in_link(lab.details.current.post.value)
    assert code in shown and case in shown
    theirs = book.lab(defined_by(code, "coin"))
    theirs.open_case(case)
    assert theirs.answer.results["p_heads"] == 3 / 8
    assert theirs.details.titles.value == "Sweep" and theirs.case_text() == case


def publish(monkeypatch):
    held = site_rules.defined_now()
    monkeypatch.setattr(site_rules, "_published", lambda: held)


def test_only_the_sites_own_rule_goes_without_its_code(monkeypatch):
    answer = ask(coin_on(1), sides=8)
    publish(monkeypatch)
    short = rule_link(SITE, answer, is_this_site=True).address
    assert "example.html#v1." in short and load(short).results["p_heads"] == 1 / 8
    assert "try.html#v2." in rule_link(SITE, answer).address
    assert "try.html#v2." in rule_link(SITE, ask(coin_on(2)), is_this_site=True).address
    with pytest.raises(InputError, match="isn't the one of that name here"):
        load(short)
    rule, remark = sites_rule(short)
    opened = ask(rule, sides=8)
    assert (opened.results["p_heads"], remark) == (1 / 8, "")
    assert rule_link(SITE, opened, is_this_site=True).address == short

    coin_on(3)
    publish(monkeypatch)
    rule, remark = sites_rule(short)
    assert ask(rule, sides=8).results["p_heads"] == 3 / 8 and "another version" in remark
    assert "only names" in sites_rule(to_link(SITE, 'format = 3\nquestion = "own:coin"')).remark
    assert sites_rule(MARKING.read_text()).rule is None


@pytest.mark.parametrize(("site", "with_code"), [(SITE, True), (SITE, False), ("", True)])
def test_a_page_says_how_its_rule_can_be_rolled(tmp_path, capsys, site, with_code):
    answer = Workbook(Table(site=site)).ask(coin_on(1))
    save_page(answer, tmp_path / "page.html", with_code=with_code)
    page = BeautifulSoup((tmp_path / "page.html").read_text(), "html.parser")
    assert "open this page" not in page.footer.text
    if site and with_code:
        assert code_in_link(page.select_one(".own a")["href"]).code in capsys.readouterr().out
    else:
        assert "ask its designer" in page.select_one(".own").text and not page.select(".own a")
