"""Chapter 8: the two scenes."""
