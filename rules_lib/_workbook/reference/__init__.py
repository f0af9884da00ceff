"""The rules cards, the index and the search, made from the catalogue and the chapters."""
