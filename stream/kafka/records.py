"""The records of the topics that hold neither posts, alerts nor events."""

import datetime as dt

import msgspec


class Membership(msgspec.Struct):
    """The event that a post belongs to. `key` is its alert's key."""

    key: str
    event: str


class DeadLetter(msgspec.Struct):
    """What could not be read. `excerpt` is a JSON post of its masked text, id and time, if any could be told apart."""

    key: str  # topic/partition/offset/line, so the same for a repeated delivery
    reason: str
    message: str
    excerpt: str
    arrived_at: dt.datetime
