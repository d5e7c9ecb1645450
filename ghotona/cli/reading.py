"""Reading a command's files: progress while it lasts, each problem with its line, and the account at the end."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from types import TracebackType
from typing import Any, Self

import click

from detectors.records import LabelledPost, Post
from ghotona.cli.output import note, on_terminal, printable
from lexicons.errors import GhotonaError
from stream import archives
from stream.archives.account import Account, Batch, Item
from stream.archives.options import ReadOptions

# The type of a FILE argument. `-` is standard input.
FILE = click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path)
EXIT_UNREAD_FILE = 1
EXIT_BAD_ROWS = 3
MAX_PROBLEMS_SHOWN = 1_000
_SECONDS_BETWEEN_REDRAWS = 0.25
_SECONDS_BETWEEN_LOG_LINES = 10.0


class Reading:
    """Leaving the block prints the account, and ends the command with a failing status if anything was unreadable.

    So a command does all its work inside it:

        with Reading(files, options) as reading:
            for posts in reading.posts():
                reading.account.add_alerts(pipeline.detect(posts))
    """

    def __init__(self, files: Sequence[Path], options: ReadOptions) -> None:
        self.account = Account()
        self._files = files
        self._options = options
        self._unread_files = 0
        self._progress = _Progress()

    def posts(self) -> Iterator[list[Post]]:
        """Batches, none of them empty, as soon as they arrive. The files after an unreadable one are still read."""
        for path in self._files:
            try:
                yield from self._read(archives.read_posts, path)
            except GhotonaError as error:
                self._unread_files += 1
                self._progress.clear()
                note(f"Error: {error}")

    def labelled(self) -> list[LabelledPost]:
        """Every file's labelled posts. An unreadable file ends the command."""
        return [post for path in self._files for posts in self._read(archives.read_labelled, path) for post in posts]

    def rows(self, path: Path) -> list[dict[str, str]]:
        """One file's rows, whatever its columns."""
        return [row for rows in self._read(archives.read_table, path) for row in rows]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: object, traceback: TracebackType | None) -> None:
        self._progress.clear()
        if kind is KeyboardInterrupt:
            note(f"Interrupted. {self.account}")
        if kind is not None:
            return
        if self.account.read or (self._files and not self._unread_files):
            note(self.account)
        if self._unread_files or self.account.rejected:
            raise click.exceptions.Exit(EXIT_UNREAD_FILE if self._unread_files else EXIT_BAD_ROWS)

    def _read(
        self, reader: Callable[[Any, ReadOptions, str], Iterator[Batch[Item]]], path: Path
    ) -> Iterator[list[Item]]:
        source, name = (sys.stdin.buffer, "standard input") if str(path) == "-" else (path, str(path))
        read_before = self.account.read
        for batch in reader(source, self._options, name):
            self._report(batch)
            self.account.add(batch)
            if batch.posts:
                if on_terminal():
                    self._progress.clear()
                yield batch.posts
            self._progress.show(name, self.account.read, batch.progress)
        self._progress.clear()
        if self.account.read == read_before:
            note(f"There are no posts in {name}.")

    def _report(self, batch: Batch[Any]) -> None:
        room = MAX_PROBLEMS_SHOWN - self.account.rejected.total()
        if batch.problems and room >= 0:
            self._progress.clear()
            for problem in batch.problems[:room]:
                note(problem)
            if len(batch.problems) > room:
                note(f"Problems after the first {MAX_PROBLEMS_SHOWN:,} are only counted.")


class _Progress:
    """One line on standard error: redrawn on a terminal, and written now and then in a log."""

    def __init__(self) -> None:
        self._redraws = sys.stderr.isatty()
        self._interval = _SECONDS_BETWEEN_REDRAWS if self._redraws else _SECONDS_BETWEEN_LOG_LINES
        self._started = self._shown = time.monotonic()
        self._drawn = False

    def show(self, name: str, rows: int, share: float | None) -> None:
        now = time.monotonic()
        if now - self._shown < self._interval:
            return
        self._shown = now
        done = "" if share is None else f" {share:.0%},"
        line = f"{Path(name).name[:36]}:{done} {rows:,} read, {rows / (now - self._started):,.0f} a second"
        self.clear()
        print(printable(line), end="" if self._redraws else "\n", file=sys.stderr, flush=True)
        self._drawn = self._redraws

    def clear(self) -> None:
        if self._drawn:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
            self._drawn = False
