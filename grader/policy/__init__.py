"""From the gradebook's facts to the one final grade."""
