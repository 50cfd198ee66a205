"""Credit for an assignment whose source is a master notebook."""
