"""Loading one assignment from its folder."""

import sys
from collections import Counter
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path

from grader.course.authoring import Exercise, TypedIn
from grader.course.config import AssignmentSettings, Course, package_of
from grader.course.loading.home import Home
from grader.course.loading.importing import home_of, import_code, imported_files, noting_constants
from grader.course.loading.libraries import imported_libraries
from grader.course.loading.named_paths import named_outside
from grader.course.loading.reads import Reads
from grader.course.loading.usage import Usage
from grader.course.metrics.scored import Scored
from grader.course.notebooks.master import MASTER_FOLDER, Master, MasterNotebook, MasterQuestion
from grader.course.notebooks.names import sought_in
from grader.course.questions import Plot, Question, Written
from grader.course.starters.project import Project, module_name, read_marked, skeleton_of
from grader.course.starters.regions import MarkedText
from grader.course.suite import SuiteTest, find_tests
from grader.errors import GraderError, did_you_mean
from grader.files import files_in
from grader.records.skeleton import ANSWERS_FILE, Skeleton
from grader.values.address import Address
from grader.values.pytorch.setup import set_up_torch
from grader.yamlfile import read_yaml


@dataclass(frozen=True, eq=False)
class Assignment:
    course: Course
    name: str
    settings: AssignmentSettings
    exercises: list[Exercise | TypedIn | Scored]
    questions: list[Question]
    tests: list[SuiteTest]
    reference_names: list[str]  # What the reference defines for others to use.
    sources: list[Path]  # Each of the course's modules that it imported.
    reference_sources: list[Path]  # Those that the reference needs.
    opened: list[Path]  # The course's data files that its modules read as they were imported.
    reads: Reads  # All that its code has read so far, anywhere.
    constants: list[object]  # The `Function`s and named tuple types that its modules made.
    home: Home
    libraries: tuple[str, ...]  # The modules that the reference imports from outside the course.
    loading: Usage  # What the reference used as it was imported.
    master: Master | None  # For an assignment that was written for nbgrader or Otter.

    @property
    def folder(self) -> Path:
        return self.course.root / "assignments" / self.name

    @property
    def reference_file(self) -> Path:
        """A project has none: see `project`."""
        return self.course.root / "reference" / f"{self.name}.py"

    @property
    def template_folder(self) -> Path:
        """Where `grader release` puts what students get."""
        return self.course.root / "student_template" / self.name

    @property
    def project(self) -> Project | None:
        return self.home.project

    @cached_property
    def marked(self) -> dict[str, MarkedText]:
        """The reference's modules that have solution markers, by their path in the template."""
        if self.project:
            return self.project.modules
        marked = read_marked(self.reference_file)
        return {self.reference_file.name: marked} if marked else {}

    @cached_property
    def addresses(self) -> dict[str, Address]:
        """Where a student's code has what each exercise asks for."""
        found = {}
        for each in self.exercises:
            if isinstance(each, TypedIn):
                found[each.name] = Address(each.module if self.project else "", each.name)
            elif each.reference:
                name = each.function if isinstance(each, Scored) else each.name
                found[name] = self.home.address_of(each.reference)
        return found

    @cached_property
    def starters(self) -> dict[str, str]:
        """The `marked` modules as students get them."""
        marked = self.marked.items()
        return {file: text.starter(self.asked_in(file).values()) for file, text in marked}

    @cached_property
    def untouched(self) -> dict[str, str]:
        """The `essence` of each exercise's starter code, where it has some."""
        found: dict[str, str] = {}
        for file, marked in self.marked.items():
            asked = self.asked_in(file)
            left = marked.untouched(asked.values())
            found |= {name: left[path] for name, path in asked.items() if path in left}
        return found

    @property
    def skeleton(self) -> Skeleton | None:
        return skeleton_of(self.course.root, self.name)

    @cached_property
    def notebook_questions(self) -> dict[str, MasterNotebook]:
        """The questions that are answered in a project's notebook, each with that notebook."""
        for_tas = {each.name for each in self.questions if isinstance(each, Written | Plot)}
        notebooks = self.project.notebooks.values() if self.project else ()
        return {c.question: each for each in notebooks for c in each.cells if c.question in for_tas}

    def unasked_answers(self) -> list[str]:
        """Return the places in a project's notebooks where students answer for no points."""
        return [
            f"{file}, cell {number}"
            for file, notebook in (self.project.notebooks if self.project else {}).items()
            for number, cell in enumerate(notebook.cells, 1)
            if cell.role == "answer" and self.notebook_questions.get(cell.question) is not notebook
        ]

    def asked_in(self, file: str) -> dict[str, str]:
        """Return the path of what each exercise asks for in one of the `marked` modules."""
        module = module_name(file) if self.project else ""
        return {name: each.path for name, each in self.addresses.items() if each.module == module}

    @cached_property
    def data_files(self) -> dict[str, Path]:
        """The files in every submission's working directory, by POSIX path."""
        found = files_in(self.folder / "data")
        found |= self.master.files if self.master else {}
        return found | (self.project.provided if self.project else {})

    @cached_property
    def data(self) -> dict[str, bytes]:
        """The contents of `data_files`, for a release. They may be large: grading reads none."""
        return {name: path.read_bytes() for name, path in self.data_files.items()}

    def names(self) -> list[str]:
        """Return the name of every exercise and question, in order."""
        return [each.name for each in self.exercises] + [each.name for each in self.questions]

    @property
    def master_questions(self) -> list[MasterQuestion]:
        return self.master.questions if self.master else []

    def scored(self) -> list[Scored]:
        return [each for each in self.exercises if isinstance(each, Scored)]

    def sought(self) -> list[str]:
        """Return what intake looks for: those names, methods' classes, and files of predictions."""
        classes = [each.top for each in self.addresses.values() if each.method]
        files = [each.file.name for each in self.scored() if each.file]
        if self.master:
            files += [*sought_in(self.master), f"{self.settings.submitted_as or self.name}/"]
        return self.names() + classes + files


