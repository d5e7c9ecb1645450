"""Reads archives as analysts have them: any container, any known export, one reader.

Each function takes a path or a binary stream and yields batches. A bad row is a `Problem` in its batch, and the
other rows go on; a file that cannot be read at all raises `GhotonaError`. The readers are imported on first use,
so that a command which reads no file does not wait for them.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import IO

from detectors.records import LabelledPost, Post
from stream.archives.account import Account, Batch, Problem
from stream.archives.options import DEFAULT_OPTIONS, ReadOptions

__all__ = ["Account", "Batch", "Problem", "ReadOptions", "read_labelled", "read_posts", "read_table"]

Source = Path | str | IO[bytes]


def read_posts(source: Source, options: ReadOptions = DEFAULT_OPTIONS, name: str = "") -> Iterator[Batch[Post]]:
    """Valid posts with times in UTC, not yet masked. `name` is for messages, and its ending hints at the format."""
    from stream.archives.reader import Reader

    return Reader(source, options, name).posts()


def read_labelled(
    source: Source, options: ReadOptions = DEFAULT_OPTIONS, name: str = ""
) -> Iterator[Batch[LabelledPost]]:
    """Posts with their right answers."""
    from stream.archives.labelled import labelled_posts
    from stream.archives.reader import Reader

    return labelled_posts(Reader(source, options, name))


def read_table(
    source: Source, options: ReadOptions = DEFAULT_OPTIONS, name: str = ""
) -> Iterator[Batch[dict[str, str]]]:
    """Any table's rows, as text by column name. `stream.archives.columns.need_column` finds the text and label."""
    from stream.archives.reader import Reader

    return Reader(source, options, name).rows()
