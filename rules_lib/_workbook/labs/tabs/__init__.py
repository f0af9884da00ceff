"""The tabs under a lab."""
