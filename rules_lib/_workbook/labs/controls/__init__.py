"""The controls for inputs, rulings and dice."""