def load_assignment(course: Course, name: str) -> Assignment:
    """Read the assignment afresh from its files. This runs the instructor's code."""
    folder, settings = course.folder(name), course.settings(name)
    if not name.isidentifier():
        raise GraderError(f"{folder}: students could not import this name. Try one like hw_1.")
    _check_banned(folder / "assignment.yaml", settings.banned, course)
    questions, master = _questions_in(folder), _master_in(folder / MASTER_FOLDER)
    home = home_of(course.root, folder)
    reads = Reads(course.root)
    with reads.noting(), noting_constants(home) as constants:
        exercises, offered, needed, loading = import_code(course.root, folder, home)
    reads.note_all(named_outside(course.root, folder, home))
    sources = imported_files()
    needed += [
        p for p in sources if p.is_relative_to(course.root / "reference") and p not in needed
    ]
    in_project = [Path(str(m.__file__)) for m in home.modules.values() if vars(m).get("__file__")]
    libraries = imported_libraries([*needed, *in_project], course.root)
    if "torch" in sys.modules or "torch" in map(package_of, libraries):
        set_up_torch()
    if home.project:
        sources += [path for path in home.project.files.values() if path.suffix == ".py"]
    assignment = Assignment(
        course=course,
        name=name,
        settings=settings,
        exercises=exercises,
        questions=questions,
        tests=find_tests(folder),
        reference_names=offered,
        sources=sources,
        reference_sources=needed,
        opened=reads.files_in_course(),
        reads=reads,
        constants=constants,
        home=home,
        libraries=libraries,
        loading=loading,
        master=master,
    )
    _check_places(assignment)
    _check_names(assignment)
    return assignment


def _check_names(assignment: Assignment) -> None:
    folder = assignment.folder
    names = assignment.names() + [test.name for test in assignment.tests]
    names += [question.name for question in assignment.master_questions]
    if not names:
        raise GraderError(
            f"{folder}: it has no exercise in exercises.py, and no test_*.py. If the drafts in "
            "exercises.py are still commented out, complete and uncomment them."
        )
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise GraderError(f'{folder}: two exercises, questions or tests are named "{repeated[0]}".')
    for dropped in assignment.settings.drop:
        if dropped not in names:
            raise GraderError(
                f'{folder / "assignment.yaml"}: cannot drop "{dropped}". '
                + did_you_mean(dropped, names)
            )


def _questions_in(folder: Path) -> list[Question]:
    if (folder / "questions.yaml").exists():
        return read_yaml(folder / "questions.yaml", list[Question])
    if (folder / "questions.yml").exists():
        raise GraderError(f"{folder / 'questions.yml'}: rename it to questions.yaml.")
    return []


def _master_in(folder: Path) -> Master | None:
    if not folder.is_dir():
        return None
    from grader.course.notebooks.reading import read_master  # Few assignments need its parsers.

    return read_master(folder)


def _check_places(assignment: Assignment) -> None:
    for name, address in assignment.addresses.items():
        if assignment.project and not assignment.home.owns(address.module):
            raise GraderError(
                f"{assignment.folder / 'exercises.py'}: {name} is from {address.module}, which is "
                f"no module of {assignment.project.folder}. That folder is the import root: "
                "import from it as its own code does."
            )
    if assignment.project and assignment.questions and ANSWERS_FILE in assignment.project.files:
        raise GraderError(
            f"{assignment.project.files[ANSWERS_FILE]}: students answer the questions in a file of "
            "this name. Rename it."
        )
    _ = assignment.starters  # Working them out refuses misplaced markers.


def _check_banned(file: Path, banned: list[str], course: Course) -> None:
    """A misspelt name would ban nothing, and nobody would notice."""
    listed = [*course.config.libraries, *course.config.optional_libraries]
    known = {"scipy", "sklearn", *map(package_of, listed)}
    if name := next(filter(_is_inside_a_module, banned), None):
        raise GraderError(
            f'{file}: "{name}", in "banned", is not a module. To rule out a function or a class, '
            "give it to an exercise's `forbid`."
        )
    for package in map(package_of, banned):
        if package in known or (package.isidentifier() and find_spec(package)):
            continue
        near = get_close_matches(package.lower().replace("scikit-", "sk"), known, 1, 0.8)
        if near or not package.isidentifier():
            advice = f'Did you mean "{near[0]}"?' if near else "Give the name that is imported."
            raise GraderError(f'{file}: nothing is imported as "{package}", in "banned". {advice}')


def _is_inside_a_module(name: str) -> bool:
    """Say whether its package is installed, and has no such module. Importing would be slow."""
    package, *parts = name.split(".")
    if not (parts and package.isidentifier() and (spec := find_spec(package))):
        return False
    for part in parts:
        if not (spec := PathFinder.find_spec(part, spec.submodule_search_locations or [])):
            return True
    return False
