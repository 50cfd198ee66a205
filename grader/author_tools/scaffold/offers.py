"""Generators for a master's functions, drawn from the calls that its tests make."""

import ast
import contextlib
import io
import shutil
import tempfile
import warnings
from collections.abc import Iterable
from pathlib import Path

from grader.author_tools.scaffold.exercises_file import DraftExercise, commented_out, imports_for
from grader.author_tools.scaffold.generators import find_generator
from grader.author_tools.scaffold.observed import TRIAL_SECONDS, observe
from grader.author_tools.scaffold.solution_file import SolutionFile, SourceStatement
from grader.course.assignment import Assignment
from grader.course.loading.home import Home
from grader.course.notebooks.master import Master, MasterNotebook
from grader.course.notebooks.names import statements_in
from grader.execution.cpu_limit import cpu_limit

_HEAD = '''\
"""Generators drawn from the calls in the master's tests. Each asks many more cases than they do.

They are switched off. Read one, and check that it draws only inputs that the question allows.
Then uncomment it with the imports, and give it points.
"""

'''


def offered_generators(assignment: Assignment, master: Master) -> tuple[str, list[str]]:
    """Return the text of an `exercises.py` that declares nothing yet, and the functions in it."""
    taken = {question.name for question in master.questions}
    bodies: dict[str, list[str]] = {}
    # The master's code runs among copies of its data, so it can harm none of it.
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
        shutil.copytree(master.folder, Path(scratch), dirs_exist_ok=True)
        with (
            Home(Path(scratch), has_data=True).entered(),
            contextlib.redirect_stdout(io.StringIO()),
        ):
            for notebook in master.notebooks:
                bodies |= _bodies(notebook, assignment.course.config.seed)
    drafts = [
        DraftExercise(name, f"master.{name}", f"`{name}` is right on drawn inputs.", body)
        for name, body in bodies.items()
        if name not in taken
    ]
    imports = f"{imports_for(drafts)}\nfrom reference import {assignment.name} as master"
    code = "\n\n\n".join([imports, *(draft.source(points=1) for draft in drafts)])
    return f"{_HEAD}{commented_out(code)}\n", [draft.name for draft in drafts]


def _bodies(notebook: MasterNotebook, seed: int) -> dict[str, list[str]]:
    nodes: list[ast.stmt] = []
    asked = []
    for cell in notebook.cells:
        own = statements_in(cell.source) if cell.kind == "code" and not cell.tests else []
        nodes += own
        nodes += [
            node for test in cell.tests for node in _calling_statements(statements_in(test.source))
        ]
        if cell.role == "answer" and not cell.question:
            asked += [node for node in own if isinstance(node, ast.FunctionDef)]
    if not asked:
        return {}
    program = _program(node for cell in notebook.code() for node in statements_in(cell.source))
    observed, bodies = observe(_program(nodes)), {}
    for node in (each for each in asked if observed.get(each.name)):
        # An offer that cannot be worked out is just not made.
        with contextlib.suppress(Exception):
            with cpu_limit(TRIAL_SECONDS):
                function = program.needed_for([node.name]).run()[node.name]
            bodies[node.name] = find_generator(function, node, observed, seed)
    return bodies


def _program(nodes: Iterable[ast.stmt]) -> SolutionFile:
    return SolutionFile([SourceStatement(node, ast.unparse(node)) for node in nodes])


def _calling_statements(test: list[ast.stmt]) -> list[ast.stmt]:
    """A test that is a function makes its calls in its body."""
    match test:
        case [ast.FunctionDef(body=body), ast.Expr(ast.Call())]:
            return body
    # Skip a test that deletes a function to see whether it is used: it shows no new input.
    return [] if any(isinstance(each, ast.Delete) for each in test) else test
