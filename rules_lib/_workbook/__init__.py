"""The machinery around the rules. Nothing in here is public except through `rules_lib` itself."""
