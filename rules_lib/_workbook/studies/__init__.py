"""Tools that work on any question: sweep, compare, solve, and rank the rulings."""
