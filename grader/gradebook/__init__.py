"""What is kept in `gradebook.db`: attempts, results, and all that TAs have decided."""
