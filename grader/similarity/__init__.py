"""Finding work that is alike. It informs staff, changes no grade and never reaches a student."""
