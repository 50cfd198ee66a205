"""A reference that is a folder: which of its files are the student's, and which are provided."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from importlib.util import decode_source
from pathlib import Path

from grader.course.notebooks.master import MasterNotebook
from grader.course.starters.project_notebooks import read_marked_notebook
from grader.course.starters.regions import MARKER, MarkedText
from grader.errors import GraderError
from grader.files import LITTER, files_in
from grader.records.skeleton import Skeleton

LARGEST_TEXT = 8 * 2**20  # Anything larger is data, unless it is a module or a notebook.


@dataclass(frozen=True)
class Project:
    """Files are known by their POSIX path in the folder, which is the import root."""

    folder: Path

    @cached_property
    def files(self) -> dict[str, Path]:
        return files_in(self.folder, LITTER)

    @cached_property
    def modules(self) -> dict[str, MarkedText]:
        """The modules that students edit."""
        paths = ((name, path) for name, path in self.files.items() if name.endswith(".py"))
        found = {name: marked for name, path in paths if (marked := read_marked(path))}
        if not found:
            raise GraderError(
                f"{self.folder}: no module in it has a solution. Put `# BEGIN SOLUTION` and "
                "`# END SOLUTION` around what students write."
            )
        return found

    @cached_property
    def other_marked(self) -> dict[str, Path]:
        """Notebooks and other text with markers. They are released blank, and never run."""
        return {
            name: path
            for name, path in self.files.items()
            if path.suffix != ".py"
            and (path.suffix == ".ipynb" or path.stat().st_size <= LARGEST_TEXT)
            and _has_marker(path)
        }

    @cached_property
    def notebooks(self) -> dict[str, MasterNotebook]:
        """Those that students answer in."""
        paths = self.other_marked.items()
        return {n: read_marked_notebook(n, path) for n, path in paths if path.suffix == ".ipynb"}

    @cached_property
    def provided(self) -> dict[str, Path]:
        edited = self.modules.keys() | self.other_marked.keys()
        return {name: path for name, path in self.files.items() if name not in edited}


def project_at(root: Path, assignment: str) -> Project | None:
    folder = root / "reference" / assignment
    if not folder.is_dir() or folder.with_name(f"{assignment}.py").exists():
        return None  # Beside NAME.py, a folder of that name is only its data.
    return Project(folder)


def skeletons(root: Path, assignments: list[str]) -> dict[str, Skeleton]:
    """Return what intake needs to know of each assignment that has starter code. No code is run."""
    found: dict[str, Skeleton] = {}
    for name in assignments:
        # A fault in one is reported if it is loaded, and must not keep others from being graded.
        with suppress(GraderError):
            if skeleton := skeleton_of(root, name):
                found[name] = skeleton
    return found


def skeleton_of(root: Path, assignment: str) -> Skeleton | None:
    if project := project_at(root, assignment):
        untouched = {name: module.untouched() for name, module in project.modules.items()}
        return Skeleton(untouched, frozenset(project.provided), frozenset(project.other_marked))
    file = root / "reference" / f"{assignment}.py"
    marked = read_marked(file) if file.is_file() else None
    return Skeleton({file.name: marked.untouched()}, is_folder=False) if marked else None


def read_marked(path: Path) -> MarkedText | None:
    """Return a module's text if it has solution markers."""
    if not _has_marker(path):
        return None
    try:
        marked = MarkedText(str(path), decode_source(path.read_bytes()))
    except (SyntaxError, UnicodeError):
        raise GraderError(f"{path}: not readable as Python. Save it as UTF-8.") from None
    return marked if marked.regions else None


def module_name(file: str) -> str:
    return file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def _has_marker(path: Path) -> bool:
    return bool(MARKER.search(path.read_bytes().decode("latin-1")))
