"""Chapter 9's vehicle card, and the Reference's two games side by side."""
