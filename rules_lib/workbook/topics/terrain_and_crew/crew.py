"""Who counts as crew, who can use what, and who is exposed."""

from typing import Annotated, ClassVar

from rules_lib.basics.fields import Flag, Rows, Text
from rules_lib.basics.phrases import listing
from rules_lib.basics.record import Record
from rules_lib.basics.rule import step
from rules_lib.d100 import written
from rules_lib.d100.crew import POSITION, ROLE, SYSTEMS, Manning, manning, protection
from rules_lib.workbook.asking.question import Question, Working
from rules_lib.workbook.showing.data_table import DataTable
from rules_lib.workbook.table import Rules

MOST_ABOARD = 60


class Occupant(Record):
    name: Annotated[str, Text("Name", 80)]
    position: Annotated[str, POSITION]
    working: Annotated[bool, Flag("Working it", when=lambda v: v["position"] != "passenger")] = True
    exposed: Annotated[bool, Flag("In the open")] = False

    @property
    def works(self) -> str | None:
        return self.position if self.working and self.position in SYSTEMS else None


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
    result_labels: ClassVar = {
        "crewed": "Fully crewed",
        "crew_working": "Required positions worked",
        "exposed": "People in the open",
    }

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

    @property
    def manning(self) -> Manning:
        return manning(self.required, (person.works for person in self.people))

    def work_out(self, rules: Rules) -> Working:
        manned = self.manning
        exposed = [person.name for person in self.people if person.exposed]
        uses = [SYSTEMS.get(person.position) for person in self.people]
        sentence = (
            f"It is short of crew: nobody is working as {listing(manned.empty, 'or')}."
            if manned.empty
            else "It is fully crewed."
        ) + (f" In the open: {listing(exposed)}." if exposed else " Nobody is in the open.")
        return Working(
            sentence,
            {
                "crewed": not manned.empty,
                "crew_working": sum(manned.counted),
                "exposed": len(exposed),
            },
            [
                manned.step(),
                *(
                    step(
                        f"{person.name} can normally use {system or 'no systems'}, and "
                        f"{protection(person.exposed)}.",
                        written.POSITIONS,
                        written.EXPOSURE,
                    )
                    for person, system in zip(self.people, uses, strict=True)
                ),
            ],
            DataTable(
                ["Who", "Position", "Counts as Crew", "Can use", "Under fire"],
                [
                    (
                        person.name,
                        person.position.title(),
                        counts,
                        system,
                        protection(person.exposed),
                    )
                    for person, counts, system in zip(
                        self.people, manned.counted, uses, strict=True
                    )
                ],
            ),
            caveats=[
                step(
                    "The GM may charge for changing seats under way.",
                    written.POSITIONS,
                )
            ],
        )
