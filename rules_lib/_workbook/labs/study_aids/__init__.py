"""Guesses and exercises, search, worked examples and sheets to print."""
