"""A small convolutional network over tokens, in NumPy, so that an installed Ghotona can both run and train it.

token = the sum of its features' embeddings -> filters over three tokens -> the post's maximum of each filter
-> one hidden layer -> scores for the four labels and the four statuses
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lexicons.arrays import Hashes, Indices, slots

WINDOW = 3


class Pass(NamedTuple):
    """What a forward pass leaves for the backward one."""

    bounds: Indices
    places: Indices
    windows: np.ndarray
    responses: np.ndarray
    peaks: np.ndarray
    pooled: np.ndarray
    hidden: np.ndarray
    scores: np.ndarray


class Gradients(NamedTuple):
    tokens: np.ndarray
    responses: np.ndarray
    pooled: np.ndarray
    hidden: np.ndarray


@dataclass
class Network:
    embeddings: np.ndarray
    filters: np.ndarray
    filter_scale: np.ndarray
    filter_bias: np.ndarray
    hidden: np.ndarray
    hidden_bias: np.ndarray
    output: np.ndarray
    output_bias: np.ndarray

    def rows(self, hashes: Hashes) -> Indices:
        return slots(hashes, len(self.embeddings).bit_length() - 1)

    def embed(self, rows: Indices) -> np.ndarray:
        """A vector for each column of `rows`."""
        vectors = self.embeddings.take(rows[0], axis=0).astype(np.result_type(self.embeddings, np.int16))
        for row in rows[1:]:
            vectors += self.embeddings.take(row, axis=0)
        return vectors

    def forward(self, vectors: np.ndarray, bounds: Indices) -> Pass:
        # An empty place after each post keeps the windows from seeing the next one.
        posts, width = len(bounds) - 1, vectors.shape[1]
        bounds = bounds + np.arange(posts + 1)
        places = np.delete(np.arange(bounds[-1]), bounds[1:] - 1)
        spaced = np.zeros((bounds[-1] + WINDOW, width), np.float32)
        spaced[places + 1] = vectors
        windows = np.ndarray((bounds[-1], WINDOW * width), np.float32, spaced, strides=spaced.strides).copy()
        responses = windows @ self.filters
        responses[bounds[1:] - 1] = -1e30
        peaks = np.maximum.reduceat(responses, bounds[:-1])
        pooled = np.maximum(peaks * self.filter_scale + self.filter_bias, 0)
        hidden = np.maximum(pooled @ self.hidden + self.hidden_bias, 0)
        return Pass(bounds, places, windows, responses, peaks, pooled, hidden, hidden @ self.output + self.output_bias)

    def backward(self, done: Pass, scores: np.ndarray) -> Gradients:
        """The gradients of the sum of `done.scores * scores`."""
        hidden = (scores @ self.output.T) * (done.hidden > 0)
        pooled = (hidden @ self.hidden.T) * (done.pooled > 0)
        lengths = np.diff(done.bounds)
        responses = np.repeat((pooled * self.filter_scale).astype(np.float32), lengths, axis=0)
        responses *= done.responses == np.repeat(done.peaks, lengths, axis=0)
        windows = (responses @ self.filters.T).reshape(len(responses), WINDOW, len(self.filters) // WINDOW)
        tokens = windows[done.places, 1] + windows[done.places + 1, 0] + windows[done.places - 1, 2]
        return Gradients(tokens, responses, pooled, hidden)

    def quantised(self) -> "Network":
        """The form that is saved and served.

        Whole numbers add up exactly in any order, so a post's scores do not depend on the batch that it came in.
        """
        step = np.quantile(np.abs(self.embeddings).max(axis=1), 0.9999) / 127
        filter_steps = np.abs(self.filters).max(axis=0) / 127
        rest = (self.filter_bias, self.hidden, self.hidden_bias, self.output, self.output_bias)
        return Network(
            (self.embeddings / step).round().clip(-127, 127).astype(np.int8),
            (self.filters / filter_steps).round(),
            *(array.astype(np.float64) for array in (self.filter_scale * filter_steps * step, *rest)),
        )


def softmax(scores: np.ndarray) -> np.ndarray:
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)
