"""The one shape that every container is read into: a block of rows under named columns."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from detectors.records import Post
from stream.refusals import Refused

BLOCK_ROWS = 2_000


@dataclass
class Block:
    """`lines` has each row's place in the file, counted in `unit`, and `cells(name)` has a column's values."""

    columns: Sequence[str] = ()
    lines: Sequence[int] = ()
    cells: Callable[[str], list[Any]] = lambda _name: []
    unit: str = "line"
    refusals: list[tuple[int, Refused]] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)
    # JSON has no header: a column that these rows lack may still come.
    open_ended: bool = False
    # Posts that needed no mapping, in place of rows.
    posts: list[Post] | None = None
    # Set where the bytes read so far say nothing of it.
    progress: float | None = None
    # Some faults, and some advice, belong to one kind of file.
    origin: Literal["delimited", "sheet"] | None = None


def table_block(header: Sequence[str], rows: list[Sequence[Any]], lines: list[int], unit: str = "line") -> Block:
    """Each row is at least as wide as the header."""

    def cells(name: str) -> list[Any]:
        index = header.index(name)
        return [row[index] for row in rows]

    return Block(header, lines, cells, unit)


def cell_text(cell: object) -> str:
    """A cell as a spreadsheet would show it."""
    if cell is None or cell != cell:
        return ""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
