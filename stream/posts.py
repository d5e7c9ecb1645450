"""What makes a post valid. Every way in (files, Kafka, HTTP, Python) ends here, so all give the same posts."""

import datetime as dt
import json
import numbers
import re
import uuid
from collections.abc import Mapping
from typing import Any

import msgspec

from detectors.records import DHAKA, MAX_POST_CHARACTERS, Post
from stream.refusals import MAX_ID_CHARACTERS, Refused, bad_bytes, too_deep
from stream.times import YEARS, DateOrder, read_time

# What msgspec raises for bytes that are not the JSON it was asked for.
NOT_DECODED = (ValueError, RecursionError)
POST_DECODER = msgspec.json.Decoder(Post)
_LARGEST_EXACT_FLOAT = 2**53
# How data frames write a whole number, and how people keep a spreadsheet from rounding a long one.
_DRESSED_NUMBER = re.compile(r"""(?:'|=")?([0-9]+)(?:\.0|")?""")
_MAX_BRACKETS, _BYTES_A_BRACKET = 1_000_000, 16
_SURROGATE = re.compile("[\ud800-\udfff]")


def make_post(given: Mapping[str, Any] | Post | str, zone: dt.tzinfo = DHAKA) -> Post:
    """A valid post from a text, a `Post` or a mapping, whose other keys are dropped. Raises `Refused`."""
    if isinstance(given, str):
        return Post(valid_text(given))
    if isinstance(given, Post):
        return post_of(given.text, given.id, given.created_at, given.url, zone)
    if isinstance(given, Mapping):
        return post_of(given.get("text"), given.get("id"), given.get("created_at"), given.get("url"), zone)
    raise not_a_post()


def post_of(
    text: object, post_id: object, time: object, url: object, zone: dt.tzinfo, order: DateOrder | None = None
) -> Post:
    link = _encodable(url.strip()) if url and isinstance(url, str) else None
    return Post(valid_text(text), valid_id(post_id), read_time(time, zone, order), link or None)


def not_a_post() -> Refused:
    return Refused("not_a_post", 'A post is an object such as {"text": "..."}.')


def valid_text(text: object) -> str:
    if not isinstance(text, str) or not (text := text.strip()):
        raise Refused("no_text", "The post has no text: it is missing, blank or not a string.")
    if len(text) > MAX_POST_CHARACTERS:
        raise Refused(
            "too_long", f"The post has {len(text):,} characters, over the limit of {MAX_POST_CHARACTERS:,}. Split it."
        )
    return _encodable(text)


def valid_id(value: object) -> str | None:
    """A number becomes its exact digits. A float that has lost digits keeps its exponent, so that it shows."""
    if isinstance(value, str):
        if len(value) <= MAX_ID_CHARACTERS:
            value = value.strip()
            return number[1] if (number := _DRESSED_NUMBER.fullmatch(value)) else _encodable(value) or None
    elif value is None or value != value:
        return None
    elif isinstance(value, float):
        return str(int(value) if value.is_integer() and abs(value) <= _LARGEST_EXACT_FLOAT else value)
    elif isinstance(value, int | numbers.Number | uuid.UUID) and not isinstance(value, bool):
        return valid_id(str(value))
    raise Refused("bad_id", f"The id must be a number, or a string of at most {MAX_ID_CHARACTERS:,} characters.")


def posts_of(texts: list[Any], ids: list[Any], times: list[Any], urls: list[Any], zone: dt.tzinfo) -> list[Post] | None:
    """`post_of` for whole columns, if every row is well formed."""
    try:
        ids = [str(post_id) if type(post_id) is int else post_id for post_id in ids]
        "".join([*texts, *filter(None, ids), *filter(None, urls)]).encode()
        msgspec.convert(ids + urls, list[str | None])
        times = msgspec.convert([None if time == "" else time for time in times], list[dt.datetime | None])
    except (TypeError, ValueError):
        return None
    posts = list(map(Post, texts, ids, times, urls))
    return posts if settle(posts, zone) else None


def settle(posts: list[Post], zone: dt.tzinfo) -> bool:
    """Make posts that msgspec has just decoded valid, in place, or say that one is not. This is the fast path."""
    utc, years = dt.UTC, (YEARS.start, YEARS.stop)
    try:
        for post in posts:
            post.text = text = post.text.strip()
            post_id, time = post.id, post.created_at
            if not 0 < len(text) <= MAX_POST_CHARACTERS:
                return False
            if post_id is not None and not (post_id.isalnum() and len(post_id) <= MAX_ID_CHARACTERS):
                post.id = valid_id(post_id)
            if time is not None and not (time.tzinfo is utc and years[0] <= time.year < years[1]):
                post.created_at = read_time(time, zone)
            if post.url is not None:
                post.url = post.url.strip() or None
    except Refused:
        return False
    return True


def check_brackets(data: bytes | bytearray) -> None:
    """Decoded, an empty object takes 25 times its bytes."""
    most = max(_MAX_BRACKETS, len(data) // _BYTES_A_BRACKET)
    if len(data) > most and data.count(b"{") + data.count(b"[") > most:
        raise Refused("too_large", f"The JSON has over {most:,} brackets, the limit for its size. Split it.")


def parse_json(data: bytes | bytearray) -> Any:
    """Any JSON value. Raises `Refused`."""
    check_brackets(data)
    try:
        return msgspec.json.decode(data)
    except NOT_DECODED:
        pass
    try:
        # Python's parser also takes what Python writes (NaN, half an emoji), and says where a fault is.
        return json.loads(data.decode("utf-8-sig"), strict=False)
    except UnicodeDecodeError:
        raise bad_bytes() from None
    except RecursionError:
        raise too_deep() from None
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if error.lineno > 1 else ""
        fault = error.msg.removesuffix(" at")
        raise Refused("bad_json", f"Broken JSON at {line}column {error.colno}: {fault}.") from None
    except ValueError:
        raise Refused("bad_json", "Broken JSON: a number has thousands of digits.") from None


def _encodable(text: str) -> str:
    """Half an emoji, left where a platform cut a post short, cannot be written as UTF-8."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text)
    return text
