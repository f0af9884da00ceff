"""Pairs each rule that is timed with icepool's usual way of solving it."""

MECHANICS = {}


def beside(peer):
    """`peer` gives the chance or the mean of the rule's one result."""

    def keep(rule):
        MECHANICS[rule.__name__] = rule, peer
        return rule

    return keep
