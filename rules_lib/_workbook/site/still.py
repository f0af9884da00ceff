"""Static HTML for a widget, in the same markup that ipywidgets will give it.

The page shows this until Python has started. The same styles apply, so nothing moves then.
"""

import json
from typing import Any

from markupsafe import Markup

BOX = Markup('<div class="jupyter-widgets {}">{}</div>')
BUTTON = Markup('<button disabled class="jupyter-widgets jupyter-button {}" title="{}">{}</button>')
LABEL = Markup('<label class="widget-label">{}</label>')
SLIDER = Markup(
    '<div class="slider-container"><div class="slider noUi-target noUi-ltr noUi-horizontal">'
    '<div class="noUi-base"><div class="noUi-origin" style="transform:translate({:.1%},0)">'
    '<div class="noUi-handle"></div></div></div></div></div>'
)
CHECKBOX = Markup(
    '<label class="widget-label-basic"><input type="checkbox" disabled {}><span>{}</span></label>'
)
INPUT = Markup('<input disabled class="widget-input" {} type="{}" value="{}" placeholder="{}">')
AREA = Markup('<textarea disabled class="widget-input" {} rows="{}" placeholder="{}">{}</textarea>')
MENU = Markup("<select disabled {}><option>{}</select>")
_join = Markup().join


def _control(w: Any) -> tuple[str, Markup]:
    """A control's CSS class, and the markup that follows its label."""
    words = getattr(w, "description", "") or getattr(w, "placeholder", "")
    name = Markup('aria-label="{}"').format(words)
    match w._view_name.removesuffix("View"):
        case "HTML":
            return "html", Markup(f'<div class="widget-html-content">{w.value}</div>')
        case "Dropdown":
            return "dropdown", MENU.format(name, w.label or "")
        case "Text":
            return "text", INPUT.format(name, "text", w.value, w.placeholder)
        case "IntText" | "FloatText":
            return "text", INPUT.format(name, "number", f"{w.value:.15g}", "")
        case "Textarea":
            return "textarea", AREA.format(name, w.rows, w.placeholder, w.value)
        case "IntSlider" | "FloatSlider":
            share = (w.value - w.max) / (w.max - w.min or 1)
            # The handle's box is a tenth of the width.
            return "slider widget-hslider", SLIDER.format(share * 10)
        case "Checkbox":
            return "checkbox", CHECKBOX.format("checked" if w.value else "", w.description)
        case "RadioButtons":
            choice = Markup('<label>{}<input type="radio" disabled></label>')
            choices = _join(map(choice.format, w._options_labels))
            return "radio", Markup('<div class="widget-radio-box">{}</div>').format(choices)
        case "ToggleButtons":
            buttons = (
                BUTTON.format(f"widget-toggle-button {'mod-active' if n == w.index else ''}", "", s)
                for n, s in enumerate(w._options_labels)
            )
            return "toggle-buttons", Markup("<div>{}</div>").format(_join(buttons))
    raise NotImplementedError(f"{w._view_name} has no still picture")


def _output(output: dict[str, Any]) -> Markup:
    if "text" in output:
        inside = Markup('<pre class="printed">{}</pre>').format(output["text"])
    elif "text/html" in output["data"]:
        inside = Markup(output["data"]["text/html"])
    else:
        raise NotImplementedError("A widget inside an Output has no still picture")
    return Markup("<div><div>{}</div></div>").format(inside)


def still(w: Any) -> Markup:
    classes = " ".join(name for name in w._dom_classes if not name.startswith("vrw-upload-"))
    if "vrw-hidden" in w._dom_classes:
        return BOX.format(classes, "")
    match w._view_name.removesuffix("View"):
        case "Box":
            children = _join(map(still, w.children))
            return BOX.format(f"widget-container widget-box {classes}", children)
        case "Button":
            return BUTTON.format(f"widget-button {classes}", "", w.description)
        case "ToggleButton":
            active = "mod-active" if w.value else ""
            return BUTTON.format(f"widget-toggle-button {active} {classes}", "", w.description)
        case "FileUpload":
            return BUTTON.format(f"widget-upload {classes}", w.tooltip, w.description)
        case "Output":
            return BOX.format(f"widget-output {classes}", _join(map(_output, w.outputs)))
        case "Any":
            height = json.loads(w.feed.figure)["layout"]["height"] if w.feed.figure else 0
            chart = Markup('<div class="{}" data-figure="{}" data-label="{}" style="height:{}px">')
            return chart.format(classes, w.feed.figure, w.feed.label, height) + Markup("</div>")
    kind, control = _control(w)
    label = LABEL.format(w.description) if w.description and kind != "checkbox" else ""
    return BOX.format(f"widget-inline-hbox widget-{kind} {classes}", label + control)
