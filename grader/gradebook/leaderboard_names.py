"""The names under which students chose to appear on an assignment's leaderboards."""

from grader.gradebook.book import Gradebook


def chosen_names(book: Gradebook, assignment: str) -> dict[str, str]:
    sql = "SELECT student, name FROM leaderboard_names WHERE assignment = ?"
    return dict(book.database.run(sql, assignment))


def choose_name(book: Gradebook, assignment: str, student: str, name: str) -> None:
    """An empty name makes the student anonymous again."""
    sql = "DELETE FROM leaderboard_names WHERE assignment = ? AND student = ?"
    book.database.run(sql, assignment, student)
    if name:
        sql = "INSERT INTO leaderboard_names VALUES (?, ?, ?)"
        book.database.run(sql, assignment, student, name)
