"""What intake knows of an assignment whose reference has solution markers."""

from msgspec import Struct

ANSWERS_FILE = "answers.py"  # Where the questions of a project are answered.


class Skeleton(Struct, frozen=True):
    """Files are known by their POSIX path from the project's root."""

    # For each module that students edit, the `essence` of each definition that is left to write.
    edited: dict[str, dict[str, str]]
    provided: frozenset[str] = frozenset()
    written_in: frozenset[str] = frozenset()  # Notebooks and other text with markers, for TAs.
    is_folder: bool = True  # Otherwise it is one file, which may also come as a notebook.

    def essences(self) -> frozenset[str]:
        return frozenset(
            each for module in self.edited.values() for each in module.values() if each
        )
