"""Filling in an LMS's own gradebook file, for the instructor to upload."""

import io
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from grader.errors import GraderError
from grader.files import write_whole
from grader.gradebook.book import Gradebook
from grader.lms.accounts import Skipped
from grader.lms.grade_file import GradeFile, StudentRow
from grader.lms.matching import Matches, known_ids, match
from grader.lms.outgoing import decide, general_notes, held_back, nobody_matched, outgoing
from grader.lms.penalty_check import doubts_about
from grader.policy.grades import GradeCalculator
from grader.policy.people import by_id
from grader.records.grade import Enrolled, Grade
from grader.records.lateness import Lateness
from grader.reports.publish import student_reports
from grader.tables import is_rounded_id, without_zeros


@dataclass
class ExportSummary:
    matches: Matches[StudentRow]
    entries: dict[StudentRow, str] = field(default_factory=dict)
    skipped: list[Skipped] = field(default_factory=list)
    held: list[Skipped] = field(default_factory=list)  # The instructor must decide.
    notes: list[str] = field(default_factory=list)
    steps: list[str] = field(default_factory=list)


def export(
    book: Gradebook, assignment: str, file: GradeFile, folder: Path, *, unreviewed: bool
) -> ExportSummary:
    """Write only the rows that get a grade from us, so that the upload can change no other."""
    grading = GradeCalculator(book, assignment)
    grades = outgoing(grading, unreviewed=unreviewed)
    matches = match(grades, file.lines(grades), file.lms, grading.people.roster)
    if matches.only_ours:
        _refuse_rounded_ids(file, matches.only_theirs)
    if not matches.pairs:
        advice = file.advice() or "Is it the file of this course and this assignment?"
        raise nobody_matched(file.table.path, matches.only_ours, advice)
    done = _decide_entries(matches, file, grading.deadlines.rules)
    sent = {line: matches.pairs[line] for line in done.entries}
    reports = {
        path: grade
        for line, grade in sent.items()
        if grade.work and (path := file.report_path(line, grade))
    }

    stem = f"{assignment}-{file.lms}"
    grades_path = folder / f"{stem}-grades{file.table.path.suffix or '.csv'}"
    zip_path = folder / f"{stem}-feedback.zip"
    if grades_path.exists() and grades_path.samefile(file.table.path):
        raise GraderError(f"{grades_path}: this is the file to fill in. Choose another --to.")
    archive = _zipped(reports, student_reports(book, grading.outline))
    folder.mkdir(parents=True, exist_ok=True)
    write_whole(grades_path, _filled(grading.people.roster, file, done))
    if reports:
        write_whole(zip_path, archive)
    else:
        zip_path.unlink(missing_ok=True)  # A ZIP from an earlier export would be out of date.

    done.notes += general_notes(grading, sent.values()) + _notes(file, sent)
    if matches.only_ours and (advice := file.advice()):
        done.notes.append(advice)
    if sent:
        done.steps = file.steps(grades_path, zip_path if reports else None)
    return done


def _decide_entries(
    matches: Matches[StudentRow], file: GradeFile, rules: Lateness
) -> ExportSummary:
    done, pairs = ExportSummary(matches), matches.pairs
    doubts = doubts_about(pairs, rules, lambda line: file.timing(line, pairs[line].sender))
    for line, grade in pairs.items():
        entry = decide(grade, line, file, done.notes)
        if isinstance(entry, Skipped):
            done.skipped.append(entry)
        elif doubt := doubts.get(grade.student):
            done.held.append(held_back(line, grade, doubt))
        else:
            done.entries[line] = entry
    return done


def _filled(enrolled: list[Enrolled], file: GradeFile, done: ExportSummary) -> bytes:
    roster, rows = by_id(enrolled), file.top_rows()
    for line, entry in done.entries.items():
        grade = done.matches.pairs[line]
        cells = file.cells(line, grade, entry)
        # The LMS would not know an id whose leading zeros Excel has dropped.
        known = known_ids(grade, roster)
        padded = {without_zeros(each): each for each in known if without_zeros(each) != each}
        for kind, index in file.id_columns.items():
            if kind != "user" and line.row[index] in padded:
                cells[index] = padded[line.row[index]]
        rows.append((line.row, cells))
    return file.table.write(rows, [i for i in file.kept_columns() if file.table.header[i]])


def _refuse_rounded_ids(file: GradeFile, unmatched: list[StudentRow]) -> None:
    for line in unmatched:
        for _, value in line.ids:
            if is_rounded_id(value):
                raise GraderError(
                    f"{file.table.path}, line {line.row.line}: a spreadsheet has rounded an id "
                    f'to "{value}". Download the file again, and use it without saving it in Excel.'
                )


def _notes(file: GradeFile, sent: dict[StudentRow, Grade]) -> list[str]:
    lms, table, notes = file.lms.title(), file.table, []
    left = [line.label for line, grade in sent.items() if not file.report_path(line, grade)]
    if file.takes_reports and left:
        notes.append(
            f"{lms}'s download gave no folder to return a report to, for: {'; '.join(left)}."
        )
    if table.delimiter != "," or table.encoding != "utf_8":
        separator = "tabs" if table.delimiter == "\t" else f'"{table.delimiter}"'
        encoding = table.encoding.upper().replace("_", "-").replace("CP", "Windows-")
        notes.append(
            f"Like yours, the file is in {encoding} with {separator} between cells. Choose that "
            f"if {lms} asks. If it refuses the file, export from a fresh download."
        )
    return notes


def _zipped(reports: dict[str, Grade], page_of: Callable[[Grade], str]) -> bytes:
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for path, grade in reports.items():
            archive.writestr(path, page_of(grade).encode(errors="replace"))
    return buffer.getvalue()
