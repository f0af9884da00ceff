"""The labs that play a scene and simulate a pursuit."""
