"""Finds the submissions in what the instructor asked to grade."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import groupby, pairwise
from pathlib import Path
from typing import Self

from msgspec import structs

from grader.errors import GraderError, did_you_mean
from grader.intake.assignments import Assignments
from grader.intake.entries import Entry
from grader.intake.files import Member, digest_of
from grader.intake.ids import student_id
from grader.intake.inference import check_choice, infer, split_by_folder
from grader.intake.layout import Layout, Survey
from grader.intake.listing import printable
from grader.intake.names import folded, listed, shown
from grader.intake.recogniser import Recogniser, Unplaced
from grader.intake.unpack import Unpacked, accumulated
from grader.intake.work import Names, work_of
from grader.intake.zip_names import is_guessed, other_readings
from grader.records.skeleton import Skeleton
from grader.records.submission import Sender, Submission


@dataclass(slots=True)
class _PlacedEntry:
    assignment: str
    student: str
    origin: str
    entry: Entry
    adds_to: Entry | None = None  # The upload just before it, unless it stands alone.


@dataclass(frozen=True)
class Collection:
    """Submissions that are read one at a time, each student's attempts in order of time."""

    unplaced: list[Unplaced]  # Entries that will not be graded.
    notices: list[str]  # How the path was understood, where that is not plain.
    _root: str
    _attempts: list[_PlacedEntry]
    _course: Assignments

    @classmethod
    def empty(cls) -> Self:
        return cls([], [], "", [], Assignments({}, None, {}))

    @property
    def assignments(self) -> list[str]:
        return sorted({attempt.assignment for attempt in self._attempts})

    @property
    def senders(self) -> list[Sender]:
        return [attempt.entry.sender for attempt in self._attempts]

    def students_of(self, assignment: str) -> set[str]:
        return {each.student for each in self._attempts if each.assignment == assignment}

    def __len__(self) -> int:
        return len(self._attempts)

    def __iter__(self) -> Iterator[Submission]:
        earlier = Unpacked()
        for attempt in self._attempts:
            entry, name, course = attempt.entry, attempt.assignment, self._course
            if attempt.adds_to:
                is_project = name in course.projects
                earlier = accumulated(attempt.adds_to.files, earlier, is_project=is_project)
            else:
                earlier = Unpacked()
            work = work_of(
                entry.files, name, course.names[name], earlier, course.skeletons.get(name)
            )
            yield Submission(
                attempt.assignment,
                structs.replace(entry.sender, student=attempt.student),
                f"{self._root}/{attempt.origin}".rstrip("/"),
                structs.replace(work, flags=[*entry.flags, *work.flags]),
                digest_of([*entry.files, *earlier.files.values()]),
            )


def collect(
    path: Path,
    assignments: Mapping[str, Names],
    chosen: str | None,
    recognisers: Sequence[Recogniser],
    ignore: Sequence[Path] = (),
    projects: Mapping[str, Skeleton] | None = None,
    enrolled: Callable[[], set[str]] = set,
) -> Collection:
    """Find every attempt under `path`, apart from the folders in `ignore`.

    `enrolled` returns the roster's ids, case-folded.
    The instructor's errors are raised here, as GraderError. No student's file raises one.
    """
    if chosen is not None and chosen not in assignments:
        raise GraderError(f'There is no assignment "{chosen}". {did_you_mean(chosen, assignments)}')
    course = Assignments(assignments, chosen, projects or {})
    layout = Survey(course, recognisers, enrolled).of(path, ignore)
    attempts = list(_placed(layout, path, course))
    if not attempts:
        left = "".join(f"\n  {shown(one.entry)}: {one.reason}" for one in layout.unplaced[:10])
        raise GraderError(
            f"{path}: found no submissions{f' for {chosen}' if chosen else ''}.{left}"
        )
    layout.notices += _settle_guessed_ids(attempts, enrolled)
    _refuse_shared_ids(attempts)
    attempts.sort(key=_order)
    attempts = _without_empty_retries(attempts)
    _link_uploads(attempts, course)
    is_bare_file = path.is_file() and path.suffix.lower() != ".zip"
    root = printable(str((path.parent if is_bare_file else path).resolve()))
    return Collection(layout.unplaced, layout.notices, root, attempts, course)


