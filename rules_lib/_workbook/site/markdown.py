"""A notebook's Markdown as a tree of harmless HTML. Its formulas are still TeX."""

import re
from typing import Any

import mistune
from bs4 import BeautifulSoup, Comment

FORMULA = "tex-formula"
TAGS = (
    *("a", "abbr", "b", "blockquote", "br", "caption", "center", "code", "dd", "del", "details"),
    *("div", "dl", "dt", "em", "figcaption", "figure", "h[1-6]", "hr", "i", "img", "kbd", "li"),
    *("mark", "ol", "p", "pre", "s", "small", "span", "strong", "sub", "summary", "sup", "table"),
    *("tbody", "td", "th", "thead", "tr", "u", "ul"),
)
"""The HTML tags that are allowed. Any other is shown as text."""
ATTRIBUTES = {"align", "alt", "colspan", "height", "open", "rowspan", "start", "title", "width"}
ADDRESSES = {"a": "href", "img": "src"}
_OTHER_TAG = re.compile(rf"<(?!/?({'|'.join(TAGS)})[\s/>]|!--)", re.IGNORECASE)
_BLOCK = (
    r"^ {0,3}(?:\$\$(?P<block_tex>(?:(?!\$\$)[\s\S])+)\$\$"
    r"|(?P<environment>\\begin\{(?P<kind>[a-z]+\*?)\}[\s\S]+?\\end\{(?P=kind)\}))[ \t]*(?:\n|$)"
)
# As in Pandoc, "$5 and $10" is no formula.
_INLINE = (
    r"\$\$(?P<apart>[^$]+)\$\$|\\\\\[(?P<bracketed>[\s\S]+?)\\\\\]"
    r"|\\\\\((?P<within>[\s\S]+?)\\\\\)"
    r"|\$(?P<tight>(?!\s)(?:[^$\\`]|\\.)+?(?<!\s))\$(?!\d)|\$ (?P<loose>[^$`\n]+?) \$(?! ?\d)"
)


def _block_formula(_: Any, found: re.Match[str], state: mistune.BlockState) -> int:
    tex = found["block_tex"] or found["environment"]
    state.append_token({"type": "formula", "raw": tex, "attrs": {"apart": True}})
    return found.end()


def _inline_formula(_: Any, found: re.Match[str], state: mistune.InlineState) -> int:
    apart = found["apart"] or found["bracketed"]
    tex = apart or found["within"] or found["tight"] or found["loose"]
    state.append_token({"type": "formula", "raw": tex, "attrs": {"apart": bool(apart)}})
    return found.end()


class _Renderer(mistune.HTMLRenderer):
    def formula(self, tex: str, apart: bool) -> str:
        return f"<{FORMULA}{' open' if apart else ''}>{mistune.escape(tex)}</{FORMULA}>"

    def inline_html(self, html: str) -> str:
        return _OTHER_TAG.sub("&lt;", html)

    def block_html(self, html: str) -> str:
        return self.inline_html(html) + "\n"


# prose.py goes through every address, those written in HTML too, and keeps only the safe ones.
_MARKDOWN = mistune.create_markdown(
    renderer=_Renderer(escape=False, allow_harmful_protocols=True),
    plugins=["table", "strikethrough", "url"],
)
_MARKDOWN.block.register("block_formula", _BLOCK, _block_formula, before="list")
_MARKDOWN.inline.register("inline_formula", _INLINE, _inline_formula, before="escape")


def parsed(text: str) -> BeautifulSoup:
    """Parse Markdown. HTML comments are dropped, since JupyterLab hid them from their author."""
    tree = BeautifulSoup(str(_MARKDOWN(text)), "html.parser")
    for comment in tree.find_all(string=lambda node: isinstance(node, Comment)):
        comment.extract()
    for tag in tree.find_all(True):
        allowed = {*ATTRIBUTES, ADDRESSES.get(tag.name)}
        if re.fullmatch(r"text-align:\w+", str(tag.get("style"))):  # This aligns a column.
            allowed.add("style")
        tag.attrs = {name: value for name, value in tag.attrs.items() if name in allowed}
    return tree
