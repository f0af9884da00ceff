"""What one step of a RED scene can say."""

from typing import Annotated, Any

from rules_lib._common.fields import Changes, Flag, Rows, Whole
from rules_lib._workbook.scenes.play import MOST_ON_STAGE, Action
from rules_lib._workbook.scenes.question import SceneStep
from rules_lib._workbook.scenes.red.sheets import Character, SceneVehicle
from rules_lib._workbook.scenes.red.stage import Stage
from rules_lib.red.driving import MANEUVER
from rules_lib.red.tables.cover import COVER
from rules_lib.red.tables.vehicles import MOST_HP


class RedMove(SceneStep):
    maneuver: Annotated[str, MANEUVER] = "swerve"
    cover: Annotated[str, COVER] = "thick-concrete"
    hp: Annotated[int, Whole("HP", -MOST_HP, MOST_HP, slider=(0, 100))] = 0
    weak_spot: Annotated[bool, Flag("Aim at a weak spot")] = False
    autofire: Annotated[bool, Flag("Autofire")] = False
    armor_piercing: Annotated[bool | None, Flag("Armor-piercing", unset="standard")] = None
    frontal: Annotated[bool, Flag("Front first")] = True
    vehicle: Annotated[dict[str, Any] | None, Changes("A vehicle's figures", SceneVehicle)] = None
    person: Annotated[dict[str, Any] | None, Changes("A person's figures", Character)] = None
    crew: Annotated[
        tuple[Character, ...], Rows("Who comes in it", Character, "person", MOST_ON_STAGE)
    ] = ()


Actions = dict[str, Action[Stage, RedMove]]
