"""A table's own formula for a ram: written, played in a scene, and sent to another browser."""

from playwright.sync_api import expect
from visitor import open_tab, press, type_in


def test_a_ram_by_speed_reaches_a_scene_and_its_link(visit, host):
    sender, reader = visit(host.url), visit(host.url)
    sender.open("09_designers_bench.html")
    editor, label = sender.page.locator(".vrw-table-editor"), "Formula for damage to what is hit"
    type_in(editor, label, "(meters/10)d6")
    expect(editor.locator(".vrw-formula .vrw-refusal")).to_contain_text("Did you mean metres?")
    type_in(editor, label, "(metres/10)d6 + max_hp/10")
    expect(sender.banner).to_contain_text("(metres / 10)d6 + max_hp / 10 (house rule)")

    sender.open("08_at_the_table.html")
    scene = sender.labs.first
    press(scene, "Roll it")
    expect(scene).to_contain_text("Round 1: it is")
    press(scene, "Ram cover")
    expect(scene).to_contain_text("When metres is 10")  # Or that would overwrite what is typed.
    type_in(scene, "Metres (back is negative)", 30)
    expect(scene).to_contain_text("When metres is 30 and max_hp is 50")
    type_in(scene, "Your own dice, if you rolled", 17)
    rolled = "The 3d6 + 5 comes up 22."
    expect(scene).to_contain_text(rolled)
    open_tab(scene, "Share")
    press(scene, "Copy link")

    reader.open(scene.locator(".vrw-share .vrw-verbatim").inner_text())
    expect(reader.labs.first).to_contain_text(rolled)
    expect(reader.labs.first).to_contain_text("(metres / 10)d6 + max_hp / 10")