def _placed(layout: Layout, path: Path, course: Assignments) -> Iterator[_PlacedEntry]:
    for batch in filter(lambda batch: batch.entries, split_by_folder(layout, course)):
        if course.chosen:
            check_choice(batch.entries, path, course)
        if known := course.chosen or batch.assignment:
            taken_as = [known] * len(batch.entries)
        else:
            taken_as = infer(batch.entries, shown(f"{path}/{batch.place}".rstrip("/")), course)
            layout.notices += _notice_of_a_mix(batch.entries, taken_as)
        for name, entry in zip(taken_as, batch.entries, strict=True):
            student, origin = student_id(entry.sender.student), batch.place + entry.origin
            yield _PlacedEntry(name, student, origin, entry)


def _refuse_shared_ids(attempts: Sequence[_PlacedEntry]) -> None:
    first_with: dict[tuple[str, str], _PlacedEntry] = {}
    clashes = []
    for attempt in attempts:
        first = first_with.setdefault((attempt.assignment, folded(attempt.student)), attempt)
        both_from_lms = first.entry.is_delivery and attempt.entry.is_delivery
        is_retry = both_from_lms and first.entry.sender.student == attempt.entry.sender.student
        if first is not attempt and not is_retry:
            clashes.append(
                f"{shown(first.origin)} and {shown(attempt.origin)} "
                f'both map to the student id "{first.student}".'
            )
    if clashes:
        advice = (
            "Rename one of each pair, or move one student's files into one folder. "
            "If one is a later attempt, move it out, and grade it afterwards."
        )
        raise GraderError("\n".join([*clashes[:20], advice]))


def _without_empty_retries(attempts: list[_PlacedEntry]) -> list[_PlacedEntry]:
    """A later attempt that is only a comment must not make the work before it late."""
    by_student = groupby(attempts, lambda each: (each.assignment, each.student))
    numbered = (pair for _, of_one in by_student for pair in enumerate(of_one))
    return [each for number, each in numbered if each.entry.files or not number]


def _link_uploads(attempts: Sequence[_PlacedEntry], course: Assignments) -> None:
    """An upload adds to those before it if the LMS works that way, or if it redoes none of them."""

    def answered(upload: _PlacedEntry) -> set[str]:
        entry = upload.entry
        return set() if entry.adds_to_earlier else set(course.defined(entry, upload.assignment))

    for _, of_one in groupby(attempts, lambda each: (each.assignment, each.student)):
        uploads = list(of_one)
        so_far = answered(uploads[0]) if uploads[1:] else set()
        for before, upload in pairwise(uploads):
            now = answered(upload)
            if not now or (so_far and so_far.isdisjoint(now)):
                upload.adds_to, so_far = before.entry, so_far | now
            else:
                so_far = now


def _notice_of_a_mix(entries: Sequence[Entry], taken_as: Sequence[str]) -> list[str]:
    origins = defaultdict(list)
    for entry, assignment in zip(entries, taken_as, strict=True):
        origins[assignment].append(entry.origin)
    sorted_out = "; ".join(f"{name} for {listed(each)}" for name, each in sorted(origins.items()))
    return [f"Taken as different assignments: {sorted_out}."] if len(origins) > 1 else []


def _settle_guessed_ids(
    attempts: Sequence[_PlacedEntry], enrolled: Callable[[], set[str]]
) -> list[str]:
    """Let the roster say which code page an id is in. Return a notice of those that it does not."""
    guessed = [each for each in attempts if _has_guessed_id(each)]
    roster, ids = enrolled() if guessed else set(), []
    for each in guessed:
        readings = map(student_id, other_readings(each.entry.sender.student))
        known = [reading for reading in readings if reading.casefold() in roster]
        if len(known) == 1:
            each.student = known[0]
        else:
            ids.append(each.student)
    advice = (
        "If they are garbled, list the students in a roster, or unpack the ZIP where it was made "
        "and grade the folder."
    )
    return [f"These ids were read as western European: {listed(ids)}. {advice}"] if ids else []


def _has_guessed_id(attempt: _PlacedEntry) -> bool:
    members = (file.source for file in attempt.entry.files if isinstance(file.source, Member))
    return not attempt.student.isascii() and any(is_guessed(each.info) for each in members)


def _order(attempt: _PlacedEntry) -> tuple[str, str, datetime]:
    sent = attempt.entry.sender.submitted_at or datetime.min
    return attempt.assignment, attempt.student, sent.replace(tzinfo=sent.tzinfo or UTC)
