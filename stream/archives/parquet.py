"""Parquet files, a block of rows at a time."""

import io
from collections.abc import Iterator
from functools import partial
from typing import IO, Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from lexicons.errors import GhotonaError
from stream.archives.blocks import BLOCK_ROWS, Block
from stream.archives.sources import CHUNK_BYTES, check_repetition, check_whole
from stream.refusals import MIB

_BLOCK_BYTES = 16 * MIB


def parquet_blocks(file: IO[bytes]) -> Iterator[Block]:
    packed, cells, done = file.seek(0, io.SEEK_END), 0, 0
    source = pq.ParquetFile(file, buffer_size=CHUNK_BYTES, pre_buffer=False)
    for group in range(source.num_row_groups):
        check_whole(source.metadata.row_group(group).total_byte_size)
    for table in _tables(file, source):
        check_repetition(cells := cells + table.nbytes, packed)
        lines = range(done + 1, done + len(table) + 1)
        done += len(table)
        yield Block(table.column_names, lines, partial(_cells, table), "row", progress=done / source.metadata.num_rows)


def _tables(file: IO[bytes], source: pq.ParquetFile) -> Iterator[pa.Table]:
    """Fewer rows at a time where rows may be long. A group's first row comes with its dictionaries of texts."""
    texts = [column.path for column in source.schema if column.physical_type == "BYTE_ARRAY"]
    coded = pq.ParquetFile(file, buffer_size=CHUNK_BYTES, pre_buffer=False, read_dictionary=texts)
    for group in range(source.num_row_groups):
        if not (stated := source.metadata.row_group(group)).num_rows:
            continue
        first = next(coded.iter_batches(1, [group], use_threads=False))
        dictionaries = [column.dictionary for column in first.columns if isinstance(column, pa.DictionaryArray)]
        longest = sum(pc.max(pc.binary_length(entries)).as_py() or 0 for entries in dictionaries)
        rows = _BLOCK_BYTES // (1 + longest + stated.total_byte_size // stated.num_rows)
        for batch in source.iter_batches(min(max(rows, 1), BLOCK_ROWS), [group], use_threads=False):
            table = pa.Table.from_batches([batch]).flatten()
            yield pa.table(list(map(_spelt_out, table.columns)), table.column_names)


def _spelt_out(column: pa.ChunkedArray) -> pa.ChunkedArray:
    return column.cast(column.type.value_type) if pa.types.is_dictionary(column.type) else column


def _cells(table: pa.Table, name: str) -> list[Any]:
    column = table.column(table.column_names.index(name))
    if pa.types.is_timestamp(column.type):
        # Python has no nanoseconds, and ISO text is read the quickest.
        zoned = column.type.tz and "UTC"
        column = column.cast(pa.timestamp("us", zoned), safe=False).cast(pa.string())
    try:
        return (column.cast(pa.string()) if pa.types.is_binary(column.type) else column).to_pylist()
    except (ValueError, OverflowError):
        raise GhotonaError(f"The Parquet column {name!r} is damaged or not UTF-8. Save it again.") from None
