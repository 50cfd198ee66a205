"""The files of a project as students get them."""

import json
import zipfile
from collections.abc import Iterator
from pathlib import Path

from grader.course.assignment import Assignment
from grader.course.project import Project
from grader.course.regions import MARKER, MarkedText
from grader.errors import GraderError


def project_files(assignment: Assignment, project: Project) -> dict[str, bytes]:
    """Return the files with markers, without their solutions. The provided ones are its data."""
    for archive, member in _packed_solutions(project):
        raise GraderError(f"{archive} would be released, and holds the solution {member}. Move it.")
    texts = assignment.starters | {
        name: _without_solutions(path) for name, path in project.other_marked.items()
    }
    return {name: text.encode() for name, text in texts.items()}


def _without_solutions(path: Path) -> str:
    try:
        text = path.read_text("utf-8-sig")
        document = json.loads(text) if path.suffix == ".ipynb" else None
    except ValueError:
        raise GraderError(
            f"{path}: it has a solution marker, but cannot be read. Save it as UTF-8, or move it."
        ) from None
    if document is None:
        return MarkedText(str(path), text).without_regions()
    for number, cell in enumerate(document["cells"], 1):
        marked = MarkedText(f"{path}, cell {number}", "".join(cell["source"]))
        cell["source"] = marked.without_regions().splitlines(keepends=True)
        if cell["cell_type"] == "code":  # Its output came from the solution.
            cell |= {"outputs": [], "execution_count": None}
    return json.dumps(document, indent=1, ensure_ascii=False) + "\n"


def _packed_solutions(project: Project) -> Iterator[tuple[Path, str]]:
    for path in project.files.values():
        if path.suffix.lower() == ".zip" and zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                for name in (n for n in archive.namelist() if n.endswith((".py", ".ipynb"))):
                    if MARKER.search(archive.read(name).decode("latin-1")):
                        yield path, name
