"""A question, a case of it and its answer, written once for every topic."""
