"""What a rule holds, inside and outside itself, in a form that can be compared."""
