"""Starting an assignment from a master of nbgrader's or Otter's."""

import shutil
from pathlib import Path

from grader.author_tools.scaffold.draft import check_name, write_settings
from grader.author_tools.scaffold.offers import offered_generators
from grader.author_tools.scaffold.summary import summary
from grader.course.assignment import load_assignment
from grader.course.config import Course
from grader.course.notebooks import nbgrader
from grader.course.notebooks.master import MASTER_FOLDER, MasterNotebook
from grader.course.notebooks.reading import (
    files_beside,
    is_master,
    is_named_in,
    matches,
    read_notebook,
)
from grader.course.notebooks.saved import read_saved
from grader.errors import GraderError
from grader.files import write_files
from grader.intake.program import decode_module
from grader.pipeline.stages import Grader
from grader.reachability import reachable

_REFERENCE = '''\
"""The functions of the master in assignments/{name}/{folder}/, for exercises.py."""

from grader.course.notebooks.definitions import definitions_in_master

__getattr__ = definitions_in_master(globals())
'''


def holds_master(source: Path) -> bool:
    for path in _notebooks(source):
        try:
            if is_master(read_saved(path)):
                return True
        except GraderError:  # Intake reads more kinds of notebook, and says what is wrong.
            continue
    return False


def import_master(course: Course, name: str, source: Path, *, sandbox: bool) -> list[str]:
    """Return the lines that say what moved. If anything goes wrong, nothing is left behind."""
    folder, reference = course.root / "assignments" / name, course.root / f"reference/{name}.py"
    check_name(name, [folder, reference, reference.with_suffix("")])
    source, paths = source.resolve(), _notebooks(source.resolve())
    home = source if source.is_dir() else source.parent
    notebooks = [read_notebook(path) for path in paths]
    if any(each.tool == "Otter" for each in notebooks):  # It hands out no other notebook.
        notebooks = [each for each in notebooks if each.tool == "Otter"]
        paths = [home / each.file for each in notebooks]
    files, lacking = _files(home, source, notebooks)
    try:
        write_files(folder / MASTER_FOLDER, {path.name: path for path in paths} | files)
        reference.parent.mkdir(exist_ok=True)
        reference.write_text(_REFERENCE.format(name=name, folder=MASTER_FOLDER), "utf-8")
        write_settings(folder, **_settings(name, home, paths))
        assignment = load_assignment(course, name)
        assert assignment.master
        with Grader(assignment, sandbox=sandbox) as grader:
            judge = grader.judge.notebooks
        assert judge
        module, offered = offered_generators(assignment, assignment.master)
        if offered:
            (folder / "exercises.py").write_text(module, "utf-8")
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        reference.unlink(missing_ok=True)
        raise
    return list(summary(name, judge, lacking, offered))


def _notebooks(source: Path) -> list[Path]:
    if source.is_dir():
        return sorted(source.glob("[!.]*.ipynb"))
    return [source] if source.suffix.lower() == ".ipynb" else []


def _files(
    home: Path, source: Path, notebooks: list[MasterNotebook]
) -> tuple[dict[str, Path], list[str]]:
    """Return the files to take along, and the patterns in Otter's settings that match none.

    nbgrader hands out all of an assignment's folder. Elsewhere a file has to be named.
    """
    files = files_beside(home)
    is_whole = source.is_dir() or home.parent.name == "source"
    if is_whole and all(each.tool == "nbgrader" for each in notebooks):
        return files, []
    patterns = [p for each in notebooks for p in (*(each.public_files or ()), *each.private_files)]
    own = [pattern for each in notebooks for pattern in each.students_files]
    text = "\n".join(cell.source for each in notebooks for cell in each.cells)
    text += "".join(f"\n{test.source}" for each in notebooks for test in each.tests)

    def named_in(module: str) -> list[str]:
        code = decode_module(files[module].read_bytes()) if module.endswith(".py") else ""
        return [name for name in files if code and is_named_in(name, code)]

    first = (name for name in files if matches(name, patterns + own) or is_named_in(name, text))
    taken = {name: files[name] for name in sorted(reachable(first, named_in))}
    for path in (each.settings_file for each in notebooks if each.settings_file):
        taken[next((name for name in files if files[name] == path), path.name)] = path
    return taken, [each for each in patterns if not any(matches(name, [each]) for name in taken)]


def _settings(name: str, home: Path, paths: list[Path]) -> dict[str, str]:
    """Students' copies are in a folder that is named like the master's."""
    is_in_source = home.parent.name == "source" and nbgrader.recognises(read_saved(paths[0]))
    has_own_folder = is_in_source or len(paths) > 1
    return {"submitted_as": home.name} if has_own_folder and home.name != name else {}
