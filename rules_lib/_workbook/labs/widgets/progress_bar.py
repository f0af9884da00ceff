"""A progress bar that runs a job in slices, so that the kernel can handle a click on Stop."""

import asyncio
import math
import time
from collections.abc import Callable
from typing import Any

import ipywidgets as w

from rules_lib._workbook.answers.job import Job
from rules_lib._workbook.display.html import render
from rules_lib._workbook.labs.widgets.factory import Widgets, show_if

FIRST_SECONDS, SLICE_SECONDS = 0.01, 0.15
Take = Callable[[Any], None]


class ProgressBar:
    def __init__(
        self, widgets: Widgets, busy: Callable[[bool], None], stopped: Callable[[], None]
    ) -> None:
        self._widgets, self._busy, self._stopped = widgets, busy, stopped
        self._job: Job[Any] | None = None
        self.progress = widgets.make(w.FloatProgress, "vrw-progress", max=1)
        self.estimate = widgets.html()
        self.stop = widgets.button("Stop", self._stop)
        self.widget = widgets.box("vrw-bar vrw-hidden", [self.progress, self.estimate, self.stop])
        widgets.on_close.append(lambda: setattr(self, "_job", None))

    @property
    def running(self) -> bool:
        return self._job is not None

    def drop(self) -> None:
        self._job = None
        show_if(self.widget, False)
        self._busy(False)

    def _stop(self) -> None:
        if self._job:
            self.drop()
            self._stopped()

    def run(
        self, job: Job[Any], done: Take, rough: Take | None = None, *, may_be_quick: bool = False
    ) -> None:
        """Run a job in place of any that is running, and call `done` with its result.

        `rough` is called with each estimate on the way. A job that `may_be_quick` gets a whole
        slice before anything is shown, so that the screen doesn't flicker.
        """
        self._job, self._done, self._rough = job, done, rough
        self._advance(job, FIRST_SECONDS if rough and not may_be_quick else SLICE_SECONDS)

    def finish(self) -> None:
        if self._job:
            self._advance(self._job, math.inf)

    def _advance(self, job: Job[Any], seconds: float) -> None:
        if job is not self._job:
            return
        try:
            loop = asyncio.get_running_loop()
        except RuntimeError:  # Outside a kernel there is nobody to press Stop.
            loop = None
        pause = time.monotonic() + seconds
        try:
            progress = next(job)
            while not loop or time.monotonic() < pause:
                progress = next(job)
        except BaseException as end:
            self.drop()
            if not isinstance(end, StopIteration):
                raise
            self._done(end.value)
        else:
            self.progress.value = progress.share
            self.estimate.value = render("label", progress.words)
            show_if(self.widget, True)
            if self._rough and (so_far := progress.so_far()) is not None:
                self._rough(so_far)
            else:
                self._busy(True)
            # The first rough figure reaches the screen sooner if Python rests while it is drawn.
            rest = 0.08 if seconds == FIRST_SECONDS else 0.01
            loop.call_later(rest, self._widgets.run, lambda: self._advance(job, SLICE_SECONDS))
