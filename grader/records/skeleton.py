"""What intake knows of an assignment whose reference is a folder."""

from msgspec import Struct

ANSWERS_FILE = "answers.py"  # Where the questions of a project are answered.


class Skeleton(Struct, frozen=True):
    """Files are known by their POSIX path from the project's root."""

    # For each module that students edit, the `essence` of each definition that is left to write.
    edited: dict[str, dict[str, str]]
    provided: frozenset[str]
