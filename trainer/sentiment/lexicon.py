"""The sentiment lexicon that weights the second paper's TF-IDF."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean

from lexicons.errors import GhotonaError
from lexicons.files import read_rows, spellings
from trainer.sentiment.labels import NEGATIVE, NEUTRAL, POSITIVE, USUAL_NAMES, listed, plain_label
from trainer.sentiment.words import clean, lemma

_WORD_COLUMNS = ("word", "term", "token", "lemma", "entry", "শব্দ", "शब्द")
_SCORE_COLUMNS = ("score", "valence", "sentiment_score", "weight", "value", "polarity", "sentiment", "label")
_PAIRED_COLUMNS = (("pos_score", "neg_score"), ("posscore", "negscore"), ("positive", "negative"), ("pos", "neg"))
_SIGNS = {NEGATIVE: -1, NEUTRAL: 0, POSITIVE: 1}


def bundled_scores() -> list[tuple[str, float]]:
    """Our valences, which are for Bengali and Banglish."""
    rows = (row.fields for row in read_rows("valences.tsv", "word valence spellings", 2, {}))
    return [(spelling, float(valence)) for word, valence, others in rows for spelling in spellings(word, others)]


def scores_of(name: str, rows: Sequence[Mapping[str, str]]) -> list[tuple[str, float]]:
    """From a word and its score, its label, or SentiWordNet's positive and negative scores."""
    header = list(rows[0]) if rows else []
    if len(header) > 1 and re.fullmatch(r"[-+]?[\d.]+", header[1].strip()):  # an entry, as in VADER's and AFINN's files
        entries = [header[:2], *([row.get(column, "") for column in header[:2]] for row in rows)]
        return [(word, _number(name, word, cell)) for word, cell in entries]
    columns = {column.strip().lower(): column for column in header}
    word = next((columns[column] for column in _WORD_COLUMNS if column in columns), None)
    choices = (*_PAIRED_COLUMNS, *zip(_SCORE_COLUMNS))
    scored = next(([columns[one] for one in choice] for choice in choices if set(choice) <= set(columns)), None)
    if word is None or scored is None:
        raise GhotonaError(
            f"The lexicon {name} needs a header with `word` and `score`, or with `word`, `pos_score` and `neg_score`. "
            f"Its columns are: {listed(columns) or 'none'}."
        )
    scores = []
    for row in rows:
        first, *rest = (_number(name, row.get(word, ""), row.get(column, "")) for column in scored)
        scores.append((row.get(word, ""), first - abs(sum(rest))))
    return scores


def _number(name: str, word: str, cell: str) -> float:
    label = plain_label(cell) or "0"
    try:
        number = _SIGNS[USUAL_NAMES[label]] if label in USUAL_NAMES else float(label)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise GhotonaError(f"The lexicon {name} gives {word[:40]!r} the score {cell[:20]!r}. Make that a number.")
    return number


def strengths(scores: Iterable[tuple[str, float]]) -> dict[str, float]:
    """Each lemma's mean strength, from 0 to 1. Entries of several words are left out, as the features are unigrams.

    A column's sign tells a classifier nothing, and Naive Bayes takes no negative value, so the sign is dropped.
    """
    scored = [(entry, abs(score)) for entry, score in scores if score]
    by_lemma = defaultdict(list)
    for words, (_, score) in zip(clean([entry for entry, _ in scored], ()), scored, strict=True):
        if len(words) == 1:
            by_lemma[lemma(words[0])].append(score)
    means = {word: fmean(found) for word, found in by_lemma.items()}
    strongest = max(means.values(), default=1)
    return {word: mean / strongest for word, mean in means.items()}
