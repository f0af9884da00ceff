"""The vehicle rules of RED, as pure functions."""
