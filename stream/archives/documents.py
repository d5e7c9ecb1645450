"""JSON and JSON Lines: finds the posts inside pages and chats, and flattens each into a row."""

import contextlib
import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import msgspec

from detectors.records import DHAKA
from stream.archives.blocks import BLOCK_ROWS, Block
from stream.archives.columns import USUAL, plain
from stream.archives.options import ReadOptions
from stream.archives.sources import Run
from stream.posts import NOT_DECODED, POST_DECODER, check_brackets, not_a_post, parse_json, settle
from stream.refusals import MIB, Refused, too_deep, too_large

PUBLIC_CHATS = ("public_channel", "public_supergroup")
_CHAT_KEYS = ("type", "id", "name", "participants")
# Keys under which an object holds a list of posts, or of chats.
_PAGE_LISTS = ("data", "posts", "items", "results", "records", "rows", "tweets")
_WRAPPERS = (*_PAGE_LISTS, "comments", "messages", "list")
_CHAT_LISTS = ("chats", "left_chats")
_PAGES = ("feed", "posts")
_HOLDERS = frozenset(_WRAPPERS + _CHAT_LISTS + _PAGES)
# Not the last rank: a page of posts has a title too. Graph's photos have a time and no text.
_TEXT_KEYS = {*itertools.chain(*USUAL["text"][:-1]), plain("created_time")}
_KEPT_WHOLE = ("rich_message", "comments", "created_at", "timestamp")
_MAX_COLUMNS = 5_000
_MAX_COLUMN_DEPTH = 12

_VALUES = msgspec.json.Decoder(msgspec.Raw)
_SHALLOW: msgspec.json.Decoder[Any] = msgspec.json.Decoder(list[msgspec.Raw] | dict[str, msgspec.Raw] | str)


class _Rows:
    """Gathers rows into blocks. The columns are all that have been seen so far."""

    def __init__(self, unit: str, options: ReadOptions) -> None:
        self.text_keys = _TEXT_KEYS | {plain(options.text_column or "text")}
        self._unit = unit
        self._columns: dict[str, Any] = {}
        self._start()

    def _start(self) -> None:
        self.rows: list[dict[str, Any]] = []
        self.lines: list[int] = []
        self.refusals: list[tuple[int, Refused]] = []
        self.skipped: Counter[str] = Counter()

    def add(self, found: dict[str, Any] | Refused | int, line: int) -> None:
        if isinstance(found, dict):
            self.rows.append(found)
            self.lines.append(line)
            if len(self._columns) < _MAX_COLUMNS:
                self._columns.update(found)
        elif isinstance(found, Refused):
            self.refusals.append((line, found))
        elif found:
            self.skipped["in_private_chats"] += found

    def take(self) -> Block:
        rows = self.rows
        block = Block(
            list(itertools.islice(self._columns, _MAX_COLUMNS)),
            self.lines,
            lambda name: [row.get(name) for row in rows],
            self._unit,
            self.refusals,
            self.skipped,
            origin="json",
        )
        self._start()
        return block


def line_blocks(runs: Iterable[Run], is_plain: Callable[[Block], bool], options: ReadOptions) -> Iterator[Block]:
    """Where `is_plain` says that the columns so far are those of a `Post`, lines are decoded directly.

    The columns come from the whole of the first run, and from the ends of the others.
    """
    rows = _Rows("line", options)
    for first, run in runs:
        if run is None:
            yield Block(refusals=[(first, too_large("line"))])
            continue
        block = None
        with contextlib.suppress(*NOT_DECODED):
            if first > 1 and settle(posts := POST_DECODER.decode_lines(run), options.timezone or DHAKA):
                ends = (run[: run.find(b"\n") + 1], run[run.rfind(b"\n") + 1 :])
                sample = _parse_lines(ends, 0, rows)
                if len(sample.lines) == sum(map(bool, ends)) and is_plain(sample):
                    block = Block(posts=posts)
        yield block or _parse_lines(run.split(b"\n"), first, rows)


def _parse_lines(lines: Iterable[bytes], first: int, rows: _Rows) -> Block:
    for number, line in enumerate(lines, first):
        if not line or line.isspace():
            continue
        try:
            for found in _posts_in(_by_rows(parse_json(line)), {}, rows.text_keys):
                rows.add(found, number)
        except Refused as refusal:
            rows.add(refusal, number)
        except RecursionError:
            rows.add(too_deep(), number)
    return rows.take()


