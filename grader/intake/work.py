"""Turns the files of one submission into the work that is graded."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from grader.intake.choice import MainFile, choose
from grader.intake.companions import Companions, for_reading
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
from grader.intake.scanning import damage_in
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
        return _project_with_predictions(unpacked, assignment, names, project)
    return _work_in_one_file(unpacked, assignment, names, project.essences() if project else ())


def _project_with_predictions(
    unpacked: Unpacked, assignment: str, names: Names, project: Skeleton
) -> Work:
    work = project_work(unpacked, project)
    predictions = _predictions_alone(unpacked, assignment, names)
    sent = predictions.files.items() if predictions else ()
    tables = {p: table for p, table in sent if p.endswith(".csv") and p not in project.provided}
    return replace(work, files=tables | work.files, unreadable=None) if tables else work


def _work_in_one_file(
    unpacked: Unpacked, assignment: str, names: Names, starters: Collection[str]
) -> Work:
    """Return the notebook or module to grade, with its companions."""

    def without_code(cause: str) -> Work:
        predictions = _predictions_alone(unpacked, assignment, names)
        return predictions or Work(files=for_reading(unpacked.files), unreadable=cause)

    programs = read_programs(unpacked, assignment)
    not_gradable = _summary([*unpacked.problems, *_foreign_files(unpacked)])
    if not programs:
        return without_code(not_gradable or _nothing(unpacked))
    if len(programs) == 1 and not not_gradable:
        choice = MainFile(programs[0])
    else:
        asked = set(names())
        choice = all_notebooks(programs, asked) or choose(programs, assignment, asked, starters)
    main = choice.program
    if not_gradable and not choice.is_worked_on:
        return without_code(f"{not_gradable} {shown(main.path)} holds no answers.")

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
            is_replaced = file.age and any(not one.age for one in programs)  # By a later upload.
            if should_be_code and not is_replaced:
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
    name, copy = re.escape(assignment), r"(?: ?\(\d+\)|-\d+)?"
    released = re.compile(rf"(?:^|/)(?:{name}_checks/|handout{copy}\.md$|test_{name}{copy}\.py$)")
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
