"""What is remembered of one event, and how a post changes it."""

import datetime as dt
import math
from operator import itemgetter

import msgspec

from detectors.clues import Clues
from detectors.records import DHAKA, Event, Status
from detectors.titles import title_of

MAX_TERMS = 32
MAX_WORDINGS = 16
_MAX_CHOICES = 6
# A post with less than this share of new terms is a copy, or adds nothing to one.
_LEAST_NEWS = 0.25
# Posts are seldom independent, so one more removes only this share of the doubt.
_CONFIRMATION = 0.25
_MOST_CONFIRMED = 0.99


class Gathering(msgspec.Struct, tag="event"):
    event: Event
    turn: int = 0  # of its latest alert, among the key's
    terms: dict[int, float] = msgspec.field(
        default_factory=dict
    )  # the sum of their weights in its differently worded posts
    norm: float = 0.0
    wordings: list[int] = msgspec.field(default_factory=list)
    places: dict[str, int] = msgspec.field(default_factory=dict)  # how many differently worded posts name each
    kinds: dict[str, int] = msgspec.field(default_factory=dict)
    times: dict[str, int] = msgspec.field(default_factory=dict)
    family: str = ""
    days: tuple[int, int] | None = None  # of its first and last credibly dated posts, as ordinals
    status_at: float | None = None  # when the post that gave its status was made
    moved: bool = False

    @classmethod
    def begin(cls, event_id: str, clues: Clues) -> "Gathering":
        """With no posts yet."""
        assert clues.alert.label
        unknown = dict.fromkeys(("status", "place", "date", "time", "first_seen", "last_seen"))
        known = {"id": event_id, "label": clues.alert.label, "district": clues.alert.district, "title": ""}
        return cls(msgspec.convert(unknown | known | {"revision": 0, "confidence": 0.0, "post_count": 0}, Event))

    def absorb(self, clues: Clues, turn: int) -> None:
        """Count a post. Each one makes a revision, and earlier revisions are left as they were."""
        self.turn = turn
        self.event = event = msgspec.structs.replace(self.event)
        event.revision += 1
        event.post_count += 1
        # A stored time comes back in UTC.
        if seen := [time.astimezone(DHAKA) for time in (event.first_seen, event.last_seen, clues.posted) if time]:
            event.first_seen, event.last_seen = min(seen), max(seen)
            self.days = (event.first_seen.toordinal(), event.last_seen.toordinal())
        event.district = event.district or clues.alert.district
        if clues.wording not in self.wordings:
            self._learn(clues)

    def _learn(self, clues: Clues) -> None:
        alert, event = clues.alert, self.event
        confidence = alert.confidence or 0.0
        news = len(clues.terms.keys() - self.terms.keys())
        if not self.wordings:
            event.confidence = confidence
        elif news and news >= _LEAST_NEWS * len(clues.terms):
            best = max(event.confidence, confidence)
            confirmed = best + (1 - best) * _CONFIRMATION * min(event.confidence, confidence)
            event.confidence = max(best, round(min(confirmed, _MOST_CONFIRMED), 4))
        # The first wordings are the ones that get copied, and the last may be.
        self.wordings[MAX_WORDINGS - 1 :] = [clues.wording]
        self._add_terms(clues.terms)
        self._update_when(clues)
        event.place = _vote(self.places, alert.place)
        kind = _vote(self.kinds, clues.kind.title if clues.kind else None)
        self.family = self.family or (clues.kind.family if clues.kind else "")
        event.title = title_of(event, kind)

    def _add_terms(self, terms: dict[int, float]) -> None:
        for term, weight in terms.items():
            self.terms[term] = self.terms.get(term, 0.0) + weight
        if len(self.terms) > MAX_TERMS:
            self.terms = dict(sorted(self.terms.items(), key=itemgetter(1), reverse=True)[:MAX_TERMS])
        self.norm = math.hypot(*self.terms.values())

    def _update_when(self, clues: Clues) -> None:
        alert, event = clues.alert, self.event
        if clues.moved and alert.date and alert.date != event.date:
            event.date, event.time, self.times, self.moved = alert.date, None, {}, True
        elif alert.date and not self.moved:
            event.date = min(event.date or dt.date.max, alert.date)
        if alert.time and alert.date in (None, event.date) and (event.time is None or alert.status == "announced"):
            # One "be there by 10:30" does not outvote the notices. Of equals the later counts: times do get changed.
            _vote(self.times, alert.time)
            if self.times.get(alert.time) == max(self.times.values()):
                event.time = alert.time
        posted = clues.posted.timestamp() if clues.posted else None
        later = posted is None or self.status_at is None or posted >= self.status_at
        if alert.status and self._yields_to(alert.status, alert.date, later):
            event.status, self.status_at = alert.status, posted

    def _yields_to(self, status: Status, date: dt.date | None, later: bool) -> bool:
        """People go on sharing an invitation after its gathering has begun or been called off."""
        if self.event.status in (None, "announced"):
            return True
        if self.event.status == "cancelled":
            return later and (status == "ongoing" or (self.moved and date == self.event.date))
        return later and status != "announced"


def _vote(votes: dict[str, int], choice: str | None) -> str | None:
    """The most named so far; of equals, the first."""
    if choice and (choice in votes or len(votes) < _MAX_CHOICES):
        votes[choice] = votes.get(choice, 0) + 1
    return max(votes, key=votes.__getitem__, default=None)
