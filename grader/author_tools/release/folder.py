"""Bringing a template's folder up to date, without harm to what others put there."""

import hashlib
from pathlib import Path

from grader.author_tools.release.template import Template
from grader.files import write_files

# Lists what was written last time, as `sha256sum` would.
MANIFEST = ".released"


def stale_files(template: Template) -> list[str]:
    """Return the paths that `write` would add, change or remove."""
    wanted = _with_manifest(template)
    differing = [path for path in wanted if _read(template.folder / path) != wanted[path]]
    return sorted([*differing, *_obsolete(template)])


def write(template: Template, rescue: Path) -> list[Path]:
    """Update the folder. Return the copies, made in `rescue`, of edited files that it replaced."""
    wanted, written = _with_manifest(template), _written(template.folder)
    rescued = []
    # The manifest comes last, so that an interrupted release can be finished by the next.
    for path in sorted(stale_files(template), key=lambda path: path == MANIFEST):
        target = template.folder / path
        content = _read(target)
        if content is not None and path != MANIFEST and _digest(content) != written.get(path):
            copy = f"{_digest(content)[:8]}/{path}"
            write_files(rescue, {copy: content})
            rescued.append(rescue / copy)
        if path in wanted:
            write_files(template.folder, {path: wanted[path]})
        else:
            target.unlink()
    return rescued


def _with_manifest(template: Template) -> dict[str, bytes]:
    lines = (f"{_digest(content)}  {path}\n" for path, content in sorted(template.files.items()))
    return template.files | {MANIFEST: "".join(lines).encode()}


def _written(folder: Path) -> dict[str, str]:
    lines = (_read(folder / MANIFEST) or b"").decode(errors="replace").splitlines()
    return {path: digest for digest, _, path in (line.partition("  ") for line in lines)}


def _obsolete(template: Template) -> list[str]:
    present = (p for p in template.folder.rglob("*") if p.is_file())
    paths = {path.relative_to(template.folder).as_posix() for path in present}
    return sorted(paths & _written(template.folder).keys() - template.files.keys())


def _read(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
