"""The one pipeline: posts -> mask -> language -> features -> model -> place, date and status -> alerts."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import repeat
from operator import attrgetter
from typing import TYPE_CHECKING

import numpy as np
from xxhash import xxh3_64_hexdigest

from detectors.classifier import NEUTRAL, Classifier, Judgement
from detectors.evidence import pick_evidence
from detectors.features import Features, Lexicons
from detectors.language import OTHER, LanguageGate
from detectors.records import LABELS, LANGUAGES, STATUSES, Alert, Post
from lexicons.arrays import Indices, lengths_of, parts, where
from lexicons.files import OwnLexicons
from lexicons.sentiment import SentimentScorer

if TYPE_CHECKING:
    from detectors.explanation import Explanation
    from detectors.facts import FactReader

# Enough for NumPy's cost for each call to vanish, and little enough to bound memory whatever the posts' lengths.
CHARACTERS_AT_ONCE = 500_000
_TOKENS_AT_ONCE = 120_000  # only marks, emoji or single letters come so thick
_LANGUAGE_NAMES = np.array(LANGUAGES, object)
_LABEL_NAMES = np.array([*LABELS, None], object)
_NO_LABEL = len(LABELS)


class Reading:
    """What a model makes of a batch. `close` and `judgement` cover the posts that `looked_at` lists."""

    def __init__(self, model: Classifier, features: Features, languages: Indices) -> None:
        self._model, self.features, self.languages = model, features, languages
        needs_look, neutral = model.screen(features)
        neutral = np.where(languages == OTHER, 1, neutral)
        self.chances = np.array([neutral, *[(1 - neutral) / (len(LABELS) - 1)] * (len(LABELS) - 1)]).T
        self.looked_at = where(needs_look & (languages != OTHER))
        if len(self.looked_at):
            self.chances[self.looked_at] = self.judgement.chances

    @cached_property
    def close(self) -> Features:
        return self.features.only(self.looked_at)

    @cached_property
    def judgement(self) -> Judgement:
        return self._model.judge(self.close)


class Pipeline:
    def __init__(
        self,
        model: Classifier,
        own: OwnLexicons | None = None,
        keep_links: bool = False,
        neutral_sample: float = 0.01,
        sentiment: SentimentScorer | None = None,
    ) -> None:
        """`own` lexicons add to those that the model carries. `sentiment` stands in for the VADER rules."""
        self.model = model
        self.own = dict(model.file.meta.get("lexicons", {}))
        for name, text in (own or {}).items():
            self.own[name] = f"{text}\n{self.own.get(name, '')}"
        self.lexicons = Lexicons(self.own, sentiment)
        self._gate = LanguageGate()
        self._keep_links = keep_links
        self._sampled_below = f"{round(neutral_sample * 0xFFFF):04x}" if neutral_sample < 1 else "g"
        if self.own:
            _ = self._facts  # a bad entry is reported now, not at the first event

    @cached_property
    def _facts(self) -> "FactReader":
        from detectors.facts import FactReader

        return FactReader(self.own)

    def detect(self, posts: Sequence[Post]) -> list[Alert]:
        """One alert for each post, in order. It depends on that post alone."""
        alerts: list[Alert] = []
        for reading in self._read_in_parts(list(map(attrgetter("text"), posts))):
            alerts += self._alerts(posts[len(alerts) : len(alerts) + len(reading.chances)], reading)
            del reading  # its network's pass takes a kilobyte a token, and would be held beside the next part's
        return alerts

    def chances(self, texts: Sequence[str]) -> np.ndarray:
        """Each text's chance of each label. A text in another language is neutral here: it raises no alert."""
        return np.vstack([np.zeros((0, len(LABELS))), *map(attrgetter("chances"), self._read_in_parts(texts))])

    def explain(self, post: Post) -> "Explanation":
        from detectors.explanation import explain

        return explain(self, post)

    def read(self, texts: Sequence[str]) -> Reading:
        return self._read(self.lexicons.features(texts))

    def _read(self, features: Features) -> Reading:
        return Reading(self.model, features, self._gate.identify(features.tokens))

    def _read_in_parts(self, texts: Sequence[str]) -> Iterator[Reading]:
        for part in _parts(texts):
            features = self.lexicons.features(texts[part])
            if len(features.tokens) <= _TOKENS_AT_ONCE:
                yield self._read(features)
                continue
            for some in parts(lengths_of(features.tokens.bounds) + 1, _TOKENS_AT_ONCE // 2):
                yield self.read(texts[part][some])

    def _alerts(self, posts: Sequence[Post], reading: Reading) -> list[Alert]:
        texts, foreign = reading.features.tokens.texts, reading.languages == OTHER
        labels, confidences = reading.chances.argmax(axis=1), reading.chances.max(axis=1).round(4)
        unsure = confidences < self.model.unsure_below
        digests = list(map(xxh3_64_hexdigest, map(str.encode, texts, repeat("utf-16"))))  # a copy, unlike UTF-8
        alerts = list(
            map(
                Alert,
                [post.id or _derived_id(post, digest) for post, digest in zip(posts, digests, strict=True)],
                digests,
                _LANGUAGE_NAMES[reading.languages].tolist(),
                _LABEL_NAMES[np.where(foreign, _NO_LABEL, labels)].tolist(),
                confidences.tolist(),
                unsure.tolist(),
                (reading.features.sentiments.round(4) + 0.0).tolist(),  # never -0.0
                map(attrgetter("created_at"), posts),
                repeat(self.model.name),
            )
        )
        for index in where(foreign).tolist():
            alerts[index].confidence = alerts[index].sentiment = None
        sampled = np.fromiter(map(self._sampled_below.__gt__, digests), bool, len(digests))
        for index in where(((labels != NEUTRAL) | unsure | sampled) & ~foreign).tolist():
            alerts[index].text = texts[index]
            if self._keep_links:
                alerts[index].url = posts[index].url
        self._describe_events(alerts, reading, labels[reading.looked_at])
        return alerts

    def _describe_events(self, alerts: list[Alert], reading: Reading, labels: Indices) -> None:
        found = where(labels != NEUTRAL)
        if not len(found):
            return
        tokens, events = reading.close.tokens, [alerts[index] for index in reading.looked_at[found].tolist()]
        weights, classes = reading.judgement.weigh(found, labels[found]), reading.close.matches.word_classes
        listed = classes == labels[tokens.owners]
        evidence, anchors = pick_evidence(tokens, found, weights, listed, self.lexicons.events.stop_words)
        statuses = [STATUSES[status] for status in reading.judgement.statuses[found].tolist()]
        facts = self._facts.read(
            tokens, found.tolist(), [alert.created_at for alert in events], statuses, anchors.tolist()
        )
        for alert, pieces, fact in zip(events, evidence, facts, strict=True):
            alert.evidence, alert.status = pieces, fact.status
            alert.district, alert.place, alert.date, alert.time = fact.district, fact.place, fact.date, fact.time


def _derived_id(post: Post, digest: str) -> str:
    """One text at two times is two posts."""
    return xxh3_64_hexdigest(f"{digest}{post.created_at.timestamp()}".encode()) if post.created_at else digest


def _parts(texts: Sequence[str]) -> list[slice]:
    return parts(np.fromiter(map(len, texts), np.intp, len(texts)) + 1, CHARACTERS_AT_ONCE) if len(texts) else []
