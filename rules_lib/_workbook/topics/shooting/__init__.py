"""Chapter 7: shooting at vehicles."""
