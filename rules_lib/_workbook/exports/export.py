"""One worked example, or a handout of several, as one page that needs nothing else."""

import inspect
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from markupsafe import Markup

from rules_lib._common.fields import Text
from rules_lib._common.names import quoted
from rules_lib._workbook.answers.answer import Answer, ExampleDetails
from rules_lib._workbook.answers.attribution import FULL_NAME
from rules_lib._workbook.display.charts import plotly_js
from rules_lib._workbook.display.notes import prose_html
from rules_lib._workbook.exports.dials import MOST_CONTROLS, named_dials
from rules_lib._workbook.exports.explorer import MOST_STATES, explore, pack
from rules_lib._workbook.exports.headings import headings
from rules_lib._workbook.exports.html import asset, page, style
from rules_lib._workbook.exports.notice import FOOTNOTE, shows_red
from rules_lib._workbook.files.disk import MEGABYTE, check_free, write_whole
from rules_lib._workbook.files.scenario import MOST_EXAMPLES, as_filed, shareable, study_of, to_text
from rules_lib._workbook.scenes.question import SceneQuestion
from rules_lib._workbook.studies.knobs import Knob
from rules_lib._workbook.studies.study import Study
from rules_lib.errors import InputError

MOST_BYTES = 6 * MEGABYTE
MOST_SITUATIONS = 3_000
Example = tuple[Answer, Study | None]
"""An answer, with its sweep or comparison if that has been worked out already."""
Controls = str | Sequence[str] | None
Item = Answer | Study | str | tuple[str, Answer | Study]
"""Something to show, Markdown, or a heading with something to show under it."""
PROSE = Text("Text", 100_000, blank=True)


class HandoutText(NamedTuple):
    """What a handout's author wrote around its examples, by the index of each example."""

    before: Mapping[int, str]
    """The Markdown before each example. The index after the last one ends the page."""
    headings: Mapping[int, str]


@cache
def _packed_plotly() -> str:
    return pack(plotly_js())


@contextmanager
def _example(n: int, among: int) -> Iterator[None]:
    """Name the example in any InputError, if the page has several."""
    try:
        yield
    except InputError as error:
        raise (error.in_file(f"example {n + 1}") if among > 1 else error) from None


def _chosen(examples: Sequence[Example], controls: Controls) -> dict[int, list[Knob]]:
    """Return the named controls that each example has, by the example's index."""
    if controls is None:
        return {}
    given = controls.split(",") if isinstance(controls, str) else controls
    if not isinstance(given, list | tuple) or not all(isinstance(name, str) for name in given):
        raise InputError("controls", f"{quoted(controls)} is not allowed. Give a list of names.")
    if not (names := [name.strip() for name in given if name.strip()]):
        raise InputError("controls", "name at least one input, ruling or house-rule number.")
    found = {
        n: named_dials(answer, names)
        for n, (answer, study) in enumerate(examples)
        if not (study or answer.sweep or answer.solve or answer.pinned)
        and not isinstance(answer.asked, SceneQuestion)
    }
    if not found:
        raise InputError(
            "controls", "a solution, a scene, a sweep or a comparison has none to choose."
        )
    for name in names:
        reasons = [refused.get(name, "") for _, refused in found.values()]
        if all(reasons):
            # An example that knows the name, or one like it, has the most to say.
            reason = min(reasons, key=lambda r: (r.startswith("there"), "Did you mean" not in r))
            lead = "no example can have that one: " if len(examples) > 1 else ""
            raise InputError("controls", lead + reason)
    for n, (knobs, _) in found.items():
        with _example(n, len(examples)):
            if len(knobs) > MOST_CONTROLS:
                problem = f"that is {len(knobs)}, and an example has at most {MOST_CONTROLS}."
                raise InputError("controls", problem)
    return {n: knobs for n, (knobs, _) in found.items()}


def _prose(text: str) -> Markup:
    try:
        return prose_html(PROSE.read(text)) if text.strip() else Markup()
    except ValueError as error:
        raise InputError("text", str(error)) from None


def laid_out(items: Sequence[Item]) -> tuple[list[Example], HandoutText]:
    """Split a handout's items into its examples and the text around them."""
    examples, before, named = list[Example](), dict[int, str](), dict[int, str]()
    if items and all(isinstance(item, str) for item in items):
        raise InputError(
            "", f"{quoted(items[0])} is not an answer, and a page needs more than text."
        )
    for item in items:
        place = len(examples)
        if isinstance(item, str):
            before[place] = f"{before.get(place, '')}\n\n{inspect.cleandoc(item)}"
            continue
        if isinstance(item, tuple) and len(item) == 2 and isinstance(item[0], str):
            named[place], item = ExampleDetails.read({"title": item[0]}).title, item[1]
        if not isinstance(item, Answer | Study):
            raise InputError("", f"{quoted(item)} is not an answer, a sweep or a comparison.")
        examples.append((shareable(item), item if isinstance(item, Study) else None))
    return examples, HandoutText(before, named)


