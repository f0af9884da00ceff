"""The index of rules, made from the catalogue and the chapters."""
