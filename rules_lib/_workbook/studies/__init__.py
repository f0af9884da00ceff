"""Studies, which work on the answer to any question: sweep, solve, compare and the rankings."""
