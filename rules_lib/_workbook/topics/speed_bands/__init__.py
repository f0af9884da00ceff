"""Chapter 2: Speed Bands."""
