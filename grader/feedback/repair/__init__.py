"""Finding the line to mark, by looking for an edit that mends the code."""
