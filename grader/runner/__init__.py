"""The student's side of the trust boundary. Nothing here may import the course."""
