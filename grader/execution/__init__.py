"""The judge's side of the wall: starting runners, talking to them, and holding them to limits."""
