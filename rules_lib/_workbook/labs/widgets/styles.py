"""The labs' style sheet, put on the page once, with the scripts beside it.

anywidget's own `_css` rewrites the sheet for every widget, and the browser restyles the whole page
each time.
"""

import json
from importlib.resources import files

import anywidget

from rules_lib._workbook.display.html import PAGE_STYLE
from rules_lib._workbook.files.scenario import MOST_PAGE_BYTES
from rules_lib._workbook.files.vehicle_list import MOST_BYTES

SHEET = PAGE_STYLE + files(__package__).joinpath("lab.css").read_text("utf-8")
ACCESSIBILITY = files(__package__).joinpath("accessibility.js").read_text("utf-8")
PAGE_SCRIPT = f"""
const css = {json.dumps(SHEET)};
const mostBytes = {max(MOST_BYTES, MOST_PAGE_BYTES)};
{files(__package__).joinpath("page.js").read_text("utf-8")}
{files(__package__).joinpath("reveal.js").read_text("utf-8")}
{ACCESSIBILITY}
"""


class Styles(anywidget.AnyWidget):
    """An invisible widget that loads the styles and scripts, for a box that has no chart."""

    _esm = PAGE_SCRIPT + "export default { render: ({ model, el }) => attend(model, el) };"
