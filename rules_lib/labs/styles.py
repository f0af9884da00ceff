"""The labs' style sheet and keyboard handling, put on the page once.

anywidget's own `_css` rewrites the sheet for every widget, and the browser restyles the whole page
each time.
"""

import json
from importlib.resources import files

import anywidget

from rules_lib.prose.html import STYLE

_SHEET = STYLE + files(__package__).joinpath("lab.css").read_text("utf-8")
INSTALL_STYLES = f"""
const css = {json.dumps(_SHEET)};
const sheet = (globalThis.vehicleWorkbookSheet ??= document.createElement("style"));
if (sheet.textContent !== css) document.head.appendChild(sheet).textContent = css;
globalThis.vehicleWorkbookKeys ??= document.addEventListener("focusin", ({{ target }}) => {{
  if (!target.closest?.(".vrw-lab")) return;
  // Or JupyterLab would take Enter, the arrows and letters as its own notebook shortcuts.
  target.dataset.lmSuppressShortcuts = "true";
  // ipywidgets gives a slider's handle no name for a screen reader.
  const label = target.closest(".widget-slider")?.querySelector(".widget-label");
  if (label) target.setAttribute("aria-label", label.textContent);
}}) ?? true;
"""


class Styles(anywidget.AnyWidget):
    """For a tool that has no chart to bring them."""

    _esm = INSTALL_STYLES + "export default { render() {} };"
