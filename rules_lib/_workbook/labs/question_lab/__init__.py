"""The lab of any question, and that of a designer's own rule."""
