"""A compiled rule as a Markov chain, held in numpy arrays: its odds, and its best play."""
