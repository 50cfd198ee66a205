"""Turns the files of one submission into the work that is graded."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from grader.intake.choice import MainFile, choose
from grader.intake.companions import Companions, for_reading
from grader.intake.evidence import damage_in
from grader.intake.files import SentFile
from grader.intake.limits import (
    MAX_CANDIDATES,
    MAX_NOTEBOOK_BYTES,
    MAX_SOURCE_BYTES,
    MAX_UNPACKED_BYTES,
    Unreadable,
    UnsafeSubmission,
)
from grader.intake.listing import list_path
from grader.intake.names import CODE_SUFFIXES, DISGUISES, FOREIGN_FORMATS, listed, mentions, shown
from grader.intake.notebook_set import all_notebooks
from grader.intake.program import CodeFile, encode_module, parse_program, read_program
from grader.intake.project import project_work
from grader.intake.unpack import Unpacked, add_earlier, unpack
from grader.records.skeleton import Skeleton
from grader.records.submission import Cell, Work

Names = Callable[[], list[str]]  # Gives the names that an assignment asks for, perhaps slowly.

_CODE_NAME = re.compile(r"\.(py|ipynb)(\.\w+)?$", re.IGNORECASE)


def read_work(path: Path, assignment: str, names: Names, project: Skeleton | None = None) -> Work:
    """Return the work in one student's file, folder or ZIP."""
    return work_of(list_path(path), assignment, names, project=project)


def work_from_source(file_name: str, text: str) -> Work:
    """Return the work in the text of one module or notebook."""
    try:
        program = parse_program(file_name, encode_module(text))
    except Unreadable as error:
        return Work(unreadable=f"{shown(file_name)} {error}.")
    return Work(program.name, program.cells)


def work_of(
    listing: Sequence[SentFile],
    assignment: str,
    names: Names,
    earlier: Unpacked | None = None,
    project: Skeleton | None = None,
) -> Work:
    """Return the work in one student's files. Nothing in them makes this raise.

    `earlier` holds the files of the uploads that these add to.
    """
    is_project = project is not None and project.is_folder
    try:
        unpacked = unpack(listing, is_project=is_project)
    except UnsafeSubmission as refusal:
        return Work(unreadable=str(refusal))
    if earlier:
        add_earlier(unpacked, earlier)
    _drop_released_files(unpacked, assignment)
    if project and is_project:
        work = project_work(unpacked, project)
        if predictions := _predictions_alone(unpacked, assignment, names):
            sent = predictions.files.items()
            tables = {p: c for p, c in sent if p.endswith(".csv") and p not in project.provided}
            work = replace(work, files=tables | work.files, unreadable=None) if tables else work
        return work
    programs = read_programs(unpacked, assignment)
    foreign = list(_foreign_files(unpacked))
    if not programs:
        if predictions := _predictions_alone(unpacked, assignment, names):
            return predictions
        cause = _summary(unpacked.problems + foreign) or _nothing(unpacked)
        return Work(files=for_reading(unpacked.files), unreadable=cause)

    if len(programs) == 1 and not unpacked.problems and not foreign:
        choice = MainFile(programs[0])
    else:
        choice = all_notebooks(programs, names()) or choose(
            programs, assignment, set(names()), project.essences() if project else ()
        )
    main = choice.program
    if not choice.is_worked_on and (causes := _summary(unpacked.problems + foreign)):
        if predictions := _predictions_alone(unpacked, assignment, names):
            return predictions
        cause = f"{causes} {shown(main.path)} holds no answers."
        return Work(files=for_reading(unpacked.files), unreadable=cause)

    companions = Companions(choice, unpacked.files, unpacked.wrapper)
    problems = [_summary(unpacked.problems)] if unpacked.problems else []
    problems += damage_in(main.path, main.code)
    kept = [p for p, f in unpacked.files.items() if f.age and p not in choice.passed_over]
    carried = [f"Taken from an earlier upload: {listed(kept)}."] if kept else []
    return Work(
        main=main.name,
        cells=main.cells,
        files=companions.files,
        notes=[*problems, *carried, *_misnamed(main), *choice.notes, *companions.notes],
        flags=[*problems, *choice.flags, *companions.flags],
    )


def read_programs(unpacked: Unpacked, assignment: str = "") -> list[CodeFile]:
    """Return the files that could be the one to grade, adding to the problems those that fail."""
    files = sorted(
        (file for file in unpacked.files.values() if file.suffix in CODE_SUFFIXES + DISGUISES),
        key=lambda file: (
            file.age,
            file.suffix in DISGUISES,
            not mentions(file.name, assignment),
            file.path.count("/"),
        ),
    )
    programs: list[CodeFile] = []
    room, source_room = MAX_UNPACKED_BYTES, MAX_SOURCE_BYTES
    for number, file in enumerate(files):
        # Most text and JSON beside the code is data, and is no problem.
        should_be_code = len(unpacked.files) == 1 or _CODE_NAME.search(file.name)
        if number == MAX_CANDIDATES or min(room, source_room) < 0:
            if should_be_code:
                unpacked.problems.append(
                    f"There is too much code to consider it all, from {shown(file.path)} on."
                )
            break
        room -= min(file.size(), MAX_NOTEBOOK_BYTES)
        try:
            programs.append(read_program(file))
            source_room -= sum(len(cell.source) for cell in programs[-1].cells)
        except Unreadable as error:
            if should_be_code and not (file.age and any(not one.age for one in programs)):
                unpacked.problems.append(f"{shown(file.path)} {error}.")
    return programs


def takes_predictions(names: Names) -> bool:
    return any(name.endswith(".csv") for name in names())


def _predictions_alone(unpacked: Unpacked, assignment: str, names: Names) -> Work | None:
    """Return work with an empty module, if there is a table and the assignment takes one."""
    if not any(f.suffix == ".csv" for f in unpacked.files.values()) or not takes_predictions(names):
        return None
    empty = CodeFile(f"{assignment}.py", [Cell("code", "")], is_notebook=False)
    companions = Companions(MainFile(empty), unpacked.files)
    problems = [_summary(unpacked.problems)] if unpacked.problems else []
    notes, flags = [*problems, *companions.notes], [*problems, *companions.flags]
    return Work(empty.name, empty.cells, companions.files, notes, flags)


def _drop_released_files(unpacked: Unpacked, assignment: str) -> None:
    """Drop the template's handout and public tests, which students send back."""
    name = re.escape(assignment)
    released = re.compile(
        rf"(?:^|/)(?:{name}_checks/|(?:handout|test_{name})(?: ?\(\d+\)|-\d+)?\.(?:md|py)$)"
    )
    unpacked.files = {
        path: file for path, file in unpacked.files.items() if not released.search(path)
    } or unpacked.files


def _foreign_files(unpacked: Unpacked) -> Iterator[str]:
    for path, file in unpacked.files.items():
        if kind := FOREIGN_FORMATS.get(file.suffix):
            yield f"{shown(path)} is {kind}, which cannot be graded."


def _summary(sentences: list[str]) -> str:
    more = [f"There are {len(sentences) - 3:,} more such files."] if len(sentences) > 3 else []
    return " ".join(sentences[:3] + more)


def _nothing(unpacked: Unpacked) -> str:
    if not unpacked.files:
        return "The submission is empty."
    return f"The submission holds no notebook or Python module, only {listed(unpacked.files)}."


def _misnamed(main: CodeFile) -> list[str]:
    if main.path.lower().endswith(main.suffix):
        return []
    kind = "notebook" if main.is_notebook else "Python module"
    return [f"{shown(main.path)} holds a {kind}, and was graded as one."]
