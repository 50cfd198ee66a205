"""Moving all that is stored for an assignment, an exercise or a question, or removing it."""

from itertools import chain

from msgspec.structs import replace

from grader.errors import GraderError, did_you_mean
from grader.gradebook.attempts import Attempt, Brief
from grader.gradebook.blobs import decoded
from grader.gradebook.book import Gradebook
from grader.records.outline import Outline
from grader.records.submission import Submission


def rename(book: Gradebook, old: str, new: str, *, merge: bool = False) -> None:
    """Work that was already graded under the new name is taken in after the old name's.

    Unless told to `merge`, refuse if that work looks like another assignment's.
    """
    run = book.database.run
    with book.database.transaction():
        outline = book.outline(old)
        if new not in book.assignments():
            book.save_outline(replace(outline, name=new))
        if not (merge or _is_regrade(book, old, new)):
            raise GraderError(
                f'"{new}" already has other work than "{old}", so nothing was moved. If that is '
                f"another assignment's, first run `grader rename {new} ITS_NEW_NAME`. If the two "
                "are one assignment, add --merge."
            )
        attempts = [each for history in book.attempts(new).values() for each in history]
        attempts.sort(key=lambda attempt: attempt.id)
        sent_files = dict(run("SELECT id, sent_files FROM attempts WHERE assignment = ?", new))
        run("DELETE FROM attempts WHERE assignment = ?", new)
        works = {each.work: book.work(each.work) for each in attempts}
        results = {each.work: book.result(new, each.work) for each in attempts}
        run("DELETE FROM results WHERE assignment = ?", new)
        for table in book.database.tables_with("assignment"):
            run(f"UPDATE OR REPLACE {table} SET assignment = ? WHERE assignment = ?", new, old)
        run("DELETE FROM assignments WHERE name = ?", old)
        for each in attempts:
            work = works[each.work]
            book.add([Submission(new, each.sender, each.origin, work, sent_files[each.id])])
        # Saved over the old name's results, as by a regrade, so that groups keep their marks.
        book.save_results(new, [(work, result) for work, result in results.items() if result])


def swap(book: Gradebook, one: str, other: str) -> None:
    aside = f"{one}/aside"  # No folder has such a name.
    with book.database.transaction():
        for old, new in (other, aside), (one, other), (aside, one):
            rename(book, old, new)


def has_stayed(book: Gradebook, old: Outline, new: Outline) -> bool:
    """Say whether the work under `old`'s name was graded on today's `old`, and not on `new`."""
    # The results tell, since any command may have stored today's outline.
    sql = "SELECT DISTINCT fingerprints FROM results WHERE assignment = ?"
    stored = [decoded(each, dict[str, str]) or {} for (each,) in book.database.run(sql, old.name)]
    if any(old.fingerprints().items() <= each.items() for each in stored):
        return True
    asked = set(chain(*stored)) or set(book.outline(old.name).fingerprints())
    return len(asked & old.fingerprints().keys()) > len(asked & new.fingerprints().keys())


def remove(book: Gradebook, assignment: str) -> None:
    run = book.database.run
    with book.database.transaction():
        for table in book.database.tables_with("assignment"):
            run(f"DELETE FROM {table} WHERE assignment = ?", assignment)
        run("DELETE FROM assignments WHERE name = ?", assignment)
        run("DELETE FROM works WHERE id NOT IN (SELECT work FROM attempts)")
        book.touch_all()


def _is_regrade(book: Gradebook, old: str, new: str) -> bool:
    """Say whether most students with work under the new name have the same under the old one."""

    def signs(attempts: list[Attempt]) -> set[object]:
        # The code and the time outlast a change in what else is kept of the files.
        each = (
            (e.work, e.sender.submitted_at, "".join(book.work(e.work).code())) for e in attempts
        )
        return set(filter(None, chain.from_iterable(each)))

    before, after = book.attempts(old), book.attempts(new)
    same = [student for student in after if signs(after[student]) & signs(before.get(student, []))]
    return not after or 2 * len(same) > len(after)


def rename_item(book: Gradebook, assignment: str, old: str, new: str) -> None:
    """Move TAs' marks to an exercise or question of today's outline. Later marks on it win."""
    run, outline = book.database.run, book.outline(assignment)
    names = [*outline.fingerprints(), *outline.dropped]
    if old in names:
        raise GraderError(f'{assignment} still has "{old}". Rename it in the course first.')
    if new not in names:
        raise GraderError(f'{assignment} has no "{new}". {did_you_mean(new, names)}')
    log = book.edits(assignment)
    if old not in (gone := sorted({edit.subject.item for edit in log.since(0)} - {"", *names})):
        advice = did_you_mean(old, gone) if gone else "There are no marks to carry over."
        raise GraderError(f'{assignment}: nothing was marked on "{old}". {advice}')
    with book.database.transaction():
        for table in book.database.tables_with("item"):
            sql = f"UPDATE {table} SET item = ? WHERE assignment = ? AND item = ?"
            run(sql, new, assignment, old)
        for work, stored in run("SELECT work, brief FROM results WHERE assignment = ?", assignment):
            if brief := decoded(stored, Brief):
                moved = _with_groups_moved(brief, old, new, log.last_id())
                book.save_brief(assignment, work, moved)
        book.touch(assignment)


def _with_groups_moved(brief: Brief, old: str, new: str, last_edit: int) -> Brief:
    """A group's key may depend on the name, so the old groups count as those before a regrade."""
    current = [each.behaviour for each in brief.outcomes if each.name == old and each.behaviour]
    former, left_at = brief.former_behaviours, brief.left_at
    groups = [*former.get(old, []), *current, *former.get(new, [])]
    left = left_at.get(old, {}) | dict.fromkeys(current, last_edit) | left_at.get(new, {})
    return replace(brief, former_behaviours=former | {new: groups}, left_at=left_at | {new: left})
