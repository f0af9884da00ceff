"""Noticing when a link, a file or a reader's code brings RED to a page, which needs its notice."""

import json

from rules_lib._workbook.answers.answer import GAMES_ASKED
from rules_lib._workbook.answers.attribution import games_labelled
from rules_lib._workbook.exports.notice import FOOTNOTE, games_in_code, games_in_output
from rules_lib._workbook.host import worker


class RedNotice:
    has_told = False

    def see(self, *, output: str = "", code: str = "") -> None:
        """Send the page the notice, once, if RED is in these or has been asked about."""
        if self.has_told:
            return
        if "RED" in games_labelled(GAMES_ASKED) | games_in_output(output) | games_in_code([code]):
            self.has_told = True
            worker().post(json.dumps({"kind": "notice", "words": FOOTNOTE}))

    def start_afresh(self) -> None:
        """The try page clears all that it shows before each run, the notice included."""
        self.has_told = False
        GAMES_ASKED.clear()


RED_NOTICE = RedNotice()