def document_blocks(data: bytearray, options: ReadOptions) -> Iterator[Block]:
    """One JSON value, or several in a row. Large lists are decoded an item at a time, to save memory."""
    check_brackets(data)
    try:
        values = _VALUES.decode_lines(data)
    except NOT_DECODED:
        values = [parse_json(data)]
    rows, number = _Rows("item", options), 0
    for value in map(_by_rows, map(_opened, values)):
        for item in map(_opened, value) if isinstance(value, list) else [value]:
            for found in _posts_in({"text": item} if isinstance(item, str) else item, {}, rows.text_keys):
                number += 1
                rows.add(found, number)
                if number % BLOCK_ROWS == 0:
                    yield rows.take()
    yield rows.take()


def _by_rows(value: Any) -> Any:
    """By default pandas saves a table by columns: `{"text": {"0": "...", "1": "..."}}`."""
    first = next(iter(value.values()), None) if isinstance(value, dict) else None
    if not (isinstance(first, dict) and first and all(map(str.isdigit, first))):
        return value
    if not all(isinstance(column, dict) and column.keys() == first.keys() for column in value.values()):
        return value
    return [{name: column[index] for name, column in value.items()} for index in first]


def _opened(value: Any) -> Any:
    """A value that may not be decoded yet. The items of a large list stay so. A bad one becomes its refusal."""
    if not isinstance(value, msgspec.Raw):
        return value
    try:
        if len(value) < MIB:
            return parse_json(bytes(value))
        opened = _SHALLOW.decode(value)
    except Refused as refusal:
        return refusal
    except ValueError:
        return None
    return {key: _opened(inner) for key, inner in opened.items()} if isinstance(opened, dict) else opened


def _posts_in(value: Any, context: dict[str, Any], text_keys: set[str]) -> Iterator[dict[str, Any] | Refused | int]:
    """Each post as a row, a refusal for what is none, and for a private chat only the number of its messages."""
    if isinstance(value, list):
        for item in map(_opened, value):
            yield from [not_a_post()] if isinstance(item, list) else _posts_in(item, context, text_keys)
    elif not isinstance(value, dict):
        yield value if isinstance(value, Refused) else not_a_post()
    elif _HOLDERS.isdisjoint(value) or not any(isinstance(value.get(key), list | dict) for key in _HOLDERS):
        yield _flat(value, context)
    elif isinstance(value.get("messages"), list) and any(key in value for key in _CHAT_KEYS):
        if value.get("type") in PUBLIC_CHATS:
            chat = {"chat.id": value.get("id"), "chat.type": value["type"]}
            yield from _posts_in(value["messages"], chat, text_keys)
        else:
            yield len(value["messages"])
    elif chats := [value[key] for key in _CHAT_LISTS if isinstance(value.get(key), dict)]:
        yield from _posts_in(chats, context, text_keys)
    elif _has_text(value, text_keys) and not any(_lists_posts(value.get(key), text_keys) for key in _PAGE_LISTS):
        yield _flat(value, context)
        if isinstance(comments := value.get("comments"), dict) and isinstance(comments.get("data"), list):
            yield from _posts_in(comments["data"], context, text_keys)
    elif wrapper := next((key for key in _WRAPPERS if isinstance(value.get(key), list)), None):
        if wrapper == "comments" and not value[wrapper]:  # a post whose text has no usual name
            yield _flat(value, context)
        yield from _posts_in(value[wrapper], {"feed.page": True} if wrapper == "data" else context, text_keys)
    elif page := next((value[key] for key in _PAGES if isinstance(value.get(key), dict)), None):
        yield from _posts_in(page, context, text_keys)
    else:
        yield _flat(value, context)


def _has_text(value: Any, text_keys: set[str]) -> bool:
    return isinstance(value, dict) and not text_keys.isdisjoint(map(plain, value))


def _lists_posts(value: Any, text_keys: set[str]) -> bool:
    """Tells the reply `{"message": "ok", "data": [...]}` from a post."""
    return isinstance(value, list) and bool(value) and _has_text(_opened(value[0]), text_keys)


def _flat(post: dict[str, Any], context: dict[str, Any]) -> dict[str, Any]:
    """Nested objects become dotted columns, such as `caption.text`."""
    if not context and dict not in map(type, post.values()):
        return post
    row = dict(context)

    def spread(prefix: str, items: Iterable[tuple[Any, Any]], depth: int) -> None:
        for key, value in items:
            if isinstance(value, dict) and key not in _KEPT_WHOLE and depth < _MAX_COLUMN_DEPTH:
                spread(f"{prefix}{key}.", value.items(), depth + 1)
            elif isinstance(value, list) and 0 < depth < _MAX_COLUMN_DEPTH:
                spread(f"{prefix}{key}.", enumerate(value[:3]), depth + 1)
            else:
                row[f"{prefix}{key}"] = value

    spread("", post.items(), 0)
    return row
