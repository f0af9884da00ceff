"""From a rule's source to a graph of small operations on plain values."""
