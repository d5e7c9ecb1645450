"""Parquet files, a block of rows at a time."""

from collections.abc import Iterator
from functools import partial
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from lexicons.errors import GhotonaError
from stream.archives.blocks import BLOCK_ROWS, Block
from stream.archives.sources import CHUNK_BYTES, check_whole


def parquet_blocks(file: IO[bytes]) -> Iterator[Block]:
    source = pq.ParquetFile(file, buffer_size=CHUNK_BYTES, pre_buffer=False)
    for index in range(source.num_row_groups):
        check_whole(source.metadata.row_group(index).total_byte_size)
    done = 0
    for batch in source.iter_batches(BLOCK_ROWS, use_threads=False):
        table = pa.Table.from_batches([batch]).flatten()
        lines = range(done + 1, done + len(table) + 1)
        done += len(table)
        yield Block(table.column_names, lines, partial(_cells, table), "row", progress=done / source.metadata.num_rows)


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
