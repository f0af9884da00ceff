"""A lab's Share tab: save, export, picture, copy and open."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, Protocol

import ipywidgets as w

from rules_lib._workbook.answers.answer import Answer, ExampleDetails
from rules_lib._workbook.answers.case import Said
from rules_lib._workbook.answers.labels import in_words
from rules_lib._workbook.display.html import render
from rules_lib._workbook.files.link import to_link
from rules_lib._workbook.files.post import MOST_CHARACTERS, as_post
from rules_lib._workbook.files.scenario import (
    TOO_LONG,
    as_filed,
    settings_to_save,
    shareable,
    study_of,
    to_text,
)
from rules_lib._workbook.host import ON_SITE, SANDBOXED, worker
from rules_lib._workbook.labs.controls.roller import Roller
from rules_lib._workbook.labs.controls.single import offer
from rules_lib._workbook.labs.tabs.details import TabBar
from rules_lib._workbook.labs.tabs.lab_slot import LabSlot, Opener, OpenLab
from rules_lib._workbook.labs.tabs.picture import picture
from rules_lib._workbook.labs.tabs.study_tab import SharedTab
from rules_lib._workbook.labs.widgets.factory import Widgets, show_if
from rules_lib._workbook.labs.widgets.to_browser import COPIED, ToBrowser, file_name
from rules_lib._workbook.studies.study import Study
from rules_lib.errors import InputError

if TYPE_CHECKING:
    from rules_lib._workbook.files.rule_link import RuleLink

NO_SITE = (
    "A link needs a site to open on. Publish one with `vehicle-workbook site`, and put its address "
    'at the top of table.toml, as: site = "https://example.org/rules/"'
)
WITH_LINK = "Export with a link that holds my code"


def _unused_values(answer: Answer) -> str:
    """A sentence that names the values that are shared though this case doesn't use them."""
    rules, shown = answer.in_force, answer.rulings | answer.house_rules
    fields = answer.asked.fields()
    inputs = dict.fromkeys(fields[name.partition(".")[0]].label for name in answer.case.set_aside)
    settings = [rules.in_words(name) for name in settings_to_save(answer) if name not in shown]
    held = "; ".join([*inputs, *settings])
    return held and f"Also sent, though this case doesn't use it: {held}."


class SharedLab(Protocol):
    """What the tab needs of the lab that it is under."""

    told: ExampleDetails
    details: TabBar
    roller: Roller
    to_browser: ToBrowser

    @property
    def answer(self) -> Answer: ...
    @property
    def opening_inputs(self) -> Said: ...
    @property
    def opening_settings(self) -> dict[str, Any]: ...
    def current(self) -> Answer: ...
    def tell(self, told: ExampleDetails) -> None: ...
    def open_answer(self, answer: Answer) -> None: ...


def _study_in_view(lab: SharedLab, tab: object) -> Study | None:
    """The study as its tab shows it, so that a stopped sweep isn't worked out in full."""
    return tab.study if isinstance(tab, SharedTab) and tab.answer is lab.answer else None


def to_share(lab: SharedLab, tab: object) -> Answer:
    """The lab's case with its title, notes and roll, and with the study in `tab` if it has one."""
    told = ExampleDetails.read({"title": lab.told.title, "notes": lab.told.notes})
    answer = lab.current()
    if isinstance(tab, SharedTab):
        answer = shareable(_study_in_view(lab, tab) or tab.planned(answer)).viewed(answer.view)
    return replace(answer, title=told.title, notes=told.notes, dice=lab.roller.last_dice)


