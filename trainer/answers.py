"""A model's answers on labelled posts, beside the right ones."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from detectors.pipeline import Pipeline
from detectors.records import EVENT_LABELS, LABELS, LabelledPost
from lexicons.arrays import Flags, Indices
from lexicons.masking import NOT_WORDS
from trainer.scores.indices import Scores, score

_BENGALI, _LATIN = re.compile("[\u0980-\u09e3]"), re.compile("[A-Za-z]")


class Answers(NamedTuple):
    truth: Indices
    chances: np.ndarray

    @classmethod
    def of(cls, pipeline: Pipeline, posts: Sequence[LabelledPost]) -> "Answers":
        return cls(labels_of(posts), pipeline.chances([post.text for post in posts]))

    @property
    def right(self) -> Flags:
        return self.chances.argmax(axis=1) == self.truth

    @property
    def chances_of_truth(self) -> np.ndarray:
        return self.chances[np.arange(len(self.truth)), self.truth]

    def only(self, rows: Flags | Indices) -> "Answers":
        return Answers(self.truth[rows], self.chances[rows])

    def scores(self) -> Scores:
        """Their mean F1 is the event F1."""
        return score(self.truth, self.chances.argmax(axis=1), LABELS, EVENT_LABELS)


def labels_of(posts: Sequence[LabelledPost]) -> Indices:
    return np.array([LABELS.index(post.label) for post in posts], np.intp)


def scripts_of(posts: Sequence[LabelledPost]) -> dict[str, Flags]:
    """Which posts are in each script, by most of their letters. The language gate is under test, so it has no say."""
    texts = (NOT_WORDS.sub("", post.text) for post in posts)
    latin = np.array([len(_LATIN.findall(text)) > len(_BENGALI.findall(text)) for text in texts], bool)
    return {"bengali": ~latin, "banglish": latin}
