"""The `default` model: a screen for every post, and a network for the few that pass it."""

from dataclasses import fields
from functools import partial

import numpy as np

from detectors.classifier import NEUTRAL, Judgement
from detectors.features import Features
from detectors.modelfile import ModelFile
from detectors.network import TOKENS_IN_CACHE, Network, Pass, softmax
from detectors.records import LABELS
from detectors.screen import Screen
from lexicons.arrays import Indices, lengths_of, parts


class DefaultModel:
    KIND = "default"

    def __init__(self, file: ModelFile) -> None:
        self.file = file
        self.name: str = file.meta["name"]
        self.unsure_below: float = file.meta["unsure_below"]
        self.clear_below: float = file.meta["clear_below"]
        self.first_stage = Screen(file.arrays["screen"])
        self.network = Network(**{field.name: file.arrays[field.name] for field in fields(Network)})

    def screen(self, features: Features) -> tuple[np.ndarray, np.ndarray]:
        chances = self.first_stage.event_chances(features)
        return chances >= self.clear_below, 1 - chances

    def judge(self, features: Features) -> Judgement:
        vectors = self.network.embed(self.network.rows(features.token_hashes))
        done = self.network.forward(vectors, features.tokens.bounds)
        labels, statuses = done.scores[:, : len(LABELS)], done.scores[:, len(LABELS) :]
        return Judgement(softmax(labels), statuses.argmax(axis=1), partial(self._weigh, done))

    def _weigh(self, done: Pass, posts: Indices, labels: Indices) -> np.ndarray:
        some = parts(lengths_of(done.bounds)[posts], TOKENS_IN_CACHE)
        return np.concatenate([self._shares(done.only(posts[part]), labels[part]) for part in some])

    def _shares(self, done: Pass, labels: Indices) -> np.ndarray:
        """Gradient times input, which in a network of straight pieces is each token's share of the score."""
        rivals = np.where(labels == NEUTRAL, 1 + done.scores[:, 1 : len(LABELS)].argmax(axis=1), NEUTRAL)
        choose = np.eye(done.scores.shape[1])
        gradients = self.network.backward(done, choose[labels] - choose[rivals]).tokens
        return np.einsum("ij,ij->i", gradients, done.vectors)
