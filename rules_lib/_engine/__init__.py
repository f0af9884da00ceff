"""The exact odds of a plain function that rolls dice. docs/engine.md traces one through."""
