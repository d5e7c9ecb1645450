"""A small convolutional network over tokens, in NumPy, so that an installed Ghotona can both run and train it.

token = the sum of its features' embeddings -> filters over three tokens -> the post's maximum of each filter
-> one hidden layer -> scores for the four labels and the four statuses
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lexicons.arrays import Hashes, Indices, bounds_of, ranges, slots

WINDOW = 3
_BLOCK = 4
_BLOCKS_IN_STEP = 8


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
        # Empty places after each post keep its windows from seeing the next one, and fill up its last block.
        lengths, width = np.diff(bounds), vectors.shape[1]
        bounds = bounds_of((lengths // _BLOCK + 1) * _BLOCK)
        places = ranges(bounds[:-1], lengths)
        spaced = np.zeros((bounds[-1] + WINDOW, width), np.float32)
        spaced[places + 1] = vectors
        windows = np.ndarray((bounds[-1], WINDOW * width), np.float32, spaced, strides=spaced.strides).copy()
        responses = windows @ self.filters
        responses[ranges(bounds[:-1] + lengths, np.diff(bounds) - lengths)] = -1e30
        peaks = _peaks(responses, bounds)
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


def _peaks(responses: np.ndarray, bounds: Indices) -> np.ndarray:
    """Each post's maximum of each column. This is three times as fast as `np.maximum.reduceat`."""
    firsts, counts = bounds[:-1] // _BLOCK, np.diff(bounds) // _BLOCK
    tops = responses.reshape(-1, _BLOCK, responses.shape[1]).max(axis=1)
    peaks = tops.take(firsts, axis=0)
    for block in range(1, _BLOCKS_IN_STEP):
        longer = np.flatnonzero(counts > block)
        if not len(longer):
            break
        peaks[longer] = np.maximum(peaks.take(longer, axis=0), tops.take(firsts[longer] + block, axis=0))
    for post in np.flatnonzero(counts > _BLOCKS_IN_STEP).tolist():
        peaks[post] = tops[firsts[post] : firsts[post] + counts[post]].max(axis=0)
    return peaks


def softmax(scores: np.ndarray) -> np.ndarray:
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)
