"""The lab that a link opens."""

from rules_lib._workbook.display.html import render
from rules_lib._workbook.files.scenario import opening_link
from rules_lib._workbook.files.site_rules import sites_rule
from rules_lib._workbook.host import worker
from rules_lib._workbook.labs.live_book.workbook import Workbook
from rules_lib._workbook.labs.study_aids.gallery import ScenarioBox


class LinkedExample(ScenarioBox):
    def __init__(self) -> None:
        super().__init__(Workbook.open())
        self._remark = self._widgets.html()
        self.frame(
            [self.message, self._remark, self.lab_slot.widget, self.opener.widget], "vrw-gallery"
        )
        if fragment := worker().fragment:
            self._widgets.run(lambda: self._open(fragment))

    def _open(self, fragment: str) -> None:
        rule, remark = sites_rule(fragment)
        self._remark.value = remark and render("refusal", remark, False)
        self.opener.load(opening_link(fragment, rule))
