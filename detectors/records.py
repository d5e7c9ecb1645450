"""The public records. Their JSON Schemas are generated from these classes."""

import datetime as dt
from typing import Literal, get_args
from zoneinfo import ZoneInfo

import msgspec

Language = Literal["bengali", "banglish", "other"]
Label = Literal["neutral", "celebrating", "protesting", "religious"]
Status = Literal["announced", "ongoing", "past", "cancelled"]
LANGUAGES: tuple[Language, ...] = get_args(Language)
LABELS: tuple[Label, ...] = get_args(Label)
EVENT_LABELS = LABELS[1:]
STATUSES: tuple[Status, ...] = get_args(Status)

DHAKA = ZoneInfo("Asia/Dhaka")
# Facebook allows 63,206.
MAX_POST_CHARACTERS = 100_000


class Post(msgspec.Struct, gc=False, omit_defaults=True):
    """A public post. It has no field for an author."""

    text: str
    id: str | None = None
    created_at: dt.datetime | None = None
    url: str | None = None


class Alert(msgspec.Struct, gc=False):
    """What the detector made of one post. What is unknown is null."""

    id: str
    digest: str
    language: Language
    label: Label | None
    confidence: float | None
    unsure: bool
    sentiment: float | None
    created_at: dt.datetime | None
    model: str
    status: Status | None = None
    district: str | None = None
    place: str | None = None
    date: dt.date | None = None
    time: str | None = None
    evidence: tuple[str, ...] = ()
    text: str | None = None
    url: str | None = None

    @property
    def key(self) -> str:
        """The same for a repeated delivery, and different for two posts that only share an id."""
        return f"{self.id}:{self.digest}"

    @property
    def is_event(self) -> bool:
        return self.label in EVENT_LABELS


class Event(msgspec.Struct, kw_only=True):
    """One gathering, as all the posts on it tell it."""

    id: str
    revision: int
    label: Label
    status: Status | None
    district: str | None
    place: str | None
    date: dt.date | None
    time: str | None
    title: str
    confidence: float
    post_count: int
    first_seen: dt.datetime | None
    last_seen: dt.datetime | None


class LabelledPost(msgspec.Struct, kw_only=True):
    """A post with the right answers: a row of a labelled file, or an analyst's correction.

    A field that the source lacks is null; one that it leaves blank, meaning "none", is the empty string.
    """

    text: str
    label: Label
    id: str | None = None
    created_at: dt.datetime | None = None
    status: Status | None = None
    district: str | None = None
    date: str | None = None
    event: str | None = None
