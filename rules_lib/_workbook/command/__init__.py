"""The command line, and its two servers."""
