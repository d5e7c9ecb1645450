"""CSV and its kin, and plain text with one post a line."""

import contextlib
import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from lexicons.errors import GhotonaError
from stream.archives.blocks import Block, header_names, table_block
from stream.archives.columns import MAX_TITLE_ROWS, SURE_TEXT, find_header, header_score, plain
from stream.archives.sources import Run
from stream.refusals import MAX_RECORD_BYTES, Refused, too_large

_SEPARATORS = ",\t;|"
# The separator of a table with one column, in which a comma is only a comma.
_NO_SEPARATOR = "\x1f"
# Bytes that are not UTF-8 become these characters, so that they spoil only their own row.
_KEEP_BAD_BYTES, _BAD_BYTE = "surrogateescape", re.compile("[\udc80-\udcff]")
_LOST_WORD = re.compile(r"(?<![\w?])\?{2,}")
_BENGALI = re.compile("[ঀ-৿]")
_MAX_HEADER_CHARACTERS = 50_000
# After an open quote, the lines are held in case it closes.
_MAX_QUOTED_CHARACTERS = 4_000_000
# Each stray quote makes us read the lines after it again. This keeps that in proportion to the file.
_REREADS_PER_LINE = 200

csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_BYTES))


class Header(NamedTuple):
    line: int
    names: list[str]
    separator: str
    spaced: bool  # each separator has a space after it
    even: bool  # most lines are as wide as it is


def sniff_header(head: bytes, chosen: Sequence[str]) -> Header:
    """The separator and the header: the right separator is the one that shows known names and even rows."""
    text = head.decode(errors=_KEEP_BAD_BYTES)
    blank = text.count("\n", 0, len(text) - len(text.lstrip()))
    lines = [
        line[:_MAX_HEADER_CHARACTERS] for line in text.split("\n", blank + MAX_TITLE_ROWS)[blank:][:MAX_TITLE_ROWS]
    ]
    lines = ["" if line.lower().startswith("sep=") else line for line in lines]
    headers = []
    for separator in _SEPARATORS:
        rows = [next(csv.reader([line], delimiter=separator, skipinitialspace=True), []) for line in lines]
        index = find_header(rows, chosen)
        names, line = header_names(rows[index]), lines[index]
        spaced = line.count(f"{separator} ") >= len(names) - 1 > 0
        fitting_rows = sum(len(row) == len(names) > 1 for row in rows[index:])
        even = fitting_rows > max(1, 0.7 * sum(map(bool, rows)))
        header = Header(blank + index + 1, names, separator if len(names) > 1 else _NO_SEPARATOR, spaced, even)
        score = header_score(names, chosen)
        headers.append(((score, score[0] > 0 and not spaced, fitting_rows, len(names)), header))
    return max(headers)[1]


def is_table(header: Header, chosen: Sequence[str]) -> bool:
    """Whether a file that might be plain text is surely a table. "post, share korun" is not a header."""
    count, has_text = header_score(header.names, chosen)
    if len(header.names) == 1:
        return header.line == 1 and plain(header.names[0]) in (*SURE_TEXT, *map(plain, chosen))
    tabbed = header.separator == "\t"
    if count == 1 and not header.spaced:
        return header.line == 1 or header.even or (has_text and tabbed)
    return count > 1 or (header.even and (tabbed or not (header.spaced or " " in "".join(header.names))))


def text_blocks(runs: Iterable[Run]) -> Iterator[Block]:
    for first, run in runs:
        if run is None:
            yield Block(refusals=[(first, too_large("line"))])
            continue
        lines = run.decode(errors=_KEEP_BAD_BYTES).split("\n")
        numbers = [number for number, line in enumerate(lines, first) if line and not line.isspace()]
        yield table_block(["text"], [[lines[number - first]] for number in numbers], numbers, "delimited")


def table_blocks(runs: Iterable[Run], header: Header) -> Iterator[Block]:
    parser = _Parser(header)
    for first, run in runs:
        if run is None:
            yield parser.parse(last=True)
            yield Block(refusals=[(first, too_large("line"))])
            parser.first += 1
        elif parser.add(run):
            yield parser.parse(last=False)
    yield parser.parse(last=True)


