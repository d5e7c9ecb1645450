"""What is remembered of one event, and how a post changes it."""

import datetime as dt

import msgspec

from detectors.clues import Clues
from detectors.records import Event


class Gathering(msgspec.Struct, tag="event"):
    event: Event
    turn: int = 0
    terms: dict[int, float] = {}
    wordings: list[int] = []

    @classmethod
    def begin(cls, event_id: str, clues: Clues) -> "Gathering":
        alert = clues.alert
        assert alert.label
        title = " ".join(filter(None, [alert.label.capitalize(), alert.place or alert.district]))
        return cls(
            Event(
                id=event_id, revision=0, label=alert.label, status=None, district=alert.district, place=None, date=None,
                time=None, title=title, confidence=0.0, post_count=0, first_seen=None, last_seen=None,
            )
        )  # fmt: skip

    def absorb(self, clues: Clues, turn: int) -> None:
        alert, event = clues.alert, self.event
        self.turn = turn
        confidence = event.confidence
        if clues.wording not in self.wordings and len(self.wordings) < 32:
            self.wordings.append(clues.wording)
            self.terms = dict(list((self.terms | clues.terms).items())[:48])
            confidence = max(confidence + (1 - confidence) / 4, alert.confidence or 0)
        seen: list[dt.datetime] = [time for time in (event.first_seen, event.last_seen, clues.posted) if time]
        self.event = msgspec.structs.replace(
            event,
            revision=event.revision + 1,
            post_count=event.post_count + 1,
            status="cancelled" if event.status == "cancelled" else alert.status,
            place=event.place or alert.place,
            date=event.date or alert.date,
            time=event.time or alert.time,
            confidence=round(confidence, 4),
            first_seen=min(seen, default=None),
            last_seen=max(seen, default=None),
        )
