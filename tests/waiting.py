"""Waiting for something that another process does."""

import time


def until(condition, seconds=90):
    """Return the first true value of `condition()`."""
    end = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < end, "It never happened."
        time.sleep(0.02)
    return value
