"""Sends posts to Kafka or to a running service, masked before they leave this process."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Protocol

import msgspec

from detectors.records import Post
from lexicons.masking import mask_all

POSTS_A_RECORD = 500
_RECORD_BYTES = 256 << 10
_LONGEST_WAIT_SECONDS = 60
_SHORTEST_WAIT_SECONDS = 0.01
_encode = msgspec.json.Encoder().encode


class Destination(Protocol):
    def send(self, records: Iterable[bytes]) -> None:
        """Return only when every record, which is posts as JSON Lines, is safely stored."""


def send_posts(
    posts: Sequence[Post], destination: Destination, keep_links: bool = False, posts_a_record: int = POSTS_A_RECORD
) -> None:
    texts = mask_all([post.text for post in posts])
    lines = (
        _encode(Post(text, post.id, post.created_at, post.url if keep_links else None))
        for post, text in zip(posts, texts, strict=True)
    )
    destination.send(_records(lines, posts_a_record))


def _records(lines: Iterable[bytes], most: int) -> Iterator[bytes]:
    record: list[bytes] = []
    size = 0
    for line in lines:
        if record and (len(record) == most or size + len(line) > _RECORD_BYTES):
            yield b"\n".join(record)
            record, size = [], 0
        record.append(line)
        size += len(line) + 1
    if record:
        yield b"\n".join(record)


def paced(
    batches: Iterable[list[Post]],
    speed: float,
    clock: Callable[[], float] = time.monotonic,
    sleep: Callable[[float], None] = time.sleep,
) -> Iterator[list[Post]]:
    """The same posts, `speed` times as fast as they were written, whether the file runs forwards or backwards.

    A post without a time goes at once. A quiet stretch, or a stray date, costs at most a minute.
    """
    first: float | None = None
    started = 0.0
    for posts in batches:
        sent = 0
        for index, post in enumerate(posts):
            if post.created_at is None:
                continue
            if first is None:
                first, started = post.created_at.timestamp(), clock()
            due = started + abs(post.created_at.timestamp() - first) / speed
            if due - clock() > _SHORTEST_WAIT_SECONDS:
                if index > sent:
                    yield posts[sent:index]
                sent, wait = index, max(0, due - clock())
                sleep(min(wait, _LONGEST_WAIT_SECONDS))
                if wait > _LONGEST_WAIT_SECONDS:
                    first = None  # time is counted afresh from the next post
        yield posts[sent:]
