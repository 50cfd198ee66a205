"""Catching a run halfway."""

import contextlib
import sqlite3

SLOW = "import time\nwhile time.process_time() < 0.15: pass\n"


def saved(classroom):
    book = f"file:{classroom.root}/results/gradebook.db?mode=ro"
    with (
        contextlib.suppress(sqlite3.Error),
        contextlib.closing(sqlite3.connect(book, uri=True)) as db,
    ):
        return db.execute("SELECT count(*) FROM results").fetchone()[0]
    return 0
