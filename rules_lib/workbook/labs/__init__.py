"""The live parts of a chapter: one lab shell for every question, and a few tools."""
