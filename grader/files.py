"""Listing, comparing and writing files."""

import os
import re
import shutil
from collections.abc import Mapping
from pathlib import Path

GRADEBOOK_FILE = "gradebook.db"  # A folder that has one is a folder of results.
# What tools leave in any folder.
CACHES = re.compile(r"__pycache__|__MACOSX|\.(DS_Store|git|ipynb_checkpoints|pytest_cache)")
# Those, other hidden or compiled files, and the backups that editors and merges leave.
LITTER = re.compile(
    rf"{CACHES.pattern}|\..*|#.*#|.*(~|\.(py[co]|bak|orig|rej|old|save|swp|egg-info))",
    re.IGNORECASE,
)


def files_in(top: Path, leave_out: re.Pattern[str] = CACHES) -> dict[str, Path]:
    """Return the files at any depth by POSIX path, in order. A virtual environment is skipped.

    `leave_out` is matched against the name of each file and folder.
    """
    found: list[Path] = []
    for folder, folders, names in os.walk(top, followlinks=True):
        kept = (name for name in folders if not leave_out.fullmatch(name))
        folders[:] = [name for name in kept if not Path(folder, name, "pyvenv.cfg").exists()]
        found += (Path(folder, name) for name in names if not leave_out.fullmatch(name))
    return {path.relative_to(top).as_posix(): path for path in sorted(found) if path.is_file()}


def write_files(folder: Path, files: Mapping[str, bytes | Path]) -> None:
    """Write each content, or a copy of each file, at its path in the folder."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Path):
            shutil.copyfile(content, folder / name)
        else:
            (folder / name).write_bytes(content)


def write_whole(path: Path, content: bytes, partial: Path | None = None) -> None:
    """An interruption leaves the old file, never half of the new."""
    partial = partial or path.with_name(f".{path.name}.partial")
    partial.write_bytes(content)
    partial.replace(path)


def has_content(path: Path, content: bytes) -> bool:
    """Read the file only if its size is right, since it may be large."""
    return path.stat().st_size == len(content) and path.read_bytes() == content


def is_in_a_package_folder(path: str) -> bool:
    """Say whether a file was installed, by pip or by Debian."""
    return "/site-packages/" in path or "/dist-packages/" in path
