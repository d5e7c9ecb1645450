"""95% intervals for sampling noise. They take posts as independent, so a file full of copies gets them too narrow."""

from collections.abc import Callable

import numpy as np
from scipy import stats

Interval = tuple[float, float]
_DRAWS = 1000


def share_interval(part: int, whole: int) -> Interval:
    """Wilson's, which holds for few posts and near 0 or 1."""
    found = stats.binomtest(part, whole).proportion_ci(method="wilson")
    return float(found.low), float(found.high)


def bootstrap_interval(counts: np.ndarray, measure: Callable[[np.ndarray], np.ndarray]) -> Interval | None:
    """The percentile bootstrap. `measure` takes a stack of tables like `counts`, and gives NaN where it has no value.

    Drawing the cells of a table is the same as drawing the posts, and costs nothing however many there are.
    """
    drawn = np.random.default_rng(0).multinomial(counts.sum(), counts.ravel() / counts.sum(), _DRAWS)
    values = measure(drawn.reshape(_DRAWS, *counts.shape))
    if np.isnan(values).all():
        return None
    low, high = np.nanquantile(values, [0.025, 0.975])
    return float(low), float(high)
