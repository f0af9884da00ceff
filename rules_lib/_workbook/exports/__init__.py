"""Pages that need no Python: exported examples and the reference sheets."""
