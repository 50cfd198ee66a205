"""The files of a project that have solution markers, as students get them."""

from pathlib import Path

from grader.author_tools.release.imported import released_notebook
from grader.course.assignment import Assignment
from grader.course.starters.project import Project
from grader.course.starters.regions import MarkedText
from grader.errors import GraderError


def project_files(assignment: Assignment, project: Project) -> dict[str, bytes]:
    """Return them without their solutions. The provided files are the assignment's data."""
    files = {name: text.encode() for name, text in assignment.starters.items()}
    for name, path in project.other_marked.items():
        notebook = project.notebooks.get(name)
        files[name] = released_notebook(notebook) if notebook else _without_solutions(path).encode()
    return files


def _without_solutions(path: Path) -> str:
    try:
        return MarkedText(str(path), path.read_text("utf-8-sig")).without_regions()
    except UnicodeError:
        raise GraderError(
            f"{path}: it has a solution marker, but cannot be read. Save it as UTF-8, or move it."
        ) from None
