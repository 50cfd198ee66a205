"""A gradebook is brought to the newest format by numbered steps, each whole or not at all."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from grader.gradebook import database
from grader.gradebook.database import MIGRATIONS, Database


@pytest.fixture
def path(tmp_path):
    Database(tmp_path / "gradebook.db").close()
    return tmp_path / "gradebook.db"


@pytest.fixture
def add_migration(tmp_path, monkeypatch):
    def add(sql):
        (tmp_path / "next.sql").write_text(sql)
        monkeypatch.setattr(database, "MIGRATIONS", [*MIGRATIONS, tmp_path / "next.sql"])

    return add


def test_migrations_are_numbered_from_one_without_gaps_or_repeats():
    numbers = [int(each.name.partition("_")[0]) for each in MIGRATIONS]

    assert numbers == list(range(1, len(MIGRATIONS) + 1))


def test_a_migration_runs_once_when_many_open_the_file_together(path, add_migration):
    add_migration("CREATE TABLE t (a); -- One; only.\nINSERT INTO t VALUES ('a;b');\n-- End.")

    def read(_):
        with closing(Database(path)) as opened:
            return opened.run("SELECT a FROM t")

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(read, range(8))) == [[("a;b",)]] * 8


def test_a_migration_that_fails_changes_nothing(path, add_migration):
    add_migration("DROP TABLE edits;\nINSERT INTO nowhere VALUES (1);\n")

    with pytest.raises(sqlite3.OperationalError, match="nowhere"):
        Database(path)

    with closing(sqlite3.connect(path)) as raw:
        assert raw.execute("SELECT count(*) FROM edits").fetchone() == (0,)
        assert raw.execute("PRAGMA user_version").fetchone() == (len(MIGRATIONS),)
