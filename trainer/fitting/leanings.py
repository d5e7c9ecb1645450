"""Refits the numbers of lexicons/data/leanings.tsv. Its words are chosen by review, so that no name gets one.

Both the words and the numbers owe something to ABSA's labels, so no study that is scored on ABSA may use the leanings.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit

from lexicons.arrays import Flags
from lexicons.files import BUNDLED
from lexicons.sentiment import Scores, VaderRules
from lexicons.tokens import Tokens
from trainer.fitting.corpora import OWN, column, items, rows
from trainer.fitting.event_corpus import archive

SIGNS = {"negative": -1, "neutral": 0, "positive": 1}
REPORTED = "sentiment/blp2023/dev.tsv"
# File, label column and weight. A set on one narrow subject counts for less.
_PUBLIC_SETS = (
    ("mendeley_sentiment/data.tsv", "label", 1),
    ("sazzed_youtube/reviews.tsv", "label", 0.3),
    ("absa/cricket.tsv", "polarity", 0.5),
    ("absa/restaurant.tsv", "polarity", 0.3),
)
_ARCHIVE_WEIGHTS = {"comments_bengali": 2, "news_*": 1}
# Unlabelled texts whose words of sentiment are clear show what company those words keep.
_UNLABELLED_WEIGHTS = {"comments_bengali": 0.05, "news_2026-02": 0.025}
_CLEAR_TOTAL, _LONGEST_UNLABELLED = 1.2, 300
_POSITIVE_SHARE = 0.45
_LOG_ODDS_PER_VALENCE = 0.6
_PENALTY = 4
# Less than the weakest word that surely carries sentiment.
_STRONGEST = 0.7


def signs_of(path: Path, label: str = "label") -> dict[str, int]:
    return {row["text"]: SIGNS[row[label]] for row in rows(path) if row[label] in SIGNS}


def archive_signs(data: Path, files: str) -> dict[str, int]:
    """The archive's texts that are model-labelled for sentiment."""
    labels = {row["id"]: SIGNS[row["label"]] for row in rows(OWN / "labels/sentiment.tsv")}
    return {post.text: labels[key] for key, post in archive(data, files).items() if key in labels}


def clear_signs(data: Path, file: str) -> dict[str, int]:
    texts = [text for text in items(data / f"archive/{file}.jsonl.gz") if len(text) < _LONGEST_UNLABELLED]
    totals = _totals(VaderRules({}), Tokens(texts))
    return {text: int(np.sign(total)) for text, total in zip(texts, totals, strict=True) if abs(total) > _CLEAR_TOTAL}


def examples(data: Path) -> Iterator[tuple[str, int, float, bool]]:
    """Text, sign, weight and whether it was labelled.

    No text starts as a reported one does, and each set has the same share of praise.
    """
    reported = set(map(_start, column(data / REPORTED)))
    sets = [(signs_of(data / "sentiment" / name, label), weight, True) for name, label, weight in _PUBLIC_SETS]
    sets += [(archive_signs(data, files), weight, True) for files, weight in _ARCHIVE_WEIGHTS.items()]
    sets += [(clear_signs(data, file), weight, False) for file, weight in _UNLABELLED_WEIGHTS.items()]
    for signs, weight, labelled in sets:
        for sign, share in ((1, _POSITIVE_SHARE), (-1, 1 - _POSITIVE_SHARE)):
            texts = [text for text in signs if signs[text] == sign and _start(text) not in reported]
            each = weight * share * np.count_nonzero(list(signs.values())) / len(texts)
            yield from ((text, sign, each, labelled) for text in texts)


def fit(words: list[str], texts: list[str], signs: Scores, weights: Scores, labelled: Flags) -> Scores:
    """Logistic regression on what the valences leave unexplained, or on the whole sign where they gave it."""
    rules, tokens = VaderRules({}), Tokens(texts)
    totals, entries = _totals(rules, tokens) * labelled, rules.read(tokens).entries
    size = len(rules.lexicon.leanings)
    counts = sparse.csc_array((np.ones(len(tokens)), (tokens.owners, entries % size)), (len(texts), size))
    counts = counts[:, rules.lexicon.find(Tokens(words))]

    def loss(leanings: Scores) -> tuple[float, Scores]:
        margins = _LOG_ODDS_PER_VALENCE * signs * (totals + counts @ leanings)
        slopes = -_LOG_ODDS_PER_VALENCE * signs * weights * expit(-margins)
        penalty = _PENALTY * leanings @ leanings / 2
        return weights @ np.logaddexp(0, -margins) + penalty, counts.T @ slopes + _PENALTY * leanings

    bounds = [(-_STRONGEST, _STRONGEST)] * len(words)
    return np.asarray(minimize(loss, np.zeros(len(words)), jac=True, method="L-BFGS-B", bounds=bounds).x)


def refit(data: Path, path: Path = BUNDLED / "leanings.tsv") -> None:
    lines = path.read_text(encoding="utf-8").splitlines()
    header = [line for line in lines if line.startswith("#")]
    words = sorted(line.split("\t")[0] for line in lines[len(header) :])
    texts, *columns = zip(*examples(data), strict=True)
    leanings = fit(words, list(texts), *map(np.array, columns))
    body = [f"{word}\t{leaning:.3f}" for leaning, word in sorted(zip(leanings.round(3), words, strict=True))]
    path.write_text("\n".join([*header, *body, ""]), encoding="utf-8")


def _totals(rules: VaderRules, tokens: Tokens) -> Scores:
    scored, valences = rules.valences(tokens)
    return np.bincount(tokens.owners[scored], valences, len(tokens.texts)).astype(np.float64)


def _start(text: str) -> str:
    return re.sub("[^অ-হ]", "", text)[:18]


if __name__ == "__main__":
    refit(Path(sys.argv[1]))
