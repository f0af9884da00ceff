"""The widgets in a chapter: labs, editors and study aids."""
