"""Steps, rules, tables and charts, ready to display."""
