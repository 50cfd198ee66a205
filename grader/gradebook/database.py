"""The SQLite file, which stays whole whatever happens to the process or the disk."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from grader.errors import GraderError

APPLICATION_ID = int.from_bytes(b"GRDR")
FORMAT = 1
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


class Database:
    """One connection, for one thread. Other threads and processes open their own."""

    def __init__(self, path: Path) -> None:
        self.path = path
        if not path.exists():
            path.touch(mode=0o600)  # SQLite gives its side files the same mode.
        with self._explaining():
            self._connection = sqlite3.connect(path, timeout=PATIENCE_SECONDS, isolation_level=None)
        try:
            self._prepare()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._connection.close()

    def run(self, sql: str, *values: object) -> list[Any]:
        with self._explaining():
            return self._connection.execute(sql, values).fetchall()

    def value(self, sql: str, *values: object) -> Any:
        """Return the first column of the first row, or None."""
        rows = self.run(sql, *values)
        return rows[0][0] if rows else None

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
            with self.transaction():
                if self._is_blank():  # Another run may have come first.
                    self._create()
        if self.value("PRAGMA application_id") != APPLICATION_ID:
            raise GraderError(f"{self.path}: {_ADVICE['NOTADB']}")
        if (found := self.value("PRAGMA user_version")) != FORMAT:
            raise GraderError(
                f"{self.path}: It has format {found}, and this grader reads format {FORMAT}. "
                "Upgrade grader, or choose another --out."
            )
        self.run("PRAGMA foreign_keys = ON")
        self.run("PRAGMA secure_delete = ON")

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

    def _create(self) -> None:
        for statement in Path(__file__).with_name("schema.sql").read_text().split(";\n"):
            self.run(statement)
        self.run(f"PRAGMA application_id = {APPLICATION_ID}")
        self.run(f"PRAGMA user_version = {FORMAT}")

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            kind = getattr(error, "sqlite_errorname", "SQLITE_MISUSE").split("_")[1]
            if kind not in _ADVICE:
                raise
            raise GraderError(f"{self.path}: {_ADVICE[kind]}") from error
