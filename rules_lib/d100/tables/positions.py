"""The positions aboard a vehicle."""

from rules_lib._common.fields import Choice

# The text names the positions. It doesn't list their systems, so each follows from the name.
SYSTEMS = {
    "operator": "the controls",
    "navigator": "navigation",
    "engineer": "the machinery",
    "gunner": "a mounted weapon",
    "commander": "the command post",
}
ROLE = Choice("Position", {role: role.title() for role in SYSTEMS})
POSITION = Choice("Position", {**ROLE.options, "passenger": "Passenger"})
