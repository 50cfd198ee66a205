"""How much one submission may hold."""

from grader.errors import GraderError

MB = 2**20

# Past one of these, the submission is refused. Ignored files count only in a ZIP's index.
MAX_FILES = 10_000
MAX_UNPACKED_BYTES = 256 * MB
MAX_ZIP_DEPTH = 4
MAX_ZIP_INDEX_ENTRIES = 100_000
MAX_ZIP_INDEX_BYTES = 24 * MB

# Past one of these, the file cannot be graded.
MAX_NOTEBOOK_BYTES = 128 * MB
MAX_SOURCE_BYTES = 4 * MB
MAX_CELLS = 5_000

# Past one of these, the rest is left out.
MAX_FOLDER_DEPTH = 32
MAX_NAME_BYTES = 255
MAX_PATH_BYTES = 1_024
MAX_CANDIDATES = 50
MAX_KEPT_FILES = 500
MAX_KEPT_BYTES = 20 * MB
MAX_OUTPUT_CHARACTERS = 2_000  # For each cell.
MAX_OUTPUT_BYTES = 4 * MB  # For each notebook, as saved.

CLASS_INDEX_SCALE = 10  # How much longer the index of a whole class's ZIP may be.


class Unreadable(GraderError):
    """A file cannot be read. The message continues its name: "is cut off"."""


class UnsafeSubmission(GraderError):
    """A submission is unsafe, or past a limit. The message is a sentence."""


class Budget:
    """What a submission has used of its limits, as its archives are opened."""

    def __init__(
        self, *, whole_class: bool = False, counted: tuple[str, ...] | None = None
    ) -> None:
        # A project's folder often holds a dataset that is never opened: only these suffixes count.
        self.counted = counted
        self._files = self._unpacked_bytes = self._index_entries = self._index_bytes = 0
        scale = CLASS_INDEX_SCALE if whole_class else 1
        self._max_entries = scale * MAX_ZIP_INDEX_ENTRIES
        self._max_bytes = scale * MAX_ZIP_INDEX_BYTES

    def spend(self, files: int, unpacked_bytes: int) -> None:
        self._files += files
        self._unpacked_bytes += unpacked_bytes
        if self._files > MAX_FILES:
            raise UnsafeSubmission(
                f"The submission holds more than the limit of {MAX_FILES:,} files."
            )
        if self._unpacked_bytes > MAX_UNPACKED_BYTES:
            raise UnsafeSubmission(
                f"The submission unpacks to more than the limit of {MAX_UNPACKED_BYTES // MB} MB."
            )

    def spend_on_index(self, entries: int, size: int) -> None:
        self._index_entries += entries
        self._index_bytes += size
        if self._index_entries > self._max_entries or self._index_bytes > self._max_bytes:
            raise UnsafeSubmission(
                f"The ZIP's list of files is past the limit of {self._max_entries:,} entries "
                f"or {self._max_bytes // MB} MB."
            )
