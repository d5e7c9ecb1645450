"""Results on standard output: JSON Lines for a program, a table for a person."""

import re
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

import msgspec

from lexicons.errors import GhotonaError

if TYPE_CHECKING:
    from rich.table import Table

_ENCODER = msgspec.json.Encoder()
# Control codes, and the marks that reverse the direction of what follows them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def on_terminal() -> bool:
    return sys.stdout.isatty()


def printable(value: object) -> str:
    """Any value as one line that cannot steer a terminal."""
    if value is None:
        return ""
    if isinstance(value, float):
        return f"{value:.3f}"
    if isinstance(value, list | tuple):
        return ", ".join(map(printable, value))
    return _UNPRINTABLE.sub(lambda match: " " if match[0].isspace() else "\ufffd", str(value))


def write_json_lines(records: Iterable[Any]) -> None:
    """Flushed at once. On a closed pipe click ends the command quietly."""
    unwritten = memoryview(_ENCODER.encode_lines(records))
    try:
        while unwritten:  # under PYTHONUNBUFFERED a write may take only a part
            unwritten = unwritten[sys.stdout.buffer.write(unwritten) :]
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise GhotonaError(f"The results cannot be written: {error.strerror}. Send them elsewhere.") from None


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]], title: str | None = None) -> None:
    """Cells are shown as plain text, never as markup or escape codes."""
    from rich.console import Console

    Console().print(make_table(columns, rows, title))


def make_table(columns: Sequence[str], rows: Iterable[Sequence[object]], title: str | None = None) -> "Table":
    from rich import box
    from rich.table import Column, Table
    from rich.text import Text

    table = Table(
        *(Column(Text(printable(name)), overflow="fold") for name in columns),
        title=title and Text(printable(title), "bold"),
        title_justify="left",
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
    )
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    return table


def write_records(
    records: Sequence[Any], columns: Sequence[str], row: Callable[[Any], Sequence[object]] | None = None
) -> None:
    """Whole records as JSON Lines, or on a terminal a table of their attributes named in `columns`, or of `row`."""
    if not on_terminal():
        write_json_lines(records)
    elif records:
        print_table(columns, map(row or (lambda record: [getattr(record, name) for name in columns]), records))


def note(message: object) -> None:
    """A line on standard error."""
    print(printable(str(message)), file=sys.stderr, flush=True)
