"""A saved sentiment model. It is a `SentimentScorer`, so the detector can use it in place of the VADER rules."""

import logging
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.special import softmax

from detectors.modelfile import ModelFile
from lexicons.arrays import Indices
from lexicons.errors import GhotonaError
from lexicons.sentiment import Scores
from lexicons.tokens import Tokens
from trainer.sentiment.encoder import Encoder
from trainer.sentiment.features import RULE_COLUMNS, Features, features_of, token_grams, weighted
from trainer.sentiment.labels import NEGATIVE, POSITIVE
from trainer.sentiment.words import in_own_script


class SentimentModel:
    KIND = "sentiment"

    def __init__(self, file: ModelFile, encoder: Encoder | None) -> None:
        self.file, self._encoder = file, encoder
        self.labels: list[str] = file.meta["labels"]
        self.is_polar = POSITIVE in self.labels and NEGATIVE in self.labels
        self.signs = np.array([(label == POSITIVE) - (label == NEGATIVE) for label in self.labels], float)
        self._slots, self._gram_scales, self._gram_weights, self._dense_weights, self._biases = (
            file.arrays[name] for name in ("slots", "gram_scales", "gram_weights", "dense_weights", "biases")
        )
        if len(self._dense_weights) != RULE_COLUMNS + (encoder.width if encoder else 0):
            raise GhotonaError("The encoder is not the one that this model was trained with. Train it again.")
        self._tuned = None
        if encoder and file.meta["tuned"]:
            from trainer.sentiment.tuning import TunedEncoder

            self._tuned = TunedEncoder.restored(encoder, len(self.labels), file.arrays)

    @classmethod
    def load(cls, path: Path) -> "SentimentModel":
        file = ModelFile.load(path)
        if file.kind != cls.KIND:
            raise GhotonaError(f"{path} is not a sentiment model. Make one with `ghotona sentiment train`.")
        try:
            name = file.meta["encoder"]
            return cls(file, Encoder(name, logging.getLogger(__name__).warning) if name else None)
        except KeyError as missing:
            raise GhotonaError(f"{path} lacks its {missing}. Copy or train it again.") from None

    def chances(self, tokens: Tokens) -> np.ndarray:
        """A row for each text, and a column for each of `labels`."""
        return self.judge(features_of(tokens, self._encoder))

    def judge(self, features: Features) -> np.ndarray:
        logits = self._gram_logits(features.counts) + features.dense @ self._dense_weights + self._biases
        return softmax((logits + self._tuned.logits(features.texts)) / 2 if self._tuned else logits, axis=1)

    def compound(self, tokens: Tokens) -> Scores:
        """The chance of positive less that of negative. A text with no token has no sentiment."""
        return self.chances(tokens) @ self.signs * (np.diff(tokens.bounds) > 0)

    def valences(self, tokens: Tokens) -> tuple[Indices, Scores]:
        """How far each token, read alone, leans to positive. The encoder's part belongs to no one token."""
        read = in_own_script(tokens)
        grams, kinds = token_grams(read if np.array_equal(read.bounds, tokens.bounds) else tokens)
        return np.arange(len(tokens)), (self._gram_logits(grams) @ self.signs)[kinds]

    def _gram_logits(self, counts: sparse.csr_matrix) -> np.ndarray:
        return weighted(counts[:, self._slots], self._gram_scales) @ self._gram_weights
