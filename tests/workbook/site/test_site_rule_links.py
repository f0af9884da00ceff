"""A case of a chapter's own rule goes from one browser to another."""

from helpers import code_in_link
from playwright.sync_api import expect
from visitor import open_tab, press, run_in

from rules_lib import ask
from rules_lib._workbook.custom_rules.standalone_code.code import defined_by
from rules_lib._workbook.files.link import in_link, to_link

CHAPTER = "10_collision_workshop.html"


def link_from(lab):
    open_tab(lab, "Share")
    press(lab, "Copy link")
    return lab.locator(".vrw-share .vrw-verbatim").inner_text()


def test_the_sites_rule_needs_no_run_and_an_edited_one_takes_its_code(visit, host):
    sender, reader = visit(host.url), visit(host.url)
    sender.open(CHAPTER)
    lab = sender.labs.first
    sentence = lab.locator(".vrw-answer .vrw-sentence")
    before, short = sentence.inner_text(), link_from(lab)
    assert short.startswith(f"{host.url}example.html#v1.")
    reader.open(short)
    expect(reader.labs.first.locator(".vrw-answer .vrw-sentence")).to_have_text(before)
    expect(reader.page.locator(".vrw-refusal")).to_have_count(0)
    assert link_from(reader.labs.first).startswith(f"{host.url}example.html#v1.")

    older = in_link(short).decode().replace('fingerprint = "', 'fingerprint = "0')
    reader.open("example.html")
    reader.open(to_link(host.url, older))
    expect(reader.page.locator(".vrw-refusal")).to_contain_text("another version of the rule")

    helper = sender.page.locator('.cell[data-source*="def operator_hits"]')
    run_in(helper, "def operator_hits(dice, rules, target):\n    return 99")
    expect(sentence).not_to_have_text(before)
    code, case = code_in_link(link_from(lab))
    assert "return 99" in code and "band = 4" in case
    assert ask(defined_by(code, "crash"), band=4).results["mean_damage"] == 0
    expect(lab.locator(".vrw-carried").first).to_have_text(code)
