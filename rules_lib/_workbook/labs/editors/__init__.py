"""The editors of the table's rules and of its garage."""
