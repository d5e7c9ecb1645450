"""Fleiss' kappa: how far raters agree beyond chance."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations

import msgspec

from lexicons.errors import GhotonaError
from trainer.sentiment.labels import MOST_LABELS, listed, plain_label

MOST_RATERS = 100


class Pair(msgspec.Struct):
    raters: tuple[str, str]
    kappa: float | None


class Agreement(msgspec.Struct):
    """`left_out` counts rows with fewer than two ratings. The second paper's own figure is `mean_pair_kappa`."""

    kappa: float | None
    mean_pair_kappa: float | None
    raters: list[str]
    rows: int
    left_out: int
    pairs: list[Pair]


def fleiss_kappa(rows: Sequence[Sequence[str]]) -> float | None:
    """A row's ratings may be fewer than another's. With one label in all, chance explains everything: None."""
    counts = [Counter(ratings) for row in rows if len(ratings := list(filter(None, row))) > 1]
    shares: dict[str, float] = {}
    observed = 0.0
    for row_counts in counts:
        total = row_counts.total()
        observed += sum(count * (count - 1) for count in row_counts.values()) / (total * (total - 1) * len(counts))
        for label, count in row_counts.items():
            shares[label] = shares.get(label, 0) + count / (total * len(counts))
    by_chance = sum(share * share for share in shares.values())
    return (observed - by_chance) / (1 - by_chance) if len(shares) > 1 else None


def agreement(rows: Sequence[Mapping[str, str]], raters: Sequence[str]) -> Agreement:
    """With no `raters` named, they are the columns that look like ratings."""
    columns = {
        name: [plain_label(row.get(name, "")) for row in rows]
        for name in dict.fromkeys(name for row in rows for name in row)
    }
    if unknown := set(raters) - set(columns):
        raise GhotonaError(f"There is no column {listed(unknown)}. The columns are: {listed(columns)}.")
    raters = list(dict.fromkeys(raters)) or _likely_raters(columns)
    if not 2 <= len(raters) <= MOST_RATERS:
        raise GhotonaError(
            f"Kappa needs 2 to {MOST_RATERS} raters, a column for each. Name them with --raters. "
            f"The columns are: {listed(columns) or 'none'}."
        )
    ratings = list(zip(*(columns[rater] for rater in raters), strict=True))
    if not (rated := sum(sum(map(bool, row)) > 1 for row in ratings)):
        raise GhotonaError("No row has two ratings. Give a file with a row for each text and a column for each rater.")
    pairs = [
        Pair((one, other), fleiss_kappa(list(zip(columns[one], columns[other], strict=True))))
        for one, other in combinations(raters, 2)
    ]
    kappas = [pair.kappa for pair in pairs if pair.kappa is not None]
    mean = sum(kappas) / len(kappas) if kappas else None
    return Agreement(fleiss_kappa(ratings), mean, raters, rated, len(rows) - rated, pairs)


def _likely_raters(columns: Mapping[str, list[str]]) -> list[str]:
    """Columns that are named so, or else those that share most of their few labels with another."""
    words = ("rater", "annotator", "coder", "judge", "labeler", "labeller")
    labels = {name: found for name, cells in columns.items() if 0 < len(found := set(cells) - {""}) <= MOST_LABELS}
    if len(named := [name for name in labels if any(word in name.lower() for word in words)]) > 1:
        return named
    labels = {name: found for name, found in labels.items() if name.lower() not in ("id", "gold", "final", "majority")}
    return [
        name
        for name, own in labels.items()
        if any(other != name and 2 * len(own & theirs) >= len(own | theirs) for other, theirs in labels.items())
    ]
