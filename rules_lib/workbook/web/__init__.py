"""Pages that need no Python: one exported example, the static site and the reference sheets."""