def handout(
    examples: Sequence[Example],
    controls: Controls = None,
    title: str = "",
    links: Sequence[str] = (),
    words: HandoutText | None = None,
) -> str:
    """Return a page's HTML. `links` has each example's address for rolling its rule, or ""."""
    title = ExampleDetails.read({"title": title}).title
    among = len(examples)
    if not 1 <= among <= MOST_EXAMPLES:
        raise InputError("", f"A page holds 1 to {MOST_EXAMPLES} examples, and that is {among:,}.")
    chosen, studies = _chosen(examples, controls), []
    for n, (answer, study) in enumerate(examples):
        with _example(n, among):
            studies.append(study or study_of(answer))
    words = words or HandoutText({}, {})
    games = [
        s.provenance.games(a) if s else [a.game]
        for (a, _), s in zip(examples, studies, strict=True)
    ]
    prose = [_prose(words.before.get(n, "")) for n in range(among + 1)]
    sides = [answer for answer, _ in examples]
    sides += [side for study in studies if study for side in study.provenance.worked.values()]
    has_red = any(map(shows_red, sides)) or FULL_NAME in f"{title} {words}"
    for most in (MOST_STATES, MOST_STATES // 8, 8):
        shown = []
        for n, (answer, _) in enumerate(examples):
            with _example(n, among):
                explorer = explore(answer, studies[n], most, chosen.get(n, ()), among)
                shown.append((explorer, to_text(as_filed(answer))))
        text = page(
            "page.html",
            examples=shown,
            given_title=title,
            headings=headings([answer for answer, _ in examples], studies, words.headings),
            games=games,
            most_situations=MOST_SITUATIONS,
            reviews=[
                None if study else answer.review
                for (answer, _), study in zip(examples, studies, strict=True)
            ],
            prose=prose,
            footnote=FOOTNOTE if has_red else "",
            links=links or [""] * among,
            style=Markup(style()),
            script=Markup(asset("page.js")),
            plotly=_packed_plotly(),
        )
        if len(text.encode()) <= MOST_BYTES:
            return text
    raise InputError("", "That is too big for a page of 6 MB. Export a part of it.")


def export(answer: Answer, study: Study | None = None, link: str = "") -> str:
    return handout([(answer, study)], links=[link])


def _link_to_roll(answer: Answer) -> str:
    """Return a link for rolling a designer's rule if its table names a site, and print its code."""
    if not answer.is_designers or not (site := answer.case.table.site):
        return ""
    from rules_lib._workbook.files.rule_link import rule_link

    try:
        link = rule_link(site, as_filed(answer))
    except InputError as error:
        print(f"The page has no link for rolling {answer.question}. {error}")
        return ""
    print(
        f"The page has a link that holds this code. with_code=False leaves it out.\n\n{link.code}"
    )
    return link.address


def save_page(
    thing: Answer | Study | Sequence[Item],
    path: str | PathLike[str],
    *,
    controls: Controls = None,
    title: str = "",
    with_code: bool = True,
    replace: bool = False,
) -> None:
    """Write an answer or a study as a web page that needs neither Python nor a network.

    An answer's page has up to three controls, whose states are all worked out now. A scene is a
    replay, and a sweep or a solution is fixed. A page is at most 6 MB.

    Args:
        thing: An answer, a sweep, a solution or a comparison. A list of up to 20 makes one handout.
            Text in the list is Markdown to go at that place, and a pair such as `("At speed",
            answer)` gives an item its heading.
        path: The file to write.
        controls: The inputs, rulings or house rules that a reader can move, named as in `sweep`, in
            place of the question's usual ones. In a handout, a name goes to each example that has
            it.
        title: The page's title.
        with_code: Whether a rule of your own gets a link that holds its code, so that readers can
            roll it. That needs the table to name a site. The code that goes is printed.
        replace: Whether to overwrite a file that is already there.

    >>> from tempfile import TemporaryDirectory
    >>> from rules_lib import ask
    >>> with TemporaryDirectory() as folder:
    ...     save_page(ask("coasting", current=4), f"{folder}/coasting.html", controls=["current"])
    """
    things: Any = thing if isinstance(thing, list | tuple) else [thing]
    examples, words = laid_out(things)
    check_free(Path(path), replace)
    links = [_link_to_roll(answer) for answer, _ in examples] if with_code else []
    write_whole(Path(path), handout(examples, controls, title, links, words), replace)
