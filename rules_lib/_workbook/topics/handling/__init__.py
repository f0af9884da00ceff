"""Chapter 1: Tests and Handling."""
