"""The work on an assignment that is a set of notebooks, each of which is graded."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from grader.intake.choice import MainFile
from grader.intake.program import CodeFile


def all_notebooks(programs: Sequence[CodeFile], asked: Collection[str]) -> MainFile | None:
    """Return them as one program, if notebooks are what is asked for.

    The judge has the master, so it is the one to say which of them is a copy of which.
    """
    notebooks = sorted((each for each in programs if each.is_notebook), key=lambda n: n.path)
    if not notebooks or not any(name.endswith(".ipynb") for name in asked):
        return None
    if len(notebooks) == 1:
        return MainFile(notebooks[0])
    first = min(notebooks, key=lambda each: (each.name not in asked, each.path.count("/")))
    cells = [replace(cell, notebook=each.path) for each in notebooks for cell in each.cells]
    joined = CodeFile(first.path, cells, is_notebook=True)
    return MainFile(joined, passed_over=[each.path for each in notebooks])
