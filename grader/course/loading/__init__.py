"""Running an assignment's own code in the judge, and noting what it uses."""
