"""Questions about RED."""
