"""Calls between a student's runner and the reference that answers for a failed exercise.

No code crosses. The callee gets a copy of all that the arguments refer to, and whatever it changes
is copied back. A call thus depends on its message alone, so it can be remembered or repeated.
"""
