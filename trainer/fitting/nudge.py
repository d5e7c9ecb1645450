"""The smallest change to a trained network that makes it fit new posts and answer the old ones as before.

Only embeddings that the new posts use can move, and the commoner a feature is, the less. Stochastic training would
do, but its noise alone changes more answers than one correction does.
"""

import numpy as np
from scipy import optimize, sparse, special

from detectors.network import Network
from detectors.records import LABELS
from lexicons.arrays import Indices, bounds_of, ranges
from trainer.fitting.examples import Examples
from trainer.fitting.network import Schedule

_COMMON = 20  # a feature seen this often in the old posts is twice as dear to move
_MOST_REHEARSED = 1200
_TOKENS_AT_ONCE = 3000


def nudge_network(network: Network, new: Examples, old: Examples, pull: float, iterations: int = 20) -> None:
    """Changes `network` in place. The targets of `old` are set aside for the network's own answers."""
    new_rows, old_rows = network.rows(new.token_hashes), network.rows(old.token_hashes)
    free = np.unique(new_rows)
    ease = (1 + np.bincount(old_rows.ravel(), minlength=len(network.embeddings))[free] / _COMMON) ** -0.5
    exposed = _most_exposed(old_rows, old.bounds, np.bincount(free, ease**2, len(network.embeddings)))
    parts = [
        _Part(network, examples, some, free, ease, keep=examples is old)
        for examples, posts in ((new, np.arange(len(new))), (old, exposed))
        for some in _in_turn(posts, examples.bounds)
    ]
    shape = (len(free), network.embeddings.shape[1])

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        change = flat.reshape(shape).astype(np.float32)
        total, gradient = pull / 2 * flat @ flat, pull * change
        for part in parts:
            total += part.add_loss(change, gradient)
        return total, gradient.ravel().astype(np.float64)

    options = {"maxiter": iterations, "maxfun": iterations + 5, "maxcor": 5}
    found = optimize.minimize(loss, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B", options=options)
    network.embeddings[free] += found.x.reshape(shape) * ease[:, None]


class _Part:
    """Some posts: their tokens' vectors now, and the matrix that adds a change of the `touched` embeddings to them."""

    def __init__(
        self, network: Network, examples: Examples, posts: Indices, free: Indices, ease: np.ndarray, keep: bool
    ) -> None:
        lengths = np.diff(examples.bounds)[posts]
        rows = network.rows(examples.token_hashes[:, ranges(examples.bounds[posts], lengths)])
        features, tokens = np.nonzero(np.isin(rows, free))
        columns = np.searchsorted(free, rows[features, tokens])
        self._touched, places = np.unique(columns, return_inverse=True)
        self._bag = sparse.csr_array(
            (ease[columns].astype(np.float32), (tokens, places)), (rows.shape[1], len(self._touched))
        )
        self._network, self._vectors, self._bounds = network, network.embed(rows), bounds_of(lengths)
        own = np.exp(_log_chances(network.forward(self._vectors, self._bounds).scores))
        weights = examples.weights[posts, None] * np.ones(own.shape[1], np.float32)
        weights[:, len(LABELS) :] *= Schedule.status_weight
        self._targets = weights * (own if keep else examples.targets[posts])

    def add_loss(self, change: np.ndarray, gradient: np.ndarray) -> float:
        """The cross-entropy of labels and statuses. Its gradient is added to `gradient`."""
        done = self._network.forward(self._vectors + self._bag @ change[self._touched], self._bounds)
        logs = _log_chances(done.scores)
        weights = np.hstack([np.ones_like(one) * one.sum(axis=1, keepdims=True) for one in _heads(self._targets)])
        errors = weights * np.exp(logs) - self._targets
        gradient[self._touched] += self._bag.T @ self._network.backward(done, errors).tokens
        return -float((self._targets * logs).sum(dtype=np.float64))


def _in_turn(posts: Indices, bounds: Indices) -> list[Indices]:
    turns = np.cumsum(np.diff(bounds)[posts] + 1) // _TOKENS_AT_ONCE
    return np.split(posts, np.flatnonzero(np.diff(turns)) + 1)


def _most_exposed(rows: Indices, bounds: Indices, exposures: np.ndarray) -> Indices:
    """The old posts that a change can move most. Rehearsing the others would only take time."""
    sums = np.concatenate([[0], np.cumsum(exposures[rows].sum(axis=0))])
    return np.argsort(-np.diff(sums[bounds]) / np.sqrt(1 + np.diff(bounds)), kind="stable")[:_MOST_REHEARSED]


def _heads(values: np.ndarray) -> list[np.ndarray]:
    return np.hsplit(values, [len(LABELS)])


def _log_chances(scores: np.ndarray) -> np.ndarray:
    return np.hstack([special.log_softmax(head, axis=1) for head in _heads(scores)])
