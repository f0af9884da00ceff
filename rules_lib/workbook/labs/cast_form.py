"""The set-up of a scene or an encounter, whose rows name one another."""

from typing import Any

from rules_lib.basics.names import fold
from rules_lib.workbook.asking.answer import Answer
from rules_lib.workbook.labs.controls import NameMenu
from rules_lib.workbook.labs.form import Form, RowList
from rules_lib.workbook.labs.kit import Kit
from rules_lib.workbook.scenes import cast


class CastForm(Form):
    in_play = False
    """Then it shows things as they stand, and the scene itself follows each change."""

    def _entered(self, name: str, value: Any) -> None:
        if name not in cast.LISTS:
            return super()._entered(name, value)
        self._on_screen[name], after = value, cast.with_newcomers(self.value | {name: value})
        self.show(after if self.in_play else cast.followed(self.value, after))
        return self._changed(self.value)

    def _arrange(self) -> None:
        self.value = cast.marked(self.value)
        super()._arrange()
        vehicles, people = (self.value[key] for key in cast.LISTS)
        for rows in self.controls.values():
            for row in rows.forms if isinstance(rows, RowList) else ():
                here = fold(row.value.get(cast.WAS))
                names = {
                    "aboard": [vehicle[cast.WAS] for vehicle in vehicles],
                    "driver": [p[cast.WAS] for p in people if fold(p["aboard"]) == here],
                }
                for name, menu in row.controls.items():
                    if isinstance(menu, NameMenu):
                        with self._kit.quietly():
                            menu.offer(names[name], row.value[name])


class SetUpTab:
    def __init__(self, kit: Kit, form: Form, *above: Any) -> None:
        form.offer([name for name in form.value if name != "steps"])
        self.widget = kit.box("vrw-stack vrw-setup", [*above, form.widget])

    def show(self, answer: Answer) -> None:
        pass
