"""Labelled texts, and the ways to split them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain

import msgspec
import numpy as np

from lexicons.arrays import Indices
from lexicons.errors import GhotonaError
from trainer.scores.duplicates import duplicate_groups
from trainer.scores.splits import Split, folds
from trainer.sentiment.labels import LabelChoice, listed, plain_label

MOST_ROWS = 200_000


class Studied(msgspec.Struct):
    """The head of each study's result: how many rows each label has, and how many were left out for each reason."""

    name: str
    labels: list[str]
    rows: dict[str, int]
    left_out: dict[str, int]


@dataclass
class Corpus:
    """`answers` are the texts' labels. The rows from `test_from` on, if it is set, came from a test file."""

    name: str
    texts: list[str]
    answers: list[str]
    left_out: Counter[str] = field(default_factory=Counter)
    test_from: int | None = None
    names: dict[str, str] = field(default_factory=dict)  # how the file's own labels were read

    @classmethod
    def of(cls, name: str, rows: Sequence[tuple[str, str]], choice: LabelChoice) -> "Corpus":
        """From each row's text and label."""
        if len(rows) > MOST_ROWS:
            raise GhotonaError(f"There are {len(rows):,} rows, over the limit of {MOST_ROWS:,}. Give a sample.")
        labels = [plain_label(label) for _, label in rows]
        names = choice.names(set(labels))
        corpus = cls(name, [], [], names=names)
        for (text, _), label in zip(rows, labels, strict=True):
            if label in names and text.strip():
                corpus.texts.append(text)
                corpus.answers.append(names[label])
            else:
                corpus.left_out["no text" if label in names else label or "no label"] += 1
        return corpus

    @classmethod
    def merged(cls, name: str, parts: Sequence["Corpus"], test: "Corpus | None" = None) -> "Corpus":
        test_from = sum(len(part.texts) for part in parts) if test else None
        parts = [*parts, test] if test else parts
        texts, answers = chain(*(part.texts for part in parts)), chain(*(part.answers for part in parts))
        return cls(name, list(texts), list(answers), sum((part.left_out for part in parts), Counter()), test_from)

    @cached_property
    def labels(self) -> list[str]:
        labels = sorted(set(self.answers))
        if len(labels) < 2:
            found = f"only one class, {labels[0]!r}" if labels else "no row to learn from"
            others = f" Left out: {listed(self.left_out)}. See --positive and --negative." if self.left_out else ""
            raise GhotonaError(f"{self.name} has {found}. It needs rows of two classes.{others}")
        return labels

    @cached_property
    def truth(self) -> Indices:
        return np.searchsorted(self.labels, self.answers)

    @property
    def own_rows(self) -> Indices:
        """All but the test file's."""
        return np.arange(len(self.texts))[: self.test_from]

    @cached_property
    def groups(self) -> Indices:
        """Copies and near-copies share a number. Texts cut to one pattern all chain up: there only copies do."""
        near = duplicate_groups(self.texts)
        numbers: dict[str, int] = {}
        keys = ("".join(text.casefold().split()).rstrip("।.!?") for text in self.texts)
        exact = np.array([numbers.setdefault(key, len(numbers)) for key in keys])
        return np.where(np.bincount(near)[near] > len(near) / 20, near.max() + 1 + exact, near)

    def account(self) -> tuple[str, list[str], dict[str, int], dict[str, int]]:
        """The fields of `Studied`."""
        return self.name, self.labels, Counter(self.answers), self.left_out

    def folds(self, count: int, seed: int, *, by_text: bool = True, among: Indices | None = None) -> list[Split]:
        """Every fold has every label on its training side. A test file's rows are in none."""
        rows = self.own_rows if among is None else among
        truth, groups = self.truth[rows], self.groups[rows] if by_text else rows
        for index, label in enumerate(self.labels):
            if (texts := len(np.unique(groups[truth == index]))) < count:
                raise GhotonaError(
                    f"{self.name} has too few rows to split into {count} folds: {texts} distinct {label!r} texts"
                    f"{'' if among is None else ' to train on'}. Each label needs one for each fold: add rows."
                )
        return [self._checked(Split(rows[train], rows[test])) for train, test in folds(truth, groups, count, seed)]

    def holdout(self, parts: int, seed: int, *, by_text: bool = True) -> Split:
        """One of `parts` to test on, or the test file. By text, no training row is a copy of one that is tested."""
        if self.test_from is None:
            return self.folds(parts, seed, by_text=by_text)[-1]  # the first takes the largest group
        train, test = np.split(np.arange(len(self.truth)), [self.test_from])
        if not len(test):
            raise GhotonaError(f"The test file has no row with the labels {listed(self.labels)}.")
        return self._checked(Split(train[~np.isin(self.groups[train], self.groups[test])] if by_text else train, test))

    def _checked(self, split: Split) -> Split:
        if absent := set(self.labels) - {self.answers[row] for row in split.train.tolist()}:
            raise GhotonaError(f"{self.name} has no {listed(absent)} text to train on that is not tested. Add rows.")
        return split
