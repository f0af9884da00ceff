"""What every lab and editor is built on: its widgets, its chart, and messages to the page."""
