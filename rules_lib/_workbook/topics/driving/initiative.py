"""Who acts when, and what a running engine does to that."""

from functools import partial
from typing import Annotated, ClassVar

from rules_lib import red
from rules_lib._common.fields import Flag, Rows, Text
from rules_lib._common.phrases import percent
from rules_lib._common.record import Record
from rules_lib._workbook.answers import DataTable, Play, Question, Working
from rules_lib._workbook.display import charts as c
from rules_lib._workbook.inputs import left_out
from rules_lib._workbook.inputs.red import Ref
from rules_lib.dice.rule import step
from rules_lib.dice.throws import Dice
from rules_lib.red.initiative import MOST_PEOPLE
from rules_lib.red.narration.initiative import UnbrokenTie
from rules_lib.red.statements import assumed, core, written

TIE_BREAKS = {"reroll": "is rolled again", "listed": "goes to whoever is listed first"}


class Combatant(Record):
    name: Annotated[str, Text("Name", 80)]
    driving: Annotated[bool, Flag("Engine running")] = False
    ref: Ref


class Initiative(Question):
    question = "initiative"
    heading = "The Initiative Queue"
    game = "RED"
    always_left_out = (left_out.INITIATIVE_BONUSES,)
    example: ClassVar = {
        "people": [
            {"name": "Jolt", "ref": 7},
            {"name": "Solo", "ref": 8},
            {"name": "Guard", "ref": 6},
        ]
    }
    dials = ("people.0.driving", "people.1.driving", "people.0.ref")

    people: Annotated[
        tuple[Combatant, ...],
        Rows("In the fight", Combatant, "person", MOST_PEOPLE, start={"name": "Ganger", "ref": 6}),
    ]

    @property
    def entrants(self) -> list[red.Entrant]:
        return [red.Entrant(person.name, person.ref, person.driving) for person in self.people]

    def work_out(self, rules: red.Rules) -> Working:
        people = self.entrants
        places = red.place_odds(people, rules)
        engine = "With an engine running" if people[0].driving else "On foot"
        return Working(
            f"{engine}, {people[0].name} acts first {percent(places[0][0])} of the time.",
            {
                "p_first": ("The first person listed acts first", places[0][0]),
                "p_first_each": ("Each person acts first", [odds[0] for odds in places]),
            },
            [
                step("Everyone rolls REF + d10.", core.INITIATIVE, core.CRITICALS),
                step(f"A tie {TIE_BREAKS[rules.initiative_ties]}.", core.INITIATIVE_TIES),
                step(
                    "Drivers then go to the front, whatever they rolled.",
                    written.RUNNING,
                    assumed.QUEUE_ORDER,
                ),
            ],
            DataTable(
                ["Who", *((f"Place {n}", percent) for n in range(1, len(people) + 1))],
                [(person.name, *odds) for person, odds in zip(people, places, strict=True)],
            ),
            partial(self._chart, places),
            odds={
                (who, place): p for who, odds in enumerate(places) for place, p in enumerate(odds)
            },
            counted={f"{people[0].name} went first": [(0, 0)]},
        )

    def _chart(self, places: list[list[float]], sample: c.Sample) -> c.Spec:
        everyone = range(len(self.people))
        names = [c.text(person.name[:14]) for person in self.people]
        colors = [c.SERIES[who % len(c.SERIES)] for who in everyone]
        traces = []
        for place in everyone:
            traces.append(c.strip(place, [odds[place] for odds in places], names, colors))
            if sample.rolls:
                shares = [sample.share((who, place)) for who in everyone]
                traces.append(c.strip(place, shares, names, colors, thin=True))
        return c.figure(
            traces,
            height=max(280, 90 + 50 * len(names)),
            xaxis=c.axis("Chance of holding that place", 0, 1, tickformat=".0%"),
            yaxis=c.row_axis("Place in the queue", [f"{place + 1} " for place in everyone]),
            annotations=[c.caption(f"The top of the track acts first.{c.thin_bars(sample)}")],
        )

    def play(self, rules: red.Rules, dice: Dice) -> Play:
        try:
            queue, steps = red.roll_queue(self.entrants, dice=dice, rules=rules)
        except UnbrokenTie as tie:
            return Play(
                [*tie.steps, step("Add their dice to settle it.", core.INITIATIVE_TIES)], []
            )
        return Play(steps, [(who, place) for place, who in enumerate(queue)])
