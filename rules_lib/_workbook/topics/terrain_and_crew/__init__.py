"""Chapter 3: conditions and crews."""