class ShareTab:
    def __init__(self, widgets: Widgets, lab: SharedLab, open_lab: OpenLab) -> None:
        self._widgets, self._lab = widgets, lab
        self.title = widgets.make(w.Text, "vrw-control", description="Title", value=lab.told.title)
        self.notes = widgets.make(
            w.Textarea, "vrw-control", description="Notes", rows=2, value=lab.told.notes
        )
        self.what = widgets.make(w.Dropdown, "vrw-control", description="What to share")
        self.with_link = widgets.make(w.Checkbox, description=WITH_LINK, value=True, indent=False)
        for box in (self.title, self.notes):
            widgets.watch(box, self._retell)
        self.buttons = {
            label: widgets.button(label, partial(self._attempt, action), "vrw-primary", tip)
            for label, action, tip in (
                ("Copy link", self._link, "A link that opens this in a browser"),
                ("Save", self._save, "A scenario file, to open again"),
                ("Export", self._export, "A page that anyone can read and explore"),
                ("Save picture", self._picture, "The chart as a PNG"),
                ("Copy for a forum", self._copy, "Markdown, short enough for a chat"),
            )
        }
        self.message, self.post = widgets.html(), widgets.html("vrw-scrolls")
        self._also, self.carried = widgets.html(), widgets.html()
        self.opener = Opener(widgets, self._open)
        self._others = LabSlot(widgets, open_lab)
        self.widget = widgets.box(
            "vrw-stack vrw-share",
            [
                widgets.box("vrw-grid", [self.title, self.what]),
                self.notes,
                self.with_link,
                self._also,
                widgets.box("vrw-bar", self.buttons.values()),
                self.message,
                self.post,
                self.carried,
                self.opener.widget,
                self._others.widget,
            ],
        )

    def show(self, answer: Answer) -> None:
        details = self._lab.details
        studies = [tab for tab in details.built.values() if isinstance(tab, SharedTab)]
        options = [("This case", self), *((f"The {tab.noun}", tab) for tab in studies)]
        with self._widgets.quietly():
            offer(self.what, options, self)
            # Coming straight from a sweep or a comparison, that is what the reader means.
            if details.left in studies:
                self.what.value = details.left
            self.title.value, self.notes.value = self._lab.told.title, self._lab.told.notes
        show_if(self.what, len(options) > 1)
        show_if(self.with_link, self._offers_code(answer))
        also = _unused_values(answer)
        self._also.value = also and render("notice", also)
        self.message.value = self.post.value = self.carried.value = ""

    def _retell(self) -> None:
        self._lab.tell(
            ExampleDetails.model_construct(title=self.title.value, notes=self.notes.value)
        )

    def _attempt(self, action: Callable[[Answer], str]) -> None:
        self.post.value = self.carried.value = ""
        self.message.value = render("notice", "Working…")
        # This shows after Interrupt Kernel.
        outcome = render("notice", "Stopped before it was done.")
        try:
            outcome = render("notice", action(self._shared()))
        except InputError as error:
            outcome = render("refusal", in_words(error), False)
        finally:
            self.message.value = outcome

    def _study(self, answer: Answer) -> Study | None:
        return _study_in_view(self._lab, self.what.value) or study_of(answer, self._report)

    def _report(self, progress: str) -> None:
        self.message.value = render("notice", progress)

    def _shared(self) -> Answer:
        return to_share(self._lab, self.what.value)

    def _download(self, answer: Answer, suffix: str, text: str) -> str:
        return self._lab.to_browser.download(file_name(answer, suffix), text)

    def _site(self) -> str:
        here: str = worker().address if ON_SITE else ""
        return here if here.startswith("http") else self._widgets.table.site or here

    def _rule_link(self, answer: Answer) -> "RuleLink":
        from rules_lib._workbook.files.rule_link import rule_link  # Most labs never need it.

        site = self._site()
        link = rule_link(site, answer, is_this_site=ON_SITE and site == worker().address)
        self.carried.value = render("carried", link)
        return link

    def _link(self, answer: Answer) -> str:
        if SANDBOXED and answer.is_designers:
            lab = self._lab
            case = to_text(
                answer, in_code=lab.opening_inputs, settings_in_code=lab.opening_settings
            )
            return lab.to_browser.link(case)
        if not (site := self._site()):
            raise InputError("", NO_SITE)
        own = self._rule_link(answer) if answer.is_designers else None
        link = own.address if own else to_link(site, to_text(answer))
        self._lab.to_browser.copy(link)
        self.post.value = render("verbatim", link)
        if site.startswith("file:"):
            return f"{COPIED} This site is on your disk, so the link only opens on this computer."
        return f"{COPIED} It may be too long for a chat." if link[MOST_CHARACTERS:] else COPIED

    def _save(self, answer: Answer) -> str:
        left_out = (
            " The roll is unfinished, so it isn't in it." if self._lab.roller.unfinished else ""
        )
        return self._download(answer, ".toml", to_text(answer)) + left_out

    def _offers_code(self, answer: Answer) -> bool:
        """Whether an export can link to the rule. That needs a site on the web, not on disk."""
        return answer.is_designers and self._site().lower().startswith("http")

    def _export(self, answer: Answer) -> str:
        from rules_lib._workbook.exports.export import export  # Most labs never need it.

        own, remark = None, ""
        if self._offers_code(answer) and self.with_link.value:
            try:
                own = self._rule_link(as_filed(answer))
                remark = " It has a link for rolling your rule."
            except InputError as error:
                remark = f" It has no link for rolling your rule. {error}"
        text = export(answer, self._study(answer), own.address if own else "")
        return self._download(answer, ".html", text) + remark

    def _picture(self, answer: Answer) -> str:
        study = self._study(answer)
        spec = study.chart() if study else answer.chart(self._lab.roller.sample)
        drawn = picture(
            answer, (study or answer).sentence, spec, study.provenance if study else None
        )
        return self._lab.to_browser.picture(file_name(answer, ".png"), drawn)

    def _copy(self, answer: Answer) -> str:
        post = as_post(answer, self._study(answer))
        self._lab.to_browser.copy(post)
        self.post.value = render("verbatim", post)
        if post.endswith(TOO_LONG):
            return f"{COPIED} The scenario is too long to fit, so press Save and send the file too."
        return COPIED

    def _open(self, answer: Answer) -> None:
        if answer.case.question is self._lab.answer.case.question:
            self._others.widget.children = []
            self._lab.open_answer(answer)
        else:
            self._others.open(answer)
