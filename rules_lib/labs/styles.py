"""The labs' style sheet, for a page that has no chart to bring it."""

from importlib.resources import files

import anywidget

from rules_lib.prose.html import STYLE

LAB_STYLE = STYLE + files(__package__).joinpath("lab.css").read_text("utf-8")


class Styles(anywidget.AnyWidget):
    _esm = "export default { render() {} };"
    _css = LAB_STYLE
