"""The one reader: blocks from any container, through the file's layout, to batches of posts."""

import contextlib
import itertools
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

from detectors.records import Post
from lexicons.errors import GhotonaError
from stream.archives.account import Batch, Item, Problem
from stream.archives.blocks import Block, cell_text
from stream.archives.columns import has_unknown
from stream.archives.containers import read_blocks
from stream.archives.delimited import has_bad_bytes, lost_its_bengali
from stream.archives.exports import ANY_TABLE
from stream.archives.layout import Layout
from stream.archives.options import ReadOptions
from stream.posts import post_of, posts_of
from stream.refusals import Refused, bad_bytes, lost_bengali
from stream.times import AmbiguousDate, DateOrder, order_shown

# JSON may start with a few rows that lack their text. After this many, the file has no text column.
_ROWS_TO_SHOW_A_TEXT = 100
# A pipe cannot be read twice, so this many blocks are held while looking for a date that shows the order.
_MAX_BLOCKS_HELD = 50
_NO_TIME_COLUMN = "No time column was found, so the posts have no time. If there is one, name it with --time-column."

# Given a block, a function that makes an item of the post in a row, which it is told the index of.
Finisher = Callable[[Block], Callable[[Post, int], Item]]


class Reader:
    def __init__(self, source: Path | str | IO[bytes], options: ReadOptions, name: str) -> None:
        self.options = options
        self._source = Path(source) if isinstance(source, str) else source
        self._name = name or (str(source) if isinstance(self._source, Path) else "input")
        self.date_order = options.date_order
        self._blocks: Iterator[Block] = iter(())
        self._reserved: str | None = None
        self._notes: list[str] = []
        self._may_note = not options.time_column

    def posts(self) -> Iterator[Batch[Post]]:
        with self._open(self._is_plain):
            while block := next(self._blocks, None):
                yield Batch(block.posts, progress=block.progress) if block.posts else self._convert(block, None)

    def finished_posts(self, finisher: Finisher[Item], reserved: str) -> Iterator[Batch[Item]]:
        """Posts with more of their rows. The column `reserved` is never taken for a part of the post."""
        self._reserved = reserved
        with self._open():
            while block := next(self._blocks, None):
                yield self._convert(block, finisher)

    def rows(self) -> Iterator[Batch[dict[str, str]]]:
        with self._open():
            for block in self._blocks:
                names = list(dict.fromkeys(filter(None, block.columns)))
                columns = [map(cell_text, block.cells(name)) for name in names]
                rows = []
                for line, *row in zip(block.lines, *columns, strict=True):
                    if has_bad_bytes("".join(row)):
                        block.refusals.append((line, bad_bytes()))
                    else:
                        rows.append(dict(zip(names, row, strict=True)))
                yield self._batch(block, rows)

    @contextlib.contextmanager
    def _open(self, is_plain: Callable[[Block], bool] = lambda _block: False) -> Iterator[None]:
        source = self._source
        try:
            with source.open("rb") if isinstance(source, Path) else contextlib.nullcontext(source) as stream:
                self._stream, self._start = stream, stream.tell() if stream.seekable() else None
                self._blocks = read_blocks(stream, self._name, self.options, is_plain)
                yield
        except OSError as error:
            raise GhotonaError(f"{self._name}: {error.strerror or error}. Check the file's path and rights.") from None
        except GhotonaError as error:
            raise GhotonaError(f"{self._name}: {error}") from None

    def _is_plain(self, sample: Block) -> bool:
        layout = Layout(sample, self.options)
        found = (layout.id, layout.time, layout.url)
        same = all(names in ([], [own]) for names, own in zip(found, ("id", "created_at", "url"), strict=True))
        ignores_none = "none" not in self.options.columns
        return same and ignores_none and layout.text == ["text"] and layout.export is ANY_TABLE

    def _convert(self, block: Block, finisher: Finisher[Any] | None) -> Batch[Any]:
        if not block.lines:
            return self._batch(block, [])
        layout = Layout(block, self.options, self._reserved)
        if layout.unclear:
            if not block.open_ended or len(block.lines) >= _ROWS_TO_SHOW_A_TEXT:
                raise layout.unclear
            block.refusals += [(line, Refused("no_text", str(layout.unclear))) for line in block.lines]
            return self._batch(block, [])
        keep, times = layout.are_posts(block), layout.times(block)
        columns = (layout.texts(block), layout.ids(block), times, layout.urls(block))
        timeless = finisher is None and not layout.time and not block.open_ended
        if timeless and self._may_note and has_unknown(block.columns, self.options.columns):
            self._notes, self._may_note = [f"{self._name}: {_NO_TIME_COLUMN}"], False
        delimited = block.origin == "delimited"
        lost = delimited and any(map(lost_its_bengali, columns[0]))
        if finisher is None and not lost and all(keep) and (posts := posts_of(*columns, layout.zone)):
            return self._batch(block, posts)
        self.date_order = self.date_order or order_shown(times)
        finish = finisher(block) if finisher else None
        items = []
        for index, row in itertools.compress(enumerate(zip(*columns, strict=True)), keep):
            try:
                if delimited and has_bad_bytes(row[0]):
                    raise bad_bytes()
                if lost and lost_its_bengali(row[0]):
                    raise lost_bengali()
                post = self._post(row, layout, block, index)
                items.append(finish(post, index) if finish else post)
            except Refused as refusal:
                if refusal.reason == "no_text" and layout.export is not ANY_TABLE:
                    block.skipped["without_text"] += 1  # a photo or a share, which is no fault of the export
                else:  # a copy, since a traceback would hold the whole block until the next collection
                    block.refusals.append((block.lines[index], Refused(refusal.reason, str(refusal))))
        block.skipped += Counter(not_posts=keep.count(False))
        return self._batch(block, items)

    def _post(self, row: tuple[Any, Any, Any, Any], layout: Layout, block: Block, index: int) -> Post:
        if isinstance(row[2], Refused):
            raise Refused(row[2].reason, str(row[2]))
        try:
            return post_of(*row, layout.zone, self.date_order)
        except AmbiguousDate:
            self.date_order = self._find_order(f"{row[2]!r} ({block.unit} {block.lines[index]})")
            return self._post(row, layout, block, index)
        except Refused as refusal:
            if refusal.reason != "bad_time":
                raise
            hint = f"If {layout.time[0]!r} is not the time of posting, give --time-column NAME or none."
            raise Refused("bad_time", f"{refusal} {hint}") from None

    def _find_order(self, example: str) -> DateOrder:
        """Search the whole column for a date, such as 25/03/2026, that can be read only one way."""
        with contextlib.ExitStack() as stack:
            if self._start is not None:
                stack.callback(self._stream.seek, self._stream.tell())
                self._stream.seek(self._start)
                blocks = read_blocks(self._stream, self._name, self.options, lambda _block: False)
            else:
                self._blocks, ahead = itertools.tee(self._blocks)
                blocks = itertools.islice(ahead, _MAX_BLOCKS_HELD)
            others = (Layout(block, self.options, self._reserved).times(block) for block in blocks if block.lines)
            if order := order_shown(itertools.chain.from_iterable(others)):
                return order
        raise GhotonaError(
            f"No date shows whether {example} has the day or the month first. "
            "Give --date-order day-first or --date-order month-first."
        )

    def _batch(self, block: Block, items: list[Item]) -> Batch[Item]:
        problems = [Problem(self._name, line, fault.reason, str(fault), block.unit) for line, fault in block.refusals]
        notes, self._notes = self._notes, []
        return Batch(items, sorted(problems), block.skipped, block.progress, notes)
