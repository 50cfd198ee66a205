"""Moving all that is stored for an assignment to its new name."""

from msgspec.structs import replace

from grader.gradebook.book import Gradebook
from grader.records.submission import Submission


def rename(book: Gradebook, old: str, new: str) -> None:
    """Work that was already graded under the new name is taken in after the old name's."""
    run = book.database.run
    with book.database.transaction():
        outline = book.outline(old)
        if new not in book.assignments():
            book.save_outline(replace(outline, name=new))
        attempts = [each for history in book.attempts(new).values() for each in history]
        attempts.sort(key=lambda attempt: attempt.id)
        run("DELETE FROM attempts WHERE assignment = ?", new)
        results = {each.work: book.result(new, each.work) for each in attempts}
        run("DELETE FROM results WHERE assignment = ?", new)
        for table in book.database.tables_with("assignment"):
            run(f"UPDATE OR REPLACE {table} SET assignment = ? WHERE assignment = ?", new, old)
        run("DELETE FROM assignments WHERE name = ?", old)
        for each in attempts:
            book.add([Submission(new, each.sender, each.origin, book.work(each.work))])
        # Saved over the old name's results, as by a regrade, so that groups keep their marks.
        book.save_results(new, [(work, result) for work, result in results.items() if result])
