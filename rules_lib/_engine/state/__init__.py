"""What a rule holds between two statements, in a form that can be compared."""
