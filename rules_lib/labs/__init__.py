"""The live labs: one shell of ipywidgets that serves every question."""
