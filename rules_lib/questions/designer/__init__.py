"""Questions for designers, which are no part of either game."""
