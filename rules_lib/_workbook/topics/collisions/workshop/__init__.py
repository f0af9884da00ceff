"""Drafts of a collision rule for the d100 game, which has none. Nothing here is a rule."""
