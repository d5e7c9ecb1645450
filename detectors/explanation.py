"""One post, taken apart: its language, its transliteration, its features and what each added."""

from typing import TYPE_CHECKING

import msgspec
import numpy as np

from detectors.features import PAPER_FEATURES
from detectors.language import name_language
from detectors.records import LABELS, Alert, Post
from lexicons.events import CLASSES
from lexicons.transliteration import Transliterator

if TYPE_CHECKING:
    from detectors.pipeline import Pipeline


class TokenExplanation(msgspec.Struct):
    """`weight` is what the token adds to the label: over neutral or, for a neutral post, over the likeliest event."""

    token: str
    sound: str
    lexicon: str | None
    valence: float
    weight: float


class Explanation(msgspec.Struct):
    """`decided_by` is the gate for a post in another language, the screen for one that it cleared, else the model."""

    alert: Alert
    text: str
    language: str
    transliteration: str | None
    decided_by: str
    chances: dict[str, float]
    features: list[str]
    tokens: list[TokenExplanation]


def explain(pipeline: "Pipeline", post: Post) -> Explanation:
    [alert], reading = pipeline.detect([post]), pipeline.read([post.text])
    features, tokens = reading.features, reading.features.tokens
    [text] = tokens.texts
    if alert.label is None:
        return Explanation(alert, text, f"other ({name_language(text)})", None, "gate", {}, [], [])

    weights = pipeline.model.judge(features).weigh(np.array([0]), np.array([LABELS.index(alert.label)]))
    valences = np.zeros(len(tokens))
    scored, added = pipeline.lexicons.sentiment.valences(tokens)
    valences[scored] = added
    lexicon = map(_lexicon_entry, features.matches.word_classes.tolist(), features.matches.phrase_classes.tolist())
    columns = (
        tokens.as_written(np.arange(len(tokens))),
        tokens.sounds.strings,
        lexicon,
        _rounded(valences),
        _rounded(weights),
    )
    return Explanation(
        alert=alert,
        text=text,
        language=alert.language,
        transliteration=Transliterator(pipeline.own).transliterate([text])[0] if alert.language == "banglish" else None,
        decided_by="model" if len(reading.looked_at) else "screen",
        chances=dict(zip(LABELS, _rounded(reading.chances[0]), strict=True)),
        features=[name for bit, name in enumerate(PAPER_FEATURES) if features.paper_bits[0] >> bit & 1],
        tokens=list(map(TokenExplanation, *columns)),
    )


def _lexicon_entry(word_class: int, phrase_class: int) -> str | None:
    found = ((word_class, "word"), (phrase_class, "phrase"))
    return ", ".join(f"{CLASSES[index]} {kind}" for index, kind in found if index) or None


def _rounded(values: np.ndarray) -> list[float]:
    return (values.astype(float).round(3) + 0.0).tolist()
