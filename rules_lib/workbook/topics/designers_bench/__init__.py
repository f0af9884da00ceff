"""Chapter 9: a vehicle's rank, and the games side by side."""
