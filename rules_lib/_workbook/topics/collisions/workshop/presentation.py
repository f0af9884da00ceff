"""A draft across every band: as a table, a chart, and Markdown for playtesters."""

from fractions import Fraction
from typing import NamedTuple

from rules_lib import d100
from rules_lib._common.phrases import number, percent
from rules_lib._workbook.answers import DataTable, RowsByValue
from rules_lib._workbook.display import charts as c
from rules_lib._workbook.inputs.d100 import band_cell
from rules_lib._workbook.table import Rules
from rules_lib._workbook.topics.collisions.workshop import drafts, formulas, review
from rules_lib._workbook.topics.collisions.workshop.closing import CLOSING
from rules_lib.dice.chances import as_float
from rules_lib.dice.rule import Rule


class Row(NamedTuple):
    kmh: str
    damage: str
    least: int
    mean: Fraction
    most: int | None
    """The most damage, or None if the dice explode."""
    p_wrecked: Fraction

    @classmethod
    def of(cls, kmh: str, damage: str, verdict: review.Verdict) -> "Row":
        row = cls(kmh, damage, *verdict)
        return row._replace(most=None) if formulas.explodes(damage) else row

    @property
    def span(self) -> str:
        most = "or more" if self.most is None else f"to {self.most:,}"
        return f"{self.least:,} {most}, {number(self.mean, 1)} on average"


def band_table(rows: RowsByValue[int, Row], toughness: int) -> DataTable:
    wrecks = (f"Wrecks toughness {toughness:,}", percent)
    return rows.table(
        [("Closing band", band_cell), "km/h", "Damage", "Least", "Average", "Most", wrecks]
    )


def markdown(draft: Rule, masses: str, table: DataTable, odd: list[str], rules: Rules) -> str:
    """Return the draft as a page for playtesters. `masses` says which ones its table is for."""
    parts = [
        f"## Collisions (DRAFT): {draft.title}",
        "*A draft for playtesting. It is not a rule of the game.*",
        f"**Closing speed.** {CLOSING.statement(rules)}",
        f"**Damage.** {draft.statement(rules)}{masses} {drafts.TOUGHNESS.statement(rules)}",
        table.markdown(),
        "\n".join(f"- Oddity: {text}" for text in odd),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def chart(rows: list[Row], here: int, toughness: int, sample: c.Sample) -> c.Spec:
    colors = [c.ORANGE if band == here else c.SKY for band in d100.BANDS]
    # Energy runs to thousands of times the toughness, which would flatten every band that matters.
    ceiling = toughness * 4
    mosts = [max(ceiling, row.least) if row.most is None else row.most for row in rows]
    top = min(max(toughness, *mosts) * 1.1, ceiling)
    spans = [row.span for row in rows]
    heights = [most - row.least for most, row in zip(mosts, rows, strict=True)]
    floating: c.Spec = {"base": [row.least for row in rows], "textposition": "none", "width": 0.5}
    means = [min(float(row.mean), top) for row in rows]
    average = c.line(
        "Average", d100.BANDS, means, hoverinfo="text", hovertext=spans, cliponaxis=False
    )
    symbols = ["triangle-up" if float(row.mean) > top else "circle" for row in rows]
    wrecked = [as_float(row.p_wrecked) for row in rows]
    return c.figure(
        [
            c.bars("Least to most", d100.BANDS, heights, spans, colors, **floating),
            average | {"marker": {"symbol": symbols, "size": 9}},
            c.dashed("Toughness", [-1, 9], [toughness] * 2, c.RED),
            c.chance_bars("", d100.BANDS, wrecked, colors, yaxis="y2"),
            *c.rolled(sample, [here], [here], yaxis="y2"),
        ],
        height=430,
        xaxis=c.name_axis(
            "Band of the closing speed (draft)", [*map(str, d100.BANDS)], anchor="y2"
        ),
        yaxis=c.axis("Damage", 0, top, domain=[0.42, 1]),
        yaxis2=c.chance_axis("Wrecked", 1.1, domain=[0, 0.35], dtick=0.5),
    )
