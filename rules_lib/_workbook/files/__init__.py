"""Files that users keep and pass on."""
