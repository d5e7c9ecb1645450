"""Opening the database: its version and migrations, transactions, and backup."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, Literal

from lexicons.errors import GhotonaError

Connection = sqlite3.Connection
Kind = Literal["embedded", "kafka", "sample"]
FILE_NAMES: dict[Kind, str] = {"embedded": "ghotona.db", "kafka": "kafka.db", "sample": "sample.db"}
MIGRATIONS = sorted((Path(__file__).parent / "migrations").glob("*.sql"))
_APPLICATION_ID = int.from_bytes(b"GHTN")
_ROWS_A_STATEMENT = 500


class StorageError(GhotonaError):
    """The database cannot be used now. Whatever was committed before is intact."""


class Database:
    """Any thread may read at any time. Writers take turns."""

    def __init__(self, path: Path, claim: bool = False) -> None:
        """A service sets `claim`, to be the only one on this file: two would each group from their own memory."""
        self.path = path
        self.commits = 0
        self._turn, self._held = threading.RLock(), ExitStack()
        with self._explained():
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not path.exists():
                path.touch(mode=0o600)
            if claim:
                self._held.enter_context(_claim(path))
            self._writer = self._held.enter_context(closing(self._connect()))
            self._migrate()

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """One consistent view."""
        with self._explained(), closing(self._connect()) as db:
            db.execute("BEGIN")
            yield db

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """All or nothing, and on the disk when the block is left."""
        with self._turn, self._explained():
            before = self._writer.total_changes
            with self._writer as db:
                db.execute("BEGIN IMMEDIATE")
                yield db
            self.commits += self._writer.total_changes != before

    def rewrite(self) -> bool:
        """Build the file anew and empty its log; False if a reader still needs the old pages.

        Deleting overwrites a row, but not the stray copies that SQLite leaves when it moves one.
        """
        with self._turn, self._explained():
            self._writer.execute("VACUUM")
            return not self._writer.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]

    def backup(self, target: Path) -> None:
        """A consistent copy in one file. A service may be running."""
        if target.exists():
            raise GhotonaError(f"{target} exists already. Name a new file.")
        try:
            target.touch(mode=0o600)
            with closing(self._connect()) as db:
                db.execute("VACUUM INTO ?", (str(target.resolve()),))
        except (sqlite3.Error, OSError) as error:
            target.unlink(missing_ok=True)
            raise GhotonaError(f"Cannot write {target} ({error}). Check the folder and its free space.") from None

    def close(self) -> None:
        with self._turn:
            self._held.close()

    def _connect(self) -> Connection:
        return sqlite3.connect(self.path, timeout=10, isolation_level=None, check_same_thread=False)

    def _migrate(self) -> None:
        db = self._writer
        version = one(db, "PRAGMA user_version")
        if one(db, "PRAGMA application_id") != _APPLICATION_ID and one(db, "SELECT count(*) FROM sqlite_master"):
            raise GhotonaError(f"{self.path} is another program's database. Give another --home.")
        if version > len(MIGRATIONS):
            raise GhotonaError(f"{self.path} is from a newer Ghotona (version {version}). Upgrade Ghotona.")
        db.executescript(
            """PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;
            PRAGMA cache_size = -65536; PRAGMA wal_autocheckpoint = 8000; PRAGMA journal_size_limit = 67108864"""
        )
        for number, script in enumerate(MIGRATIONS[version:], version + 1):
            stamp = f"PRAGMA user_version = {number}; PRAGMA application_id = {_APPLICATION_ID}"
            with db:
                db.executescript(f"BEGIN IMMEDIATE; {script.read_text(encoding='utf-8')}; {stamp}")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, OSError) as error:
            raise StorageError(
                f"Cannot use {self.path} ({error}). Check the disk's free space and the file's rights; "
                "restore a backup if it is damaged."
            ) from error


def _claim(path: Path) -> AbstractContextManager[object]:
    """A crash frees it."""
    from filelock import FileLock, Timeout

    try:
        return FileLock(path.with_suffix(".lock"), thread_local=False).acquire(blocking=False)
    except Timeout:
        raise GhotonaError(f"Another Ghotona is serving {path}. Stop it, or give another --home.") from None


def one(db: Connection, query: str, *values: object) -> Any:
    """The first column of the first row, or None."""
    row = db.execute(query, values).fetchone()
    return row and row[0]


def column(db: Connection, query: str, *values: object) -> list[Any]:
    return [row[0] for row in db.execute(query, values)]


def marks(values: Sequence[object]) -> str:
    return f"({','.join('?' * len(values))})"


def for_rows(db: Connection, query: str, rows: Sequence[Sequence[object]]) -> list[Any]:
    """Run a query whose `{}` stands for a list of rows.

    Unlike `executemany` it gives up the interpreter once for hundreds of rows, so a busy thread cannot starve it.
    """
    found = []
    for start in range(0, len(rows), _ROWS_A_STATEMENT):
        part = rows[start : start + _ROWS_A_STATEMENT]
        filled = query.format("VALUES " + ",".join([marks(part[0])] * len(part)))
        found += db.execute(filled, list(chain.from_iterable(part))).fetchall()
    return found


def get_note(db: Connection, name: str) -> Any:
    return one(db, "SELECT value FROM notes WHERE name = ?", name)


def set_note(db: Connection, name: str, value: object) -> None:
    db.execute("REPLACE INTO notes VALUES (?, ?)", (name, value))
