"""LTI 1.3, from the tool's side: registration, launches, the roster and grades."""
