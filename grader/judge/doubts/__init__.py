"""Flagging a verdict that the comparison had to guess at, since right and wrong code look alike."""
