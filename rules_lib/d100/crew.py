"""Who is where aboard, and whether that is enough to run the vehicle."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import cycle, islice

from rules_lib._common.arguments import flag, one_of, whole
from rules_lib._common.fields import MOST_STAT
from rules_lib.d100.outcomes import Manning
from rules_lib.d100.tables.positions import POSITION, SYSTEMS


def manning(required: Sequence[str], worked: Iterable[str | None]) -> Manning:
    """Only someone who works a required position counts toward Crew (D11, written).

    `required` lists the positions that the vehicle needs. `worked` has each person's position, or
    None if they aren't working it.

    >>> manning(["operator", "gunner"], worked=["operator", "passenger"])
    Manning(counted=[True, False], empty=['gunner'])
    """
    wanted = Counter(one_of("required", role, SYSTEMS) for role in required)
    counted = []
    for given in worked:
        position = "passenger" if given is None else one_of("worked", given, POSITION.options)
        counted.append(wanted[position] > 0)
        wanted[position] -= 1
    return Manning(counted, list(wanted.elements()))


def usual_positions(crew: int) -> tuple[str, ...]:
    """The positions that a `crew` of this size fills, if nobody says otherwise (assumed).

    >>> usual_positions(2)
    ('operator', 'navigator')
    """
    return tuple(islice(cycle(SYSTEMS), whole("crew", crew, 1, MOST_STAT)))


def system_at(position: str) -> str | None:
    """The one system that a `position` can normally use. A passenger has none (D12, written).

    >>> system_at("gunner"), system_at("passenger")
    ('a mounted weapon', None)
    """
    return SYSTEMS.get(one_of("position", position, POSITION.options))


def protection(exposed: bool) -> str:
    """What shields a passenger who is `exposed`, or one who is enclosed (D13, written).

    >>> protection(exposed=False)
    'has the bodywork and its Cover'
    """
    if flag("exposed", exposed):
        return "can be targeted normally"
    return "has the bodywork and its Cover"
