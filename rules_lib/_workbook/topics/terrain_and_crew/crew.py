"""Who counts as crew, who can use what, and who is exposed."""

from typing import Annotated, ClassVar

from rules_lib import d100
from rules_lib._common.fields import Flag, Rows, Text
from rules_lib._common.phrases import listing
from rules_lib._common.record import Record
from rules_lib._workbook.answers import DataTable, Question, Working
from rules_lib._workbook.display import charts as c
from rules_lib._workbook.table import Rules
from rules_lib.d100.narration.terrain_and_crew import manning_step
from rules_lib.d100.statements import written
from rules_lib.d100.tables.positions import POSITION, ROLE
from rules_lib.dice.rule import step

MOST_ABOARD = 60
SEATS = {
    "Counts as Crew": (c.BLUE, "square"),
    "Doesn't count": (c.GREY, "circle"),
    "Required, but empty": (c.RED, "square-open"),
}


class Occupant(Record):
    name: Annotated[str, Text("Name", 80)]
    position: Annotated[str, POSITION]
    working: Annotated[bool, Flag("Working it", when=lambda v: v["position"] != "passenger")] = True
    exposed: Annotated[bool, Flag("In the open")] = False


class Crew(Question):
    question = "crew"
    heading = "The crew plan"
    game = "d100"
    example: ClassVar = {
        "required": ["operator", "gunner", "commander"],
        "people": [
            {"name": "Mara", "position": "operator"},
            {"name": "Osk", "position": "gunner", "exposed": True},
            {"name": "Doc", "position": "passenger"},
        ],
    }
    dials = ("people.2.position", "people.1.position", "people.1.exposed", "people.0.position")

    people: Annotated[
        tuple[Occupant, ...],
        Rows(
            "Aboard",
            Occupant,
            "person",
            MOST_ABOARD,
            start={"name": "Guest", "position": "passenger"},
        ),
    ]
    required: Annotated[
        tuple[str, ...],
        Rows("Positions that its Crew requires", ROLE, "position", MOST_ABOARD, start="engineer"),
    ]

    def work_out(self, rules: Rules) -> Working:
        manned = d100.manning(
            self.required, (p.position if p.working else None for p in self.people)
        )
        exposed = [person.name for person in self.people if person.exposed]
        sentence = (
            f"It is short of crew: nobody is working as {listing(manned.empty, 'or')}."
            if manned.empty
            else "It is fully crewed."
        ) + (f" In the open: {listing(exposed)}." if exposed else " Nobody is in the open.")
        steps, rows = [manning_step(manned)], []
        for person, counts in zip(self.people, manned.counted, strict=True):
            system, shield = d100.system_at(person.position), d100.protection(person.exposed)
            text = f"{person.name} can normally use {system or 'no systems'}, and {shield}."
            steps.append(step(text, written.POSITIONS, written.EXPOSURE))
            rows.append((person.name, person.position.title(), counts, system, shield))
        return Working(
            sentence,
            {
                "crewed": ("Fully crewed", not manned.empty),
                "crew_working": ("Required positions worked", sum(manned.counted)),
                "exposed": ("People in the open", len(exposed)),
            },
            steps,
            DataTable(["Who", "Position", "Counts as Crew", "Can use", "Under fire"], rows),
            lambda _: _chart(self.people, manned),
            caveats=[step("The GM may charge for changing seats under way.", written.POSITIONS)],
        )


def _chart(people: tuple[Occupant, ...], manned: d100.Manning) -> c.Spec:
    """The vehicle from the side: people inside the hull, and those in the open on top of it."""
    counts, spare, empty = SEATS
    seats = [
        (counts if counted else spare, f"<b>{c.text(p.name[:14])}</b><br>{p.position}", p.exposed)
        for p, counted in zip(people, manned.counted, strict=True)
    ] + [(empty, f"<b>nobody</b><br>{role}", False) for role in manned.empty]
    traces = [
        c.line(
            kind,
            [n for n, (seat_kind, _, _) in enumerate(seats) if seat_kind == kind],
            [2.1 if exposed else 0.85 for seat_kind, _, exposed in seats if seat_kind == kind],
            mode="markers+text",
            marker={"color": hue, "symbol": symbol, "size": 26, "line": {"width": 3, "color": hue}},
            text=[label for seat_kind, label, _ in seats if seat_kind == kind],
            textposition="bottom center",
            textfont={"size": 10},
            hoverinfo="text",
        )
        for kind, (hue, symbol) in SEATS.items()
    ]
    right = max(len(seats), 4) - 0.4
    hull = f"M -0.6,0 L {right},0 L {right + 0.3},0.6 L {right},1.3 L -0.6,1.3 Z"
    paint = {"fillcolor": c.FAINT, "line": {"color": c.GREY, "width": 3}, "layer": "below"}
    decks = {"tickvals": [0.7, 2], "ticktext": ["Inside", "In the<br>open"], "showgrid": False}
    return c.figure(
        traces,
        height=300,
        xaxis=c.axis("", -0.65, right + 0.35, visible=False),
        yaxis=c.axis("", -0.1, 2.5, **decks),
        shapes=[{"type": "path", "path": hull, **paint}],
    )
