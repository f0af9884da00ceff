"""What the `descent` question adds to the written bands: height, recovery and a chart."""
