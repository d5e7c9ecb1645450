"""The paper's models. Over ten binary features any classifier is a table, with a row for each of their patterns."""

from functools import partial

import numpy as np

from detectors.classifier import Classifier, Judgement
from detectors.features import Features
from detectors.modelfile import ModelFile
from lexicons.arrays import Indices, ranges


class PaperModel:
    KIND = "paper"

    def __init__(self, file: ModelFile, statuses_from: Classifier) -> None:
        """The paper has no status, so another model supplies it."""
        self.file = file
        self.name: str = file.meta["name"]
        self.unsure_below: float = file.meta["unsure_below"]
        self._chances = file.arrays["chances"]
        self._statuses_from = statuses_from

    def screen(self, features: Features) -> tuple[np.ndarray, np.ndarray]:
        posts = len(features.tokens.texts)
        return np.ones(posts, bool), np.zeros(posts)

    def judge(self, features: Features) -> Judgement:
        statuses = self._statuses_from.judge(features).statuses
        return Judgement(self._chances[features.paper_bits], statuses, partial(self._weigh, features))

    def _weigh(self, features: Features, posts: Indices, labels: Indices) -> np.ndarray:
        """How much the label's chance falls when the features that a token switches on are switched off."""
        lengths = np.diff(features.tokens.bounds)[posts]
        token_bits = features.paper_token_bits[ranges(features.tokens.bounds[posts], lengths)]
        bits, labels = np.repeat(features.paper_bits[posts], lengths), np.repeat(labels, lengths)
        falls = self._chances[bits, labels] - self._chances[bits & ~token_bits, labels]
        # Where two features each suffice, neither falls, and yet they are the evidence.
        return falls + 0.01 * (token_bits != 0)
