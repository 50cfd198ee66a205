"""Proving that a running loop will never end, so that nobody waits for the time limit.

Now and then, the loops that are running are followed for a few turns. One is endless if it comes
back to its first line with everything that it acts on as it was on an earlier turn, or if its test
can never turn false and it has no other way out.
"""
