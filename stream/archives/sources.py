"""A file or a pipe as chunks of bytes: unpacked, within limits, and without waiting for a slow writer."""

import codecs
import contextlib
import io
import itertools
import os
import select
import time
from collections.abc import Iterable, Iterator
from typing import IO, NamedTuple

from lexicons.errors import GhotonaError
from stream.refusals import MAX_RECORD_BYTES, MIB

# About 2,000 short posts, the batch that the detector is quickest on.
CHUNK_BYTES = MIB // 2
# However short a post is, it and its alert take a kilobyte.
_MOST_LINES = 20_000
# What has to be held whole: a JSON document, an unpacked workbook, a Parquet row group.
MAX_WHOLE_BYTES = 1024 * MIB
# Real posts shrink to a quarter, and one post repeated to a four-hundredth. Only a bomb shrinks more.
MAX_UNPACKING_RATIO = 500
_FREELY_UNPACKED_BYTES = 4 * MIB
_FREELY_REPEATED_BYTES = 256 * MIB
_SECONDS_TO_FILL_A_CHUNK = 0.05
_GZIP = b"\x1f\x8b"
_GZIP_WINDOW = 31  # how zlib is told to expect a gzip header
_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


class Run(NamedTuple):
    """Whole lines from number `first` on, without the last line feed. One line over the limit has no `data`."""

    first: int
    data: bytes | None


class Incoming:
    """Counts what is read, and gathers a pipe's small pieces for as long as they come quickly."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self._read = getattr(stream, "read1", stream.read)
        self._waits = not stream.seekable() and isinstance(stream, io.BufferedReader) and os.name == "posix"
        self._count = 0
        self._size = None
        if stream.seekable():
            start = stream.tell()
            self._size = stream.seek(0, io.SEEK_END) - start
            stream.seek(start)

    @property
    def progress(self) -> float | None:
        return min(self._count / self._size, 1) if self._size else None

    def chunks(self) -> Iterator[bytes]:
        head = self._next()
        chunks = itertools.chain([head], iter(self._next, b""))
        return _gunzipped(chunks) if head.startswith(_GZIP) else chunks

    def _next(self) -> bytes:
        chunk, deadline = b"", None
        while len(chunk) < CHUNK_BYTES and (piece := self._read(CHUNK_BYTES - len(chunk))):
            chunk += piece
            deadline = deadline or time.monotonic() + _SECONDS_TO_FILL_A_CHUNK
            left = deadline - time.monotonic()
            if self._waits and (left <= 0 or not select.select([self._stream], [], [], left)[0]):
                break
        self._count += len(chunk)
        return chunk


def _gunzipped(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Unlike a gzip file object, this knows how many bytes each chunk came from, and never waits for more."""
    from isal import isal_zlib

    member, packed, unpacked = None, 0, 0
    with contextlib.suppress(isal_zlib.error):  # type: ignore[arg-type]
        for rest in chunks:
            packed += len(rest)
            chunk = b""
            while (rest := rest if member else rest.lstrip(b"\0")) or (member and len(chunk) == CHUNK_BYTES):
                member = member or isal_zlib.decompressobj(_GZIP_WINDOW)
                chunk = member.decompress(rest, CHUNK_BYTES)
                rest, member = (member.unused_data, None) if member.eof else (member.unconsumed_tail, member)
                unpacked += len(chunk)
                check_unpacking(unpacked, packed - len(rest))
                if chunk:
                    yield chunk
        if member is None:
            return
    raise GhotonaError("The gzip file is damaged or cut short. Copy or download it again.")


def check_unpacking(unpacked: int, packed: int) -> None:
    if unpacked > max(_FREELY_UNPACKED_BYTES, packed * MAX_UNPACKING_RATIO):
        raise GhotonaError(
            f"It unpacks to over {MAX_UNPACKING_RATIO} times its size, the limit. If it is genuine, unpack it first."
        )


def check_repetition(cells: int, packed: int) -> None:
    """Excel and Parquet store a repeated text once, so their cells can hold far more than the unpacked file."""
    if cells > max(_FREELY_REPEATED_BYTES, packed * MAX_UNPACKING_RATIO):
        raise GhotonaError(f"Its cells hold over {MAX_UNPACKING_RATIO} times its size, the limit. Save it as CSV.")


def check_whole(size: int) -> None:
    if size > MAX_WHOLE_BYTES:
        raise GhotonaError("This format is read whole, and the limit is 1 GiB. Split it, or use CSV or JSON Lines.")


def whole(chunks: Iterable[bytes]) -> bytearray:
    data = bytearray()
    for chunk in chunks:
        check_whole(len(data) + len(chunk))
        data += chunk
    return data


def as_utf8(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Text with no byte-order mark, and with every line ending in a line feed."""
    chunks = itertools.chain([head := next(chunks, b"")], chunks)
    if head.startswith(_UTF16_MARKS):  # Excel's "Unicode Text"
        chunks = map(str.encode, codecs.iterdecode(chunks, "utf-16", "replace"))
    prefix = codecs.BOM_UTF8
    for chunk in chunks:
        chunk = chunk.removeprefix(prefix)
        prefix = b"\n" if chunk.endswith(b"\r") else b""
        yield chunk.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in chunk else chunk


def whole_lines(chunks: Iterable[bytes]) -> Iterator[Run]:
    held: list[bytes] = []
    size, line = 0, 1
    for chunk, line_feeds in _counted(chunks):
        if not line_feeds:
            size += len(chunk)
            held = [*held, chunk] if size <= MAX_RECORD_BYTES else []
            continue
        first_end, end = chunk.find(b"\n"), chunk.rfind(b"\n")
        if size + first_end <= MAX_RECORD_BYTES:
            yield Run(line, b"".join([*held, memoryview(chunk)[:end]]))
        else:
            yield Run(line, None)
            if first_end < end:
                yield Run(line + 1, chunk[first_end + 1 : end])
        held, size, line = [chunk[end + 1 :]], len(chunk) - end - 1, line + line_feeds
    if size:
        yield Run(line, b"".join(held) if size <= MAX_RECORD_BYTES else None)


def _counted(chunks: Iterable[bytes]) -> Iterator[tuple[bytes, int]]:
    """Each chunk with its number of line feeds, halved until they are few enough."""
    for chunk in chunks:
        if (line_feeds := chunk.count(b"\n")) <= _MOST_LINES:
            yield chunk, line_feeds
        else:
            yield from _counted([chunk[: len(chunk) // 2], chunk[len(chunk) // 2 :]])
