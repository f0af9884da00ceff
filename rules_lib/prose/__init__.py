"""Answers, steps and rules as plain text and as HTML."""
