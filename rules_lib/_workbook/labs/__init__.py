"""What a reader can touch in a chapter, grouped by what they see."""
