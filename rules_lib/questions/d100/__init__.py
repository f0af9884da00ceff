"""Questions about the d100 game."""
