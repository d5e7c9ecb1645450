"""The paper's experiments: its classifiers fitted afresh on part of the posts, and tested on the rest."""

import msgspec
import numpy as np

from detectors.features import PAPER_FEATURES
from detectors.records import LABELS
from lexicons.arrays import Indices
from trainer.answers import Answers
from trainer.fitting.paper import CLASSIFIERS, count_patterns, fit_table
from trainer.scores.curves import Calibration, Roc, calibration, roc_curves
from trainer.scores.indices import Scores
from trainer.scores.significance import Outcome, compare_folds
from trainer.scores.splits import Split, folds, holdout

FOLDS = 10
NAMES = {algorithm: algorithm.removeprefix("paper-").upper() for algorithm in CLASSIFIERS}
_TESTED = ("BNB", "SVM", "DT")


class Assessment(msgspec.Struct):
    scores: Scores
    roc: dict[str, Roc]
    calibration: Calibration

    @classmethod
    def of(cls, answers: Answers) -> "Assessment":
        return cls(answers.scores(), roc_curves(*answers, LABELS), calibration(*answers))


class Holdout(msgspec.Struct):
    train: int
    test: int
    models: dict[str, Assessment]


class FoldAccuracies(msgspec.Struct):
    folds: list[float]
    mean: float
    deviation: float


class CrossValidation(msgspec.Struct):
    """`tests` compare the paper's three, as it does, and `tests_with_ours` those and ours.

    `feature_worth` is the accuracy that BNB loses without each group of its features.
    """

    models: dict[str, FoldAccuracies]
    tests: list[Outcome]
    tests_with_ours: list[Outcome]
    feature_worth: dict[str, float]


class Experiments:
    """`ours` are scored on the same test posts as they stand. They are not refitted."""

    def __init__(self, bits: Indices, truth: Indices, groups: Indices, ours: dict[str, Answers]) -> None:
        self._bits, self._truth, self._groups, self._ours = bits, truth, groups, ours

    def holdout(self) -> Holdout | None:
        split = holdout(self._truth, self._groups)
        if split is None:
            return None
        models = {name: Assessment.of(answers) for name, answers in self._answers(split).items()}
        return Holdout(len(split.train), len(split.test), models)

    def cross_validation(self) -> CrossValidation | None:
        splits = folds(self._truth, self._groups, FOLDS)
        if not splits:
            return None
        by_fold = list(map(self._answers, splits))
        accuracies = {name: [float(fold[name].right.mean()) for fold in by_fold] for name in by_fold[0]}
        models = {
            name: FoldAccuracies(values, float(np.mean(values)), float(np.std(values, ddof=1)))
            for name, values in accuracies.items()
        }
        tests = (
            compare_folds({name: accuracies[name] for name in names}) for names in (_TESTED, [*_TESTED, *self._ours])
        )
        worth = {
            group: models["BNB"].mean
            - float(np.mean([self._fitted("paper-bnb", split, ~mask).right.mean() for split in splits]))
            for group, mask in _feature_groups().items()
        }
        return CrossValidation(models, next(tests), next(tests), worth)

    def _answers(self, split: Split) -> dict[str, Answers]:
        fitted = {name: self._fitted(algorithm, split) for algorithm, name in NAMES.items()}
        return fitted | {name: answers.only(split.test) for name, answers in self._ours.items()}

    def _fitted(self, algorithm: str, split: Split, mask: int = -1) -> Answers:
        bits = self._bits & mask
        counts = count_patterns(bits[split.train], self._truth[split.train])
        # Posts that all look alike teach only how common each label is, and leave Gaussian NB without a variance.
        if np.count_nonzero(counts.sum(axis=1)) == 1:
            return Answers(self._truth[split.test], np.tile(counts.sum(axis=0) / counts.sum(), (len(split.test), 1)))
        return Answers(self._truth[split.test], fit_table(algorithm, counts)[bits[split.test]])


def _feature_groups() -> dict[str, int]:
    """The bits of each."""
    groups: dict[str, int] = {}
    for bit, feature in enumerate(PAPER_FEATURES):
        owner, kind = feature.split()
        group = kind if kind == "sentiment" else "common words" if owner == "common" else f"class {kind}s"
        groups[group] = groups.get(group, 0) | 1 << bit
    return groups
