"""What the pipeline asks of a model."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from detectors.features import Features
from detectors.modelfile import ModelFile
from lexicons.arrays import Indices

NEUTRAL = 0


class Judgement(NamedTuple):
    """`weigh(posts, labels)` tells how far each token of those posts, end to end, argues for its post's label."""

    chances: np.ndarray
    statuses: Indices
    weigh: Callable[[Indices, Indices], np.ndarray]


class Classifier(Protocol):
    name: str
    file: ModelFile
    unsure_below: float

    def screen(self, features: Features) -> tuple[np.ndarray, np.ndarray]:
        """Which posts need a closer look, and for the others the chance that they are neutral."""

    def judge(self, features: Features) -> Judgement:
        """Each post's chance of each label, and the status that it has if it is an event."""
