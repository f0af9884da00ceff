"""A designer's own rule: one plain function, made into a question like any other."""
