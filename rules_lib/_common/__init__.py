"""Helpers that every layer shares: checking inputs, matching names and wording numbers."""
