"""Chapter 6: ramming."""
