"""Playing a rule that holds a choice, with the reader making the choices."""

from functools import partial
from random import Random

import ipywidgets as w

from rules_lib._common.phrases import capital
from rules_lib._workbook.answers.answer import Answer, ExampleDetails
from rules_lib._workbook.answers.custom import DesignersWorking
from rules_lib._workbook.custom_rules.readers_play import PartialPlay, play_so_far, sides
from rules_lib._workbook.display.html import render
from rules_lib._workbook.labs.widgets.factory import Widgets, show_if
from rules_lib.dice.rolling import SeededDice
from rules_lib.dice.throws import Faces
from rules_lib.dice.typed import TypedDice, not_dice
from rules_lib.errors import InputError

MOST_BUTTONS = 12


class PlayIt:
    """A game is stored as its dice and its choices, and is replayed from those at each step."""

    def __init__(self, widgets: Widgets, seed: int | None) -> None:
        self._widgets, self._seeds = widgets, Random(seed)
        self._answer: Answer
        self._sides: dict[str, tuple[int, ...]] = {}
        self._seed, self._rolled, self._chosen = "", list[Faces](), list[int]()
        self._so_far: PartialPlay | None = None
        self.opener = widgets.toggle("Play it: make the choices yourself", self.start)
        self.side = widgets.make(w.Dropdown, "vrw-dice", description="Your side")
        self.own_dice = widgets.make(w.Checkbox, description="Type my own dice", indent=False)
        self.again = widgets.button("New game", self.start)
        # The keyboard's focus is on the options when a game ends, so this button goes there.
        self._at_the_end = widgets.button("Play again", self.start, "vrw-primary")
        self.typed = widgets.make(
            w.Text, "vrw-dice", description="Your roll", continuous_update=False
        )
        self.menu = widgets.make(w.Dropdown, "vrw-dice", description="Option")
        self.take = widgets.button("Choose", lambda: self.choose(self.menu.index), "vrw-primary")
        self._buttons: list[w.Button] = []
        widgets.watch(self.side, self.start)
        widgets.watch(self.own_dice, self.start)
        widgets.watch(self.typed, self._roll)
        self.prompt, self.steps = widgets.html("vrw-roll"), widgets.html("vrw-roll")
        self.moves = widgets.box("vrw-bar")
        setup = widgets.box("vrw-bar", [self.side, self.own_dice, self.again])
        self._game = widgets.box("vrw-stack", [setup, self.prompt, self.moves, self.steps])
        self.widget = widgets.box("vrw-stack vrw-play", [self.opener, self._game])

    def show(self, answer: Answer) -> None:
        """Start a new game, since any game in progress was of another case."""
        self._answer = answer
        self.start()

    def _offer_sides(self) -> None:
        """Fill the menu of sides. This is slow for a large game, so it waits until play opens."""
        working = self._answer.working
        assert isinstance(working, DesignersWorking)
        self._sides, was = sides(working), self.side.value
        with self._widgets.quietly():
            self.side.options = [*self._sides]
            self.side.value = was if was in self._sides else next(iter(self._sides))
        show_if(self.side, len(self._sides) > 1)

    def enable(self, enabled: bool) -> None:
        fixed = self.opener, self.side, self.own_dice, self.again, self.typed, self.menu, self.take
        for widget in (*fixed, self._at_the_end, *self._buttons):
            widget.disabled = not enabled

    def start(self) -> None:
        show_if(self._game, self.opener.value)
        self._seed, self._so_far = str(self._seeds.random()), None
        if self.opener.value:
            self._offer_sides()
            self._play([], [])

    def choose(self, place: int) -> None:
        # A second click can arrive after its button has gone.
        if self._so_far and place < len(self._so_far.options):
            self._play(self._rolled, [*self._chosen, place])

    def _roll(self) -> None:
        """Take everything typed as one throw, so that it can be read in only one way."""
        text = self.typed.value
        with self._widgets.quietly():
            self.typed.value = ""
        if not (text.strip() and self._so_far and self._so_far.wants_a_roll):
            return
        try:
            parts = ExampleDetails.read({"dice": text}).dice or ()
        except InputError:
            return self._refuse(not_dice("7 or 3 4"))
        throw = tuple(n for part in parts for n in (part if isinstance(part, tuple) else (part,)))
        self._play([*self._rolled, throw], self._chosen)

    def _refuse(self, problem: str) -> None:
        still = render("notice", self._so_far.prompt) if self._so_far else ""
        self.prompt.value = render("refusal", problem, False) + still

    def _play(self, rolled: list[Faces], chosen: list[int]) -> None:
        """Replay the game with these dice and choices. If they are refused, nothing changes."""
        dice = TypedDice(rolled) if self.own_dice.value else SeededDice(self._seed)
        try:
            so_far = play_so_far(self._answer, dice, chosen, self._sides[self.side.value])
        except InputError as error:
            if not self._so_far:
                self.moves.children, self.steps.value = (), ""
            return self._refuse(capital(error.problem))
        self._rolled, self._chosen, self._so_far = rolled, chosen, so_far
        self.prompt.value = render("notice", so_far.prompt)
        self.steps.value = render("roll", "", "Your game:", so_far.steps)
        self.moves.children = [self.typed] if so_far.wants_a_roll else self._offer(so_far)

    def _offer(self, so_far: PartialPlay) -> list[w.Widget]:
        options = so_far.options
        if not options:
            return [self._at_the_end]
        if len(options) > MOST_BUTTONS:
            self.menu.options = [(words, place) for place, words in enumerate(options)]
            self.menu.index = 0
            return [self.menu, self.take]
        for place in range(len(self._buttons), len(options)):
            choose = partial(self.choose, place)
            self._buttons.append(self._widgets.button("", choose, "vrw-primary vrw-move"))
        for button, words in zip(self._buttons, options, strict=False):
            button.description = button.tooltip = words
        return self._buttons[: len(options)]
