"""A scene's undo and redo stacks, and the decision of when to save it and in which file."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

from rules_lib._workbook.answers.answer import Answer, ExampleDetails
from rules_lib._workbook.labs.scenes.scene_keeper import SceneKeeper
from rules_lib._workbook.scenes.question import SceneStep
from rules_lib.errors import InputError


class History:
    def __init__(
        self, keeper: SceneKeeper, shown: Callable[[], tuple[Answer, ExampleDetails]]
    ) -> None:
        """`shown` returns the answer and the title that the lab has on screen."""
        self._keeper, self._shown = keeper, shown
        self.played: tuple[SceneStep, ...] = ()
        self.undone: tuple[SceneStep, ...] = ()
        """The undone steps, in the order that Redo plays them."""
        self._untouched: object = None
        self._game_before_undo: object = None
        self._restarted: tuple[str | None, tuple[SceneStep, ...]] = None, ()
        """The game before the last Restart, and its steps. Redoing those continues that game."""
        self._words = ExampleDetails.model_construct()

    def start_afresh(self, undone: Sequence[SceneStep] = ()) -> None:
        """Begin another game, which will get a file of its own."""
        self.played, self.undone = (), tuple(undone)
        self._restarted = self._keeper.game, self.undone
        self._keeper.start_afresh()

    def take_back(self, steps: int) -> tuple[SceneStep, ...]:
        """Move steps to the redo stack, and return those that are left."""
        kept, self._game_before_undo = max(0, len(self.played) - steps), self._game()
        self.undone = (*self.played[kept:], *self.undone)
        return self.played[:kept]

    def _game(self) -> object:
        """A value that Undo and Redo don't change: the set-up, the rules and all the steps."""
        case = self._shown()[0].case
        return case.said | {"steps": (*self.played, *self.undone)}, case.table.rules

    def _state(self) -> object:
        """A value that changes when there is something to save.

        Stepping through someone else's scene with Undo and Redo doesn't change it.
        """
        return self._game(), self._shown()[1], self._keeper.own and len(self.played)

    def begin_here(self) -> None:
        """Save nothing until the scene differs from how it is now."""
        self._untouched = self._state()

    @contextmanager
    def setting_up(self) -> Iterator[None]:
        """Changes inside this block don't count as play, and so don't start a file."""
        self._untouched = None
        yield
        self.begin_here()

    def keep(self) -> None:
        """Save the scene, if it has been touched."""
        if self._game_before_undo not in (None, self._game()):
            # Play has branched after an Undo, so the old branch keeps the old file.
            self._game_before_undo = None
            self._keeper.start_afresh(self._keeper.game)
        game, steps = self._restarted
        if self.played and not self._keeper.game and steps == (*self.played, *self.undone):
            self._keeper.game = game
        if not self.undone:
            self._game_before_undo = None
        if self._keeper.file or self._untouched not in (None, self._state()):
            answer, told = self._shown()
            with suppress(InputError):  # The Share tab says what is wrong with a title.
                self._words = ExampleDetails.read({"title": told.title, "notes": told.notes})
            titled = replace(answer, title=self._words.title, notes=self._words.notes)
            self._keeper.keep(titled, self.undone)
