"""Analysts' actions, the decisions that record them, and the cards that result."""

import datetime as dt
from typing import Annotated, Literal

import msgspec
from msgspec import UNSET, Meta, UnsetType

from detectors.records import DHAKA, MAX_POST_CHARACTERS, Event, Label, Status
from lexicons.districts import ABROAD, find_district
from lexicons.errors import GhotonaError

DECISION_VERSION = 1
FACTS = ("label", "status", "district", "place", "date", "time")
State = Literal["new", "changed", "acknowledged", "dismissed"]
Place = Annotated[str, Meta(min_length=1, max_length=200)]
TimeOfDay = Annotated[str, Meta(pattern=r"^([01][0-9]|2[0-3]):[0-5][0-9]$", max_length=5)]


class _Action(msgspec.Struct, tag_field="action", tag=str.lower, kw_only=True, forbid_unknown_fields=True):
    comment: Annotated[str, Meta(max_length=2000)] = ""


class Acknowledge(_Action, kw_only=True):
    """An analyst has seen the event. It asks for attention again if its facts change."""

    event: str


class Dismiss(_Action, kw_only=True):
    """Hide the event. This teaches the trainer nothing."""

    event: str


class Silence(_Action, kw_only=True):
    """Send no notification of the event."""

    event: str


class _Facts(_Action, kw_only=True):
    status: Status | UnsetType | None = UNSET
    district: str | UnsetType | None = UNSET
    place: Place | UnsetType | None = UNSET
    date: dt.date | UnsetType | None = UNSET
    time: TimeOfDay | UnsetType | None = UNSET


class Correct(_Facts, kw_only=True):
    """Set the facts that are given; null means unknown. The label `neutral` says that it is no gathering."""

    event: str
    label: Label | UnsetType = UNSET


class Merge(_Action, kw_only=True):
    """Make one card of two. The facts of `into` win."""

    event: str
    into: str


class Split(_Action, kw_only=True):
    """Move posts, named by their keys, to a new event."""

    event: str
    posts: Annotated[list[str], Meta(min_length=1, max_length=500)]


class Review(_Action, kw_only=True):
    """Give one stored post, named by its key, its right label."""

    post: str
    label: Label


class Report(_Facts, kw_only=True):
    """Make an event of a post that the detector missed. The decision keeps no `text`: its correction does."""

    text: Annotated[str, Meta(max_length=MAX_POST_CHARACTERS)] = ""
    label: Literal["celebrating", "protesting", "religious"]


Action = Acknowledge | Dismiss | Silence | Correct | Merge | Split | Review | Report


class Told(msgspec.Struct):
    """What a card's posts say, whatever analysts have made of it.

    `cancellations` are digests of texts, and `reports` counts the texts by which it is ongoing or past.
    """

    status: Status | None
    date: dt.date | None
    cancellations: list[str]
    reports: int


class Decision(msgspec.Struct, kw_only=True):
    """One action, with all that it takes to apply it again. Ids sort by time, and undoing one deletes it.

    `event` is the event acted on, or the one that `moves` go to; it is null for a post that is no gathering.
    `source` is the event that they left, and `seen` the facts that the analyst saw. A correction has `told`, by which
    later news is known.
    """

    id: str
    at: dt.datetime
    request: Action
    event: str | None
    source: str | None = None
    seen: str = ""
    told: Told | None = None
    moves: list[str] = []
    creates: Event | None = None
    version: int = DECISION_VERSION


class Card(Event, kw_only=True):
    """An event with the analysts' decisions applied.

    `day` is where it is listed: its date, or if that is unknown or it is still going on, the day of posting.
    """

    day: dt.date
    state: State = "new"
    silenced: bool = False
    unsure: bool = False
    comment: str = ""
    post_ids: list[str] | UnsetType = UNSET

    @property
    def where(self) -> str:
        return ", ".join(dict.fromkeys(filter(None, (self.place, self.district))))

    @property
    def starts(self) -> dt.datetime | None:
        if self.date and self.time:
            return dt.datetime.combine(self.date, dt.time.fromisoformat(self.time), DHAKA)
        return None

    @property
    def summary(self) -> str:
        facts = (self.status, self.time, f"posts: {self.post_count}", f"confidence: {percent(self.confidence)}")
        return ", ".join(filter(None, facts))


def percent(share: float) -> str:
    """Rounded down, so that a little doubt is not shown as none."""
    return f"{int(round(100 * share, 6))}%"


def facts_of(event: Event) -> str:
    """Differs when something that matters has changed."""
    return "|".join(str(getattr(event, name) or "") for name in FACTS)


def stated(action: Correct | Report) -> dict[str, object]:
    return {name: value for name in FACTS if (value := getattr(action, name)) is not UNSET}


def need_district(name: str) -> str:
    """As alerts spell it."""
    if found := ABROAD if name.strip().lower() == ABROAD else find_district(name):
        return found
    raise GhotonaError("There is no such district. Name one of the 64, such as Dhaka or Chattogram, or abroad.")
