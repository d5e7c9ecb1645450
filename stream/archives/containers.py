"""Tells a file's container from its first bytes and its name, and reads it into blocks."""

import contextlib
import io
import itertools
import re
from collections.abc import Callable, Iterator
from pathlib import PurePath
from typing import IO

from lexicons.errors import GhotonaError
from stream.archives import delimited, documents, sources
from stream.archives.blocks import Block
from stream.archives.options import Container, ReadOptions
from stream.posts import parse_json
from stream.refusals import Refused, too_deep

_BY_ENDING: dict[str, Container] = {".csv": "csv", ".tsv": "csv", ".tab": "csv", ".json": "json"}
_BY_ENDING |= {".jsonl": "jsonl", ".ndjson": "jsonl"}
_XLSX, _XLS, _PARQUET = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1"
_STARTS_AS_JSON = re.compile(rb'\s*(?:\{\s*(?:["}]|\Z)|\[\s*(?:[{\[]|\]\s*\Z|"[^\n]*"\s*[,\]]|\Z))')
_A_LINE_IS_AN_OBJECT = re.compile(rb'^\{ *"[^\n]*\} *$', re.MULTILINE)


def read_blocks(
    stream: IO[bytes], name: str, options: ReadOptions, is_plain: Callable[[Block], bool]
) -> Iterator[Block]:
    incoming = sources.Incoming(stream)
    chunks = incoming.chunks()
    head = next(chunks, b"")
    chunks = itertools.chain([head], chunks)
    if head.startswith((_XLSX, _XLS, _PARQUET)):
        yield from _binary_blocks(head, _seekable(stream, head, chunks), options)
        return
    try:
        for block in _text_blocks(sources.as_utf8(chunks), name, options, is_plain):
            block.progress = incoming.progress if block.unit == "line" else None
            yield block
    except RecursionError:
        raise too_deep() from None


def _seekable(stream: IO[bytes], head: bytes, chunks: Iterator[bytes]) -> IO[bytes]:
    """The file itself, unless it is a pipe or gzipped."""
    if stream.seekable():
        position = stream.tell()
        stream.seek(0)
        if head.startswith(stream.read(4)):
            stream.seek(0)
            return stream
        stream.seek(position)
    return io.BytesIO(sources.whole(chunks))


def _binary_blocks(head: bytes, file: IO[bytes], options: ReadOptions) -> Iterator[Block]:
    if head.startswith(_PARQUET):
        from stream.archives.parquet import parquet_blocks

        kind, blocks = "Parquet", parquet_blocks(file)
    else:
        from stream.archives.workbooks import sheet_blocks, xls_sheets, xlsx_sheets

        sheets = xlsx_sheets(file) if head.startswith(_XLSX) else xls_sheets(file)
        kind, blocks = "Excel", sheet_blocks(sheets, options.columns)
    try:
        yield from blocks
    except GhotonaError:
        raise
    except Exception as error:  # on a damaged file, these libraries raise whatever their parsers trip on
        fault = type(error).__name__
        raise GhotonaError(f"The {kind} file is damaged or has a password ({fault}). Save it again.") from None


def _text_blocks(
    chunks: Iterator[bytes], name: str, options: ReadOptions, is_plain: Callable[[Block], bool]
) -> Iterator[Block]:
    head = b""
    for chunk in chunks:  # as far as one whole line, and no further: the writer may be waiting for its answer
        head += chunk
        if b"\n" in head.lstrip() or len(head) >= sources.CHUNK_BYTES:
            break
    chunks = itertools.chain([head], chunks)
    container = options.input_format
    if container == "auto":
        container = _container(head, name)
    if container == "json" and _is_document(head):
        return documents.document_blocks(sources.whole(chunks), options)
    runs = sources.whole_lines(chunks)
    if container in ("json", "jsonl"):
        return documents.line_blocks(runs, is_plain, options)
    if container != "text":
        header = delimited.sniff_header(head, options.columns)
        if container == "csv" or options.text_column or delimited.is_table(header, options.columns):
            return delimited.table_blocks(runs, header)
    return delimited.text_blocks(runs)


def _container(head: bytes, name: str) -> Container:
    """`auto` is left for what may be a table or plain text."""
    container = _BY_ENDING.get(PurePath(name.lower().removesuffix(".gz")).suffix, "auto")
    if container == "jsonl":
        first = head.lstrip().partition(b"\n")[0].strip()
        return "json" if first in (b"[", b"{") or first.startswith(b"[{") else "jsonl"
    if _STARTS_AS_JSON.match(head):
        return "json"
    if container == "auto" and not name.lower().endswith(".txt") and _A_LINE_IS_AN_OBJECT.search(head, 0, 10_000):
        return "jsonl"  # whose first line is broken
    if container == "auto" and head.count(b"\0", 0, 1_000) > 2:
        raise GhotonaError("It is not text, Excel or Parquet. Unpack it, or save it as CSV in UTF-8.")
    return container


def _is_document(head: bytes) -> bool:
    """Whether JSON has to be read whole, rather than by the line."""
    first, line_feed, rest = head.strip().partition(b"\n")
    if first.strip() == b"{" or first.rstrip().endswith(b"["):
        return True
    if not line_feed:
        return first.startswith(b"[") or (len(head) >= sources.CHUNK_BYTES and not head.endswith(b"\n"))
    with contextlib.suppress(Refused):
        parse_json(first)
        return False
    return first.startswith(b"[") or not _A_LINE_IS_AN_OBJECT.search(rest)
