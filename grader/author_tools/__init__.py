"""What an author runs: starting a course or an assignment, verifying it, releasing it."""
