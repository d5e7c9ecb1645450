"""From events and the decisions on them to one card."""

import datetime as dt
from collections.abc import Sequence

import msgspec

from detectors.records import DHAKA, Event
from detectors.titles import kind_in, title_of
from stream.triage.records import FACTS, Acknowledge, Card, Correct, Decision, Dismiss, Silence, Told, facts_of, stated


def fold(
    events: Sequence[Event],
    decisions: Sequence[Decision],
    told: Told | None,
    post_count: int,
    unsure: bool,
    arrived: float,
) -> Card:
    """`events` are the card's own and then those merged into it. `decisions` are on any of them, oldest first."""
    own, *merged = (_corrected(event, decisions, told) for event in events)
    card = Card(**msgspec.structs.asdict(own), day=dt.date.min, unsure=unsure)
    card.post_count = post_count
    for event in merged:
        _absorb(card, event)
    seen = None
    for decision in (decision for decision in decisions if decision.event == card.id):
        card.comment = decision.request.comment or card.comment
        match decision.request:
            case Acknowledge():
                card.state, card.unsure, seen = "acknowledged", False, decision.seen
            case Dismiss():
                card.state = "dismissed"
            case Silence():
                card.silenced = True
            case Correct():
                card = msgspec.structs.replace(card, **_standing(decision, told), unsure=False)
                card.revision += 1  # or a calendar would keep the entry that it has
                seen = seen and decision.seen
    if card.label == "neutral":
        card.state = "dismissed"
    elif card.state == "acknowledged" and seen != facts_of(card):
        card.state = "changed"
    if facts_of(card) != facts_of(events[0]):
        card.title = title_of(card, kind_in(own.title) if card.label == events[0].label else None)
    card.day = _day(card, dt.datetime.fromtimestamp(arrived, DHAKA))
    return card


def _corrected(event: Event, decisions: Sequence[Decision], told: Told | None) -> Event:
    for decision in decisions:
        if decision.event == event.id:
            event = msgspec.structs.replace(event, **_standing(decision, told))
    return event


def _standing(decision: Decision, now: Told | None) -> dict[str, object]:
    """The facts that a decision corrected, less those of which news has come since."""
    facts = stated(decision.request) if isinstance(decision.request, Correct) else {}
    if now and (then := decision.told):
        called_off = not {*now.cancellations} <= {*then.cancellations}
        # An invitation is no news: people go on sharing it after its gathering has begun or been called off.
        begun = facts.get("status") == "announced" and now.status != "cancelled" and now.reports > then.reports
        if now.status not in (None, "announced") and (now.status != then.status or called_off or begun):
            facts.pop("status", None)
        if called_off and now.date not in (then.date, facts.get("date")):  # it was postponed
            facts.pop("date", None)
            facts.pop("time", None)
    return facts


def _absorb(card: Card, event: Event) -> None:
    same_district = card.district in (None, event.district)
    for name in FACTS:
        if getattr(card, name) is None and (name != "place" or same_district):
            setattr(card, name, getattr(event, name))
    if event.status == "cancelled":
        card.status = "cancelled"
    times = [time for time in (card.first_seen, card.last_seen, event.first_seen, event.last_seen) if time]
    card.first_seen, card.last_seen = min(times, default=None), max(times, default=None)
    card.confidence = max(card.confidence, event.confidence)
    card.revision += event.revision


def _day(card: Card, arrived: dt.datetime) -> dt.date:
    if card.status == "ongoing" and card.last_seen:
        return max(card.last_seen.astimezone(DHAKA).date(), card.date or dt.date.min)
    return card.date or (card.first_seen or arrived).astimezone(DHAKA).date()
