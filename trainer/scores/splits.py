"""Seeded splits that keep each group on one side and each label in proportion. See `duplicate_groups`."""

from typing import NamedTuple

import numpy as np

from lexicons.arrays import Indices


class Split(NamedTuple):
    train: Indices
    test: Indices


def folds(labels: Indices, groups: Indices, count: int, seed: int = 0) -> list[Split]:
    """`count` folds, or one for each group if there are fewer. One group cannot be split, and gives none.

    Each group, the largest first, goes to the fold with the fewest posts of its labels. scikit-learn's
    `StratifiedGroupKFold` refuses a file whose labels are all rarer than `count`, and can leave a fold empty.
    """
    kinds, members = np.unique(groups, return_inverse=True)
    count = min(count, len(kinds))
    if count < 2:
        return []
    sizes = np.zeros((len(kinds), labels.max() + 1))
    np.add.at(sizes, (members, labels), 1)
    order = np.random.default_rng(seed).permutation(len(kinds))
    filled, places = np.zeros((count, sizes.shape[1])), np.zeros(len(kinds), np.intp)
    for group in order[np.argsort(-sizes.sum(axis=1)[order], kind="stable")]:
        places[group] = np.lexsort((filled.sum(axis=1), filled @ sizes[group]))[0]
        filled[places[group]] += sizes[group]
    return [Split(*map(np.flatnonzero, (places[members] != fold, places[members] == fold))) for fold in range(count)]


def holdout(labels: Indices, groups: Indices, test_share: float = 0.2, seed: int = 0) -> Split | None:
    """One fold of `1 / test_share`: the last, as the first takes the largest group."""
    return next(reversed(folds(labels, groups, round(1 / test_share), seed)), None)
