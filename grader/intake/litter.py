"""What tools leave among a student's files."""

import re
from collections.abc import Collection

_LITTER = re.compile(
    r"\..*|~\$.*|.*(~|\.py[co]|\.(egg|dist)-info|:zone\.identifier)|icon\r"
    r"|__macosx|__pycache__|node_modules|(site|dist)-packages|thumbs\.db|desktop\.ini",
    re.IGNORECASE | re.DOTALL,
)
_ENVIRONMENT_MARKS = {"pyvenv.cfg", "conda-meta"}
_ENVIRONMENT_PARTS = _ENVIRONMENT_MARKS | {
    *("bin", "cachedir.tag", "dlls", "etc", "include", "lib", "lib64"),
    *("library", "man", "scripts", "share", "ssl", "tools"),
}


def without_litter(names: Collection[str]) -> list[str] | None:
    """Return the names in one folder that matter, or None if it is only a Python environment."""
    # `pip install --target` leaves each library beside its record, such as numpy-2.0.dist-info.
    libraries = {name.partition("-")[0] for name in names if name.endswith(".dist-info")}
    kept = [name for name in names if name not in libraries and not _LITTER.fullmatch(name)]
    if _ENVIRONMENT_MARKS.isdisjoint(names):
        return kept
    # After `python -m venv .` the work lies in the environment's own folder.
    kept = [name for name in kept if name.lower() not in _ENVIRONMENT_PARTS]
    return kept if any(name.lower().endswith((".py", ".ipynb")) for name in kept) else None
