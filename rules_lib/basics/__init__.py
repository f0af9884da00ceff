"""What both games are written with: dice, a rule and its steps, kinds of input, and wording."""
