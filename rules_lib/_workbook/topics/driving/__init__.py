"""Chapter 5: driving in RED."""
