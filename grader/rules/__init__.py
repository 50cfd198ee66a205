"""Rules on how the code works. Public tests carry a copy, so these files need only NumPy."""
