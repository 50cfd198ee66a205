"""Credit: what share of its points each exercise, test and question earns."""
