"""The rules of the d100 game, as pure functions."""
