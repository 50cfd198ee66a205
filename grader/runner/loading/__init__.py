"""Loading a student's code statement by statement, and choosing the definitions to grade."""
