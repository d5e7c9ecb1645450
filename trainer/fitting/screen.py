"""Trains the first stage: logistic regression on "event or not", drawn towards the weights that it starts from."""

import numpy as np
from scipy import optimize, sparse, special

from detectors.classifier import NEUTRAL
from detectors.screen import Screen
from lexicons.arrays import slots
from trainer.fitting.examples import Examples

_STEP = 2.0**-10


def new_screen(bits: int = 18) -> Screen:
    return Screen(np.zeros((1 << bits) + 1, np.float32))


def fit_screen(start: Screen, examples: Examples, pull: float = 2.0, iterations: int = 100) -> Screen:
    columns = slots(examples.screen_hashes, start.bits).T
    shape = (len(examples), len(start.weights) - 1)
    counts = sparse.csr_array((np.ones(columns.size), columns.ravel(), examples.bounds * columns.shape[1]), shape)
    counts = sparse.hstack([counts, np.ones((len(examples), 1))], format="csr")
    events, offsets = 1 - examples.targets[:, NEUTRAL], counts @ start.weights

    def loss(change: np.ndarray) -> tuple[float, np.ndarray]:
        scores = offsets + counts @ change
        total = examples.weights @ (np.logaddexp(0, scores) - events * scores) + pull / 2 * change @ change
        return total, counts.T @ (examples.weights * (special.expit(scores) - events)) + pull * change

    found = optimize.minimize(
        loss, np.zeros(len(start.weights)), jac=True, method="L-BFGS-B", options={"maxiter": iterations}
    )
    return Screen((((start.weights + found.x) / _STEP).round() * _STEP).astype(np.float32))
