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


@cache
def _axe():
    return (runtime.fetched(print) / "node_modules/axe-core/axe.min.js").read_text("utf-8")


def faults(page, **options):
    if not page.evaluate("'axe' in window"):
        page.evaluate(_axe())
    return page.evaluate(CHECK, options)


def faults_when_dark_and_wide(page):
    """The page is left that way."""
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": 1366, "height": 900})
    return faults(page)
