"""The odds of each place in the Initiative Queue."""

from collections.abc import Sequence

from rules_lib.red.initiative import Entrant, check_people, rank_of, rerolls_ties
from rules_lib.red.rules import DEFAULT, Rules


def place_odds(people: Sequence[Entrant], rules: Rules = DEFAULT) -> list[list[float]]:
    """For each of the `people`, the chance to act first, second and so on (core, and R3, written).

    `rules` says how ties are broken.

    >>> place_odds([Entrant("Ana", 8), Entrant("Bo", 4, driving=True)])
    [[0.0, 1.0], [1.0, 0.0]]
    """
    from rules_lib.red.odds.rivals import rivals_ahead  # It loads numpy.

    check_people(people)
    # Where the list settles ties, being listed earlier is worth half a point.
    edge = 0 if rerolls_ties(rules) else 0.5
    before_rolling = [rank_of(person, 0) for person in people]
    odds = []
    for index, (own_group, own_total) in enumerate(before_rolling):
        leads = sorted(
            total - own_total + (edge if n < index else -edge)
            for n, (group, total) in enumerate(before_rolling)
            if n != index and group == own_group
        )
        always_ahead = sum(group > own_group for group, _ in before_rolling)
        places = [0.0] * always_ahead + rivals_ahead(tuple(leads), rules)
        odds.append(places + [0.0] * (len(people) - len(places)))
    return odds
