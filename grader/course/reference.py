"""The reference solution, as if a student had sent it."""

from grader.course.assignment import Assignment
from grader.course.authoring import Exercise
from grader.course.questions import Concept, right_answer
from grader.records.submission import Cell, Work


def reference_work(assignment: Assignment) -> Work:
    """Return work that should earn every automatic point, with the modules that it imports."""
    lines = [f"from reference.{assignment.name} import *"]
    for exercise in assignment.exercises:
        if isinstance(exercise, Exercise):
            module = exercise.reference.__module__
        else:
            module = exercise.module
        lines.append(f"from {module} import {exercise.name}")
    lines += [
        f"{question.name} = {right_answer(question)!r}"
        for question in assignment.questions
        if isinstance(question, Concept)
    ]
    files = {
        path.relative_to(assignment.course.root).as_posix(): path.read_bytes()
        for path in assignment.reference_sources
    }
    return Work("solution.py", [Cell("code", "\n".join(lines))], files)
