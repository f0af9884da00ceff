"""Chapter 10: drafts of a collision rule."""
