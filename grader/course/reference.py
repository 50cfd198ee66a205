"""The reference solution, as if a student had sent it."""

from pathlib import Path

from grader.course.assignment import Assignment
from grader.course.authoring import TypedIn
from grader.course.notebooks.master import Master
from grader.course.questions import Concept, Question, right_answer
from grader.records.skeleton import ANSWERS_FILE
from grader.records.submission import Cell, Work


def reference_work(assignment: Assignment) -> Work:
    """Return work that should earn every automatic point, with the modules that it imports."""
    if assignment.master:
        return _solved(assignment.master, assignment.questions)
    lines = [] if assignment.project else [f"from reference.{assignment.name} import *"]
    for exercise in () if assignment.project else assignment.exercises:
        if isinstance(exercise, TypedIn):
            lines.append(f"from {exercise.module} import {exercise.name}")
        elif reference := exercise.reference:
            top = assignment.home.address_of(reference).top
            lines.append(f"from {reference.__module__} import {top}")
    lines += _right_answers(assignment.questions)
    files = {
        path.relative_to(assignment.course.root).as_posix(): path.read_bytes()
        for path in assignment.reference_sources
    }
    if project := assignment.project:
        files = {name: project.files[name].read_bytes() for name in project.modules}
        return Work(ANSWERS_FILE if lines else "", [Cell("code", "\n".join(lines))], files)
    return Work("solution.py", [Cell("code", "\n".join(lines))], files)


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
