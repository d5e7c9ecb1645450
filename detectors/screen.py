"""The cheap first stage: a linear model that clears the posts which surely tell of no gathering."""

from dataclasses import dataclass

import numpy as np

from detectors.features import Features
from lexicons.arrays import lengths_of, slots, where

# A longer post is judged by its most telling stretch, so that other talk cannot drown one sentence.
STRETCH = 24


@dataclass
class Screen:
    """The last weight is the bias."""

    weights: np.ndarray

    @property
    def bits(self) -> int:
        return (len(self.weights) - 1).bit_length() - 1

    def event_chances(self, features: Features) -> np.ndarray:
        # The weights are multiples of a power of two, so these sums are exact whatever else is in the batch.
        sums = np.zeros(len(features.tokens) + 1)
        weights = self.weights.take(slots(np.array(features.word_hashes()), self.bits)).sum(axis=0).astype(np.float64)
        np.add.accumulate(weights.take(features.tokens.vocabulary.numbers), out=sums[1:])
        bounds = features.tokens.bounds
        scores = sums[bounds[1:]] - sums[bounds[:-1]]
        long = where(lengths_of(bounds) > STRETCH)
        if len(long):
            stretches = np.append(sums[STRETCH:] - sums[:-STRETCH], 0)
            edges = np.column_stack([bounds[long], bounds[long + 1] - STRETCH + 1]).ravel()
            scores[long] = np.maximum(scores[long], np.maximum.reduceat(stretches, edges)[::2])
        return 1 / (1 + np.exp(-(scores + self.weights[-1]).clip(-30, 30)))
