"""What grouping compares of a post: hashes of its telling words, never the words."""

import datetime as dt
from collections.abc import Sequence
from typing import NamedTuple

from xxhash import xxh3_64_intdigest, xxh32_intdigest

from detectors.records import DHAKA, Alert
from lexicons.tokens import Tokens

MAX_TERMS = 24


class Clues(NamedTuple):
    alert: Alert
    posted: dt.datetime | None
    terms: dict[int, float]
    kind: str | None
    wording: int


def read_clues(alerts: Sequence[Alert]) -> list[Clues]:
    tokens = Tokens([alert.text or "" for alert in alerts])
    sounds, bounds = tokens.sounds.strings, tokens.bounds.tolist()
    clues = []
    for alert, start, end in zip(alerts, bounds, bounds[1:], strict=False):
        words = [sound for sound in sounds[start:end] if sound.isalnum()]
        terms = list(dict.fromkeys(xxh32_intdigest(word[:5].encode()) for word in words if len(word) > 2))[:MAX_TERMS]
        posted = alert.created_at and alert.created_at.replace(tzinfo=alert.created_at.tzinfo or DHAKA)
        clues.append(Clues(alert, posted, dict.fromkeys(terms, 1.0), None, xxh3_64_intdigest(" ".join(words).encode())))
    return clues
