"""Writing a file so that an interruption leaves the old one, never half of the new."""

from pathlib import Path


def write_whole(path: Path, content: bytes, partial: Path | None = None) -> None:
    partial = partial or path.with_name(f".{path.name}.partial")
    partial.write_bytes(content)
    partial.replace(path)


def has_content(path: Path, content: bytes) -> bool:
    """Read the file only if its size is right, since it may be large."""
    return path.stat().st_size == len(content) and path.read_bytes() == content
