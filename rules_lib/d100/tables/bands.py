"""The Speed Bands' names. Their km/h are in `Rules`, as a table may change them."""

from rules_lib._common.arguments import whole

BAND_NAMES = (
    "Stopped",
    "Idle",
    "Very Slow",
    "Slow",
    "Medium",
    "High",
    "Fast",
    "Very Fast",
    "Subsonic",
)
BANDS = range(len(BAND_NAMES))


def a_band(name: str, band: int) -> int:
    """Check that the argument called `name` is a Speed Band, and return it."""
    return whole(name, band, 0, BANDS[-1])


def band_label(band: int) -> str:
    return f"band {band} ({BAND_NAMES[band]})"


def in_bands(change: int) -> str:
    return "one band" if change == 1 else f"{change} bands"
