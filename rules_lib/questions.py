"""Every question as a function."""
