"""What people read after grading. Everything here is derived from the gradebook."""
