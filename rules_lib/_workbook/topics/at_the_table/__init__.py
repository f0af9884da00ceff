"""Chapter 8: the two scenes, and the odds of a pursuit."""
