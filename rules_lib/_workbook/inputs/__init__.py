"""Inputs that the questions and scenes of one game share."""
