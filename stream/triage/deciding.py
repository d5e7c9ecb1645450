"""Checks an action against the store, and works out the decision and the corrections that it makes."""

import datetime as dt
import secrets
from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec
from xxhash import xxh3_64_hexdigest

from detectors.records import Alert, Event, Label, LabelledPost
from detectors.titles import title_of
from lexicons.errors import GhotonaError
from lexicons.masking import mask
from stream.store.alerts import find_alert
from stream.store.cards import find_card, keys_of, posts_of, told_of
from stream.store.corrections import REPORTED, corrections_of
from stream.store.database import Connection
from stream.store.decisions import decisions_on, find_decision
from stream.store.events import homes_of
from stream.times import YEARS
from stream.triage.records import (
    FACTS,
    Action,
    Card,
    Correct,
    Decision,
    Merge,
    Report,
    Review,
    Split,
    facts_of,
    need_district,
    stated,
)

# Corrections keep their text for good, and one big event should not outweigh the rest in training.
MOST_CORRECTIONS_A_DECISION = 50


class NotFoundError(GhotonaError):
    """There is no such event, post or decision."""


class Outcome(NamedTuple):
    """Records to store by their ids. None deletes one."""

    decisions: dict[str, Decision | None]
    corrections: dict[str, LabelledPost | None]


def decide(db: Connection, action: Action, now: dt.datetime) -> Outcome:
    action = _cleaned(action)
    decision_id = f"{round(now.timestamp() * 1e6):014x}{secrets.token_hex(3)}"
    decision = Decision(id=decision_id, at=now, request=action, event=None)
    if isinstance(action, Report):
        labelled = _report(decision, action)
    elif isinstance(action, Review):
        labelled = _review(db, decision, action)
    else:
        card, labelled = need_card(db, action.event), {}
        decision.event, decision.seen = card.id, facts_of(card)
        if isinstance(action, Correct):
            labelled = _correct(db, decision, action, card)
        elif isinstance(action, Merge):
            action.into = need_card(db, action.into).id
            if action.into == card.id:
                raise GhotonaError("Those two are one event already. Choose another event to merge.")
        elif isinstance(action, Split):
            _split(db, decision, action, card)
    return Outcome({decision.id: decision}, {f"{decision.id}/{key}": post for key, post in labelled.items()})


def undo(db: Connection, decision_id: str) -> Outcome:
    """Undoing a decision also withdraws its corrections."""
    decision = find_decision(db, decision_id)
    if decision is None:
        raise NotFoundError("There is no such decision. It may have been undone already.")
    if decision.creates and any(other.id > decision.id for other in decisions_on(db, decision.creates.id)):
        raise GhotonaError("The event that this made has been worked on since. Undo those decisions first.")
    return Outcome({decision.id: None}, dict.fromkeys(corrections_of(db, decision.id)))


def need_card(db: Connection, event_id: str) -> Card:
    if card := find_card(db, event_id):
        return card
    raise NotFoundError("There is no such event. Its posts may have been moved to others.")


def _cleaned(action: Action) -> Action:
    """What an analyst types is masked as a post is."""
    typed = {name: getattr(action, name, None) for name in ("comment", "place")}
    action = msgspec.structs.replace(action, **{name: _line(value) for name, value in typed.items() if value})
    if isinstance(action, Correct | Report):
        if isinstance(action.district, str):
            action = msgspec.structs.replace(action, district=need_district(action.district))
        if action.date and action.date.year not in YEARS:
            raise GhotonaError(f"The year must be from {YEARS[0]} to {YEARS[-1]}. Check the date.")
    try:  # or it could not be read back
        return msgspec.convert(msgspec.to_builtins(action), type(action))
    except msgspec.ValidationError as error:
        raise GhotonaError(f"Once trimmed and masked, this does not fit: {error}. Reword it.") from None


def _line(text: str) -> str:
    return mask("".join(letter if letter.isprintable() or letter in "\u200c\u200d" else " " for letter in text)).strip()


def _correct(db: Connection, decision: Decision, action: Correct, card: Card) -> dict[str, LabelledPost]:
    facts = stated(action)
    if not facts:
        raise GhotonaError(f"That corrects nothing. Change one of: {', '.join(FACTS)}.")
    after = msgspec.structs.replace(card, **facts)
    decision.seen, decision.told = facts_of(after), told_of(db, card.id)
    posts = {alert.text: alert for alert in posts_of(db, card.id, MOST_CORRECTIONS_A_DECISION) if alert.text}
    return {alert.key: _labelled(alert.text or "", alert, after.label, facts) for alert in posts.values()}


def _split(db: Connection, decision: Decision, action: Split, card: Card) -> None:
    chosen, keys = list(dict.fromkeys(action.posts)), set(keys_of(db, card.id))
    if not set(chosen) < keys:
        raise GhotonaError("Choose some of this event's posts, but not all, to move to a new event.")
    decision.source = card.id
    _new_event(decision, card.label, chosen, [alert for key in chosen if (alert := find_alert(db, key))], {})


def _review(db: Connection, decision: Decision, action: Review) -> dict[str, LabelledPost]:
    alert = find_alert(db, action.post)
    if not alert or not alert.text:
        raise NotFoundError("That post's text is not stored, or has expired. Report it as a missed event instead.")
    card = next((find_card(db, home) for home in homes_of(db, [alert.key])), None)
    decision.moves, decision.source = [alert.key], card.id if card else None
    if card and card.label == action.label:
        [decision.event] = homes_of(db, [alert.key])  # the post stays in its own part of a merged card
    elif action.label != "neutral":
        _new_event(decision, action.label, [alert.key], [alert], {})
    return {alert.key: _labelled(alert.text, alert, action.label, {})}


def _report(decision: Decision, action: Report) -> dict[str, LabelledPost]:
    text, action.text = mask(action.text.strip()), ""
    if not text:
        raise GhotonaError("A report needs the text of the post that was missed.")
    digest = xxh3_64_hexdigest(text.encode())
    key = f"{REPORTED}{digest}:{digest}"
    _new_event(
        decision, action.label, [key], [], stated(action) | {"first_seen": decision.at, "last_seen": decision.at}
    )
    return {key: _labelled(text, None, action.label, stated(action))}


def _new_event(
    decision: Decision, label: Label, keys: list[str], alerts: Sequence[Alert], given: dict[str, Any]
) -> None:
    """Each fact that is not `given` comes from the latest of the posts that has it."""
    latest_first = sorted(alerts, key=lambda alert: alert.created_at or decision.at, reverse=True)
    facts: dict[str, Any] = {name: next(filter(None, (getattr(a, name) for a in latest_first)), None) for name in FACTS}
    times = [alert.created_at for alert in alerts if alert.created_at]
    facts |= {"label": label, "first_seen": min(times, default=None), "last_seen": max(times, default=None)} | given
    event = Event(id=decision.id, revision=1, title="", confidence=1.0, post_count=len(keys), **facts)
    event.title = title_of(event)
    decision.creates, decision.event, decision.moves = event, event.id, keys


def _labelled(text: str, alert: Alert | None, label: Label, facts: dict[str, Any]) -> LabelledPost:
    """A status is left out: an event's is not that of each of its posts."""
    return LabelledPost(
        text=text,
        label=label,
        id=alert.id if alert else None,
        created_at=alert.created_at if alert else None,
        district=(facts["district"] or "") if "district" in facts else None,
        date=str(facts["date"] or "") if "date" in facts else None,
    )
