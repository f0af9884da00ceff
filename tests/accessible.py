"""Checking a page with axe-core, under all its default rules."""

from functools import cache

from rules_lib._workbook.site import runtime

CHECK = """async (options) => {
  // The labs describe their controls in the frame after a change.
  await new Promise((painted) => requestAnimationFrame(() => requestAnimationFrame(painted)));
  const { violations } = await axe.run({ resultTypes: ["violations"], ...options });
  return violations.flatMap(({ id, nodes }) =>
    nodes.slice(0, 5).map((node) => `${id}: ${node.html.slice(0, 200)} ${node.failureSummary}`));
}"""

AFFECTED_BY_THEME_OR_WIDTH = ["color-contrast", "link-in-text-block", "scrollable-region-focusable"]


@cache
def _axe():
    return (runtime.fetched(print) / "node_modules/axe-core/axe.min.js").read_text("utf-8")


def faults(page, **options):
    if not page.evaluate("'axe' in window"):
        page.evaluate(_axe())
    return page.evaluate(CHECK, options)


def faults_of_appearance(page):
    """For markup that is checked under every rule in another theme, or at another width."""
    return faults(page, runOnly=AFFECTED_BY_THEME_OR_WIDTH)


def make_dark_and_wide(page):
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": 1366, "height": 900})
