"""The bytes of a Kafka record or an HTTP body (one JSON post, an array, or JSON Lines) to posts and rejections."""

import contextlib
import datetime as dt
import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec

from detectors.records import DHAKA, Post
from lexicons.masking import mask
from stream.posts import NOT_DECODED, POST_DECODER, make_post, not_a_post, parse_json, settle, valid_id
from stream.refusals import MAX_RECORD_BYTES, MAX_RECORD_POSTS, Reason, Refused, too_large

MAX_EXCERPT_CHARACTERS = 2_000
_MAX_EXCERPT_FIELD = 100
# More than the cap is masked before the cut, so that the cut cannot leave half a phone number unmasked.
_MASKING_MARGIN = 1_000
# The text of an object's own `text` key, before any nested object, which could be an author's.
_TEXT_IN_BROKEN_JSON = re.compile(r'[\s\[]*\{[^{]*?"text"\s*:\s*"((?:[^"\\]|\\u[0-9a-fA-F]{4}|\\["\\/bfnrt])*)')
_ARRAY_DECODER = msgspec.json.Decoder(list[Post])


class Rejection(msgspec.Struct, frozen=True):
    """What could not be read.

    `message` holds none of the input. `excerpt` is a JSON post of the masked text, id and time, as far as they can
    be told from other fields, or else empty. `line` counts lines, or an array's items, from 1. `record` is an index
    into the list given to `read_records`.
    """

    reason: Reason
    message: str
    excerpt: str = ""
    line: int = 1
    record: int = 0


class Intake(NamedTuple):
    """Valid posts, in order, with times in UTC. They are not masked yet, and still have their `url`."""

    posts: list[Post]
    rejections: list[Rejection]


def read_records(records: Sequence[bytes | None], zone: dt.tzinfo = DHAKA) -> Intake:
    """Many records at once. It is quickest when each is one well-formed post."""
    with contextlib.suppress(*NOT_DECODED, TypeError):
        if max(map(len, records)) <= MAX_RECORD_BYTES:  # type: ignore[arg-type]
            posts = list(map(POST_DECODER.decode, records))  # type: ignore[arg-type]
            if settle(posts, zone):
                return Intake(posts, [])
    intake = Intake([], [])
    for index, record in enumerate(records):
        posts, rejections = read_record(record, zone)
        intake.posts.extend(posts)
        intake.rejections.extend(msgspec.structs.replace(rejection, record=index) for rejection in rejections)
    return intake


def read_record(data: bytes | None, zone: dt.tzinfo = DHAKA) -> Intake:
    """Never raises: whatever is not a post is a rejection. A time with no zone is in `zone`."""
    if not data or data.isspace():
        return _rejected(Refused("no_text", "The record is empty. Send a JSON post."), None)
    if len(data) > MAX_RECORD_BYTES:
        return _rejected(too_large("record"), data)
    with contextlib.suppress(*NOT_DECODED):
        posts = _ARRAY_DECODER.decode(data) if data.startswith(b"[") else POST_DECODER.decode_lines(data)
        if len(posts) <= MAX_RECORD_POSTS and settle(posts, zone):
            return Intake(posts, [])
    try:
        whole = parse_json(data)
        items = whole if isinstance(whole, list) else [whole]
    except Refused as refusal:
        items = data.rstrip().split(b"\n", MAX_RECORD_POSTS)
        if items[0].strip() in (b"{", b"["):  # one indented value, whose lines mean nothing alone
            return _rejected(refusal, data)
    if len(items) > MAX_RECORD_POSTS:
        return _rejected(Refused("too_large", f"The record has over {MAX_RECORD_POSTS:,} posts. Split it."), None)
    return _one_by_one(items, zone)


def _one_by_one(items: list[Any], zone: dt.tzinfo) -> Intake:
    intake = Intake([], [])
    for line, item in enumerate(items, 1):
        try:
            if isinstance(item, bytes):
                if not item.strip():
                    continue
                item = parse_json(item)
            if not isinstance(item, dict):
                raise not_a_post()
            intake.posts.append(make_post(item, zone))
        except Refused as refusal:
            intake.rejections.append(Rejection(refusal.reason, str(refusal), _excerpt(item), line))
    return intake


def _rejected(refusal: Refused, data: bytes | None) -> Intake:
    return Intake([], [Rejection(refusal.reason, str(refusal), _excerpt(data))])


def excerpt_of(post: Post) -> str:
    return _excerpt(msgspec.to_builtins(post))


def _excerpt(item: object) -> str:
    """Only fields that are known to name no author are kept: any other could."""
    if isinstance(item, bytes):
        match = _TEXT_IN_BROKEN_JSON.match(item[: 8 * MAX_EXCERPT_CHARACTERS].decode("utf-8-sig", "replace"))
        item = {"text": json.loads(f'"{match[1]}"', strict=False)} if match else None
    if not isinstance(item, dict):
        return ""
    kept = {}
    with contextlib.suppress(Refused):
        if post_id := valid_id(item.get("id")):
            kept["id"] = post_id
    for name, cap in (("created_at", _MAX_EXCERPT_FIELD), ("text", MAX_EXCERPT_CHARACTERS)):
        if isinstance(value := item.get(name), str):
            kept[name] = mask(value[: cap + _MASKING_MARGIN])[:cap]
        elif name == "created_at" and isinstance(value, int | float):
            kept[name] = str(value)[:cap]
    return json.dumps(kept, ensure_ascii=False).encode(errors="replace").decode() if kept else ""
