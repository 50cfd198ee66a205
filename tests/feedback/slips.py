"""Work on the toy course that differs from the right code in one place."""

from tests.toy import RIGHT


def total_does(body):
    return RIGHT.replace("return sum(values)", body)
