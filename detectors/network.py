"""A small convolutional network over tokens, in NumPy, so that an installed Ghotona can both run and train it.

token = the sum of its features' embeddings -> filters over three tokens -> the post's maximum of each filter
-> one hidden layer -> scores for the four labels and the four statuses
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lexicons.arrays import Hashes, Indices, bounds_of, lengths_of, ranges, slots, where

WINDOW = 3
# The arrays of this many stay in the processor's cache from one step to the next.
TOKENS_IN_CACHE = 1024
_NO_RESPONSE = -1e30
_BLOCK = 4
_BLOCKS_IN_STEP = 8


class Pass(NamedTuple):
    """What a forward pass leaves for the backward one. Tokens are at `places` of `spaced` and `rows` of `responses`."""

    bounds: Indices
    places: Indices
    rows: Indices
    spaced: np.ndarray
    responses: np.ndarray
    peaks: np.ndarray
    pooled: np.ndarray
    hidden: np.ndarray
    scores: np.ndarray

    @property
    def vectors(self) -> np.ndarray:
        return self.spaced.take(self.places, axis=0)

    @property
    def windows(self) -> np.ndarray:
        return _windows(self.spaced, self.places)

    def only(self, posts: Indices) -> "Pass":
        """The pass as if it had been over just these posts."""
        lengths = lengths_of(self.bounds)[posts]
        tokens = ranges(self.bounds[posts], lengths)
        layers = (layer[posts] for layer in (self.peaks, self.pooled, self.hidden, self.scores))
        return Pass(bounds_of(lengths), self.places[tokens], self.rows[tokens], self.spaced, self.responses, *layers)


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
        # An empty place around each post keeps its windows from seeing the next one.
        lengths = lengths_of(bounds)
        starts = bounds + np.arange(1, len(bounds) + 1)
        places = ranges(starts[:-1], lengths)
        spaced = np.zeros((starts[-1], vectors.shape[1]), np.float32)
        spaced[places] = vectors
        # A post takes whole columns of `_BLOCK` tokens, since maxima down columns are far quicker than `reduceat`.
        counts = (lengths + _BLOCK - 1) // _BLOCK
        columns, depths = np.divmod(ranges(bounds_of(counts)[:-1] * _BLOCK, lengths), _BLOCK)
        blocks = np.zeros((_BLOCK, counts.sum()), np.intp)
        rows = depths * blocks.shape[1] + columns
        blocks.put(rows, places)
        responses = self._respond(spaced, blocks.ravel())
        peaks = _peaks(responses.reshape(*blocks.shape, len(self.filter_bias)).max(axis=0), counts)
        pooled = np.maximum(peaks * self.filter_scale + self.filter_bias, 0)
        hidden = np.maximum(pooled @ self.hidden + self.hidden_bias, 0)
        scores = hidden @ self.output + self.output_bias
        return Pass(bounds, places, rows, spaced, responses, peaks, pooled, hidden, scores)

    def _respond(self, spaced: np.ndarray, places: Indices) -> np.ndarray:
        """The filters' responses at these places. Place 0 holds no token, and responds less than any."""
        responses = np.empty((len(places), self.filters.shape[1]), np.result_type(spaced, self.filters))
        for start in range(0, len(places), TOKENS_IN_CACHE):
            part = slice(start, start + TOKENS_IN_CACHE)
            np.matmul(_windows(spaced, places[part]), self.filters, out=responses[part])
            responses[part][places[part] == 0] = _NO_RESPONSE
        return responses

    def backward(self, done: Pass, scores: np.ndarray) -> Gradients:
        """The gradients of the sum of `done.scores * scores`."""
        hidden = (scores @ self.output.T) * (done.hidden > 0)
        pooled = (hidden @ self.hidden.T) * (done.pooled > 0)
        lengths = lengths_of(done.bounds)
        responses = (pooled * self.filter_scale).astype(np.float32).repeat(lengths, axis=0)
        responses *= done.responses.take(done.rows, axis=0) == done.peaks.repeat(lengths, axis=0)
        before, tokens, after = responses @ self.filters.reshape(WINDOW, -1, responses.shape[1]).mT
        edges = where(lengths_of(done.places) != 1)
        before[edges + 1] = after[edges] = 0
        tokens[:-1] += before[1:]
        tokens[1:] += after[:-1]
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


def _windows(spaced: np.ndarray, places: Indices) -> np.ndarray:
    """A row for each place: its vector between those of its neighbours."""
    neighbours = places[:, None] + (np.arange(WINDOW) - WINDOW // 2)
    return spaced.take(neighbours, axis=0).reshape(len(places), WINDOW * spaced.shape[1])


def _peaks(tops: np.ndarray, counts: Indices) -> np.ndarray:
    """The maximum of each post's rows of `tops`."""
    firsts, peaks = bounds_of(counts), np.full((len(counts), tops.shape[1]), _NO_RESPONSE, tops.dtype)
    for block in range(min(counts.max(initial=0), _BLOCKS_IN_STEP)):
        longer = where(counts > block)
        peaks[longer] = np.maximum(peaks.take(longer, axis=0), tops.take(firsts[longer] + block, axis=0))
    for post in where(counts > _BLOCKS_IN_STEP).tolist():
        peaks[post] = tops[firsts[post] : firsts[post + 1]].max(axis=0)
    return peaks


def softmax(scores: np.ndarray) -> np.ndarray:
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)
