"""The site's page for trying a rule, as the tests drive it."""

from helpers import ROOT, code_in_link
from visitor import press


def fixture_link(name):
    """The page and fragment of one of tests/links."""
    return (ROOT / "tests" / "links" / f"try-{name}.txt").read_text().strip().rpartition("/")[2]


class TryPage:
    def __init__(self, visitor):
        self.visitor, page = visitor, visitor.page
        self.page, self.frame = page, page.frame_locator("#result iframe")
        self.editor, self.panel = page.locator(".cm-content"), page.locator("#sending")
        self.shown, self.lab = self.frame.locator("body"), self.frame.locator(".vrw-lab")
        self.answer = self.frame.locator(".vrw-answer").first

    def wait(self):
        self.page.wait_for_selector("#result[aria-busy=false]", state="attached")
        assert "isn't running" not in self.page.locator("#doing").inner_text()

    def run(self, code=None):
        if code is not None:
            self.editor.fill(code)
        self.page.evaluate("document.getElementById('result').ariaBusy = true")
        # Just after a scroll, Chromium can send a click to where the sandbox's frame was.
        self.page.locator("#run").press("Enter")
        self.wait()

    def link(self):
        press(self.page.locator("#tools"), "Copy link")
        link = self.panel.get_by_role("textbox").input_value()
        shown = self.panel.locator("pre").all_text_contents()
        assert shown == [text for text in code_in_link(link) if text]
        press(self.panel, "Close")
        return link

    def drafts(self):
        return [v for key, v in self.visitor.stored().items() if key.startswith("draft:")]
