"""The SQLite file, which stays whole whatever happens to the process or the disk."""

import sqlite3
import time
from collections.abc import Iterator, Sized
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn

from grader.errors import GraderError

APPLICATION_ID = int.from_bytes(b"GRDR")
# File N takes a gradebook from format N - 1 to format N. A released file is never edited.
MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("[0-9]*.sql"))
PATIENCE_SECONDS = 60

_ADVICE = {
    "FULL": "The disk is full. Free some space and run the command again; nothing saved is lost.",
    "IOERR": "The disk is full or failing. Check it and run the command again.",
    "BUSY": "Another program has kept it locked. Close that and run the command again.",
    "NOTADB": "It is not a gradebook. Move it away, or choose another --out.",
    "CORRUPT": "It is damaged. Restore it from a backup, or move it away and grade again.",
    "READONLY": "It cannot be written. Check its permissions, and its folder's.",
    "CANTOPEN": "It cannot be opened. Check its permissions, and the free space on its disk.",
}


class DamagedRecord(GraderError):
    """Something in the gradebook cannot be decoded."""


def placeholders(values: Sized) -> str:
    """Return such as "(?, ?, ?)", to follow IN."""
    return f"({', '.join('?' * len(values))})"


class Database:
    """One connection, for one thread. Other threads and processes open their own."""

    def __init__(self, path: Path) -> None:
        self.path = path
        if not path.exists():
            path.touch(mode=0o600)  # SQLite gives its side files the same mode.
        try:
            self._connection = sqlite3.connect(path, timeout=PATIENCE_SECONDS, isolation_level=None)
        except sqlite3.DatabaseError as error:
            self._raise_with_advice(error)
        self._connection.text_factory = lambda text: text.decode(errors="replace")
        try:
            self._prepare()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._connection.close()

    def run(self, sql: str, *values: object) -> list[Any]:
        try:
            return self._connection.execute(sql, values).fetchall()
        except sqlite3.DatabaseError as error:
            self._raise_with_advice(error)

    def value(self, sql: str, *values: object) -> Any:
        """Return the first column of the first row, or None."""
        rows = self.run(sql, *values)
        return rows[0][0] if rows else None

    def tables_with(self, column: str) -> list[str]:
        sql = (
            "SELECT t.name FROM sqlite_master t, pragma_table_info(t.name) c"
            " WHERE t.type = 'table' AND c.name = ?"
        )
        return [name for (name,) in self.run(sql, column)]

    def damaged(self, what: str, remedy: str = "Restore it from a backup") -> DamagedRecord:
        return DamagedRecord(f"{self.path}: The record of {what} is damaged. {remedy}.")

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[None]:
        """Make all the changes inside or none; reads inside see the file at one moment."""
        if self._connection.in_transaction:
            yield
            return
        try:
            self.run("BEGIN IMMEDIATE" if write else "BEGIN")
            yield
            self.run("COMMIT")
        finally:
            self._connection.rollback()

    def scrub(self) -> None:
        """Leave nothing that was deleted in the file or its write-ahead log."""
        self.run("VACUUM")
        if self.value("PRAGMA wal_checkpoint(TRUNCATE)"):
            raise GraderError(f"{self.path}: {_ADVICE['BUSY']}")

    def _prepare(self) -> None:
        if self._is_blank():
            self._use_write_ahead_log()
        self.run("PRAGMA secure_delete = ON")
        self.run("PRAGMA synchronous = FULL")  # A commit returns once it is on the disk.
        if self._next_migration():
            with self.transaction():
                # Asked again under the lock, because another process may have just run it.
                while migration := self._next_migration():
                    self._migrate(migration)
        # Switched on last, so that a migration may rebuild a table that others refer to.
        self.run("PRAGMA foreign_keys = ON")

    def _next_migration(self) -> Path | None:
        """Return the migration that the file needs next. Refuse a file that is not ours to read."""
        with self.transaction(write=False):
            if self._is_blank():
                return MIGRATIONS[0]
            if self.value("PRAGMA application_id") != APPLICATION_ID:
                raise GraderError(f"{self.path}: {_ADVICE['NOTADB']}")
            found: int = self.value("PRAGMA user_version")
        if not 1 <= found <= len(MIGRATIONS):
            raise GraderError(
                f"{self.path}: It has format {found}, and this grader reads formats up to "
                f"{len(MIGRATIONS)}. Upgrade grader, or choose another --out."
            )
        return MIGRATIONS[found] if found < len(MIGRATIONS) else None

    def _migrate(self, migration: Path) -> None:
        # `executescript` would commit the transaction, so statements are run one by one.
        statement = ""
        for piece in migration.read_text(encoding="utf-8").split(";"):
            statement += piece + ";"
            if sqlite3.complete_statement(statement):
                self.run(statement)
                statement = ""
        self.run(statement)  # A closing comment does nothing; an unfinished statement fails.
        self.run(f"PRAGMA application_id = {APPLICATION_ID}")
        self.run(f"PRAGMA user_version = {MIGRATIONS.index(migration) + 1}")

    def _is_blank(self) -> bool:
        return not self.value("SELECT count(*) FROM sqlite_master")

    def _use_write_ahead_log(self) -> None:
        # SQLite does not wait for a lock here, as it does everywhere else.
        for _ in range(100):
            try:
                self._connection.execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError:
                time.sleep(0.02)
        self.run("PRAGMA journal_mode = WAL")

    def _raise_with_advice(self, error: sqlite3.DatabaseError) -> NoReturn:
        kind = getattr(error, "sqlite_errorname", "SQLITE_MISUSE").split("_")[1]
        if kind not in _ADVICE:
            raise error
        raise GraderError(f"{self.path}: {_ADVICE[kind]}") from error
