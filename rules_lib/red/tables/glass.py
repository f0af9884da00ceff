"""The HP of a window."""

from rules_lib._common.fields import Choice

GLASS_HP = {"ordinary": 0, "bulletproof": 15, "double-bulletproof": 30}
GLASS = Choice(
    "Windows",
    {
        "ordinary": "Ordinary glass",
        "bulletproof": "Bulletproof",
        "double-bulletproof": "Bulletproof, twice",
    },
)
