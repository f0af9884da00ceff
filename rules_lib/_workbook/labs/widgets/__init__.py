"""What every live output is built on: its widgets, its chart, and its line to the page."""
