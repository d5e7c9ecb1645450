"""Labelled texts in the form that the default model's two stages learn from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from detectors.features import Lexicons
from detectors.network import Network
from detectors.records import LABELS, STATUSES, LabelledPost
from lexicons.arrays import Hashes, Indices, bounds_of

_TEXTS_AT_ONCE = 4000


@dataclass
class Examples:
    """`targets` holds each text's chance of each label and then of each status; the latter are 0 where unknown."""

    token_hashes: Hashes
    screen_hashes: Hashes
    bounds: Indices
    targets: np.ndarray
    weights: np.ndarray

    def __len__(self) -> int:
        return len(self.targets)

    @classmethod
    def of(cls, texts: Sequence[str], targets: np.ndarray, weights: np.ndarray, lexicons: Lexicons) -> "Examples":
        token_hashes, screen_hashes, lengths = [], [], []
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            features = lexicons.features(list(texts[start : start + _TEXTS_AT_ONCE]))
            token_hashes.append(features.token_hashes)
            screen_hashes.append(np.array(features.screen_hashes()))
            lengths.append(np.diff(features.tokens.bounds))
        bounds = bounds_of(np.concatenate(lengths))
        return cls(
            np.hstack(token_hashes),
            np.hstack(screen_hashes),
            bounds,
            targets.astype(np.float32),
            weights.astype(np.float32),
        )

    @classmethod
    def joined(cls, parts: Sequence["Examples"]) -> "Examples":
        return cls(
            np.hstack([part.token_hashes for part in parts]),
            np.hstack([part.screen_hashes for part in parts]),
            bounds_of(np.concatenate([np.diff(part.bounds) for part in parts])),
            np.vstack([part.targets for part in parts]),
            np.concatenate([part.weights for part in parts]),
        )


def scores_of(network: Network, examples: Examples) -> np.ndarray:
    scores = []
    for start in range(0, len(examples), _TEXTS_AT_ONCE):
        bounds = examples.bounds[start : start + _TEXTS_AT_ONCE + 1]
        vectors = network.embed(network.rows(examples.token_hashes[:, bounds[0] : bounds[-1]]))
        scores.append(network.forward(vectors, bounds - bounds[0]).scores)
    return np.vstack(scores)


def targets_of(posts: Sequence[LabelledPost]) -> np.ndarray:
    targets = np.zeros((len(posts), len(LABELS) + len(STATUSES)), np.float32)
    for row, post in zip(targets, posts, strict=True):
        row[LABELS.index(post.label)] = 1
        if post.status and post.label != "neutral":
            row[len(LABELS) + STATUSES.index(post.status)] = 1
    return targets
