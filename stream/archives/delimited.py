"""CSV and its kin, and plain text with one post a line."""

import contextlib
import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from lexicons.errors import GhotonaError
from stream.archives.blocks import Block, table_block
from stream.archives.columns import MAX_TITLE_ROWS, SURE_TEXT, find_header, header_names, header_score, plain
from stream.refusals import MAX_RECORD_BYTES, Refused, bad_bytes, too_large

_SEPARATORS = ",\t;|"
# The separator of a table with one column, in which a comma is only a comma.
_NO_SEPARATOR = "\x1f"
_BAD_BYTE = re.compile("[\udc80-\udcff]")
_LOST_WORD = re.compile(r"(?<![\w?])\?{2,}")
_BENGALI = re.compile("[ঀ-৿]")
_CODE_FENCE = re.compile(r"```\w*\s*")
_MAX_HEADER_CHARACTERS = 50_000
# Each stray quote makes us read the lines after it again. This keeps that in proportion to the file.
_REREADS_PER_LINE = 200

csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_BYTES))


class Header(NamedTuple):
    line: int
    names: list[str]
    separator: str
    spaced: bool


def sniff_header(head: bytes, chosen: Sequence[str]) -> Header:
    """The separator and the header: the right separator is the one that shows known names and even rows."""
    text = head.decode(errors="surrogateescape")
    blank = text.count("\n", 0, len(text) - len(text.lstrip()))
    lines = [
        line[:_MAX_HEADER_CHARACTERS] for line in text.split("\n", blank + MAX_TITLE_ROWS)[blank:][:MAX_TITLE_ROWS]
    ]
    lines = ["" if line.lower().startswith("sep=") or _CODE_FENCE.fullmatch(line) else line for line in lines]
    headers = []
    for separator in _SEPARATORS:
        rows = [next(csv.reader([line], delimiter=separator, skipinitialspace=True), []) for line in lines]
        index = find_header(rows, chosen)
        names, line = header_names(rows[index]), lines[index]
        spaced = line.count(f"{separator} ") >= len(names) - 1 > 0
        header = Header(blank + index + 1, names, separator if len(names) > 1 else _NO_SEPARATOR, spaced)
        score = header_score(names, chosen)
        fitting_rows = sum(len(row) == len(names) > 1 for row in rows[index:])
        headers.append(((score, score[0] > 0 and not spaced, fitting_rows, len(names)), header))
    return max(headers)[1]


def is_table(header: Header, chosen: Sequence[str]) -> bool:
    """Whether a file that might be plain text is surely a table. "post, share korun" is not a header."""
    count, has_text = header_score(header.names, chosen)
    if len(header.names) == 1:
        return header.line == 1 and plain(header.names[0]) in (*SURE_TEXT, *map(plain, chosen))
    return count > 1 or (count == 1 and not header.spaced and (has_text or header.line == 1))


def text_blocks(runs: Iterable[bytes | None]) -> Iterator[Block]:
    first = 1
    for run in runs:
        if run is None:
            yield Block(refusals=[(first, too_large("line"))])
            first += 1
            continue
        text, damaged = _decode(run)
        lines = text.split("\n")
        numbers = [number for number, line in enumerate(lines, first) if line and not line.isspace()]
        yield _block(["text"], [[lines[number - first]] for number in numbers], numbers, damaged, [])
        first += len(lines)


def table_blocks(runs: Iterable[bytes | None], header: Header) -> Iterator[Block]:
    parser = _Parser(header)
    for run in runs:
        if run is None:
            yield parser.parse(last=True)
            yield Block(refusals=[(parser.first, too_large("line"))])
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
        self._damaged = False
        self._rereads = 0

    def add(self, run: bytes) -> bool:
        text, damaged = _decode(run)
        self._damaged = damaged or (self._damaged and bool(self._lines))
        self._lines += [line + "\n" for line in text.split("\n")]
        above = min(max(self._header.line + 1 - self.first, 0), len(self._lines))
        del self._lines[:above]
        self.first += above
        return bool(self._lines)

    def parse(self, last: bool) -> Block:
        lines, width = self._lines, len(self._header.names)
        rows: list[Sequence[Any]] = []
        numbers: list[int] = []
        refusals: list[tuple[int, Refused]] = []

        def take_odd(row: list[str], line: str, number: int) -> None:
            if not "".join(row).strip() or _CODE_FENCE.fullmatch(line):
                return
            if "".join(row[width:]).strip():
                message = f"The row has {len(row)} fields and the header {width}. Check its quotes and separators."
                refusals.append((number, Refused("bad_row", message)))
            else:
                rows.append(row + [""] * (width - len(row)))
                numbers.append(number)

        done = 0
        while done < len(lines):
            start = done
            reader = csv.reader(map(lines.__getitem__, range(start, len(lines))), strict=True, **self._dialect)
            try:
                for row in reader:
                    if start + reader.line_num > done + 1 and self._are_rows(lines[done : start + reader.line_num]):
                        raise csv.Error
                    if len(row) == width and row[0].strip(" `"):
                        rows.append(row)
                        numbers.append(self.first + done)
                    else:
                        take_odd(row, lines[done], self.first + done)
                    done = start + reader.line_num
            except csv.Error as error:
                unclosed = "end of data" in str(error) or "field limit" in str(error)
                if unclosed and not last and sum(map(len, lines[done:])) <= MAX_RECORD_BYTES:
                    break
                self._count_rereads(start + reader.line_num - done, done)
                if row := self._loosely(lines[done], unclosed):
                    take_odd(row, lines[done], self.first + done)
                else:
                    message = 'A quote is not closed, or not doubled. Inside a quoted field, write " as "".'
                    refusals.append((self.first + done, Refused("bad_row", message)))
                done += 1
        self._lines = lines[done:]
        self.first += done
        return _block(self._header.names, rows, numbers, self._damaged, refusals)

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


def lost_its_bengali(text: str) -> bool:
    """Whether a text is mostly words of `?`, which Excel's plain CSV writes for Bengali. An emoji becomes only `??`."""
    if "???" not in text or _BENGALI.search(text):
        return False
    words = _LOST_WORD.findall(text)
    return len(words) > 1 and 2 * sum(map(len, words)) > sum(map(len, text.split()))


def _decode(run: bytes) -> tuple[str, bool]:
    """The text, and whether it holds bytes that are not UTF-8."""
    try:
        return run.decode(), False
    except UnicodeDecodeError:
        return run.decode(errors="surrogateescape"), True


def _block(
    names: list[str], rows: list[Sequence[Any]], numbers: list[int], damaged: bool, refusals: list[tuple[int, Refused]]
) -> Block:
    if damaged:
        bad = {number for row, number in zip(rows, numbers, strict=True) if _BAD_BYTE.search("".join(row))}
        refusals += [(number, bad_bytes()) for number in bad]
        rows = [row for row, number in zip(rows, numbers, strict=True) if number not in bad]
        numbers = [number for number in numbers if number not in bad]
    block = table_block(names, rows, numbers)
    block.refusals, block.origin = refusals, "delimited"
    return block
