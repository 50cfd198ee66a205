"""Small changes to Python source, for repairs and for mutants."""
