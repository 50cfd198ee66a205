"""`grader grade`: intake, then the gradebook as a queue, the judges, and the reports."""
