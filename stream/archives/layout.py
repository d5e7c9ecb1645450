"""Which columns of a file hold a post's text, id, time and link, and reading a block through them."""

import datetime as dt
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import Any

from stream.archives.blocks import Block, cell_text
from stream.archives.clocks import clock_of, with_clock
from stream.archives.columns import IN_UTC, UnclearColumn, find_column, need_column, plain
from stream.archives.exports import ANY_TABLE, EXPORTS
from stream.archives.options import ReadOptions


class Layout:
    """`unclear` is the error to give if no column can be taken for the text."""

    def __init__(self, block: Block, options: ReadOptions, without: str | None = None) -> None:
        self.columns = block.columns
        self._open_ended = block.open_ended
        self._names = {plain(name): name for name in reversed(block.columns) if plain(name) != without}
        self.export = export = next((known for known in EXPORTS if all(map(self.match, known.marks))), ANY_TABLE)
        self.unclear: UnclearColumn | None = None
        self._own_id = not options.id_column
        self.id = self._find("id", options.id_column, export.id)
        self.time = self._find("time", options.time_column, export.time)
        self._clock = self._clock_beside(plain(self.time[0])) if self.time else None
        in_utc = any(map(IN_UTC.search, [*self.time, self._clock or ""]))
        self.zone = options.timezone or (dt.UTC if in_utc else export.zone)
        self.url = self._find("url", options.url_column, export.url)
        self.text: list[str] = []
        try:
            self.text = self._find("text", options.text_column, export.text)
            if not self.text and not (block.open_ended and export.text):
                need_column(self.columns, "text", options.text_column)
        except UnclearColumn as error:
            self.unclear = UnclearColumn(error.fault, "text", self.columns, block.origin)

    def match(self, pattern: str) -> str | None:
        """Of several matches the last by name, which in a wide Facepager file is the row's own level."""
        pattern = plain(pattern)
        if "*" not in pattern and "?" not in pattern:
            return self._names.get(pattern)
        return max((name for key, name in self._names.items() if fnmatchcase(key, pattern)), default=None)

    def are_posts(self, block: Block) -> list[bool]:
        keep = [True] * len(block.lines)
        for pattern, values in self.export.posts_have.items():
            if name := self.match(pattern):
                cells = zip(keep, block.cells(name), strict=True)
                keep = [kept and cell_text(cell).strip().lower() in values for kept, cell in cells]
        return keep

    def texts(self, block: Block) -> list[Any]:
        texts = _first_filled(block, self.text)
        if not block.open_ended:  # a short row has no text, and a spreadsheet turns a post such as "100" into a number
            texts = [text if type(text) is str else cell_text(text) for text in texts]
        return list(map(self.export.clean_text, texts)) if self.export.clean_text else texts

    def ids(self, block: Block) -> list[Any]:
        if len(self.id) > 1:
            rows = zip(*map(block.cells, self.id), strict=True)
            return [None if None in parts else "_".join(map(cell_text, parts)) for parts in rows]
        ids = _first_filled(block, self.id)
        return list(map(self.export.clean_id, ids)) if self.export.clean_id and self._own_id else ids

    def times(self, block: Block) -> list[Any]:
        """A date is joined to the time of day in another column. Where that cannot be read, the cell is a `Refused`."""
        times = _first_filled(block, self.time)
        if self._clock:
            return list(map(with_clock, times, block.cells(self._clock)))
        if self.time and "time" in (name := plain(self.time[0])):
            dates = self._names.get(name.replace("time", "date")) or self.match("date")
            if dates and any(map(clock_of, times)):
                return list(map(with_clock, block.cells(dates), times))
        return times

    def urls(self, block: Block) -> list[Any]:
        return _first_filled(block, self.url)

    def _clock_beside(self, name: str) -> str | None:
        """The column of times of day that goes with a column of dates."""
        if not ("date" in name or name.endswith("on") or name == "তারিখ"):
            return None
        twin = plain(name.replace("date", "time").replace("তারিখ", "সময়"))
        return (twin != name and self._names.get(twin)) or self.match("time")

    def _find(self, role: str, chosen: str | None, patterns: Sequence[str]) -> list[str]:
        if chosen == "none" and role != "text":
            return []
        if chosen:
            if self._open_ended and plain(chosen) not in self._names and role == "text":
                return []
            return [need_column(self.columns, role, chosen)]
        found = [name for name in map(self.match, patterns) if name]
        if not found and not (patterns and self._open_ended):
            usual = find_column(list(reversed(self._names.values())), role)
            return [usual] if usual else []
        return found


def _first_filled(block: Block, names: Sequence[str]) -> list[Any]:
    cells = block.cells(names[0]) if names else [None] * len(block.lines)
    for name in names[1:]:
        cells = [cell or other for cell, other in zip(cells, block.cells(name), strict=True)]
    return cells
