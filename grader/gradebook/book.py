"""The gradebook, which also knows what is still to be graded."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, Literal, Self

from grader.course.loading.reads import has_same_data
from grader.errors import GraderError, did_you_mean
from grader.files import GRADEBOOK_FILE
from grader.gradebook.arrivals import take_in
from grader.gradebook.attempts import Attempt, Brief, brief_of
from grader.gradebook.blobs import decoded, encode, work_id
from grader.gradebook.database import DamagedRecord, Database, placeholders
from grader.gradebook.edits import EditLog
from grader.gradebook.former_rows import keep_leavers
from grader.gradebook.kept_teams import follow_roster, keep_teams, kept_teams
from grader.gradebook.lms_ids import with_lms_ids
from grader.records.grade import Enrolled
from grader.records.outline import Outline
from grader.records.result import Outcome, Result
from grader.records.submission import Sender, Submission, Work
from grader.records.teams import Teams

_GRADE_AGAIN = "Run `grader grade` on the submissions again or, failing that, restore a backup"


class Gradebook:
    """`gradebook.db` in the folder `out`. Each method that writes is one transaction."""

    def __init__(self, out: Path, *, create: bool = False) -> None:
        self.out = out.resolve()
        path = self.out / GRADEBOOK_FILE
        if create:
            self.out.mkdir(parents=True, exist_ok=True)
        elif not path.is_file():
            raise GraderError(
                f"{out}: no gradebook here. Run `grader grade` first, or name its folder "
                "with --out."
            )
        self.database = Database(path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.database.close()

    def save_course(self, root: Path, roster: list[Enrolled]) -> None:
        row = str(root.resolve()), encode(roster)
        with self.database.transaction():
            if self.database.run("SELECT root, roster FROM course") != [row]:
                for name in self.assignments():
                    with suppress(DamagedRecord):  # Grading mends it.
                        if self.outline(name).teams:
                            keep_teams(self.database, name, self.teams(name), roster)
                with suppress(DamagedRecord):
                    keep_leavers(self.database, self.listed_roster(), roster)
                self.database.run("DELETE FROM course")
                self.database.run("INSERT INTO course VALUES (?, ?)", *row)
                self.touch_all()

    def course_root(self) -> Path | None:
        root = self.database.value("SELECT root FROM course")
        return Path(root) if root else None

    def roster(self) -> list[Enrolled]:
        """Return the course's own roster, or else the students that its LMS has named."""
        sql = "SELECT student, max(name) FROM lti_members WHERE student != '' GROUP BY student"
        return self.listed_roster() or [Enrolled(*row) for row in self.database.run(sql)]

    def listed_roster(self) -> list[Enrolled]:
        stored = self.database.value("SELECT roster FROM course")
        if stored is None:
            return []
        if (roster := decoded(stored, list[Enrolled])) is None:
            raise self.database.damaged("the roster", _GRADE_AGAIN)
        return roster

    def teams(self, assignment: str) -> Teams:
        """Return who shares work in an assignment, with the roster as it holds there."""
        column = self.outline(assignment).teams
        kept = kept_teams(self.database, assignment) if column else None
        return Teams(with_lms_ids(self.database, assignment, self.roster()), column, kept)

    def save_outline(self, outline: Outline) -> None:
        with self.database.transaction():
            if outline.name in self.assignments():
                with suppress(DamagedRecord):
                    stored = self.outline(outline.name)
                    self._carry_over(stored, outline)
                    if stored.teams != outline.teams:  # Staff have chosen other teams for it.
                        follow_roster(self.database, outline.name, self.roster(), outline.teams)
                    for version in stored, outline:
                        self.edits(outline.name).end_outdated_rubric_values(version)
            self.database.run(
                "INSERT INTO assignments (name, outline) VALUES (?1, ?2) ON CONFLICT (name)"
                " DO UPDATE SET outline = ?2, revision = revision + 1 WHERE outline != ?2",
                outline.name,
                encode(outline),
            )

    def assignments(self) -> list[str]:
        return [name for (name,) in self.database.run("SELECT name FROM assignments ORDER BY 1")]

    def outline(self, assignment: str) -> Outline:
        stored = self.database.value("SELECT outline FROM assignments WHERE name = ?", assignment)
        if stored is None:
            raise GraderError(
                f'{self.database.path}: nothing was graded for "{assignment}". '
                + did_you_mean(assignment, self.assignments())
            )
        if not (outline := decoded(stored, Outline)):
            raise self.database.damaged(f"the exercises of {assignment}", _GRADE_AGAIN)
        return outline

    def revision(self, assignment: str) -> int | None:
        """Return a number that changes whenever anything but a TA's edit may move a grade."""
        sql = "SELECT revision FROM assignments WHERE name = ?"
        revision: int | None = self.database.value(sql, assignment)
        # With slip days, a change to one assignment can move a grade in another.
        if revision is not None and self.outline(assignment).slip_days:
            revision = self.database.value("SELECT sum(revision) FROM assignments")
        return revision

    def touch(self, assignment: str) -> None:
        """Have whoever holds the assignment's grades in memory work them out again."""
        sql = "UPDATE assignments SET revision = revision + 1 WHERE name = ?"
        self.database.run(sql, assignment)

    def touch_all(self) -> None:
        self.database.run("UPDATE assignments SET revision = revision + 1")

    def add(self, submissions: Iterable[Submission], *, is_alone: bool = False) -> list[str]:
        """Keep each as an attempt, unless it repeats one. Return the ids of their works.

        `is_alone` says that the instructor named this one submission, and not a class.
        """
        batch = [(each, encode(each.work)) for each in submissions]
        teams = cache(self.teams)
        with self.database.transaction():
            for submission, content in batch:
                if take_in(self.database, submission, content, teams, is_alone=is_alone):
                    self.touch(submission.assignment)
        return [work_id(content) for _, content in batch]

    def attempts(self, assignment: str, *, only: str | None = None) -> dict[str, list[Attempt]]:
        """Return the attempts that came under each id, in the order of arrival.

        With `only`, just those of that student and their team, under any of their ids.
        """
        with self.database.transaction(write=False):
            is_current = self._freshness_test(assignment)
            ids = self._ids_of(only, assignment) if only is not None else []
            chosen = "" if only is None else f"AND student IN {placeholders(ids)}"
            rows = self.database.run(
                "SELECT student, a.id, sender, origin, a.work, unreadable, flags, brief,"
                " fingerprints, isolation, perhaps_replaced, arrived"
                " FROM attempts a JOIN works w ON w.id = a.work"
                " LEFT JOIN results r ON r.work = a.work AND r.assignment = a.assignment"
                f" WHERE a.assignment = ? {chosen} ORDER BY student, a.id",
                *(assignment, *ids),
            )
        found = defaultdict(list)
        for who, number, sender, origin, work, unreadable, flags, *of_grading in rows:
            brief, prints, isolation, perhaps_replaced, arrived = of_grading
            sender, flags = decoded(sender, Sender), decoded(flags, list[str])
            if sender is None or flags is None:
                raise self.database.damaged(f"{who}'s attempt at {assignment}", _GRADE_AGAIN)
            sent = number, sender, origin, work, unreadable, flags
            graded = decoded(brief, Brief), is_current(prints), isolation
            found[who].append(Attempt(*sent, *graded, bool(perhaps_replaced), arrived))
        return dict(found)

    def last_arrival(self, assignment: str) -> tuple[float | None, list[str]]:
        """Return when work last came, if that is known, and the ids under which any has."""
        sql = "SELECT student, max(arrived) FROM attempts WHERE assignment = ? GROUP BY student"
        times = dict(self.database.run(sql, assignment))
        return max(filter(None, times.values()), default=None), list(times)

    def requeue_damaged(self, assignment: str) -> None:
        """Have each work graded again whose stored result cannot be read."""
        works = self.database.run("SELECT work FROM results WHERE assignment = ?", assignment)
        sql = "SELECT brief, result FROM results WHERE work = ? AND assignment = ?"
        for (work,) in works:
            for brief, result in self.database.run(sql, work, assignment):
                if not (decoded(brief, Brief) and decoded(result, Result)):
                    self.database.run(
                        "UPDATE results SET fingerprints = NULL WHERE work = ? AND assignment = ?",
                        *(work, assignment),
                    )

    def ungraded(self, assignment: str, *, sandbox: bool = True) -> list[str]:
        """Return the id of each readable work whose credit is to be worked out, oldest first."""
        is_current, has_same_data = self._freshness_test(assignment), cache(self._has_same_data)
        today = self.outline(assignment).grading_version
        rows = self.database.run(
            "SELECT a.work, fingerprints, grading_version, isolation FROM attempts a"
            " JOIN works w ON w.id = a.work"
            " LEFT JOIN results r ON r.work = a.work AND r.assignment = a.assignment"
            " WHERE a.assignment = ? AND unreadable IS NULL ORDER BY a.id",
            assignment,
        )
        waiting = (
            work
            for work, prints, version, isolation in rows
            if not (is_current(prints) and version == today and has_same_data(prints))
            or (sandbox and isolation == "none")
        )
        return list(dict.fromkeys(waiting))

    def _has_same_data(self, stored: bytes) -> bool:
        return has_same_data(decoded(stored, dict[str, str]) or {}, self.course_root())

    def unexplained(self, assignment: str) -> list[str]:
        """Return the id of each work whose result lacks today's feedback."""
        sql = "SELECT work FROM results WHERE assignment = ? AND feedback != ? ORDER BY rowid"
        rows = self.database.run(sql, assignment, self.outline(assignment).feedback)
        return [work for (work,) in rows]

    def work(self, work: str) -> Work:
        content = self.database.value("SELECT content FROM works WHERE id = ?", work)
        if content is None:
            raise GraderError(
                f"{self.database.path}: a student was forgotten meanwhile. Try again."
            )
        if not (stored := decoded(content, Work)) or work_id(content) != work:
            whose = self.database.value("SELECT student FROM attempts WHERE work = ?", work)
            raise self.database.damaged(f"{whose}'s files", _GRADE_AGAIN)
        return stored

    def result(self, assignment: str, work: str) -> Result | None:
        """Return the last result of a work in full, current or not."""
        stored = self._stored("result", assignment, work)
        result = decoded(stored, Result)
        if stored is not None and result is None:
            raise self.database.damaged(f"a result in {assignment}", _GRADE_AGAIN)
        return result

    def in_full(self, assignment: str, work: str | None, brief: Outcome) -> Outcome:
        """Return all of an outcome that a grade holds in brief."""
        result = self.result(assignment, work) if work else None
        outcomes = result.outcomes if result else []
        return next((each for each in outcomes if each.name == brief.name), brief)

    def save_results(self, assignment: str, results: Iterable[tuple[str, Result]]) -> None:
        """Keep each result under the id of its work."""
        batch = list(results)
        with self.database.transaction():
            last_edit = self.edits(assignment).last_id()
            for work, result in batch:
                before = self._stored("brief", assignment, work)
                # The full result serves only to keep TAs' marks, so without edits it is not read.
                last = self._stored("result", assignment, work) if before and last_edit else None
                brief = brief_of(result, decoded(before, Brief), decoded(last, Result), last_edit)
                self.database.run(
                    "INSERT OR REPLACE INTO results SELECT id, ?, ?, ?, ?, ?, ?, ? FROM works"
                    " WHERE id = ? AND EXISTS (SELECT 1 FROM attempts WHERE work = works.id)",
                    assignment,
                    result.isolation,
                    result.grading_version,
                    result.feedback,
                    None if result.fault else encode(result.fingerprints),
                    encode(brief),
                    encode(result),
                    work,
                )
            self.touch(assignment)

    def save_brief(self, assignment: str, work: str, brief: Brief) -> None:
        sql = "UPDATE results SET brief = ? WHERE assignment = ? AND work = ?"
        self.database.run(sql, encode(brief), assignment, work)

    def edits(self, assignment: str) -> EditLog:
        return EditLog(self.database, assignment)

    def _stored(self, column: Literal["brief", "result"], assignment: str, work: str) -> Any:
        sql = f"SELECT {column} FROM results WHERE work = ? AND assignment = ?"
        return self.database.value(sql, work, assignment)

    def _ids_of(self, student: str, assignment: str) -> list[str]:
        """Return the ids that a student's attempts came under. Only an index is read."""
        sql = "SELECT DISTINCT student FROM attempts WHERE assignment = ?"
        sent = (each for (each,) in self.database.run(sql, assignment))
        return self.teams(assignment).sharing(student, sent)

    def _freshness_test(self, assignment: str) -> Callable[[bytes | None], bool]:
        """Return a test of whether stored fingerprints are today's. Most results share theirs."""
        return cache(partial(_matches, self.outline(assignment)))

    def _carry_over(self, old: Outline, new: Outline) -> None:
        """Keep scores through an upgrade of the grader, which gives the course new fingerprints."""
        if old.grading_version == new.grading_version:
            return
        known = old.fingerprints()
        carried = encode({k: v for k, v in new.fingerprints().items() if k in known})
        sql = "SELECT DISTINCT fingerprints FROM results WHERE assignment = ?"
        for (prints,) in self.database.run(sql, old.name):
            if _matches(old, prints):
                self.database.run(
                    "UPDATE results SET fingerprints = ? WHERE assignment = ? AND fingerprints = ?",
                    *(carried, old.name, prints),
                )


def _matches(outline: Outline, stored: bytes | None) -> bool:
    prints = decoded(stored, dict[str, str])
    return prints is not None and outline.fingerprints().items() <= prints.items()
