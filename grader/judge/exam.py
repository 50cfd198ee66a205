"""All that a judge works out once, for every student it grades."""

from functools import cached_property

from grader.course.assignment import Assignment
from grader.course.authoring import Exercise
from grader.course.fingerprint import fingerprints
from grader.judge.paper import Papers
from grader.judge.preload import check_installed, modules_for
from grader.judge.program import Program
from grader.records.submission import Cell, Work
from grader.runner.protocol import Load


class Exam:
    def __init__(self, assignment: Assignment) -> None:
        check_installed(assignment.course)
        self.assignment = assignment
        self.limits = assignment.course.config.limits
        self.fingerprints = fingerprints(assignment)
        seed = assignment.course.config.seed
        functions = [each for each in assignment.exercises if isinstance(each, Exercise)]
        self.papers = {exercise.name: Papers(exercise, seed) for exercise in functions}

    def seconds(self, name: str) -> float:
        return self.papers[name].exercise.cpu_seconds or self.limits.cpu_seconds

    def program(self, work: Work, output_limit: int | None = None) -> Program:
        assignment = self.assignment
        request = Load(
            main=work.main,
            cells=[(n, cell.source) for n, cell in enumerate(work.cells, 1) if cell.kind == "code"],
            is_notebook=work.is_notebook,
            files=assignment.data | work.files,
            functions=list(self.papers),
            variables=[name for name in assignment.names() if name not in self.papers],
            banned=assignment.settings.banned,
            statement_seconds=self.limits.cpu_seconds,
            load_seconds=self.limits.load_seconds,
            output_limit=output_limit or self.limits.output_kb * 1024,
        )
        return Program(request, modules_for(work, assignment.course, self._input_libraries))

    @cached_property
    def reference(self) -> Work:
        """The reference as a piece of work, with the course's modules that it may import."""
        root = self.assignment.course.root
        modules = [each for each in self.assignment.sources if root / "reference" in each.parents]
        files = {path.relative_to(root).as_posix(): path.read_bytes() for path in modules}
        imports = [
            f"from {papers.exercise.reference.__module__} import {name}"
            for name, papers in self.papers.items()
        ]
        whole = f"from reference.{self.assignment.name} import *"
        return Work("solution.py", [Cell("code", "\n".join([whole, *imports]))], files)

    @cached_property
    def _input_libraries(self) -> list[str]:
        cases = (case for papers in self.papers.values() for case in papers.scored.cases)
        return ["pandas"] if any(case.holds_pandas() for case in cases) else []
