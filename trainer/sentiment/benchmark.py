"""The first paper's study: each algorithm on each data set, split as the paper did and split by text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import msgspec
import numpy as np
from scipy.stats import rankdata
from sklearn.model_selection import ParameterGrid

from trainer.scores.splits import Split
from trainer.sentiment.algorithms import ALGORITHMS, OURS, seeded, tf_idf
from trainer.sentiment.corpus import Corpus, Studied
from trainer.sentiment.encoder import Encoder
from trainer.sentiment.figures import (
    BASELINE,
    Figures,
    FoldFigures,
    chances_from,
    figures_of,
    majority_chances,
    over_folds,
)
from trainer.sentiment.fitting import Fitter, will_tune
from trainer.sentiment.words import clean

_GRID_FOLDS = 3
Settings = dict[str, Any]


class Row(Figures):
    """The figures of the split by text. `settings` are those that a grid search chose for it."""

    paper_protocol: Figures
    folds: FoldFigures | None
    settings: Settings | None


class Result(Studied):
    """`best` has the highest accuracy on the split by text, the baseline aside."""

    encoder: str | None
    fine_tuned: bool
    best: str
    best_accuracy: float
    algorithms: dict[str, Row]


class Rank(msgspec.Struct):
    algorithm: str
    ranks: list[int]
    rank_sum: int
    rank: int


@dataclass
class Benchmark:
    """With `folds`, the data set is also cross-validated, by text."""

    names: Sequence[str]
    stop_words: Sequence[str] | None = None
    folds: int | None = None
    grid: bool = False
    seed: int = 0
    encoder: Encoder | None = None
    fine_tune: bool | None = None
    tell: Callable[[str], None] = lambda _message: None

    def splits(self, corpus: Corpus) -> list[Split]:
        """80/20 by text, 80/20 by row, and the folds."""
        folds = corpus.folds(self.folds, self.seed) if self.folds else []
        return [corpus.holdout(5, self.seed), corpus.holdout(5, self.seed, by_text=False), *folds]

    def run(self, corpus: Corpus, splits: Sequence[Split]) -> Result:
        by_text, by_row, *folds = splits
        trial, rows = _Trial(self, corpus), {}
        for name in (BASELINE, *self.names):
            self.tell(f"{corpus.name}: {name}")
            figures, settings = trial.measure(name, by_text)
            rows[name] = Row(
                **msgspec.structs.asdict(figures),
                paper_protocol=trial.measure(name, by_row)[0],
                folds=over_folds([trial.measure(name, fold)[0] for fold in folds]) if folds else None,
                settings=settings or None,
            )
        best = max(self.names, key=lambda name: rows[name].accuracy)
        encoder = self.encoder.name if self.encoder else None
        return Result(*corpus.account(), encoder, trial.fine_tuned, best, rows[best].accuracy, rows)


class _Trial:
    """Holds what all algorithms and splits of one data set share."""

    def __init__(self, study: Benchmark, corpus: Corpus) -> None:
        self.study, self.corpus = study, corpus
        self.fine_tuned = will_tune(corpus, study.encoder, study.fine_tune)

    @cached_property
    def _words(self) -> list[list[str]]:
        return clean(self.corpus.texts, self.study.stop_words)

    @cached_property
    def _fitter(self) -> Fitter:
        return Fitter(self.corpus, self.study.encoder, self.fine_tuned, self.study.tell)

    def measure(self, name: str, split: Split) -> tuple[Figures, Settings]:
        settings = self._search(name, split) if self.study.grid and name in ALGORITHMS else {}
        chances = self._chances(name, split, settings)
        return figures_of(self.corpus.truth[split.test], chances, self.corpus.labels), settings

    def _search(self, name: str, split: Split) -> Settings:
        """By folds of the training side."""
        folds, truth = self.corpus.folds(_GRID_FOLDS, self.study.seed, among=split.train), self.corpus.truth

        def hits(settings: Settings) -> int:
            return sum(np.sum(self._chances(name, fold, settings).argmax(axis=1) == truth[fold.test]) for fold in folds)

        return max(ParameterGrid(ALGORITHMS[name].grid), key=hits)

    def _chances(self, name: str, split: Split, settings: Settings) -> np.ndarray:
        if name == BASELINE:
            return majority_chances(self.corpus, split)
        if name == OURS:
            return self._fitter.chances(split)
        algorithm = ALGORITHMS[name]
        train, test = ([self._words[row] for row in rows.tolist()] for rows in split)
        if not algorithm.reads_words:
            train, test, _ = tf_idf(train, test)
        classifier = seeded(algorithm.make().set_params(**settings), self.study.seed, len(split.train))
        return chances_from(classifier.fit(train, self.corpus.truth[split.train]), test)


def ranking(results: Sequence[Result]) -> list[Rank]:
    """The paper's: by the sum of an algorithm's places in each data set. Ties share a place, and leave no gap."""
    names = list(results[0].algorithms)
    accuracies = np.array([[result.algorithms[name].accuracy for result in results] for name in names])
    places = rankdata(-accuracies, "dense", axis=0)
    sums = places.sum(axis=1)
    return sorted(
        map(Rank, names, places.tolist(), sums.tolist(), rankdata(sums, "dense").tolist()), key=lambda at: at.rank
    )
