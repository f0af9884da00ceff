"""Turn-by-turn play: bookkeeping around the library's rules."""
