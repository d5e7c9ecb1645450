"""Whether differences between models are more than sampling noise."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import msgspec
import numpy as np
from scipy import stats

from lexicons.arrays import Flags

LEVEL = 0.05


class Outcome(msgspec.Struct):
    """`differ` says that the null hypothesis, that the models are equally good, is rejected at `LEVEL`."""

    test: str
    models: list[str]
    statistic: float
    p_value: float
    differ: bool


def compare_folds(by_model: Mapping[str, Sequence[float]]) -> list[Outcome]:
    """One-way ANOVA on the models' scores in each fold, and then Bonferroni-Dunn on each pair.

    The latter is Dunn's t test with the ANOVA's pooled variance, its p-value multiplied by the number of pairs.
    Scores that do not vary between folds allow neither.
    """
    names, table = list(by_model), np.array(list(by_model.values()))
    models, folds = table.shape
    if models < 2 or not np.ptp(table, axis=1).any():
        return []
    anova = stats.f_oneway(*table)
    error = np.sqrt(2 * table.var(axis=1, ddof=1).mean() / folds)
    outcomes = [_outcome("ANOVA", names, anova.statistic, anova.pvalue)]
    pairs = list(combinations(range(models), 2))
    for first, second in pairs:
        t = abs(table[first].mean() - table[second].mean()) / error
        p_value = min(1, len(pairs) * 2 * stats.t.sf(t, models * (folds - 1)))
        outcomes.append(_outcome("Bonferroni-Dunn", [names[first], names[second]], t, p_value))
    return outcomes


def _outcome(test: str, models: list[str], statistic: float, p_value: float) -> Outcome:
    return Outcome(test, models, float(statistic), float(p_value), bool(p_value < LEVEL))


def chance_of_such_losses(right_before: Flags, right_after: Flags) -> float:
    """McNemar's exact test, one-sided: how often an equally good model would lose this many more posts than it won."""
    lost, changed = int((right_before & ~right_after).sum()), int((right_before != right_after).sum())
    return float(stats.binom.sf(lost - 1, changed, 0.5))
