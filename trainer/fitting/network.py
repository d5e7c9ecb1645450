"""Trains the default model's network: Adagrad for the embeddings that a batch touches, and Adam for the rest."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from detectors.features import LEXICON_FEATURE
from detectors.network import WINDOW, Network, softmax
from detectors.records import LABELS, STATUSES
from lexicons.arrays import Indices, bounds_of, ranges
from trainer.fitting.examples import Examples

_DENSE = ("filters", "filter_bias", "hidden", "hidden_bias", "output", "output_bias")


@dataclass(frozen=True)
class Schedule:
    epochs: int = 6
    batch: int = 128
    embedding_rate: float = 0.2
    dense_rate: float = 0.003
    feature_dropout: float = 0.4
    token_dropout: float = 0.08
    status_weight: float = 0.5
    weight_decay: float = 0.05
    seed: int = 0


def new_network(bits: int = 19, width: int = 16, filters: int = 128, hidden: int = 64, seed: int = 0) -> Network:
    random = np.random.default_rng(seed)

    def layer(inputs: int, outputs: int) -> np.ndarray:
        return random.normal(0, inputs**-0.5, (inputs, outputs)).astype(np.float32)

    outputs = len(LABELS) + len(STATUSES)
    return Network(
        np.zeros((1 << bits, width), np.float32),  # so that a feature never seen says nothing
        layer(WINDOW * width, filters),
        np.ones(filters, np.float32),
        np.full(filters, 0.01, np.float32),
        layer(filters, hidden),
        np.zeros(hidden, np.float32),
        layer(hidden, outputs),
        np.zeros(outputs, np.float32),
    )


def trainable(network: Network) -> Network:
    """A float copy of a saved network, scaled as a freshly trained one is."""
    filters = network.filters * network.filter_scale
    step = np.sqrt((filters**2).sum(axis=0).mean())
    rescaled = replace(
        network,
        embeddings=network.embeddings * np.float32(step),
        filters=filters / step,
        filter_scale=np.ones_like(network.filter_scale),
    )
    return Network(**{name: array.astype(np.float32) for name, array in vars(rescaled).items()})


def fit_network(network: Network, examples: Examples, schedule: Schedule) -> None:
    """Changes `network` in place."""
    random = np.random.default_rng(schedule.seed)
    rows = network.rows(examples.token_hashes).astype(np.int32)
    # Starting above zero keeps a feature that is seen once from moving as far as a common one.
    squares = np.full(len(network.embeddings), 1e-3, np.float32)
    moments = {name: np.zeros((2, *getattr(network, name).shape), np.float32) for name in _DENSE}
    step, steps = 0, schedule.epochs * -(-len(examples) // schedule.batch)
    for _ in range(schedule.epochs):
        order = random.permutation(len(examples))
        for start in range(0, len(order), schedule.batch):
            pace = min(1, (step + 1) / 50, 2 * (1 - step / steps))
            step += 1
            posts = order[start : start + schedule.batch]
            touched, bag, bounds = _bag_of_features(rows, examples.bounds, posts, schedule, random)
            done = network.forward(bag @ network.embeddings[touched], bounds)
            errors = (
                _errors(done.scores, examples.targets[posts], schedule) * examples.weights[posts, None] / len(posts)
            )
            back = network.backward(done, errors)

            gradient = bag.T @ back.tokens
            squares[touched] += np.einsum("ij,ij->i", gradient, gradient) / gradient.shape[1]
            network.embeddings[touched] -= (
                gradient * (schedule.embedding_rate * pace / np.sqrt(squares[touched]))[:, None]
            )
            dense = (done.windows.T @ back.responses, back.pooled.sum(0), done.pooled.T @ back.hidden)
            dense += (back.hidden.sum(0), done.hidden.T @ errors, errors.sum(0))  # type: ignore[assignment]
            for name, gradient in zip(_DENSE, dense, strict=True):
                _adam(getattr(network, name), gradient, moments[name], step, schedule.dense_rate * pace, schedule)


def _bag_of_features(
    rows: np.ndarray, bounds: Indices, posts: Indices, schedule: Schedule, random: np.random.Generator
) -> tuple[Indices, sparse.csr_array, Indices]:
    """The embeddings that these posts use, a matrix that sums them into tokens, and the posts' bounds."""
    lengths = bounds[posts + 1] - bounds[posts]
    chosen = rows[:, ranges(bounds[posts], lengths)].T
    touched, columns = np.unique(chosen, return_inverse=True)
    kept = random.random(chosen.shape, np.float32) >= schedule.feature_dropout
    # A dropped token stays in the lexicon, as a word does that a user has added and the network has never seen.
    kept[random.random(len(chosen)) < schedule.token_dropout, :LEXICON_FEATURE] = False
    shares = kept.ravel() / np.float32(1 - schedule.feature_dropout)
    starts = np.arange(len(chosen) + 1) * len(rows)
    return touched, sparse.csr_array((shares, columns.ravel(), starts), (len(chosen), len(touched))), bounds_of(lengths)


def _errors(scores: np.ndarray, targets: np.ndarray, schedule: Schedule) -> np.ndarray:
    """The gradient of both cross-entropies. A post without a status adds nothing to the second."""
    labels, statuses = np.hsplit(targets, [len(LABELS)])
    label_chances, status_chances = map(softmax, np.hsplit(scores, [len(LABELS)]))
    status_errors = status_chances * statuses.sum(axis=1, keepdims=True) - statuses
    return np.hstack([label_chances - labels, schedule.status_weight * status_errors])


def _adam(
    weights: np.ndarray, gradient: np.ndarray, moments: np.ndarray, step: int, rate: float, schedule: Schedule
) -> None:
    mean, square = moments
    mean += 0.1 * (gradient - mean)
    square += 0.01 * (gradient * gradient - square)
    weights *= 1 - rate * schedule.weight_decay
    weights -= rate / (1 - 0.9**step) * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
