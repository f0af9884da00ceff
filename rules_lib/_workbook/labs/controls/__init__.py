"""What a reader moves: inputs, rulings and dice."""
