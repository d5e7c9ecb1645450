"""Trains the first stage: logistic regression on "event or not", drawn towards the weights that it starts from."""

import numpy as np
from scipy import optimize, sparse, special
from sklearn.linear_model import LogisticRegression

from detectors.classifier import NEUTRAL
from detectors.screen import Screen
from lexicons.arrays import slots
from trainer.fitting.examples import Examples

_STEP = 2.0**-10


def new_screen(bits: int = 18) -> Screen:
    return Screen(np.zeros((1 << bits) + 1, np.float32))


def fit_screen(start: Screen, examples: Examples, pull: float = 2.0, iterations: int = 100) -> Screen:
    counts = _counts(start, examples)
    events, offsets = 1 - examples.targets[:, NEUTRAL], counts @ start.weights

    def loss(change: np.ndarray) -> tuple[float, np.ndarray]:
        scores = offsets + counts @ change
        total = examples.weights @ (np.logaddexp(0, scores) - events * scores) + pull / 2 * change @ change
        return total, counts.T @ (examples.weights * (special.expit(scores) - events)) + pull * change

    found = optimize.minimize(
        loss, np.zeros(len(start.weights)), jac=True, method="L-BFGS-B", options={"maxiter": iterations}
    )
    return Screen(in_whole_steps(start.weights + found.x))


def rescaled(screen: Screen, examples: Examples) -> Screen:
    """A screen ranks best when it has learned a network's chances. This makes its own the chance of an alert."""
    scores = _counts(screen, examples) @ screen.weights
    line = LogisticRegression().fit(scores[:, None], examples.targets[:, NEUTRAL] < 0.5)
    weights = screen.weights * line.coef_.item()
    weights[-1] += line.intercept_.item()
    return Screen(in_whole_steps(weights))


def _counts(screen: Screen, examples: Examples) -> sparse.csr_array:
    columns = slots(examples.screen_hashes, screen.bits).T
    shape = (len(examples), len(screen.weights) - 1)
    counts = sparse.csr_array((np.ones(columns.size), columns.ravel(), examples.bounds * columns.shape[1]), shape)
    return sparse.hstack([counts, np.ones((len(examples), 1))], format="csr")


def in_whole_steps(weights: np.ndarray) -> np.ndarray:
    """Whole steps keep the screen's sums exact."""
    return ((weights / _STEP).round() * _STEP).astype(np.float32)