class _Parser:
    """Holds the lines that are not yet rows. A stray quote spoils its own line, not those that it would swallow."""

    def __init__(self, header: Header) -> None:
        self.first = 1
        self._header = header
        self._dialect: dict[str, Any] = {"delimiter": header.separator, "skipinitialspace": header.spaced}
        self._lines: list[str] = []
        self._rereads = 0

    def add(self, run: bytes) -> bool:
        self._lines += [line + "\n" for line in run.decode(errors=_KEEP_BAD_BYTES).split("\n")]
        above = min(max(self._header.line + 1 - self.first, 0), len(self._lines))
        del self._lines[:above]
        self.first += above
        return bool(self._lines)

    def parse(self, last: bool) -> Block:
        lines, width = self._lines, len(self._header.names)
        rows: list[list[str]] = []
        numbers: list[int] = []
        refusals: list[tuple[int, Refused]] = []

        def take_odd(row: list[str], number: int) -> None:
            if not "".join(row).strip():
                return
            if "".join(row[width:]).strip():
                message = f"The row has {len(row)} fields and the header {width}. Check its quotes and separators."
                refusals.append((number, Refused("bad_row", message)))
            else:
                rows.append(row)
                numbers.append(number)

        done = 0
        while done < len(lines):
            start = done
            reader = csv.reader(map(lines.__getitem__, range(start, len(lines))), strict=True, **self._dialect)
            try:
                for row in reader:
                    if start + reader.line_num > done + 1 and self._are_rows(lines[done : start + reader.line_num]):
                        raise csv.Error
                    if len(row) == width and row[0].strip():
                        rows.append(row)
                        numbers.append(self.first + done)
                    else:
                        take_odd(row, self.first + done)
                    done = start + reader.line_num
            except csv.Error as error:
                unclosed = "end of data" in str(error) or "field limit" in str(error)
                if unclosed and not last and sum(map(len, lines[done:])) <= _MAX_QUOTED_CHARACTERS:
                    break
                self._count_rereads(start + reader.line_num - done, done)
                if row := self._loosely(lines[done], unclosed):
                    take_odd(row, self.first + done)
                else:
                    message = 'A quote is not closed, or not doubled. Inside a quoted field, write " as "".'
                    refusals.append((self.first + done, Refused("bad_row", message)))
                done += 1
        self._lines = lines[done:]
        self.first += done
        return replace(table_block(self._header.names, rows, numbers, "delimited"), refusals=refusals)

    def _loosely(self, line: str, unclosed: bool) -> list[str]:
        """A line that is not strict CSV, if it makes a whole row with backslash escapes or with no quoting."""
        width, separator = len(self._header.names), self._header.separator
        with contextlib.suppress(csv.Error):
            if len(row := next(csv.reader([line], strict=True, escapechar="\\", **self._dialect))) == width:
                return row
        if unclosed and separator not in ("\t", _NO_SEPARATOR):  # where fields are quoted, this row was cut short
            return []
        return row if len(row := line[:-1].split(separator)) == width else []

    def _are_rows(self, lines: list[str]) -> bool:
        """Whether lines that two quotes would join are each a whole row of a tab-separated file without quoting."""
        tabs = len(self._header.names) - 1
        return self._header.separator == "\t" and all(line.count("\t") == tabs for line in lines if line != "\n")

    def _count_rereads(self, count: int, done: int) -> None:
        self._rereads += count
        if self._rereads > _REREADS_PER_LINE * (self.first + len(self._lines)):
            raise GhotonaError(f"The quotes from line {self.first + done} on do not pair up. Save it again as CSV.")


def has_bad_bytes(text: str) -> bool:
    return bool(_BAD_BYTE.search(text))


def lost_its_bengali(text: str) -> bool:
    """Whether a text is mostly words of `?`, which Excel's plain CSV writes for Bengali. An emoji becomes only `??`."""
    if "???" not in text or _BENGALI.search(text):
        return False
    words = _LOST_WORD.findall(text)
    return len(words) > 1 and 2 * sum(map(len, words)) > sum(map(len, text.split()))
