"""What grouping compares of a post: its facts, and hashes of its telling words."""

import datetime as dt
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from detectors.facts import in_dhaka
from detectors.modelfile import ModelFile
from detectors.records import Alert
from lexicons.arrays import parts
from lexicons.terms import Concept, TopicReader

TERM_WEIGHTS = Path(__file__).parent / "data" / "terms.npz"
MAX_TERMS = 24
# A post tells its news first, so each term weighs a little less than the one before.
_FADING = [0.95**position for position in range(MAX_TERMS)]
_CHARACTERS_AT_ONCE = 250_000  # each takes about 45 bytes while it is read


class Clues(NamedTuple):
    alert: Alert
    posted: dt.datetime | None  # in Dhaka, if it is credible
    days: tuple[int, int] | None  # the earlier and the later of that day and its date, as ordinals
    terms: dict[int, float]  # with their weights
    kind: Concept | None
    moved: bool  # whether it calls the gathering off by giving it a new date
    wording: int


def read_clues(alerts: Sequence[Alert]) -> list[Clues]:
    reader, weights = _tools()
    clues, texts = [], [alert.text or "" for alert in alerts]
    some = parts(np.fromiter(map(len, texts), np.intp), _CHARACTERS_AT_ONCE)
    for alert, topic in zip(alerts, (topic for part in some for topic in reader.read(texts[part])), strict=True):
        terms = {term: weights.get(term, 1.0) * share for term, share in zip(topic.terms, _FADING, strict=False)}
        kind = min((concept for concept in topic.concepts if concept.label == alert.label), default=None)
        moved = alert.status == "cancelled" and (topic.two_days or any(it.title == "Moved" for it in topic.concepts))
        posted = in_dhaka(alert.created_at)
        days = sorted([day.toordinal() for day in (posted, alert.date) if day])
        clues.append(Clues(alert, posted, (days[0], days[-1]) if days else None, terms, kind, moved, topic.wording))
    return clues


@cache
def _tools() -> tuple[TopicReader, dict[int, float]]:
    arrays = ModelFile.load(TERM_WEIGHTS).arrays
    return TopicReader(), dict(zip(arrays["terms"].tolist(), arrays["weights"].tolist(), strict=True))
