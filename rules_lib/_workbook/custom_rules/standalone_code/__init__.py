"""A rule as code that stands alone: the rule, and just what it uses."""
