"""The one shape that every container is read into: a block of rows under named columns."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from detectors.records import Post
from stream.refusals import Refused

BLOCK_ROWS = 2_000
Origin = Literal["delimited", "sheet", "json"]


@dataclass
class Block:
    """`lines` has each row's place in the file, counted in `unit`, and `cells(name)` has a column's values."""

    columns: Sequence[str] = ()
    lines: Sequence[int] = ()
    cells: Callable[[str], list[Any]] = lambda _name: []
    unit: str = "line"
    refusals: list[tuple[int, Refused]] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)
    # Posts that needed no mapping, in place of rows.
    posts: list[Post] | None = None
    # Set where the bytes read so far say nothing of it.
    progress: float | None = None
    # Some faults, and some advice, belong to one kind of file.
    origin: Origin | None = None

    @property
    def open_ended(self) -> bool:
        """JSON has no header: a column that these rows lack may still come."""
        return self.origin == "json"


def table_block(
    header: list[str], rows: Sequence[Sequence[Any]], lines: list[int], origin: Origin, unit: str = "line"
) -> Block:
    """A row may be shorter than the header. Where files were joined, the header comes again among the rows."""
    again = {
        line for line, row in zip(lines, rows, strict=True) if row[-1] == header[-1] and header_names(row) == header
    }
    skipped: Counter[str] = Counter()
    if again and len(header) > 1:
        rows = [row for line, row in zip(lines, rows, strict=True) if line not in again]
        lines = [line for line in lines if line not in again]
        skipped["repeated_headers"] = len(again)

    def cells(name: str) -> list[Any]:
        index = header.index(name)
        return [row[index] if index < len(row) else None for row in rows]

    return Block(header, lines, cells, unit, skipped=skipped, origin=origin)


def header_names(row: Iterable[Any]) -> list[str]:
    return [cell_text(cell).lstrip("\ufeff").strip().encode(errors="replace").decode() for cell in row]


def cell_text(cell: object) -> str:
    """A cell as a spreadsheet would show it."""
    if cell is None or cell != cell:
        return ""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
