"""The reference solution, as if a student had sent it."""

from pathlib import Path

from grader.course.assignment import Assignment
from grader.course.authoring import TypedIn
from grader.course.notebooks.master import Master
from grader.course.questions import Concept, Question, right_answer
from grader.records.skeleton import ANSWERS_FILE
from grader.records.submission import Cell, Work

# A test may replace a function that the others call, and they look for it in their own module.
_PASSING_PATCHES_ON = """
import sys as _sys
class _Solution(type(_sys)):
    def __setattr__(self, name, value):
        vars(self)[name] = vars(_sys.modules["reference.{0}"])[name] = value
    def __delattr__(self, name):
        del vars(self)[name], vars(_sys.modules["reference.{0}"])[name]
_sys.modules[__name__].__class__ = _Solution
"""


def reference_work(assignment: Assignment) -> Work:
    """Return work that should earn every automatic point, with the modules that it imports."""
    if assignment.master:
        return _solved(assignment.master, assignment.questions)
    answers = _right_answers(assignment.questions)
    if project := assignment.project:
        modules = {name: project.files[name].read_bytes() for name in project.modules}
        return Work(ANSWERS_FILE if answers else "", [Cell("code", "\n".join(answers))], modules)
    imports = [f"from reference.{assignment.name} import *"]
    for exercise in assignment.exercises:
        if isinstance(exercise, TypedIn):
            imports.append(f"from {exercise.module} import {exercise.name}")
        elif reference := exercise.reference:
            top = assignment.home.address_of(reference).top
            imports.append(f"from {reference.__module__} import {top}")
    imports += [_PASSING_PATCHES_ON.format(assignment.name)] if assignment.tests else []
    files = {
        path.relative_to(assignment.course.root).as_posix(): path.read_bytes()
        for path in assignment.reference_sources
    }
    return Work("solution.py", [Cell("code", "\n".join([*imports, *answers]))], files)


def solution_files(assignment: Assignment) -> list[Path]:
    """Return the modules among the other right solutions."""
    return sorted(file for file in assignment.folder.glob("solutions/**/*.py") if file.is_file())


def _right_answers(questions: list[Question]) -> list[str]:
    concepts = (question for question in questions if isinstance(question, Concept))
    return [f"{question.name} = {right_answer(question)!r}" for question in concepts]


def _solved(master: Master, questions: list[Question]) -> Work:
    """The cells are the master's, one for one."""
    cells = [
        Cell(
            "code" if cell.kind == "code" else "markdown",
            cell.source if cell.kind == "code" and not cell.tests else cell.starter or "",
            label=cell.label,
            notebook=notebook.file,
        )
        for notebook in master.notebooks
        for cell in notebook.cells
    ]
    answers = Cell("code", "\n".join(_right_answers(questions)), notebook=cells[-1].notebook)
    files = {name: path.read_bytes() for name, path in master.solved_files.items()}
    return Work(master.notebooks[0].file, [*cells, answers], files)
