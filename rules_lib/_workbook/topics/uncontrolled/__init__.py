"""Chapter 4: Uncontrolled vehicles."""
